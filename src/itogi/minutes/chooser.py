"""One small learned model for every "which of these, if any?" in the ledger."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cache
from itertools import repeat

import numpy as np

from itogi.encoder.model import Floats
from itogi.minutes.spot import WEIGHTS

Traits = dict[str, float]


@dataclass(frozen=True)
class Chooser:
    """A linear score plus one hidden layer, whose last input column is the bias."""

    names: tuple[str, ...]
    linear: Floats
    hidden: Floats
    output: Floats

    def weigh(self, candidates: Sequence[Traits]) -> list[float]:
        """Each candidate's probability; what is left of 1 is that of "none of them"."""
        if not candidates:
            return []
        rows = as_rows(candidates, self.names)
        logits = rows @ self.linear + np.maximum(rows @ self.hidden.T, 0) @ self.output
        odds = np.exp(np.minimum(logits, 50), dtype=np.float64)
        return list(map(float, odds / (1 + odds.sum())))

    def best(self, candidates: Sequence[Traits], least: float = 0.0) -> int | None:
        chances = self.weigh(candidates)
        return chances.index(max(chances)) if chances and max(chances) >= least else None


Choosers = Mapping[str, Chooser]


def as_rows(candidates: Sequence[Traits], names: Sequence[str]) -> Floats:
    rows = [[*map(traits.get, names, repeat(0.0)), 1.0] for traits in candidates]
    return np.array(rows, np.float32)


def prefixed(prefix: str, traits: Mapping[str, float]) -> Traits:
    return {f"{prefix} {name}": value for name, value in traits.items()}


@cache
def load_choosers() -> Choosers:
    with np.load(WEIGHTS / "choosers.npz") as arrays:
        return {
            name: Chooser(
                tuple(arrays[f"{name}/names"].tolist()),
                *(arrays[f"{name}/{field.name}"] for field in fields(Chooser)[1:]),
            )
            for name in {key.partition("/")[0] for key in arrays.files}
        }
