"""Key points: the weightiest statement of each topic, from the first topic to the last."""

import heapq
import math
from collections.abc import Collection, Iterator, Sequence

import numpy as np

from itogi.encoder.model import Floats
from itogi.language.lexicon import listed
from itogi.minutes.spot import Spot
from itogi.minutes.statements import Statement
from itogi.minutes.talk import Talk
from itogi.minutes.wording.text import cleaned

MIN_STEMS = 3
SHORTEST_TOPIC = 6
# The least merit for a topic's first point, and for one more.
WORTH_SAYING, WORTH_ADDING = 0.04, 0.45
SAME_POINT = 0.75


def topics(talk: Talk, spots: Sequence[Spot]) -> list[range]:
    """Cut the talk, again and again, where that best separates what it is about."""
    words = sum(len(line.sentence.text.split()) for line in talk.lines)
    wanted = math.ceil(words**0.6 / 15)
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
        centre = sum(spot.vector * (len(spot.line.stems) + 0.1) for spot in inside)
        centre /= np.linalg.norm(centre)
        statements = [
            Statement(spot, "point", talk.language)
            for spot in inside
            if spot not in taken
            and len(spot.line.stems) >= MIN_STEMS
            and spot["point"] >= WORTH_SAYING / 2
        ]
        merits = {one: _merit(one, float(one.spot.vector @ centre)) for one in statements}
        chosen: list[Statement] = []
        for statement in sorted(merits, key=merits.__getitem__, reverse=True):
            is_new = all(vector @ statement.spot.vector < SAME_POINT for vector in said)
            least = WORTH_ADDING if chosen else WORTH_SAYING
            if is_new and len(chosen) < 2 and merits[statement] >= least:
                chosen.append(statement)
                said.append(statement.spot.vector)
        yield from sorted(chosen, key=lambda statement: statement.spot.number)


def _merit(statement: Statement, centrality: float) -> float:
    """Weight in the meeting, less for what would not read well alone."""
    spot, words = statement.spot, cleaned(statement)
    leans_back = any(word.form in listed("pronouns", statement.language) for word in words[:2])
    aside = max(
        spot["aside.chat"], spot["aside.hypothetical"], spot["aside.quoted"], spot["question.ask"]
    )
    return (
        spot["point"]
        * (1 - aside)
        * (0.5 + centrality)
        * min(len(statement.stems) / 5, 1) ** 2
        * min(28 / len(words), 1) ** 2
        * (len(words) / len(statement.words)) ** 2
        * (0.35 if leans_back else 1)
        * (0.1 if spot.sentence.text.endswith("?") else 1)
    )
