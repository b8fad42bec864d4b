"""Who a name in the talk refers to."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from itogi.domain.source import Language, Team
from itogi.language.lexicon import listed, table
from itogi.language.words import CYRILLIC, Word, fold, parses

NAME_PARTS = {"Name", "Surn", "Patr"}
# The ending of the nominative, and the endings that replace it. An empty one is the vocative.
DECLENSIONS = (
    ("ская", "ской скую"),
    ("ский", "ского скому ским ском"),
    ("ова", "овой ову"),
    ("ева", "евой еву евы еве ев"),
    ("ия", "ии ию ией"),
    ("а", "ы и е у ой ей _"),
    ("я", "и е ю ей ь"),
    ("й", "я ю ем е и"),
    ("ь", "я ю ем е и ью"),
    ("", "а у ом ем е ым"),
)
FLEETING_VOWELS = {"павел": "павл", "лев": "льв"}
NO_TEAM = Team()


@dataclass(frozen=True, slots=True)
class Mention:
    """`people` holds each participant that the name could mean, or one absent person."""

    place: range
    people: tuple[str, ...]
    is_absent: bool = False


@cache
def _familiar(language: Language) -> dict[str, list[str]]:
    lines = table("names", language)["familiar"].strip().splitlines()
    return {name: forms.split() for name, forms in (line.split(":") for line in lines)}


def cases(name: str) -> set[str]:
    """The forms that a folded name takes in a sentence."""
    if not CYRILLIC.match(name):
        return {name, f"{name}'s", f"{name}'ll"}
    ending, endings = next(rule for rule in DECLENSIONS if name.endswith(rule[0]))
    stem = FLEETING_VOWELS.get(name, name.removesuffix(ending))
    return {name} | {stem + other.strip("_") for other in endings.split()}


def _variants(part: str) -> set[str]:
    if not CYRILLIC.match(part):
        return {*_familiar("en").get(part, ()), *(part[:size] for size in range(3, len(part)))}
    familiar = _familiar("ru")
    full = {name for name, forms in familiar.items() if part in forms}
    slurred = re.sub("[ое]вич$", "ыч", part)  # Петрович, Петрыч
    return {slurred, *full, *(form for name in {part, *full} for form in familiar.get(name, ()))}


def name_parts(name: str) -> list[str]:
    """Folded, and without what a meeting tool adds: «(голос 1)», "| Acme"."""
    return re.findall(r"[^\W\d_][\w'-]+", fold(re.sub(r"\([^()]*\)|\|.*", "", name)))


class People:
    """The participants, and the forms in which the talk may name them."""

    def __init__(
        self, participants: Sequence[str], language: Language, team: Team = NO_TEAM
    ) -> None:
        self._language: Language = language
        self._participants = participants
        self._own: dict[str, set[str]] = defaultdict(set)
        self._familiar: dict[str, set[str]] = defaultdict(set)
        self._lower_case = {name for name in participants if name.islower()}
        self._nicknames: set[str] = set()
        for name in participants:
            for part in name_parts(name):
                for form in cases(part):
                    self._own[form].add(name)
                for form in set().union(*map(cases, _variants(part))):
                    self._familiar[form].add(name)
        for person in (one for one in team.people if one.name in participants):
            for form in set().union(*map(cases, name_parts(" ".join(person.nicknames)))):
                self._own[form].add(person.name)
                self._nicknames.add(form)
        terms = " ".join(word for one in team.glossary for word in (one.term, *one.said))
        self._terms = set[str]().union(*map(cases, name_parts(terms)))
        away = tuple(one for one in team.people if one.name not in participants)
        names = [one.name for one in away]
        self._away = People(names, language, Team(people=away)) if away else None

    def find(self, words: Sequence[Word]) -> Iterator[Mention]:
        at = 0
        while at < len(words):
            mention = self._known(words, at) or self._absent(words, at)
            if mention:
                yield mention
            at = mention.place.stop if mention else at + 1

    def _known(self, words: Sequence[Word], at: int) -> Mention | None:
        """A participant, unless the name fits a team member who is away better."""
        here = self._participant(words, at)
        away = self._away._participant(words, at) if self._away else None
        if away and len(away.people) == 1 and len(away.place) > len(here.place if here else ()):
            return Mention(away.place, away.people, is_absent=True)
        return here

    def _meant(self, word: Word) -> set[str]:
        return self._own.get(word.form) or self._familiar.get(word.form) or set()

    def _participant(self, words: Sequence[Word], start: int) -> Mention | None:
        word, stop = words[start], start + 1
        people = self._meant(word)
        if not people or self._is_common(word):
            return None
        while stop < len(words) and people & self._meant(words[stop]):
            people, stop = people & self._meant(words[stop]), stop + 1
        if stop < len(words) and "Patr" in words[stop].tags and _has_patronymics(people):
            return None  # a namesake with another patronymic
        is_job = word.form in self._own and word.form in listed("jobs", self._language)
        is_plain_name = is_job or word.form in self._nicknames
        if word.text.islower() and stop - start == 1 and not word.tags & NAME_PARTS:
            people = people if is_plain_name else people & self._lower_case
        ordered = tuple(name for name in self._participants if name in people)
        return Mention(range(start, stop), ordered) if ordered else None

    def _is_common(self, word: Word) -> bool:
        is_stop_word = word.form in listed("stop", self._language)
        return is_stop_word and (
            word.start == 0 or word.text.islower() or word.form not in self._own
        )

    def _absent(self, words: Sequence[Word], start: int) -> Mention | None:
        stop = start
        while stop < min(len(words), start + 3) and self._is_name(words, stop):
            stop += 1
        if stop == start:
            return None
        parts = words[start:stop]
        if self._language == "ru":
            name = " ".join(_nominative(parts))
        else:
            name = re.sub("['’](s|ll)$", "", " ".join(word.text for word in parts))
        return Mention(range(start, stop), (name,), is_absent=True)

    def _is_name(self, words: Sequence[Word], at: int) -> bool:
        word = words[at]
        if not word.text[0].isupper() or word.text.isupper() or self._is_common(word):
            return False
        if word.form in self._terms:
            return False
        if CYRILLIC.match(word.text):
            readings = parses(word.text.lower())
            is_known = any(
                NAME_PARTS & one.tag.grammemes for one in readings if at or one.score > 0.1
            )
            return is_known or (at > 0 and not readings[0].is_known)
        if self._language == "ru" or word.form.partition("'")[0] in listed("not_names", "en"):
            return False
        following = words[at + 1] if at + 1 < len(words) else word
        return (
            at > 0
            or word.form.endswith(("'ll", "'s"))
            or (following.text.islower() and following.form in listed("after_names", "en"))
            or (
                following is not word
                and not self._meant(following)
                and self._is_name(words, at + 1)
            )
        )


def _has_patronymics(people: set[str]) -> bool:
    return all(re.search(r"\s\w+(?:вич|вна|ична)\b", name) for name in people)


def _nominative(parts: Sequence[Word]) -> Iterator[str]:
    """Later parts take the gender of the first, so that Анне Орловой gives Анна Орлова."""
    gender = None
    for word in parts:
        readings = [
            one
            for one in parses(word.text.lower())
            if NAME_PARTS & one.tag.grammemes and one.tag.number != "plur"
        ]
        if gender is None:
            readings.sort(key=lambda one: fold(one.normal_form) not in _familiar("ru"))
        agreeing = [one for one in readings if gender in (None, one.tag.gender)] or readings
        inflected = agreeing[0].inflect({"nomn"}) if agreeing else None
        if inflected is None or fold(inflected.word) == word.form:
            yield word.text
        else:
            yield inflected.word.title()
        gender = gender or (agreeing[0].tag.gender if agreeing else None)
