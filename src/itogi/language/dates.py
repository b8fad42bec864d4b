"""Spoken time phrases and the days that they name.

Each word is reduced to one letter for its role, and one grammar over those letters serves both
languages. General date libraries take stray numbers for dates and miss «к двадцать шестому».
"""

import calendar
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cache, lru_cache

from itogi.domain.source import Language
from itogi.language.lexicon import table
from itogi.language.numerals import find_numbers
from itogi.language.words import Word, detect_language, is_content, split_words

LETTERS = {
    "weekdays": "w", "months": "m", "days_ahead": "r", "preposition": "p", "ahead": "i",
    "next": "x", "this": "t", "end": "e", "start": "s", "daypart": "d", "hours": "h", "past": "y",
    "date": "k", "glue": "g",
}  # fmt: skip
# Besides: u a unit, n a cardinal, o an ordinal, D a date in digits, c a clock time.
CALENDAR_DAY = "(?:[no]g*m(?:[no]u|n(?![uh]))?|mg?[no](?:,?n(?![uh]))?|D)"
WEEK = "(?:[xt]g?u)"
DAY = "|".join([
    f"[xty]?g?w(?:,?p?g?(?:{CALENDAR_DAY}|ok?|{WEEK}))?",
    f"{WEEK}(?:,?p?w)?",
    CALENDAR_DAY,
    "r",
    "[es]g*(?:[xt]?g?[um]|r)",
    "s[xt]u",
    "ig*x?g*n?g*uk?",
    "yu?|n?uy",
    "(?<=[pi])m",
    "ok?",
])  # fmt: skip
TIME = "(?:t?d|n{1,2}h[du]?|ch?|(?<=p)n{1,2}(?:d|(?=[,.prw]|$))|eg*u(?=[prw])|(?<=i)g?h)"
LEAD = "(?:(?:p?i|p)g?)?"
PHRASE = re.compile(f"(?:{LEAD}{TIME})?{LEAD}(?:{DAY})(?:{LEAD}(?:{TIME}|eg*u))*|{LEAD}{TIME}")
NUMERIC_DATE = re.compile(r"(\d\d?)\.(0\d|1[0-2])(?:\.(\d{4}|\d\d))?")
LIMITS = ("до", "к", "после", "by", "before", "after")
UNIT_DAYS = {"day": 1, "week": 7, "fortnight": 14}


@dataclass(frozen=True, slots=True)
class Atom:
    letter: str
    place: range
    value: int = 0
    name: str = ""


@dataclass(frozen=True, slots=True)
class TimePhrase:
    place: range
    atoms: tuple[Atom, ...]

    @property
    def shape(self) -> str:
        return "".join(atom.letter for atom in self.atoms)

    @property
    def is_past(self) -> bool:
        """Also true of habits ("every Monday"): neither can be a deadline."""
        return "y" in self.shape

    @property
    def names_a_day(self) -> bool:
        return bool(re.search("[wmrDu]|o", self.shape))

    def first(self, letters: str) -> Atom | None:
        return next((atom for atom in self.atoms if atom.letter in letters), None)


@cache
def _patterns(language: Language) -> list[tuple[re.Pattern[str], str, int, str]]:
    data = table("time", language)
    entries = [
        (pattern, LETTERS[group], value, "")
        for group in ("weekdays", "months", "days_ahead")
        for value, pattern in enumerate(data[group])
    ]
    entries += [(pattern, "u", 0, unit) for unit, pattern in data["units"].items()]
    entries += [(pattern, LETTERS[role], 0, "") for role, pattern in data["roles"].items()]
    entries += [(r"\d\d?:\d\d", "c", 0, ""), (",", ",", 0, ""), (r"[.?!…;—]", ".", 0, "")]
    return [(re.compile(pattern), *rest) for pattern, *rest in entries]  # type: ignore[misc]


@lru_cache(maxsize=50_000)
def _classify(form: str, language: Language) -> tuple[str, int, str]:
    if NUMERIC_DATE.fullmatch(form) and language == "ru":
        return "D", 0, form
    for pattern, letter, value, name in _patterns(language):
        if pattern.fullmatch(form):
            return letter, value, name or form
    return "?", 0, form


def _atoms(words: Sequence[Word], language: Language) -> Iterator[Atom]:
    numbers = {number.place.start: number for number in find_numbers(words, language)}
    at = 0
    while at < len(words):
        letter, value, name = _classify(words[at].form, language)
        place = range(at, at + 1)
        if letter == "?" and at in numbers:
            number = numbers[at]
            place, value = number.place, int(number.value)
            letter = "n"
            if number.is_ordinal:
                letter = "o" if value <= 31 and _is_day(words, place, language) else "?"
            if 1900 < value < 2200:
                letter = "n"
        elif words[at].text in ("may", "march"):
            letter = "?"
        yield Atom(letter, place, value, name)
        at = place.stop


def _is_day(words: Sequence[Word], place: range, language: Language) -> bool:
    """Whether an ordinal is a day of the month, unlike «до второго этажа» or "the first draft"."""
    before = _classify(words[place.start - 1].form, language)[0] if place.start else "."
    following = words[place.stop] if place.stop < len(words) else None
    if before == "m" or (following and _classify(following.form, language)[0] in "mk"):
        return following is None or following.form != "time"
    if language == "en":
        is_adjective = following and is_content(following, language)
        return (
            before in "gw"
            and not is_adjective
            and not (following and following.form in ("one", "thing"))
        )
    ordinal = words[place[-1]]
    case = {"го": "gent", "му": "datv"}.get(ordinal.form[-2:])
    if following and "NOUN" in following.tags and {case or "neut", "sing"} <= following.tags:
        return False
    return bool(case) or (ordinal.form.endswith("е") and before in "pw")


def find_times(words: Sequence[Word], language: Language) -> Iterator[TimePhrase]:
    atoms = tuple(_atoms(words, language))
    for found in PHRASE.finditer("".join(atom.letter for atom in atoms)):
        taken = atoms[found.start() : found.end()]
        yield TimePhrase(range(taken[0].place.start, taken[-1].place.stop), taken)


def resolve(phrase: TimePhrase, today: date) -> date | None:
    """The one day that a phrase names when spoken on `today`, if it names one."""
    if phrase.is_past:
        return None
    try:
        return _by_calendar(phrase, today) or _by_distance(phrase, today)
    except (ValueError, OverflowError):  # 31 April, or a million weeks from now
        return None


def _by_calendar(phrase: TimePhrase, today: date) -> date | None:
    shape, atoms = phrase.shape, phrase.atoms
    if written := phrase.first("D"):
        day, month, year = (int(part) for part in [*written.name.split("."), "0"][:3])
        return date(2000 + year % 2000, month, day) if year else _coming(today, month, day)
    if named := phrase.first("m"):
        month = named.value + 1
        if found := re.search("([no])g*m", shape) or re.search("mg?([no])", shape):
            day = atoms[found.start(1)].value
            year = next((atom.value for atom in atoms if 1900 < atom.value < 2200), 0)
            return date(year, month, day) if year else _coming(today, month, day)
        return _month_end(_coming(today, month, 28)) if "e" in shape else None
    if found := re.search("o", shape):
        day = atoms[found.start()].value
        return (today if day >= today.day else _next_month(today)).replace(day=day)
    return None


def _by_distance(phrase: TimePhrase, today: date) -> date | None:
    shape, unit = phrase.shape, phrase.first("u")
    if ahead := phrase.first("r"):
        return today + timedelta(ahead.value)
    if weekday := phrase.first("w"):
        if weekday.name.endswith("ам"):  # «по четвергам» is no one day
            return None
        gap = weekday.value - today.weekday()
        if "x" in shape:
            return today + timedelta(gap + 7)
        return today + timedelta(gap % 7 or (0 if "t" in shape else 7))
    if unit is None:
        # A bare time of day means today only as a limit: «до обеда», "this afternoon".
        is_today = bool(re.search("[ti]", shape)) or phrase.atoms[0].name in LIMITS
        is_today |= phrase.atoms[0].name == "вечером"
        is_morning = any(atom.name.startswith(("утр", "morn")) for atom in phrase.atoms)
        return today if is_today and not is_morning and "m" not in shape else None
    if "e" in shape:
        month = _next_month(today) if "x" in shape else today
        return {"day": today, "month": _month_end(month)}.get(unit.name)
    is_vague = any(re.match("пар|couple|рабоч|working", atom.name) for atom in phrase.atoms)
    if "i" in shape and "x" not in shape and unit.name in UNIT_DAYS and not is_vague:
        count = phrase.first("n")
        return today + timedelta(UNIT_DAYS[unit.name] * (count.value if count else 1))
    return None


def _coming(today: date, month: int, day: int) -> date:
    """A date just gone is more likely overdue than eleven months ahead."""
    candidate = date(today.year, month, day)
    is_gone = candidate < today - timedelta(31)
    return candidate.replace(year=today.year + 1) if is_gone else candidate


def _month_end(day: date) -> date:
    return day.replace(day=calendar.monthrange(day.year, day.month)[1])


def _next_month(day: date) -> date:
    return _month_end(day) + timedelta(1)


def opens_with_time(text: str) -> bool:
    words = split_words(text)
    return any(
        phrase.place.start == 0 or words[0].form == "the"
        for phrase in find_times(words, detect_language(text))
    )


def stated_date(text: str) -> date | None:
    """A full date, year included, in a title, a file name or a sentence."""
    try:
        if found := re.search(r"(?<!\d)(20\d\d)([-_.]?)([01]\d)\2([0-3]\d)(?!\d)", text):
            return date(int(found[1]), int(found[3]), int(found[4]))
        if found := re.search(r"(?<!\d)(\d\d?)([-_./])(\d\d?)\2(20\d\d)(?!\d)", text):
            first, second, year = int(found[1]), int(found[3]), int(found[4])
            if found[2] != "." and first != second and max(first, second) <= 12:
                return None  # 03/04/2026 is March to some and April to others
            return date(year, first, second) if second > 12 else date(year, second, first)
    except ValueError:
        return None
    words = split_words(text.replace("_", " "))
    for language in ("ru", "en"):
        for phrase in find_times(words, language):
            if "m" in phrase.shape and any(1900 < atom.value < 2200 for atom in phrase.atoms):
                return resolve(phrase, date(2000, 1, 1))
    return None
