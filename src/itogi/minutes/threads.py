"""Gather the sentences that speak of one item, however far apart they are."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from itogi.domain.document import Kind
from itogi.minutes.chooser import Chooser, Traits, prefixed
from itogi.minutes.labels import ACTS, STATES
from itogi.minutes.spot import Spot
from itogi.minutes.talk import Talk

# A sentence this likely to concern an item may start a thread or join one.
LIKELY = 0.12
# One this likely may only join: a late answer looks like any remark but for the words it shares.
POSSIBLE = 0.015
NEAREST, MOST_ALIKE = 6, 5
# Mentions further back than this, hours of talk, are not compared; it keeps the cost linear.
HORIZON = 1500


@dataclass(frozen=True, eq=False)
class Thread:
    kind: Kind
    spots: tuple[Spot, ...]

    @property
    def lead(self) -> Spot:
        return max(self.spots, key=lambda spot: spot[f"{self.kind}.stands"])

    @property
    def strength(self) -> float:
        return self.lead[f"{self.kind}.stands"]

    def most(self, *acts: str) -> float:
        return max(self.chance(spot, *acts) for spot in self.spots)

    def chance(self, spot: Spot, *acts: str) -> float:
        return min(sum(spot[f"{self.kind}.{act}"] for act in acts), 1.0)


def profile(spot: Spot, kind: Kind) -> Traits:
    """What the spotter thinks of a sentence, for one kind of item."""
    return {
        "any": spot[kind],
        "log any": math.log(spot[kind] + 1e-3) / 3,
        "stems": math.log1p(len(spot.line.stems)),
        **{state: spot[f"{kind}.{state}"] for state in STATES},
        **{f"{kind}.{act}": spot[f"{kind}.{act}"] for act in ACTS[kind]},
    }


class Links:
    """For each sentence that may concern an item, the earlier ones that it may follow on from."""

    def __init__(self, talk: Talk, spots: Sequence[Spot], kind: Kind) -> None:
        self._talk, self._kind = talk, kind
        self._mentions = [spot for spot in spots if spot[kind] >= POSSIBLE]
        self._around: dict[Spot, frozenset[str]] = {}
        vectors = []
        for spot in self._mentions:
            near = spots[max(spot.number - 2, 0) : spot.number + 2]
            self._around[spot] = frozenset().union(*(other.line.stems for other in near))
            vector = sum(other.vector * len(other.line.stems) for other in near) + spot.vector
            vectors.append(vector / np.linalg.norm(vector))
        self._topic = dict(zip(self._mentions, vectors, strict=True))

    def __iter__(self) -> Iterator[tuple[Spot, list[Spot], list[Traits]]]:
        earlier: list[Spot] = []
        for spot in self._mentions:
            is_likely = spot[self._kind] >= LIKELY
            likeness = {other: self._likeness(spot, other) for other in earlier[-HORIZON:]}
            ranked = sorted(likeness, key=likeness.__getitem__, reverse=True)
            if is_likely:
                chosen = list(dict.fromkeys([*earlier[-NEAREST:], *ranked[:MOST_ALIKE]]))
            else:
                chosen = [other for other in ranked[:3] if other.line.stems & spot.line.stems]
            recency = {other: rank for rank, other in enumerate(reversed(earlier[-NEAREST:]))}
            traits = [
                self._pair(spot, other)
                | {
                    "recency": 1 / (1 + recency.get(other, NEAREST)),
                    "rank": 1 / (1 + ranked.index(other)),
                    "behind best": likeness[ranked[0]] - likeness[other],
                    "new between": sum(
                        between[f"{self._kind}.first"]
                        for between in earlier[-NEAREST:]
                        if between.number > other.number
                    ),
                }
                for other in chosen
            ]
            yield spot, chosen, traits
            if is_likely:
                earlier.append(spot)

    def _likeness(self, spot: Spot, other: Spot) -> float:
        own = self._talk.weigh(spot.line.stems & other.line.stems)
        around = self._talk.weigh(self._around[spot] & self._around[other])
        return own + 0.3 * around + float(spot.vector @ other.vector)

    def _pair(self, spot: Spot, other: Spot) -> Traits:
        weigh, mine, theirs = self._talk.weigh, spot.line, other.line
        gap, turns = spot.number - other.number, spot.sentence.turn - other.sentence.turn
        shared = weigh(mine.stems & theirs.stems)
        named = {person for name in mine.names for person in name.people}
        named_there = {person for name in theirs.names for person in name.people}
        values = {number.value for number in mine.numbers if number.value > 2}
        return {
            self._kind: 1,
            "gap": math.log(min(gap, 40)),
            "adjacent": gap == 1,
            "far": gap > 8,
            "turns": math.log1p(min(turns, 20)),
            "same turn": turns == 0,
            "next turn": turns == 1,
            "same speaker": spot.sentence.speaker == other.sentence.speaker,
            "cosine": float(spot.vector @ other.vector),
            "topic cosine": float(self._topic[spot] @ self._topic[other]),
            "shared": math.log1p(shared),
            "share of mine": shared / (weigh(mine.stems) + 0.5),
            "share of theirs": shared / (weigh(theirs.stems) + 0.5),
            "mine around theirs": math.log1p(weigh(mine.stems & self._around[other])),
            "theirs around mine": math.log1p(weigh(theirs.stems & self._around[spot])),
            "around": math.log1p(weigh(self._around[spot] & self._around[other])) * (gap > 3),
            "names them": other.sentence.speaker in named,
            "named by them": spot.sentence.speaker in named_there,
            "same name": bool(named & named_there),
            "other name": bool(named and named_there and not named & named_there),
            "same number": any(number.value in values for number in theirs.numbers),
            "both timed": bool(mine.times and theirs.times),
            **prefixed("mine", profile(spot, self._kind)),
            **prefixed("theirs", profile(other, self._kind)),
        }


def link(talk: Talk, spots: Sequence[Spot], kind: Kind, chooser: Chooser) -> list[Thread]:
    threads: list[list[Spot]] = []
    home: dict[Spot, int] = {}
    for spot, candidates, traits in Links(talk, spots, kind):
        chances: dict[int, float] = defaultdict(float)
        for other, chance in zip(candidates, chooser.weigh(traits), strict=True):
            chances[home[other]] += chance
        best = max(chances, key=chances.__getitem__, default=None)
        if best is not None and chances[best] > 1 - sum(chances.values()):
            home[spot] = best
            threads[best].append(spot)
        elif spot[kind] >= LIKELY:
            home[spot] = len(threads)
            threads.append([spot])
    return [Thread(kind, tuple(members)) for members in threads]
