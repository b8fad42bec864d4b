"""A source as sentences in passages, which is how it is searched."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

import numpy as np

from itogi.domain.document import Evidence
from itogi.domain.memo import Memo
from itogi.domain.source import Segment, Source
from itogi.language.sentences import PLAIN, Piece, quote, split_sentences
from itogi.language.words import split_words
from itogi.search.index import Group, terms_in

PASSAGE_WORDS = 70
# The vector of a shorter sentence is near everything, so it is embedded with the next one.
EMBEDDED_WORDS = 8


@dataclass(frozen=True, slots=True)
class Said:
    """A sentence, without the weight of its analysis."""

    pieces: tuple[Piece, ...]
    terms: tuple[str, ...]

    @property
    def text(self) -> str:
        return " ".join(piece.text for piece in self.pieces).translate(PLAIN)

    @property
    def speaker(self) -> str | None:
        return self.pieces[0].segment.speaker

    @property
    def evidence(self) -> tuple[Evidence, ...]:
        return tuple(map(quote, self.pieces))


def digest_of(source: Source) -> str:
    """Of what it says, and not of its name: a file that moves is the same file."""
    said = [(one.speaker, one.heading, one.text) for one in source.segments]
    return hashlib.sha256(json.dumps([source.language, said]).encode()).hexdigest()[:32]


def _apart(segment: Segment) -> int | None:
    """No sentence runs into or out of a heading or a table's row."""
    is_row = " | " in segment.text and not segment.speaker and segment.start is None
    return segment.id if is_row or segment.text == segment.heading else None


@dataclass(frozen=True, eq=False)
class Text:
    """`place` tells where the source came from, whatever it says today.

    `original` is the source as it was indexed, if only its speakers' names have changed since.
    """

    source: Source
    place: str
    memo: Memo | None = None
    original: Source | None = None

    @cached_property
    def digest(self) -> str:
        return digest_of(self.original or self.source)

    @cached_property
    def sentences(self) -> list[Said]:
        key, segments = ["sentences", self.digest], self.source.segments
        if not (data := self.memo and self.memo.get(key)):
            data = json.dumps(list(self._split()), ensure_ascii=False).encode()
            if self.memo:
                self.memo.put(key, data)
        by_id = {segment.id: segment for segment in segments}
        return [
            Said(tuple(Piece(by_id[at], start, end) for at, start, end in pieces), tuple(terms))
            for pieces, terms in json.loads(data)
        ]

    def _split(self) -> Iterator[object]:
        language = self.source.language
        for _, some in groupby(self.source.segments, _apart):
            for sentence in split_sentences(list(some), language):
                pieces = [(piece.segment.id, piece.start, piece.end) for piece in sentence.pieces]
                yield pieces, terms_in(sentence.words, language)

    @cached_property
    def passages(self) -> list[range]:
        """Of sentences. None runs on under another heading."""
        starts, words, heading = [], PASSAGE_WORDS, None
        for at, sentence in enumerate(self.sentences):
            own = sentence.pieces[0].segment.heading
            if words >= PASSAGE_WORDS or own != heading:
                starts.append(at)
                words, heading = 0, own
            words += len(sentence.text.split())
        return list(map(range, starts, [*starts[1:], len(self.sentences)]))

    def labels(self, numbers: range) -> list[str]:
        """The terms of the speakers' names and of the heading."""
        segments = [self.sentences[at].pieces[0].segment for at in numbers]
        labels = dict.fromkeys(label for one in segments for label in (one.speaker, one.heading))
        return terms_in(split_words(" ".join(filter(None, labels))), self.source.language)

    def group(self, embedder: str) -> Group:
        texts, units = [], []
        for unit, passage in enumerate(self.passages):
            waiting: list[str] = []
            for at in passage:
                waiting.append(self.sentences[at].text)
                if sum(len(one.split()) for one in waiting) >= EMBEDDED_WORDS or at == passage[-1]:
                    texts.append(" ".join(waiting))
                    units.append(unit)
                    waiting = []
        terms = [
            [*(term for at in passage for term in self.sentences[at].terms), *self.labels(passage)]
            for passage in self.passages
        ]
        shape = json.dumps([embedder, texts, units]).encode()
        key = hashlib.sha256(shape + self.digest.encode()).hexdigest()[:32]
        return Group(key, self.place, terms, texts, np.array(units, np.int32))
