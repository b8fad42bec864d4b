"""A source's sentences as evidence: which of them a text rests on, and what they leave unproved."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from itogi.domain.document import Evidence
from itogi.domain.source import Segment
from itogi.encoder.model import Encoder, Floats
from itogi.grounding.claims import Claim, claims_of
from itogi.language.names import People
from itogi.language.sentences import Piece, Sentence, quote
from itogi.language.talk import Line, Talk, line_of
from itogi.language.words import split_words

# Sentences this near each other are one passage.
AROUND = 2
# How far from the sentences that state a thing its owner, date or figure may be said.
REACH = 8
UNSEEN_RARITY = 0.6
# A text is about a passage when their `fit` is at least this.
ABOUT = 0.42
MOST_QUOTES = 4


@dataclass(frozen=True)
class Text:
    """Words that are not the source's, analysed as if they were."""

    line: Line
    vector: Floats

    @property
    def stems(self) -> frozenset[str]:
        return self.line.stems - self.line.number_stems


class Record:
    """Sentences are known by their numbers in `talk.lines`."""

    def __init__(self, talk: Talk, vectors: Sequence[Floats], encoder: Encoder) -> None:
        self.talk = talk
        self.lines = talk.lines
        self.people = People(talk.speakers, talk.language, talk.team)
        self.vectors = np.array(vectors)
        self._encoder = encoder
        self._texts: dict[str, Text] = {}
        self._by_segment: dict[int, list[int]] = defaultdict(list)
        self._by_stem: dict[str, list[int]] = defaultdict(list)
        for number, line in enumerate(talk.lines):
            for piece in line.sentence.pieces:
                self._by_segment[piece.segment.id].append(number)
            for stem in line.stems:
                self._by_stem[stem].append(number)

    def analysed(self, text: str) -> Line:
        piece = Piece(Segment(id=-1, text=text), 0, len(text))
        sentence = Sentence(text, (piece,), split_words(text), 0)
        return line_of(sentence, self.people, self.talk.language)

    def text(self, text: str) -> Text:
        if text not in self._texts:
            self._texts[text] = Text(self.analysed(text), self._encoder.vectors([text])[0])
        return self._texts[text]

    def in_segments(self, segments: Iterable[int]) -> list[int]:
        return sorted({number for one in segments for number in self._by_segment.get(one, ())})

    def quoted(self, evidence: Iterable[Evidence]) -> list[int]:
        """The sentences that the quotes were cut from, in the quotes' order."""
        found = (
            number
            for one in evidence
            for number in self._by_segment[one.segment]
            if one in map(quote, self.lines[number].sentence.pieces)
        )
        return list(dict.fromkeys(found))

    def quotes(self, numbers: Iterable[int], text: Text) -> tuple[Evidence, ...]:
        """The most telling cue of each sentence, then their other cues."""

        def shared(piece: Piece) -> int:
            return -len(text.stems & {word.root for word in split_words(piece.text)})

        cues = [sorted(self.lines[number].sentence.pieces, key=shared) for number in numbers]
        pieces = [some[0] for some in cues] + [piece for some in cues for piece in some[1:]]
        return tuple(dict.fromkeys(map(quote, pieces)))

    def turns(self, numbers: Iterable[int]) -> list[str]:
        """The sentences in their order, a line to each turn."""
        sentences = [self.lines[number].sentence for number in sorted(set(numbers))]
        return [
            (f"{speaker}: " if speaker else "") + " ".join(one.text for one in turn)
            for speaker, turn in groupby(sentences, key=lambda sentence: sentence.speaker)
        ]

    def around(self, numbers: Iterable[int], reach: int = AROUND) -> list[int]:
        """The sentences themselves, then their neighbours from the nearest out."""
        own = list(numbers)
        near = [
            one + side * step for step in range(1, reach + 1) for one in own for side in (1, -1)
        ]
        return [one for one in dict.fromkeys([*own, *near]) if 0 <= one < len(self.lines)]

    def weight(self, stems: Iterable[str]) -> float:
        return sum(self.talk.rarity.get(stem, UNSEEN_RARITY) for stem in sorted(stems))

    def fit(self, text: Text) -> Floats:
        """From 0 to 1 for each sentence: words shared with it and its passage, and meaning."""
        own, passage = np.zeros((2, len(self.lines)), np.float32)
        for stem in sorted(text.stems):
            numbers = self._by_stem.get(stem, [])
            own[numbers] += self.weight([stem])
            passage[self.around(numbers)] += self.weight([stem])
        shares = (own + 2 * passage) / 3 / max(self.weight(text.stems), 1e-6)
        fit: Floats = 0.6 * shares + 0.4 * np.maximum(self.vectors @ text.vector, 0)
        return fit

    def find(self, text: Text, among: Collection[int] | None = None) -> list[int]:
        """The sentence that best states the text, and those beside it that add its other words."""
        fit = self.fit(text)
        best = max(range(len(fit)) if among is None else among, key=fit.__getitem__, default=None)
        if best is None or fit[best] < ABOUT:
            return []
        return self.filled_out([best], text)

    def filled_out(self, numbers: Sequence[int], text: Text) -> list[int]:
        chosen, near = list(numbers), self.around(numbers)
        while len(chosen) < MOST_QUOTES:
            left = text.stems.difference(*(self.lines[number].stems for number in chosen))
            gains = {number: self.weight(left & self.lines[number].stems) for number in near}
            if max(gains.values()) < UNSEEN_RARITY:
                break
            chosen.append(max(gains, key=gains.__getitem__))
        return chosen

    def prove(
        self, claims: Iterable[Claim], numbers: Sequence[int]
    ) -> tuple[list[int], list[Claim]]:
        """The sentences with those added that bear the claims out, and the claims that none does.

        Far away, the same figure or person is most likely a coincidence; a product's name is not.
        """
        chosen, unproved = list(numbers), []
        for claim in claims:
            near = self.around(numbers, REACH)
            anywhere = sorted(range(len(self.lines)), key=lambda number: abs(number - numbers[0]))
            far = (
                number
                for number in anywhere
                if claim.kind == "name" or claim.beside & self.lines[number].stems
            )
            places = (one for some in (chosen, near, far) for one in some)
            proof = next((number for number in places if claim.is_in(self.lines[number])), None)
            if proof is None:
                unproved.append(claim)
            elif proof not in chosen:
                chosen.append(proof)
        return chosen, unproved

    def claims(self, text: Text) -> list[Claim]:
        return list(claims_of(text.line, self.talk.language))
