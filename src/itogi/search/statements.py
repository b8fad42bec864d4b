"""A written text's sentences, made whole for showing: the search cuts them smaller."""

import re
from dataclasses import dataclass
from functools import cached_property

from itogi.language.sentences import Piece
from itogi.search.index import terms_of
from itogi.search.passages import Said, Text
from itogi.search.rows import row_lines

ENDED = re.compile(r"[.!?…][\"»”)']*$")
# Where a full stop ends no sentence, whatever follows: an address, or a clause's number.
UNENDED = re.compile(r"(?:\b(?:г|ул|д|к|стр|корп|пр-т|им|п|ст|ч|[А-ЯA-Z])|^[\d.]+)\.$")
YEAR = re.compile(r"\d ?г\.$")
LIST_MARK = re.compile(r"(?:[•*–—-]|\d{1,2}[.)]|[а-яa-z]\))\s")
CONTENTS_LINE = re.compile(r"(?:\d[\d.]*+\s.*\t|.*\.{4} ?)\d{1,3}")
MOST_WORDS, MOST_LISTED_WORDS = 130, 70


@dataclass(frozen=True)
class Statement:
    """`numbers` are its sentences'. A row's `text` is its line, which is empty for a header."""

    numbers: range
    said: Said
    text: str
    is_row: bool = False

    @property
    def is_signpost(self) -> bool:
        """A line of the contents, or a row that tells nothing."""
        text = self.said.pieces[0].segment.text
        return not self.text or bool(CONTENTS_LINE.fullmatch(text[:300]))


@dataclass(frozen=True)
class Statements:
    """Speech stays as it was cut."""

    text: Text

    @cached_property
    def all(self) -> list[Statement]:
        found: list[Statement] = []
        while (start := found[-1].numbers.stop if found else 0) < len(self.text.sentences):
            found.append(self._from(start))
        return found

    def at(self, number: int) -> Statement:
        return self._by_sentence[number]

    @cached_property
    def _by_sentence(self) -> list[Statement]:
        return [one for one in self.all for _ in one.numbers]

    @cached_property
    def _rows(self) -> dict[int, str]:
        return row_lines(self.text.source.segments)

    def _from(self, start: int) -> Statement:
        sentences, stop = self.text.sentences, start + 1
        segment = sentences[start].pieces[0].segment
        if segment.speaker or segment.start is not None:
            return Statement(range(start, stop), sentences[start], sentences[start].text)
        if segment.id in self._rows:
            while stop < len(sentences) and sentences[stop].pieces[-1].segment is segment:
                stop += 1
            line = self._rows[segment.id]
            if len(line.split()) <= MOST_LISTED_WORDS and not sentences[start].pieces[0].start:
                row = Said((Piece(segment, 0, len(segment.text)),), tuple(terms_of(line)))
                return Statement(range(start, stop), row, line, is_row=True)
        stop, words = start + 1, len(sentences[start].text.split())
        while stop < len(sentences) and _runs_on(sentences[stop - 1], sentences[stop]):
            if (words := words + len(sentences[stop].text.split())) > MOST_WORDS:
                break
            stop += 1
        said = _joined(sentences[start:stop])
        return Statement(range(start, stop), said, said.text)


def _runs_on(before: Said, after: Said) -> bool:
    last, first = before.pieces[-1], after.pieces[0]
    if last.segment is first.segment:
        is_short_form = UNENDED.search(before.text) and not YEAR.search(before.text)
        return not ENDED.search(before.text) or bool(is_short_form)
    # A page's end may fall anywhere.
    is_torn = first.segment.page != last.segment.page and not re.search(r"[.;:!?]$", before.text)
    return is_torn and after.text[0].islower() and not LIST_MARK.match(after.text)


def _joined(some: list[Said]) -> Said:
    pieces: list[Piece] = []
    for piece in (piece for one in some for piece in one.pieces):
        start = (
            pieces.pop().start if pieces and pieces[-1].segment is piece.segment else piece.start
        )
        pieces.append(Piece(piece.segment, start, piece.end))
    return Said(tuple(pieces), tuple(term for one in some for term in one.terms))
