"""The source as a witness: its sentences, the ledger's state, and where a subject is spoken of."""

import datetime
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from itogi.checking.assertion import When, whens
from itogi.domain.document import Item
from itogi.domain.source import Language, Source
from itogi.encoder.model import Encoder, Floats
from itogi.grounding.record import Record, Text
from itogi.language.lexicon import listed
from itogi.language.talk import looseness
from itogi.language.words import Word
from itogi.llm.tokens import text_tokens
from itogi.minutes.ledger import Ledger
from itogi.minutes.pipeline import lite_ledger
from itogi.minutes.wording.text import with_sequel_put_in

# What is said of a subject fades with each sentence: slowly after it, faster before it.
FADING_AFTER, FADING_BEFORE, REACH = 0.93, 0.88, 6
HESITANT = 0.008


@dataclass(frozen=True, eq=False)
class Kept:
    """An item of the ledger. `said` has the stems of its text and of its quotes."""

    item: Item
    text: Text
    sentences: tuple[int, ...]
    said: frozenset[str]
    due: tuple[When, ...]


@dataclass(frozen=True)
class Found:
    """For one subject: each sentence's `fit`, and each item's.

    `nearness` is 1 for the best sentence, and less the further another is from any that fits.
    """

    fit: Floats
    nearness: Floats
    items: dict[Kept, float]

    @property
    def best(self) -> int:
        return int(self.fit.argmax())


def word_pairs(words: Iterable[Word], language: Language) -> set[tuple[str, str]]:
    idle = listed("hesitations", language)
    return set(pairwise(one.stem for one in words if not one.is_mark and one.form not in idle))


class Witness:
    def __init__(self, source: Source, encoder: Encoder, ledger: Ledger | None = None) -> None:
        self.source = source
        self.ledger = ledger or lite_ledger(source, encoder)
        self.spots = self.ledger.scribe.spots
        self.record = Record(self.ledger.scribe.talk, [one.vector for one in self.spots], encoder)
        self.lines = self.record.lines
        self.language = source.language

    @property
    def today(self) -> datetime.date | None:
        return self.source.date

    @cached_property
    def looseness(self) -> float:
        """Hesitations show unedited speech in an excerpt too short for the ledger's own test."""
        idle = listed("hesitations", "en") | {"э", "э-э", "ээ", "эм", "мм"}
        words = [word.form for line in self.lines for word in line.sentence.words]
        share = sum(word in idle for word in words) / len(words)
        return max(looseness(self.record.talk), min(max(share / HESITANT - 0.5, 0), 1))

    @cached_property
    def tokens(self) -> list[int]:
        """What each sentence takes of a prompt."""
        return [text_tokens(f"{one.sentence.speaker}: {one.sentence.text}") for one in self.lines]

    @cached_property
    def times(self) -> dict[int, tuple[When, ...]]:
        """By sentence."""
        found = {at: tuple(whens(line, self.today)) for at, line in enumerate(self.lines)}
        return {at: some for at, some in found.items() if some}

    @cached_property
    def kept(self) -> list[Kept]:
        record, kept = self.record, []
        for thread, item in self.ledger.kept.items():
            text = record.text(with_sequel_put_in(item.text, self.language))
            sure = (spot.number for spot in thread.spots if thread.presence[spot] > 0.5)
            sentences = tuple(dict.fromkeys([*record.quoted(item.evidence), *sure]))
            said = text.stems.union(*(self.lines[number].stems for number in sentences))
            due = tuple(whens(record.analysed(item.due.said), self.today)) if item.due else ()
            kept.append(Kept(item, text, sentences, said, due))
        return kept

    @cached_property
    def _pairs(self) -> list[set[tuple[str, str]]]:
        return [word_pairs(line.sentence.words, self.language) for line in self.lines]

    @cached_property
    def pairs(self) -> set[tuple[str, str]]:
        return self.pairs_of(range(len(self.lines)))

    def pairs_of(self, numbers: Iterable[int]) -> set[tuple[str, str]]:
        return set[tuple[str, str]]().union(*(self._pairs[number] for number in numbers))

    def clause_stems(self, number: int, place: range) -> frozenset[str]:
        """Those between the commas around a place in a sentence."""
        words = self.lines[number].sentence.words
        commas = [at for at, word in enumerate(words) if word.text in (",", ";")]
        start = max((at for at in commas if at < place.start), default=0)
        stop = min((at for at in commas if at >= place.stop), default=len(words))
        return self.lines[number].stems & {word.root for word in words[start:stop]}

    def share(self, subject: Text, stems: frozenset[str]) -> float:
        """How much of the subject, by the rarity of its words, is among the stems."""
        whole = self.record.weight(subject.stems)
        return self.record.weight(subject.stems & stems) / whole if whole else 0.0

    def find(self, subject: Text) -> Found:
        fit = self.record.fit(subject)
        items = {
            one: 0.3 * self.share(subject, one.text.stems)
            + 0.3 * self.share(subject, one.said)
            + 0.4 * max(float(one.text.vector @ subject.vector), 0)
            for one in self.kept
        }
        nearness = fit.copy()
        for step in range(1, REACH + 1):
            nearness[step:] = np.maximum(nearness[step:], fit[:-step] * FADING_AFTER**step)
            nearness[:-step] = np.maximum(nearness[:-step], fit[step:] * FADING_BEFORE**step)
        # The ledger ties a late "make that Monday" to the task that it is about.
        for one, own in items.items():
            numbers = list(one.sentences)
            nearness[numbers] = np.maximum(nearness[numbers], min(own, float(fit.max())))
        return Found(fit, nearness / max(float(nearness.max()), 1e-6), items)
