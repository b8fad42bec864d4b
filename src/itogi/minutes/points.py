"""Key points: the weightiest statement of each topic, from the first topic to the last."""

import heapq
import math
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence

import numpy as np

from itogi.encoder.model import Floats
from itogi.language.lexicon import listed
from itogi.language.talk import Talk
from itogi.language.words import Word
from itogi.minutes.clauses import PREDICATES
from itogi.minutes.spot import Spot
from itogi.minutes.statements import Statement
from itogi.minutes.wording.text import cleaned
from itogi.minutes.wording.tidy import split_clauses

MIN_STEMS = 3
SHORTEST_TOPIC = 6
# The least merit for a topic's first point, and for one more.
WORTH_SAYING, WORTH_ADDING = 0.015, 0.6
# Scores of `clear`: under the first a sentence is no point, and past the second more adds nothing.
CLEAR_ENOUGH, PLAINLY_CLEAR = 0.33, 0.75
# The weight of a clear statement that the spotter does not take for a point.
CLEAR_ALONE = 0.15
SAME_POINT = 0.75
# A point reads worse when under this share of its words name something, or past this length.
DENSE, LONG = 0.45, 24


def topics(talk: Talk, spots: Sequence[Spot]) -> list[range]:
    """Cut the talk, again and again, where that best separates what it is about."""
    words = sum(len(line.sentence.text.split()) for line in talk.lines)
    wanted = math.ceil(words**0.6 / 13)
    weights = np.array(
        [min(len(spot.line.stems), 6) * (1.01 - spot["aside.chat"]) + 0.01 for spot in spots]
    )
    vectors = np.array([spot.vector for spot in spots])
    sums = np.vstack([np.zeros(vectors.shape[1]), np.cumsum(vectors * weights[:, None], axis=0)])
    mass = np.concatenate([[0], np.cumsum(weights)])

    def best_cut(start: int, stop: int) -> tuple[float, int, int, int]:
        cuts = np.arange(start + SHORTEST_TOPIC, stop - SHORTEST_TOPIC + 1)
        if not len(cuts):
            return math.inf, start, start, stop
        left, right = mass[cuts] - mass[start], mass[stop] - mass[cuts]
        apart = (sums[cuts] - sums[start]) / left[:, None] - (sums[stop] - sums[cuts]) / right[
            :, None
        ]
        # The power over 1 favours cutting long stretches, so that none goes without a point.
        gains = (left * right / (left + right)) ** 1.3 * np.square(apart).sum(axis=1)
        return -float(gains.max()), start, int(cuts[gains.argmax()]), stop

    heap = [best_cut(0, len(spots))]
    while len(heap) < wanted and heap[0][0] < math.inf:
        _, start, cut, stop = heapq.heappop(heap)
        heapq.heappush(heap, best_cut(start, cut))
        heapq.heappush(heap, best_cut(cut, stop))
    return [range(start, stop) for _, start, _, stop in sorted(heap, key=lambda entry: entry[1])]


def key_points(talk: Talk, spots: Sequence[Spot], taken: Collection[Spot]) -> Iterator[Statement]:
    """`taken` are the sentences of other items, withdrawn ones too: a point may not repeat them."""
    said: list[Floats] = []
    for topic in topics(talk, spots):
        inside = spots[topic.start : topic.stop]
        counts = Counter(stem for spot in inside for stem in spot.line.stems)
        keywords = {stem: math.log(count) * talk.rarity[stem] for stem, count in counts.items()}
        statements = [
            Statement(spot, "point", talk.language)
            for spot in inside
            if spot not in taken
            and len(spot.line.stems) >= MIN_STEMS
            and spot["clear"] >= CLEAR_ENOUGH
        ]
        merits = {one: _merit(one, keywords) for one in statements}
        chosen: list[Statement] = []
        for statement in sorted(merits, key=merits.__getitem__, reverse=True):
            is_new = all(vector @ statement.spot.vector < SAME_POINT for vector in said)
            least = WORTH_ADDING if chosen else WORTH_SAYING
            if is_new and len(chosen) < 2 and merits[statement] >= least:
                chosen.append(statement)
                said.append(statement.spot.vector)
        yield from sorted(chosen, key=lambda statement: statement.spot.number)


def _weight(spot: Spot) -> float:
    """What gives rise to a task or a decision is a point too, if a lesser one."""
    background = max(
        spot[kind] * spot[f"{kind}.about"] for kind in ("task", "decision", "question")
    )
    aside = max(spot["aside.chat"], spot["aside.hypothetical"], spot["aside.quoted"])
    return max(
        spot["point"], 0.5 * background, 0.3 * spot["aside.done"], CLEAR_ALONE * spot["clear"]
    ) * (1 - aside)


def _merit(statement: Statement, keywords: Mapping[str, float]) -> float:
    """Weight in the meeting; more for naming the topic, less for not reading well alone."""
    words = cleaned(statement)
    naming = sum(sorted((keywords[stem] for stem in statement.stems), reverse=True)[:3])
    return (
        _weight(statement.spot)
        * min(statement.spot["clear"] / PLAINLY_CLEAR, 1) ** 2
        * (0.6 + 0.4 * naming)
        * min(len(statement.stems) / 4, 1) ** 2
        * min(len(statement.stems) / len(words) / DENSE, 1) ** 2
        * min(LONG / len(words), 1) ** 2
        * (len(words) / len(statement.words)) ** 2
        * 0.35 ** sum(_flaws(statement, words))
    )


def _flaws(statement: Statement, words: Sequence[Word]) -> Iterator[int]:
    language, sentence = statement.language, statement.spot.sentence
    yield 3 * statement.is_question
    yield any(word.form in listed("pronouns", language) for word in words[:2])
    yield words[0].form in listed("subordinators", language) - listed("conditions", language)
    yield sentence.text[0].islower() and not sentence.text.islower()
    yield statement.place.stop >= len(sentence.words) - 1 and sentence.text.endswith(
        ("…", "...", ",", "-")
    )
    if language == "ru":
        opening = next(split_clauses(words))
        yield not any("NOUN" in word.tags for word in opening)
        yield not any(word.tags & PREDICATES for word in words)
    else:
        yield words[0].form in ("i", "i'm", "i'd", "was", "were", "is", "are", "of", "to")
