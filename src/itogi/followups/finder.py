"""Find where a later meeting comes back to each of some earlier items."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from itogi.domain.document import Item
from itogi.domain.source import Source
from itogi.domain.workspace import Followup
from itogi.encoder.model import Encoder
from itogi.followups.reports import Report, is_question
from itogi.language.talk import Line, analyze
from itogi.language.words import content_stems, detect_language, split_words

ROOT, LEAST_ROOTS, REPORT_SENTENCES, CANDIDATES = 5, 2, 5, 6
# A mention's merit is half its share of the item's words, and half the cosine.
MENTIONED, SURE, SHARE_OF_BEST, SHARE_OF_RIVAL = 0.3, 0.55, 0.75, 0.9


class FollowupFinder:
    def __init__(self, later: Source, encoder: Encoder) -> None:
        self._later, self._encoder = later, encoder
        self._lines = analyze(later).lines
        self._roots = [_short(line.stems) for line in self._lines]
        self._things = [_short(line.stems - line.verbs) for line in self._lines]

    def find(self, items: Sequence[Item]) -> list[Followup | None]:
        """A sentence is about the item that it fits best."""
        merits = list(map(self._mentions, items))
        best: dict[int, float] = {}
        for at, merit in (pair for some in merits for pair in some.items()):
            best[at] = max(merit, best.get(at, 0))
        found = []
        for item, some in zip(items, merits, strict=True):
            own = {at: merit for at, merit in some.items() if merit >= SHARE_OF_RIVAL * best[at]}
            found.append(self._followup(item, own, best.keys() - own.keys()))
        return found

    def _mentions(self, item: Item) -> dict[int, float]:
        wanted = _short(content_stems(split_words(item.text), detect_language(item.text)))
        if len(wanted) < LEAST_ROOTS:
            return {}
        # A sentence that the item itself quotes reports nothing: the meeting was stored twice.
        own = {one.quote for one in item.evidence}
        shares = {
            at: len(wanted & roots) / len(wanted)
            for at, roots in enumerate(self._roots)
            if wanted & self._things[at] and own.isdisjoint(_quotes(self._lines[at]))
        }
        merits = {}
        for at in sorted(shares, key=lambda at: -shares[at])[:CANDIDATES]:
            sentence = self._lines[at].sentence
            # "And the handbook?" has few of the item's words, and no others.
            share = max(
                shares[at], (shares[at] + len(wanted & self._roots[at]) / len(self._roots[at])) / 2
            )
            cosine = float(np.dot(*self._encoder.vectors([item.text, sentence.text])))
            merits[at] = (share + cosine) / 2
        return {at: merit for at, merit in merits.items() if merit >= MENTIONED}

    def _followup(self, item: Item, merits: dict[int, float], others: set[int]) -> Followup | None:
        """Work that is said to go on is not closed by a weaker mention, of work like it."""
        is_pending = False
        for at in sorted(merits, key=lambda at: -merits[at]):
            if merits[at] >= SHARE_OF_BEST * max(merits.values()):
                lines = list(self._about(at, others))
                report = Report(lines, self._later.language, self._later.date)
                followup = report.on(item, merits[at] >= SURE)
                if followup and not (is_pending and followup.relation == "done"):
                    return followup
                is_pending |= report.is_pending
        return None

    def _about(self, start: int, others: set[int]) -> Iterator[Line]:
        """A statement runs to the end of its turn, and a question to the end of the reply."""
        first = self._lines[start]
        yield first
        last_turn = first.sentence.turn + is_question(first)
        for at in range(start + 1, min(start + REPORT_SENTENCES, len(self._lines))):
            line = self._lines[at]
            if at in others or line.sentence.turn > last_turn:
                return
            yield line


def _quotes(line: Line) -> Iterator[str]:
    return (piece.text for piece in line.sentence.pieces)


def _short(stems: Iterable[str]) -> frozenset[str]:
    return frozenset(stem[:ROOT] for stem in stems)
