"""Where vectors live. A unit, such as a passage, may have several; its best one counts."""

import io
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from itogi.domain.memo import Memo
from itogi.encoder.model import Floats

Numbers = NDArray[np.int32]
# A unit is known by its group's key, such as a file's, and its number there.
Unit = tuple[str, int]


class Vectors(Protocol):
    def has(self, key: str) -> bool: ...

    def add(self, key: str, place: str, vectors: Floats, units: Numbers) -> None:
        """Replaces whatever came from the same `place` before."""

    def nearest(
        self, keys: Sequence[str], query: Floats, top: int, also: Collection[Unit]
    ) -> dict[Unit, float]:
        """The cosines of the `top` units in these groups, and of the units in `also`."""


@dataclass
class InProcess:
    memo: Memo | None = None
    _groups: dict[str, tuple[Floats, Numbers]] = field(default_factory=dict)

    def has(self, key: str) -> bool:
        if key not in self._groups and self.memo and (data := self.memo.get(["vectors", key])):
            file = io.BytesIO(data)
            self._groups[key] = np.load(file).astype(np.float32), np.load(file)
        return key in self._groups

    def add(self, key: str, place: str, vectors: Floats, units: Numbers) -> None:
        # Half precision even now, so that a stored index ranks as a fresh one does.
        halved = vectors.astype(np.float16)
        self._groups[key] = halved.astype(np.float32), units
        if self.memo:
            file = io.BytesIO()
            np.save(file, halved)
            np.save(file, units)
            self.memo.put(["vectors", key], file.getvalue())

    def nearest(
        self, keys: Sequence[str], query: Floats, top: int, also: Collection[Unit]
    ) -> dict[Unit, float]:
        cosines, best = {}, list[Unit]()
        for key in keys:
            vectors, units = self._groups[key]
            cosines[key] = np.full(units.max() + 1, -1, np.float32)
            np.maximum.at(cosines[key], units, vectors @ query)
            best += [(key, int(at)) for at in np.argsort(-cosines[key], kind="stable")[:top]]
        best.sort(key=lambda unit: -cosines[unit[0]][unit[1]])
        return {(key, at): float(cosines[key][at]) for key, at in (*best[:top], *also)}
