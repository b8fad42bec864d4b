"""Numbers, written in digits or spoken as words."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cache

from itogi.domain.source import Language
from itogi.language.lexicon import table
from itogi.language.words import Word, fold, parses

DIGITS = re.compile(r"(\d{1,15}(?:[.,]\d{1,6})?)(-?(?:st|nd|rd|th|[ео]?го|[ео]?му|о?е))?")
THOUSANDS = re.compile(r"\d{1,3}(?:,\d{3}){1,4}(?:\.\d+)?")
HALF = Decimal("0.5")


@dataclass(frozen=True, slots=True)
class Number:
    """`is_exact` is false for shorthand whose scale is a guess, as in «миллион двести»."""

    place: range
    value: Decimal
    is_ordinal: bool = False
    is_exact: bool = True


@cache
def _number_words(language: Language) -> dict[str, tuple[Decimal, bool]]:
    data = table("numerals", language)
    known = {}
    for group in ("ordinal", "cardinal"):
        for lemma, value in data[group].items():
            forms = {lemma}
            if language == "ru":
                readings = [one for one in parses(lemma) if fold(one.normal_form) == lemma]
                # «Сто» is also an abbreviation, «три» a verb.
                readings.sort(key=lambda one: "NUMR" not in one.tag and "Anum" not in one.tag)
                forms |= {fold(form.word) for one in readings[:1] for form in one.lexeme}
            for form in forms - set(data["lookalikes"]):
                known[form] = Decimal(str(value)), group == "ordinal"
    return known


def _spoken(form: str, language: Language) -> tuple[Decimal, bool] | None:
    known = _number_words(language)
    tens, hyphen, unit = form.partition("-")
    if hyphen and tens in known and unit in known and known[unit][0] < 10 < known[tens][0] - 9:
        return known[tens][0] + known[unit][0], known[unit][1]
    return known.get(form)


def _written(form: str, language: Language) -> tuple[Decimal, bool] | None:
    if language == "en" and THOUSANDS.fullmatch(form):
        return Decimal(form.replace(",", "")), False
    found = DIGITS.fullmatch(form)
    return (Decimal(found[1].replace(",", ".")), bool(found[2])) if found else None


def find_numbers(words: Sequence[Word], language: Language) -> Iterator[Number]:
    forms = [word.form for word in words]
    known, start = _number_words(language), 0
    while start < len(forms):
        may_count = forms[start][0].isdigit() or forms[start].partition("-")[0] in known
        number = _read(forms, start, language) if may_count else None
        if number:
            yield number
        start = number.place.stop if number else start + 1


def _read(forms: list[str], start: int, language: Language) -> Number | None:
    """Groups below a thousand, each but the last followed by a smaller scale than before."""
    total, scale, at = Decimal(0), Decimal("Infinity"), start
    while True:
        joined = at + (at > start and forms[at : at + 1] == ["and"])
        group = _read_group(forms, joined, language)
        after = group.place.stop if group else at
        spoken = _spoken(forms[after], language) if after < len(forms) else None
        is_scaled = spoken and 1000 <= spoken[0] < scale and not (group and group.is_ordinal)
        if spoken and is_scaled and (group or at == start):
            scale, at = spoken[0], after + 1
            total += (group.value if group else 1) * scale
        elif group and not (at > start and (spoken or forms[joined][0].isdigit())):
            is_exact = group.is_exact and (at == start or scale == 1000)
            return Number(range(start, after), total + group.value, group.is_ordinal, is_exact)
        else:
            return Number(range(start, at), total) if at > start else None


def _read_group(forms: list[str], start: int, language: Language) -> Number | None:
    if start >= len(forms):
        return None
    if written := _written(forms[start], language):
        value, at = written[0], start + 1
        is_grouped = language == "ru" and forms[start].isdigit() and value < 1000
        while is_grouped and at < min(len(forms), start + 5) and re.fullmatch(r"\d{3}", forms[at]):
            value, at = value * 1000 + int(forms[at]), at + 1
        half = table("numerals", language)["and_a_half"].split()
        if forms[at : at + len(half)] == half:
            value, at = value + HALF, at + len(half)
        return Number(range(start, at), value, written[1])
    whole = _read_whole(forms, start, language)
    return _with_fraction(forms, whole, language) if whole and not whole.is_ordinal else whole


def _read_whole(forms: list[str], start: int, language: Language) -> Number | None:
    value, room, at = Decimal(0), 1000, start
    while at < len(forms):
        joined = at + (room == 100 and forms[at] == "and" and at + 1 < len(forms))
        spoken = _spoken(forms[joined], language)
        if forms[joined] == "hundred" and 0 < value < 100:
            value, room = value * 100, 100
        elif spoken and spoken[0] < room and (spoken[0] or at == start):
            value += spoken[0]
            room = 100 if spoken[0] >= 100 else 10 if spoken[0] >= 20 and not value % 10 else 0
        else:
            break
        at = joined + 1
        if spoken and spoken[1]:
            return Number(range(start, at), value, is_ordinal=True)
    return Number(range(start, at), value) if at > start else None


def _with_fraction(forms: list[str], whole: Number, language: Language) -> Number:
    data, start, at = table("numerals", language), whole.place.start, whole.place.stop
    half = data["and_a_half"].split()
    if forms[at : at + len(half)] == half:
        return Number(range(start, at + len(half)), whole.value + HALF)
    if not set(forms[at : at + 1]) & set(data["point"]):
        return whole
    digits, stop = "", at + 1
    while (part := _read_whole(forms, stop, language)) and not part.is_ordinal:
        digits, stop = digits + str(int(part.value)), part.place.stop
    if digits and stop < len(forms) and forms[stop] in data["fractions"]:
        digits, stop = digits.zfill(data["fractions"][forms[stop]]), stop + 1
    elif language == "ru" and forms[at] == "и":
        return whole  # «три и восемь» is as often two numbers as one
    return Number(range(start, stop), whole.value + Decimal(f"0.{digits}")) if digits else whole


def write_number(value: Decimal, language: Language) -> str:
    for scale, name in zip((10**9, 10**6), table("numerals", language)["scales"], strict=True):
        if value >= scale and not value % (scale // 100):
            return f"{write_number(value / scale, language)} {name}"
    text = format(value.normalize(), ",f" if value >= 10_000 else "f")
    return text.replace(",", " ").replace(".", ",") if language == "ru" else text
