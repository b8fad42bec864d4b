"""Join passages into threads: an answer, a handover or a reversal may come an hour later."""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from itogi.domain.document import Kind
from itogi.encoder.model import Floats
from itogi.language.polarity import negations
from itogi.language.talk import Talk
from itogi.minutes.chooser import Traits, prefixed
from itogi.minutes.labels import ACTS, NEAR
from itogi.minutes.passages import LIKELY
from itogi.minutes.spot import Spot
from itogi.minutes.threads import Thread, are_other_figures, peak_profile

# A sentence this unlikely may still join a thread: a late answer can look like any remark, but
# for the words that it shares with the question.
POSSIBLE = 0.004
MOST_ALIKE = 5
NUMBER_WEIGHT = 0.5
# Passages further back than this many, hours of talk, are not compared: the cost stays linear.
HORIZON = 400


@dataclass(frozen=True)
class Subject:
    """What a passage is about: its own stems by weight, and the stems said around it."""

    stems: dict[str, float]
    around: frozenset[str]
    vector: Floats
    speakers: frozenset[str | None]
    people: frozenset[str]
    denied: frozenset[str]
    traits: Traits


def _subject(talk: Talk, spots: Sequence[Spot], passage: Thread) -> Subject:
    peak = max(passage.presence.values())
    stems: dict[str, float] = defaultdict(float)
    vector = passage.lead.vector * 0.01
    for spot, presence in passage.presence.items():
        force = (presence / peak) ** 0.5
        vector = vector + spot.vector * force * min(len(spot.line.stems), 4)
        for word, chance in zip(spot.sentence.words, spot.by_word("subject"), strict=True):
            if word.root in spot.line.stems:
                weight = force * talk.rarity[word.root] * (0.3 + 0.7 * float(chance))
                stems[word.root] = max(stems[word.root], weight)
        # A decision about a day or a sum is recalled by it: «шестнадцатое снимаем».
        for number in spot.line.numbers if passage.kind == "decision" else ():
            stems[f"#{number.value}"] = max(stems[f"#{number.value}"], force * NUMBER_WEIGHT)
    near = spots[max(passage.spots[0].number - 5, 0) : passage.spots[-1].number + 2]
    kind, after = passage.kind, spots[passage.spots[0].number + 1 : passage.spots[-1].number + 3]
    denied = frozenset().union(*(_denied(talk, spot) for spot in passage.spots))
    tags = frozenset().union(*(word.tags for spot in passage.spots for word in spot.sentence.words))
    return Subject(
        dict(stems),
        frozenset().union(*(spot.line.stems for spot in near)),
        vector / np.linalg.norm(vector),
        frozenset(spot.sentence.speaker for spot in passage.spots),
        frozenset().union(*(spot.line.people for spot in passage.spots)),
        denied,
        peak_profile(passage, 1 / peak)
        | {
            "size": math.log(len(passage.spots)),
            "negated": bool(denied),
            "imperative": "impr" in tags,
            "past": "past" in tags,
            "timed": any(spot.line.times for spot in passage.spots),
            **{f"is {other}": max(spot[other] for spot in passage.spots) for other in ACTS},
            "is report": max(spot["aside.done"] for spot in passage.spots),
            "reverses": max(spot["decision"] * spot["decision.reverse"] for spot in passage.spots),
            "numbers": any(spot.line.numbers for spot in passage.spots),
            "stands after": max((spot[f"{kind}.stands"] for spot in after), default=0),
            "taken after": taken_after(spots, passage),
            "chat": passage.lead["aside.chat"],
        },
    )


def taken_after(spots: Sequence[Spot], passage: Thread) -> float:
    """After "I can't make it" comes a new owner or a new date: the task lives on."""
    first = passage.spots[0]
    return max(
        (
            spot["task.stands"]
            * min(spot["task.accept"] + spot["task.commit"] + spot["task.due"], 1)
            for spot in spots[first.number + 1 : first.number + 3]
            if passage.kind == "task"
            and (
                spot.line.stems <= first.line.stems
                or spot in passage.presence
                or spot["task.due"] > 0.5
            )
        ),
        default=0,
    )


def _overlap(mine: Subject, theirs: Subject) -> float:
    shared = mine.stems.keys() & theirs.stems.keys()
    return math.fsum((mine.stems[stem] * theirs.stems[stem]) ** 0.5 for stem in shared)


def _within(subject: Subject, stems: frozenset[str]) -> float:
    return math.fsum(weight for stem, weight in subject.stems.items() if stem in stems)


def _likeness(mine: Subject, theirs: Subject) -> float:
    around = _within(mine, theirs.around) + _within(theirs, mine.around)
    return _overlap(mine, theirs) + 0.3 * around + float(mine.vector @ theirs.vector)


def _may_return(passage: Thread, mine: Subject, other: Thread, theirs: Subject) -> bool:
    if passage.kind == "fact" and are_other_figures(passage.lead, other.lead):
        return False
    if not mine.stems.keys().isdisjoint(theirs.stems):
        return True
    if passage.lead[passage.kind] < LIKELY:
        return False
    # With no word in common, two tasks far apart are alike only in sounding like tasks.
    is_near = passage.spots[0].number - other.spots[-1].number <= NEAR
    return passage.kind != "task" or is_near or not mine.around.isdisjoint(theirs.stems)


def _is_stray(talk: Talk, spot: Spot, kind: Kind) -> bool:
    """Whether a remark that starts nothing might yet answer, move or withdraw an earlier item."""
    line = spot.line
    if spot[kind] >= LIKELY or all(talk.first_said[stem] == spot.number for stem in line.stems):
        return False
    if kind in ("task", "decision") and _denied(talk, spot):
        return True
    is_other_item = kind != "fact" and max(spot["decision"], spot["fact"]) > 0.3
    return spot[kind] >= POSSIBLE or is_other_item


def _denied(talk: Talk, spot: Spot) -> set[str]:
    """The beginnings of the words that follow a negation; «не везите» meets «везти» by them."""
    words = spot.sentence.words
    return {
        word.stem[:4]
        for at in negations(words, talk.language)
        for word in words[at + 1 : at + 3]
        if not word.is_mark
    }


def returns(
    talk: Talk, spots: Sequence[Spot], kind: Kind, passages: Sequence[Thread]
) -> Iterator[tuple[Thread, list[Thread], list[Traits]]]:
    """Each passage or stray remark, with the earlier passages that it may return to."""
    strays = [
        Thread(kind, {spot: max(spot[kind], POSSIBLE)})
        for spot in spots
        if _is_stray(talk, spot, kind)
    ]
    earlier: list[tuple[Thread, Subject]] = []
    for passage in sorted([*passages, *strays], key=lambda one: one.spots[0].number):
        mine, is_stray = _subject(talk, spots, passage), passage.lead[kind] < LIKELY
        scored = [
            (_likeness(mine, theirs), other, theirs)
            for other, theirs in earlier[-HORIZON:]
            if _may_return(passage, mine, other, theirs)
        ]
        best = heapq.nlargest(MOST_ALIKE, scored, key=lambda entry: entry[0])
        traits = [
            _pair(talk, passage, mine, other, theirs)
            | {
                "likeness": math.log1p(max(likeness, 0)),
                "behind best": math.log1p(best[0][0] - likeness),
            }
            for likeness, other, theirs in best
        ]
        yield passage, [other for _, other, _ in best], traits
        if not is_stray:
            earlier.append((passage, mine))


def _pair(talk: Talk, passage: Thread, mine: Subject, other: Thread, theirs: Subject) -> Traits:
    gap = passage.spots[0].number - other.spots[-1].number
    overlap = _overlap(mine, theirs)
    own, others = math.fsum(mine.stems.values()) + 0.3, math.fsum(theirs.stems.values()) + 0.3
    values = {number.value for spot in passage.spots for number in spot.line.numbers}
    other_values = {number.value for spot in other.spots for number in spot.line.numbers}
    shared = mine.stems.keys() & theirs.stems.keys()
    is_far = gap > NEAR
    return {
        passage.kind: 1,
        "gap": math.log(min(max(gap, 1), 40)),
        "far": is_far,
        "overlap": math.log1p(overlap),
        "shared": math.log1p(len(shared)),
        "best shared": max(
            (min(mine.stems[stem], theirs.stems[stem]) for stem in shared), default=0
        ),
        "share of mine": overlap / own,
        "share of theirs": overlap / others,
        "mine around theirs": _within(mine, theirs.around) / own * is_far,
        "theirs around mine": _within(theirs, mine.around) / others * is_far,
        "around": math.log1p(talk.weigh(mine.around & theirs.around)) * is_far,
        "cosine": float(mine.vector @ theirs.vector),
        "same speaker": bool(mine.speakers & theirs.speakers),
        "names them": bool(mine.people & (theirs.speakers | theirs.people)),
        "named by them": bool(mine.speakers & theirs.people),
        "same number": bool(values & other_values),
        "other number": bool(values and other_values and not values & other_values),
        "denies theirs": any(stem[:4] in mine.denied for stem in theirs.stems),
        "loosely shared": math.log1p(
            len({stem[:4] for stem in mine.stems} & {stem[:4] for stem in theirs.stems})
        ),
        "closes": passage.closing(),
        "was closed": other.closing(),
        **prefixed("mine", mine.traits),
        **prefixed("theirs", theirs.traits),
    }
