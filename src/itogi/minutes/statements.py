"""Which of the speakers' words state an item, and which name its subject when those do not."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from itogi.domain.document import Kind
from itogi.domain.source import Language
from itogi.language.lexicon import listed
from itogi.language.talk import Talk
from itogi.language.words import Word, content_stems
from itogi.minutes.chooser import Traits, prefixed
from itogi.minutes.labels import ACTS
from itogi.minutes.spot import Spot
from itogi.minutes.stretch import stretch
from itogi.minutes.threads import Thread, profile

LOOK_BACK = 5
# An English question, when the recogniser left its mark off.
INVERTING = "would should could can do does did is are will shall".split()
INVERTED = "we you it that this they there i".split()


@dataclass(frozen=True)
class Statement:
    """The part of a sentence that says the thing."""

    spot: Spot
    kind: Kind
    language: Language

    @cached_property
    def place(self) -> range:
        chances, subject = self.spot.by_word(self.kind), self.spot.by_word("subject").copy()
        if self.kind == "fact":
            for number in self.spot.line.numbers:
                subject[number.place.start] += number.value > 1
        # A task is reworded from its verb on, and has its owner beside it.
        whole = self.kind != "task"
        return stretch(self.spot.sentence.words, chances, subject, self.language, whole)

    @property
    def words(self) -> Sequence[Word]:
        return self.spot.sentence.words[self.place.start : self.place.stop]

    @cached_property
    def stems(self) -> frozenset[str]:
        """Those that name something: not numbers, times or participants."""
        line = self.spot.line
        return content_stems(self.words, self.language) & (line.stems - line.number_stems)

    @property
    def is_question(self) -> bool:
        opening = [word.form for word in self.words if word.form not in listed("openers", "en")][:2]
        is_inverted = opening[1:] and opening[0] in INVERTING and opening[1] in INVERTED
        return self.spot.sentence.text.endswith("?") or bool(is_inverted)


def _traits(talk: Talk, statement: Statement, thread: Thread) -> Traits:
    spot, words = statement.spot, statement.words
    subject = spot.by_word("subject")[statement.place]
    others = frozenset().union(*(one.line.stems for one in thread.spots if one is not spot))
    return profile(spot, thread.kind) | {
        "presence": thread.presence.get(spot, 0),
        thread.kind: 1,
        "length": math.log(len(words)),
        "weight": math.log1p(talk.weigh(statement.stems)),
        "empty": not statement.stems,
        "subject": math.log1p(float(subject.sum())),
        "best subject": float(subject.max()),
        "echoed": math.log1p(talk.weigh(statement.stems & others)),
        "pronoun": any(word.form in listed("pronouns", talk.language) for word in words),
        "no nouns": talk.language == "ru"
        and not any("NOUN" in word.tags and word.root in statement.stems for word in words),
        "numbers": any(number.place.start in statement.place for number in spot.line.numbers),
        "asks": statement.is_question,
        "thin": len(statement.stems) < 2,
        "dense": len(statement.stems) / len(words),
        "opens": spot is thread.spots[0],
        "leads": spot is thread.lead,
    }


def statement_candidates(talk: Talk, thread: Thread) -> tuple[list[Statement], list[Traits]]:
    found = [Statement(spot, thread.kind, talk.language) for spot in thread.spots]
    return found, [_traits(talk, statement, thread) for statement in found]


def context_candidates(
    talk: Talk, spots: Sequence[Spot], thread: Thread, main: Statement
) -> tuple[list[Statement], list[Traits]]:
    number, first = main.spot.number, thread.spots[0].number
    nearby = [*spots[max(number - LOOK_BACK, 0) : number], *spots[max(first - 2, 0) : first]]
    about_main = prefixed("main", _traits(talk, main, thread))
    found, described = [], []
    for spot in dict.fromkeys([*nearby, *thread.spots]):
        statement = Statement(spot, thread.kind, talk.language)
        if new := statement.stems - main.stems:
            is_new = np.array([word.root in new for word in spot.sentence.words])
            found.append(statement)
            described.append(
                about_main
                | _traits(talk, statement, thread)
                | {
                    "member": spot in thread.spots,
                    "after": spot.number > number,
                    "gap": math.log1p(min(abs(number - spot.number), 20)),
                    "same speaker": spot.sentence.speaker == main.spot.sentence.speaker,
                    "new subject": math.log1p(float(spot.by_word("subject")[is_new].sum())),
                    "shared": math.log1p(talk.weigh(statement.stems & main.stems)),
                    "cosine": float(spot.vector @ main.spot.vector),
                    "chat": spot["aside.chat"],
                    **{f"is {kind}": spot[kind] for kind in ACTS},
                }
            )
    return found, described
