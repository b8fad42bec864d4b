"""What a Russian pronoun stands for, so that «обновить её» can become «обновить инструкцию»."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from itogi.language.lexicon import table
from itogi.language.names import NAME_PARTS
from itogi.language.words import Word, fold, parses
from itogi.minutes.chooser import Traits
from itogi.minutes.labels import ACTS
from itogi.minutes.spot import Spot
from itogi.minutes.statements import Statement

LOOK_BACK = 8
MODIFIERS = {"ADJF", "PRTF"}
ATTACHED = ("по", "для", "о", "об")


@dataclass(frozen=True)
class Pronoun:
    word: Word
    case: str
    classes: Sequence[str]


@dataclass(frozen=True)
class Referent:
    """A noun phrase: the words up to `head` take the pronoun's case, the rest stay."""

    pronoun: Pronoun
    spot: Spot
    place: range
    head: int

    @property
    def noun(self) -> Word:
        return self.spot.sentence.words[self.head]

    def put_into(self, words: Sequence[Word]) -> list[Word]:
        said = self.spot.sentence.words
        is_name = all(said[at].tags & NAME_PARTS for at in self.place)
        phrase = [
            _in_case(said[at], self.noun, self.pronoun.case)
            if at <= self.head or is_name
            else said[at]
            for at in self.place
        ]
        return [
            new
            for word in words
            for new in (phrase if word.start == self.pronoun.word.start else [word])
        ]


def _in_case(word: Word, noun: Word, case: str) -> Word:
    readings = [one for one in parses(word.text.lower()) if one.tag.POS in word.tags]
    wanted = {case, "plur" if "plur" in noun.tags else "sing"}
    if word is not noun:
        wanted |= noun.tags & {"masc", "femn", "neut"} if "sing" in wanted else set()
        is_marked = case == "accs" and wanted & {"masc", "plur"}
        wanted |= noun.tags & {"anim", "inan"} if is_marked else set()
    inflected = readings[0].inflect(wanted) if readings else None
    text = inflected.word if inflected and fold(inflected.word) != word.form else word.text.lower()
    is_name = word.text[0].isupper() and (word.start > 0 or word.tags & {"Name", "Surn", "Geox"})
    return replace(word, text=text.capitalize() if is_name else text, start=-2, end=-3)


def _pronoun(statement: Statement) -> Pronoun | None:
    """The first personal pronoun that no noun in the statement itself could explain."""
    data, words = table("pronouns", "ru"), statement.words
    for at, word in enumerate(words):
        if word.form not in data["forms"]:
            continue
        case, *classes = data["forms"][word.form].split()
        before = words[at - 1].form if at else ""
        following = words[at + 1].tags if at + 1 < len(words) else frozenset()
        is_possessive = word.form in ("его", "ее", "их") and following & {"NOUN", "ADJF", "NUMR"}
        if word.form[0] == "н":
            case = data["prepositions"].get(before, case)
            if before in ("в", "на", "за", "под") and word.form in ("него", "нее", "них"):
                case = "accs"
            if before in ("в", "на") and word.form in ("ней", "них"):
                return None  # "in" or "into": the case cannot be told
        if is_possessive or any(
            _agrees(earlier, classes) and "nomn" in earlier.tags for earlier in words[:at]
        ):
            return None
        return Pronoun(word, case, classes)
    return None


def _agrees(word: Word, classes: Sequence[str]) -> bool:
    kinds = {"plur"} if "plur" in word.tags else word.tags
    return "NOUN" in word.tags and not kinds.isdisjoint(classes)


def _phrase(words: Sequence[Word], head: int) -> range:
    start, stop = head, head + 1
    while start and words[start - 1].tags & MODIFIERS and "Apro" not in words[start - 1].tags:
        start -= 1
    while True:
        end = stop + (stop < len(words) and words[stop].form in ATTACHED)
        is_attached = end > stop
        while end < len(words) and words[end].tags & MODIFIERS:
            end += 1
        if end >= len(words) or "NOUN" not in words[end].tags:
            return range(start, stop)
        if not is_attached and not words[end].tags & {"gent", "Patr", "Surn"}:
            return range(start, stop)
        stop = end + 1


def named_in_full(words: Sequence[Word], context: Sequence[Word]) -> list[Word] | None:
    """«Написать инструкцию» takes «по обновлению» from a context that names the same thing."""
    for at, word in enumerate(words):
        for head, other in enumerate(context):
            if "NOUN" in word.tags and "NOUN" in other.tags and word.lemma == other.lemma:
                tail = context[head + 1 : _phrase(context, head).stop]
                if tail and _phrase(words, at).stop == at + 1:
                    return [*words[: at + 1], *tail, *words[at + 1 :]]
    return None


def _phrases(spot: Spot, pronoun: Pronoun, before: int) -> Iterator[Referent]:
    words = spot.sentence.words
    for at, word in enumerate(words[:before]):
        if _agrees(word, pronoun.classes) and word.root in spot.line.stems:
            yield Referent(pronoun, spot, _phrase(words[:before], at), at)


def referent_candidates(
    spots: Sequence[Spot], statement: Statement
) -> tuple[list[Referent], list[Traits]]:
    pronoun = _pronoun(statement) if statement.language == "ru" else None
    if pronoun is None:
        return [], []
    own = statement.spot
    recent = spots[max(own.number - LOOK_BACK, 0) : own.number]
    found = [one for spot in recent for one in _phrases(spot, pronoun, len(spot.sentence.words))]
    found += _phrases(own, pronoun, statement.place.start)
    found = [one for one in found if one.noun.root not in statement.stems]
    described: list[Traits] = []
    for at, referent in enumerate(found):
        spot, noun, head = referent.spot, referent.noun, referent.head
        described.append(
            {
                "gap": math.log1p(own.number - spot.number),
                "rank": math.log(len(found) - at),
                "same speaker": spot.sentence.speaker == own.sentence.speaker,
                "subject": float(spot.by_word("subject")[head]),
                "in statement": float(spot.by_word(statement.kind)[head]),
                "same kind": spot[statement.kind],
                "about": spot[statement.kind] * spot[f"{statement.kind}.about"],
                "any kind": max(spot[kind] for kind in ACTS),
                "chat": spot["aside.chat"],
                "cosine": float(spot.vector @ own.vector),
                "repeats": math.log1p(sum(noun.root in one.line.stems for one in recent)),
                "after preposition": "PREP" in spot.sentence.words[referent.place.start - 1].tags,
                "first in sentence": at == 0 or found[at - 1].spot is not spot,
                "length": len(referent.place),
                "rival name": any(
                    "Surn" in one.noun.tags or "Name" in one.noun.tags for one in found
                ),
                "rivals": math.log(len({one.noun.root for one in found})),
                "own stems": math.log1p(len(statement.stems)),
                "own subject": float(own.by_word("subject")[statement.place].sum()) / 3,
                f"pronoun {pronoun.case}": 1,
                **{
                    tag: tag in noun.tags
                    for tag in ("nomn", "accs", "gent", "anim", "Name", "plur")
                },
            }
        )
    return found, described
