"""A meeting's sentences with the names, times and numbers in them."""

import math
from collections import Counter
from dataclasses import dataclass

from itogi.domain.source import Language, Source, Team
from itogi.language.dates import TimePhrase, find_times
from itogi.language.names import Mention, People
from itogi.language.numerals import Number, find_numbers
from itogi.language.sentences import Sentence, split_sentences
from itogi.language.words import content_stems

ORDERLY, LOOSE = 0.1, 0.3


@dataclass(frozen=True, slots=True)
class Line:
    """A sentence and what rules find in it. `stems` leave out names and times."""

    sentence: Sentence
    names: tuple[Mention, ...]
    times: tuple[TimePhrase, ...]
    numbers: tuple[Number, ...]
    stems: frozenset[str]

    @property
    def people(self) -> frozenset[str]:
        return frozenset(person for name in self.names for person in name.people)

    @property
    def number_stems(self) -> frozenset[str]:
        words = self.sentence.words
        return frozenset(words[at].root for number in self.numbers for at in number.place)

    @property
    def verbs(self) -> frozenset[str]:
        words = self.sentence.words
        return self.stems & {word.root for word in words if word.tags & {"VERB", "INFN"}}


@dataclass(frozen=True)
class Talk:
    """`rarity` runs from 0 for a stem in every sentence to 1 for a stem said once.

    `first_said` and `first_asked` give the first sentence, and the first question, with a stem.
    """

    language: Language
    speakers: tuple[str, ...]
    lines: tuple[Line, ...]
    rarity: dict[str, float]
    first_said: dict[str, int]
    first_asked: dict[str, int]
    team: Team

    def weigh(self, stems: frozenset[str]) -> float:
        return math.fsum(self.rarity.get(stem, 0.0) for stem in stems)


def looseness(talk: Talk) -> float:
    """From 0 for orderly turns to 1 for free talk in which a third of the sentences are "yeah".

    People thinking aloud float many plans that nobody means to hold them to.
    """
    murmurs = sum(not line.stems and len(line.sentence.words) <= 4 for line in talk.lines)
    # The added sentences keep a short exchange from looking loose by chance.
    share = murmurs / (len(talk.lines) + 40)
    return min(max((share - ORDERLY) / (LOOSE - ORDERLY), 0), 1)


def line_of(sentence: Sentence, people: People, language: Language) -> Line:
    words = sentence.words
    names = tuple(people.find(words))
    times = tuple(find_times(words, language))
    taken = {at for name in names if not name.is_absent for at in name.place}
    taken |= {at for time in times for at in time.place}
    stems = content_stems((word for at, word in enumerate(words) if at not in taken), language)
    return Line(sentence, names, times, tuple(find_numbers(words, language)), stems)


def analyze(source: Source) -> Talk:
    language = source.language
    people = People(source.speakers, language, source.team)
    sentences = split_sentences(source.segments, language)
    lines = [line_of(sentence, people, language) for sentence in sentences]
    counts = Counter(stem for line in lines for stem in line.stems)
    # The floor keeps a few repeats in a short passage from making a stem look common.
    size = max(len(lines), 150)
    rarity = {stem: math.log(size / count) / math.log(size) for stem, count in counts.items()}
    backwards = [(stem, at) for at in reversed(range(len(lines))) for stem in lines[at].stems]
    asked = {stem: at for stem, at in backwards if lines[at].sentence.text.endswith("?")}
    return Talk(
        language, source.speakers, tuple(lines), rarity, dict(backwards), asked, source.team
    )
