"""Check a model's lines against quotes from any number of files."""

from collections.abc import Iterable

import numpy as np

from itogi.domain.document import Evidence
from itogi.domain.source import Language, Segment, Source
from itogi.encoder.model import Encoder
from itogi.grounding.record import MOST_QUOTES, Record
from itogi.grounding.support import drops_a_denial
from itogi.language.talk import analyze
from itogi.language.words import detect_language

LONGEST_LINE = 2000
# A line in another language shares no words with its source, and must be this near in meaning.
TRANSLATED = 0.55


class Excerpts:
    def __init__(self, quotes: Iterable[Evidence], language: Language, encoder: Encoder) -> None:
        self._quotes = list(dict.fromkeys(quotes))
        segments = tuple(
            Segment(id=at, speaker=one.speaker, text=one.quote)
            for at, one in enumerate(self._quotes)
        )
        talk = analyze(Source(language=language, segments=segments))
        vectors = encoder.vectors([line.sentence.text for line in talk.lines])
        self._record = Record(talk, vectors, encoder)

    def cite(self, line: str) -> tuple[tuple[Evidence, ...], bool]:
        """The quotes that it rests on, and whether they have its names, figures and sense."""
        record = self._record
        if not record.lines:
            return (), False
        text = record.text(line[:LONGEST_LINE])
        stating, claims = record.find(text), record.claims(text)
        if not stating:
            cosines = record.vectors @ text.vector
            best = int(np.argmax(cosines))
            is_foreign = detect_language(record.lines[best].sentence.text) != detect_language(line)
            if not is_foreign or cosines[best] < TRANSLATED:
                return (), False
            stating, claims = [best], [one for one in claims if one.kind == "figure"]
        proof, unproved = record.prove(claims, stating)
        said = [record.lines[at].sentence.words for at in stating]
        is_turned = drops_a_denial(text.line.sentence.words, said, record.talk.language)
        evidence = tuple(
            self._quotes[one.segment].model_copy(update={"quote": one.quote})
            for one in record.quotes(proof, text)[: 2 * MOST_QUOTES]
        )
        return evidence, not unproved and not is_turned
