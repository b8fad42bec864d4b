"""A digest with no model: the sentences that cover most of what the text is about."""

import math
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from statistics import median

from itogi.digests.combine import spread
from itogi.digests.coverage import FIFTHS
from itogi.digests.particulars import (
    formulaic_terms,
    is_furniture,
    leading,
    staleness,
    title_terms,
)
from itogi.digests.points import OPENING, WHOLE_ENDING, Chosen, in_order, point_of
from itogi.domain.document import Item
from itogi.domain.source import Source
from itogi.language.lexicon import listed
from itogi.language.words import LATIN
from itogi.search.index import terms_of
from itogi.search.passages import Text
from itogi.search.statements import Statement, Statements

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
# In writing: the weight of a word that any contract has, and of one from the title.
FORMULAIC, TITLED = 0.2, 1.5
# The subject and the particulars may take this share of the length.
LEADING = 0.5
# A stretch whose best sentence is this far below the usual has nothing to tell.
DULL = 0.7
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
    told: Item | Statement

    @property
    def is_noted(self) -> bool:
        return isinstance(self.told, Item)


def extract(text: Text, words: int, ledger: Sequence[Item] = ()) -> list[Item]:
    """`ledger` is a meeting's. Its items go first, and what it closed is left out.

    The lines come in order of merit.
    """
    source, statements = text.source, Statements(text).all
    is_written = not any(one.speaker or one.start is not None for one in source.segments)
    counts = Counter(concept for one in statements for concept in _concepts(one.said.terms))
    weights = {concept: _weight(concept, count) for concept, count in counts.items()}
    chosen, gains, told = Chosen(), list[float](), set[int]()
    if is_written:
        weights = _tilted(weights, source)
        for kind, one in leading(statements, source):
            if chosen.words + len(one.text.split()) <= LEADING * words:
                chosen.add(point_of(one, source.language).model_copy(update={"kind": kind}))
                told.add(one.numbers.start)
                weights.update({c: SPENT * weights[c] for c in _concepts(one.said.terms)})
    leaders = len(chosen.items)
    stretches = _stretches(text, list(_candidates(text, statements, ledger)), words)
    local = [Counter(concept for one in some for concept in one.concepts) for some in stretches]

    def gain(one: _Candidate, stretch: int, room: float) -> float:
        """A concept counts more in the stretch that it belongs to."""
        own = sum(
            weights.get(concept, 0) * (1 + local[stretch][concept] / max(counts[concept], 3))
            for concept in one.concepts
        )
        own += len(one.concepts) * (NOTED_CONCEPT if one.is_noted else 0.01)
        return own * one.worth / (one.words + OVERHEAD) * min(room / one.words, 1) ** 2

    def take(one: _Candidate, stretch: int) -> bool:
        stretches[stretch].remove(one)
        line = one.told
        if not chosen.add(line if isinstance(line, Item) else point_of(line, source.language)):
            return False
        gains.append(gain(one, stretch, one.words))
        weights.update({concept: SPENT * weights.get(concept, 0) for concept in one.concepts})
        return True

    turns = list(range(len(stretches)))
    if is_written:
        cited = [any(one.number in told for one in some) for some in stretches]
        for some in stretches:
            some[:] = (one for one in some if one.number not in told)
        turns = _worth_a_turn(
            [max((gain(one, at, one.words) for one in stretches[at]), default=0) for at in turns],
            cited,
        )
    for done, at in enumerate(turns):
        room = max(OVERRUN * (words - chosen.words) / (len(turns) - done), 4)
        some, inner = stretches[at], _inside(stretches[at])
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
        is_nearly_full = len(stretches) > 1 and bool(gains) and chosen.words >= NEARLY_FULL * words
        if is_nearly_full and gain(best, at, room) < PADDING * median(gains):
            break
        take(best, at)
    rest = chosen.items[leaders:]
    # Writing has no outcomes to put first, so what gained most stands for it.
    best_first = sorted(range(len(rest)), key=lambda at: -gains[at])
    rest = [rest[at] for at in best_first] if is_written else spread(in_order(rest))
    return [*chosen.items[:leaders], *rest]


def _worth_a_turn(bests: Sequence[float], cited: Sequence[bool]) -> list[int]:
    """A dull stretch is passed over, unless its fifth has nothing better to be cited by."""
    size, usual = max(len(bests) // FIFTHS, 1), median(bests)

    def stands_for_its_fifth(at: int) -> bool:
        fifth = slice(at - at % size, at - at % size + size)
        return not any(cited[fifth]) and bests[at] == max(bests[fifth]) >= PADDING * usual

    return [at for at, best in enumerate(bests) if best >= DULL * usual or stands_for_its_fifth(at)]


def _tilted(weights: Mapping[Concept, float], source: Source) -> dict[Concept, float]:
    """Towards what sets this paper apart from others of its kind."""
    tilts = dict.fromkeys(title_terms(source), TITLED)
    tilts |= dict.fromkeys(formulaic_terms(source.language), FORMULAIC)
    return {
        concept: weight * min(tilts.get(term, 1) for term in terms)
        for concept, weight in weights.items()
        for terms in [[concept] if isinstance(concept, str) else concept]
    }


def _inside(stretch: Sequence[_Candidate]) -> set[_Candidate]:
    ordered, margin = sorted(stretch, key=lambda one: one.number), len(stretch) // 10
    return set(ordered[margin : len(ordered) - margin])


def _weight(concept: Concept, count: int) -> float:
    return math.log(count + 0.2) * (1 if isinstance(concept, str) else PAIR_WEIGHT)


def _concepts(terms: Sequence[str]) -> tuple[Concept, ...]:
    words = [term for term in terms if not term.isdigit()]
    return tuple(dict.fromkeys([*words, *pairwise(words)]))


def _candidates(
    text: Text, statements: Sequence[Statement], ledger: Sequence[Item]
) -> Iterator[_Candidate]:
    numbers = {one: at for at, said in enumerate(text.sentences) for one in said.evidence if ledger}
    told = {numbers.get(one) for item in ledger for one in item.evidence}
    for item in ledger:
        if item.status == "open" and (at := numbers.get(item.evidence[0])) is not None:
            length, concepts = len(item.text.split()), _concepts(terms_of(item.text))
            yield _Candidate(at, concepts, length, LEDGER_BONUS[item.kind], item)
    is_all_furniture = all(map(is_furniture, statements))
    for one in statements:
        at, terms = one.numbers.start, one.said.terms
        if at not in told and terms and (is_all_furniture or not is_furniture(one)):
            worth = _worth(one, text) * (UNNOTED if ledger else 1)
            yield _Candidate(at, _concepts(terms), len(one.text.split()), worth, one)


def _worth(one: Statement, text: Text) -> float:
    """Halved for each reason why the sentence would read badly by itself."""
    said = one.said
    language, segment = text.source.language, said.pieces[0].segment
    body = OPENING.sub("", one.text, count=1) if OPENING.match(one.text) else one.text
    opening = re.findall(r"[\w']+", body.lower())[:2]
    is_spoken = bool(segment.speaker) or segment.start is not None
    flaws = [
        3 * (len(said.terms) < LEAST_TERMS),
        4 * bool(BOILERPLATE.search(body)),
        0 if is_spoken else staleness(one, body, text.source),
        one.is_row,
        2 * body.endswith("?"),
        4 * (2 * len(LATIN.findall(body)) > len(body) if language == "ru" else 0),
        not listed("leaning", language).isdisjoint(opening),
        (1 + (not is_spoken)) * body[:1].islower(),
        (1 + (not is_spoken)) * (not WHOLE_ENDING.search(body) and not one.is_row),
        not is_spoken and bool(re.search(r"^[—–-]|[,!?…] ?[—–-]+ ", one.text)),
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
