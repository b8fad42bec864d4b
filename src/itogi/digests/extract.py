"""A digest with no model: the sentences that cover most of what the text is about."""

import math
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from statistics import median

from itogi.digests.coverage import FIFTHS
from itogi.digests.points import OPENING, WHOLE_ENDING, Chosen, as_point, in_order
from itogi.domain.document import Item
from itogi.language.lexicon import listed
from itogi.language.words import LATIN
from itogi.search.index import terms_of
from itogi.search.passages import Said, Text

# Each stretch of the text gets its turn. There are five of them, or a multiple of five.
WORDS_A_STRETCH = 30
# A sentence at the edge of a stretch stands for it poorly.
EDGE = 0.5
LEAST_TERMS = 3
# A sentence costs its words and this many more, so that scraps do not win by being short.
OVERHEAD = 14
PAIR_WEIGHT = 1.5
# A task is said once and matters all the same.
NOTED_CONCEPT = 0.5
# What a concept is still worth once the digest has it.
SPENT = 0.15
LEDGER_BONUS = {"decision": 2.5, "task": 2.2, "fact": 1.8, "point": 1.5, "question": 1.2}
# What the ledger passed over is mostly small talk.
UNNOTED = 0.4
OVERRUN = 1.1
# The last of the room is left empty rather than given to a sentence this far below the usual.
NEARLY_FULL, PADDING = 0.75, 0.3
BOILERPLATE = re.compile(
    r"в ред\.|утратил\w? силу|введен\w? федеральным|©|all rights reserved|cookies?\b|https?://|\.{5}",
    re.IGNORECASE,
)

Concept = str | tuple[str, str]


@dataclass(frozen=True, eq=False)
class _Candidate:
    """`number` is its sentence's. `worth` is for reading well alone, or for being in the ledger."""

    number: int
    concepts: tuple[Concept, ...]
    words: int
    worth: float
    item: Item | None = None


def extract(text: Text, words: int, ledger: Sequence[Item] = ()) -> list[Item]:
    """`ledger` is a meeting's. Its items go first, and what it closed is left out."""
    sentences, candidates = text.sentences, list(_candidates(text, ledger))
    counts = Counter(concept for one in sentences for concept in _concepts(one.terms))
    weights = {concept: _weight(concept, count) for concept, count in counts.items()}
    stretches, chosen, gains = _stretches(text, candidates, words), Chosen(), list[float]()
    local = [Counter(concept for one in some for concept in one.concepts) for some in stretches]

    def gain(one: _Candidate, stretch: int, room: float) -> float:
        """A concept counts more in the stretch that it belongs to."""
        own = sum(
            weights.get(concept, 0) * (1 + local[stretch][concept] / max(counts[concept], 3))
            for concept in one.concepts
        )
        own += len(one.concepts) * (NOTED_CONCEPT if one.item else 0.01)
        return own * one.worth / (one.words + OVERHEAD) * min(room / one.words, 1) ** 2

    def take(one: _Candidate, stretch: int) -> bool:
        stretches[stretch].remove(one)
        if not chosen.add(one.item or as_point(sentences[one.number], text.source.language)):
            return False
        gains.append(gain(one, stretch, one.words))
        weights.update({concept: SPENT * weights.get(concept, 0) for concept in one.concepts})
        return True

    for at, some in enumerate(stretches):
        room = max(OVERRUN * (words - chosen.words) / (len(stretches) - at), 4)
        inner = _inside(some)
        while some and not take(
            max(some, key=lambda one: gain(one, at, room) * (1 if one in inner else EDGE)), at
        ):
            pass
    # What room is left goes to the best, wherever it stands.
    while (room := OVERRUN * words - chosen.words) > 0 and chosen.words < words:
        fitting = [
            (one, at) for at, some in enumerate(stretches) for one in some if one.words <= room
        ]
        if not fitting:
            break
        best, at = max(fitting, key=lambda pair: gain(pair[0], pair[1], room))
        is_nearly_full = len(stretches) > 1 and chosen.words >= NEARLY_FULL * words
        if is_nearly_full and gain(best, at, room) < PADDING * median(gains):
            break
        take(best, at)
    return in_order(chosen.items)


def _inside(stretch: Sequence[_Candidate]) -> set[_Candidate]:
    ordered, margin = sorted(stretch, key=lambda one: one.number), len(stretch) // 10
    return set(ordered[margin : len(ordered) - margin])


def _weight(concept: Concept, count: int) -> float:
    return math.log(count + 0.2) * (1 if isinstance(concept, str) else PAIR_WEIGHT)


def _concepts(terms: Sequence[str]) -> tuple[Concept, ...]:
    words = [term for term in terms if not term.isdigit()]
    return tuple(dict.fromkeys([*words, *pairwise(words)]))


def _candidates(text: Text, ledger: Sequence[Item]) -> Iterator[_Candidate]:
    numbers = {one: at for at, said in enumerate(text.sentences) for one in said.evidence if ledger}
    told = {numbers.get(one) for item in ledger for one in item.evidence}
    for item in ledger:
        if item.status == "open" and (at := numbers.get(item.evidence[0])) is not None:
            length, concepts = len(item.text.split()), _concepts(terms_of(item.text))
            yield _Candidate(at, concepts, length, LEDGER_BONUS[item.kind], item)
    for at, said in enumerate(text.sentences):
        if at not in told and said.terms:
            worth = _worth(said, text) * (UNNOTED if ledger else 1)
            yield _Candidate(at, _concepts(said.terms), len(said.text.split()), worth)


def _worth(said: Said, text: Text) -> float:
    """Halved for each reason why the sentence would read badly by itself."""
    language, segment = text.source.language, said.pieces[0].segment
    body = OPENING.sub("", said.text, count=1) if OPENING.match(said.text) else said.text
    opening = re.findall(r"[\w']+", body.lower())[:2]
    is_spoken = bool(segment.speaker) or segment.start is not None
    flaws = [
        3 * (len(said.terms) < LEAST_TERMS),
        4 * bool(BOILERPLATE.search(body)),
        2 * (segment.text == segment.heading),
        2 * body.endswith("?"),
        4 * (2 * len(LATIN.findall(body)) > len(body) if language == "ru" else 0),
        not listed("leaning", language).isdisjoint(opening),
        (1 + (not is_spoken)) * body[:1].islower(),
        (1 + (not is_spoken)) * (not WHOLE_ENDING.search(body) and " | " not in body),
        not is_spoken and bool(re.search(r"^[—–-]|[,!?…] ?[—–-]+ ", said.text)),
        body.count("(") != body.count(")") or body.count("«") != body.count("»"),
    ]
    return 0.5 ** sum(flaws)


def _stretches(text: Text, candidates: Sequence[_Candidate], words: int) -> list[list[_Candidate]]:
    """Equal in words. A text that nearly fits the digest is one stretch."""
    ends = list(accumulate(len(one.text.split()) for one in text.sentences))
    total = ends[-1] if ends else 0
    count = FIFTHS * max(words // (FIFTHS * WORDS_A_STRETCH), 1) if total > 2 * words else 1
    borders = [total * step / count for step in range(1, count)]
    stretches: list[list[_Candidate]] = [[] for _ in range(count)]
    for one in candidates:
        stretches[bisect_right(borders, ends[one.number] - 1)].append(one)
    # Only the best of a long stretch can win, and weighing all again and again would be slow.
    counts = Counter(concept for one in candidates for concept in one.concepts)

    def promise(one: _Candidate) -> float:
        return one.worth * sum(_weight(c, counts[c]) for c in one.concepts) / (one.words + OVERHEAD)

    return [sorted(some, key=promise, reverse=True)[:200] for some in stretches]
