"""Join neighbouring sentences about one item into a passage."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence

from itogi.domain.document import Kind
from itogi.language.talk import Talk
from itogi.minutes.chooser import Chooser, Traits, prefixed
from itogi.minutes.labels import NEAR
from itogi.minutes.spot import Spot
from itogi.minutes.threads import Thread, are_other_figures, profile

# A sentence less likely than this to concern an item starts nothing.
LIKELY = 0.1


def neighbours(
    talk: Talk, spots: Sequence[Spot], kind: Kind
) -> Iterator[tuple[Spot, list[Spot], list[Traits]]]:
    """Each likely sentence, with the recent ones that it may follow on from."""
    for spot in spots:
        if spot[kind] >= LIKELY:
            recent = spots[max(spot.number - NEAR, 0) : spot.number]
            recent = [other for other in recent if other[kind] >= LIKELY]
            if kind == "fact":
                recent = [other for other in recent if not are_other_figures(spot, other)]
            traits = [
                _pair(talk, kind, spot, other, recent[at + 1 :]) for at, other in enumerate(recent)
            ]
            yield spot, recent, traits


def _pair(talk: Talk, kind: Kind, spot: Spot, other: Spot, between: Sequence[Spot]) -> Traits:
    mine, theirs = spot.line, other.line
    gap, turns = spot.number - other.number, spot.sentence.turn - other.sentence.turn
    shared = talk.weigh(mine.stems & theirs.stems)
    values = {number.value for number in mine.numbers}
    return {
        kind: 1,
        "gap": math.log(gap),
        "adjacent": gap == 1,
        "turns": math.log1p(turns),
        "same turn": turns == 0,
        "next turn": turns == 1,
        "between": sum(one[kind] for one in between),
        "new between": sum(one[f"{kind}.first"] + one[f"{kind}.far"] for one in between),
        "same speaker": spot.sentence.speaker == other.sentence.speaker,
        "cosine": float(spot.vector @ other.vector),
        "shared": math.log1p(shared),
        "share of mine": shared / (talk.weigh(mine.stems) + 0.5),
        "share of theirs": shared / (talk.weigh(theirs.stems) + 0.5),
        "same verb": bool(mine.verbs & theirs.verbs),
        "other verb": bool(mine.verbs and theirs.verbs and not mine.verbs & theirs.verbs),
        "names them": other.sentence.speaker in mine.people,
        "named by them": spot.sentence.speaker in theirs.people,
        "same name": bool(mine.people & theirs.people),
        "other name": bool(mine.people and theirs.people and not mine.people & theirs.people),
        "same number": any(number.value in values for number in theirs.numbers),
        "both timed": bool(mine.times and theirs.times),
        **prefixed("mine", profile(spot, kind)),
        **prefixed("theirs", profile(other, kind)),
    }


def likeliest_group(groups: Sequence[int], chances: Sequence[float]) -> tuple[int, float] | None:
    """The group with most of the candidates' chances, unless "none of them" has more."""
    totals: dict[int, float] = defaultdict(float)
    for group, chance in zip(groups, chances, strict=True):
        totals[group] += chance
    best = max(totals.items(), key=lambda total: total[1], default=None)
    return best if best and best[1] > 1 - sum(chances) else None


def find_passages(talk: Talk, spots: Sequence[Spot], kind: Kind, chooser: Chooser) -> list[Thread]:
    passages: list[dict[Spot, float]] = []
    home: dict[Spot, int] = {}
    for spot, recent, traits in neighbours(talk, spots, kind):
        best = likeliest_group([home[other] for other in recent], chooser.weigh(traits))
        home[spot] = best[0] if best else len(passages)
        if not best:
            passages.append({})
        passages[home[spot]][spot] = spot[kind]
    return [Thread(kind, presence) for presence in passages]
