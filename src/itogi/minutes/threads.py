"""The sentences that speak of one item."""

import math
from dataclasses import dataclass
from functools import cached_property

from itogi.domain.document import Kind
from itogi.minutes.chooser import Traits
from itogi.minutes.labels import ACTS, CLOSING_ACTS, STATES
from itogi.minutes.spot import Spot


@dataclass(frozen=True, eq=False)
class Thread:
    """`presence` is each sentence's chance of being about the item.

    `doubt` is the chance that a later passage ends the item, whether it was linked or not.
    `ending` is the sentence that surely does.
    """

    kind: Kind
    presence: dict[Spot, float]
    doubt: float = 0.0
    ending: Spot | None = None

    @cached_property
    def spots(self) -> tuple[Spot, ...]:
        return tuple(sorted(self.presence, key=lambda spot: spot.number))

    @cached_property
    def lead(self) -> Spot:
        return max(self.spots, key=lambda spot: spot[f"{self.kind}.stands"])

    @property
    def strength(self) -> float:
        return self.lead[f"{self.kind}.stands"]

    def chance(self, spot: Spot, *acts: str) -> float:
        return self.presence[spot] * sum(spot[f"{self.kind}.{act}"] for act in acts)

    def most(self, *acts: str) -> float:
        return max(self.chance(spot, *acts) for spot in self.spots)

    def closing(self) -> float:
        """The chance that the thread ends its item, supposing that it is about one."""
        return self.most(*CLOSING_ACTS[self.kind]) / max(self.presence.values())


def are_other_figures(one: Spot, other: Spot) -> bool:
    """Two statements, each with a number and a subject of its own, are never one fact."""
    values = [{number.value for number in spot.line.numbers} for spot in (one, other)]
    subjects = [spot.line.stems - spot.line.number_stems for spot in (one, other)]
    return (
        all(spot["fact"] * spot["fact.state"] > 0.6 for spot in (one, other))
        and all(values)
        and values[0].isdisjoint(values[1])
        and bool(subjects[0] - subjects[1] and subjects[1] - subjects[0])
    )


def profile(spot: Spot, kind: Kind, presence: float = 1.0) -> Traits:
    """What the spotter thinks of a sentence, for one kind of item."""
    return {
        "any": spot[kind],
        "log any": math.log(spot[kind] + 1e-3) / 3,
        "clear": spot["clear"],
        "stems": math.log1p(len(spot.line.stems)),
        **{state: spot[f"{kind}.{state}"] for state in STATES},
        **{f"{kind}.{act}": presence * spot[f"{kind}.{act}"] for act in ACTS[kind]},
    }


def peak_profile(thread: Thread, scale: float = 1.0) -> Traits:
    profiles = [profile(spot, thread.kind, scale * thread.presence[spot]) for spot in thread.spots]
    return {name: max(one[name] for one in profiles) for name in profiles[0]}
