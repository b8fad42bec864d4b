"""Figures in digits, with the speakers' corrections applied."""

import math
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise

from itogi.domain.source import Language
from itogi.language.dates import find_times
from itogi.language.numerals import Number, find_numbers, write_number
from itogi.language.polarity import is_negation
from itogi.language.words import Word, find_listed

# The most words that may stand between a figure and the "sorry" that takes it back.
UNIT_WORDS = 3


def _merged(words: Sequence[Word], place: range, text: str) -> list[Word]:
    first, last = words[place[0]], words[place[-1]]
    merged = Word(text, first.start, last.end, text, text, text, frozenset())
    return [*words[: place.start], merged, *words[place.stop :]]


def in_digits(words: Sequence[Word], language: Language, least: int) -> list[Word]:
    """Spoken numbers from `least` up, and days of the month. Shorthand stays as it was said."""
    result = list(words)
    numbers = list(find_numbers(words, language))
    days = {at for time in find_times(words, language) if "m" in time.shape for at in time.place}
    percents = {place.start: place for place in find_listed(words, "percent", language)}
    for number in reversed(numbers):
        place, text = number.place, write_number(number.value, language)
        if not number.is_exact or _touches_another(words, number, numbers):
            continue
        if place.stop in percents and not number.is_ordinal:
            result = _merged(result, range(place.start, percents[place.stop].stop), f"{text}%")
        elif words[place.start].text[0].isdigit() or _is_vague(words, number):
            continue
        elif place.start in days if number.is_ordinal else number.value >= least:
            result = _merged(result, place, text)
    return result


def _touches_another(words: Sequence[Word], number: Number, numbers: Sequence[Number]) -> bool:
    """«четыре два» may be a version, a price or a time."""
    return any(
        not other.is_ordinal and not number.is_ordinal
        for other in numbers
        if number.place.start == other.place.stop or number.place.stop == other.place.start
    )


def _is_vague(words: Sequence[Word], number: Number) -> bool:
    """«Несколько тысяч», "a few hundred", «года полтора»."""
    first = words[number.place.start]
    is_bare = first.form in ("hundred", "thousand", "million", "billion") or (
        number.value >= 1000 and "NOUN" in first.tags and "plur" in first.tags
    )
    following = words[number.place.stop : number.place.stop + 1]
    is_reversed = first.lemma == "полтора" and not any("NOUN" in word.tags for word in following)
    return (
        is_bare or (is_reversed and len(number.place) == 1) or first.form in ("тыс", "млн", "млрд")
    )


def without_slips(words: Sequence[Word], language: Language) -> list[Word]:
    """«сорок, то есть тридцать четыре рулона» becomes «тридцать четыре рулона»."""
    numbers = list(find_numbers(words, language))
    repairs = {at for place in find_listed(words, "repairs", language) for at in place}
    for wrong, right in pairwise(numbers):
        between = range(wrong.place.stop, right.place.start)
        unit = next((at - between.start for at in between if words[at].is_mark or at in repairs), 0)
        rest = between[unit:]
        markers = {words[at].form for at in rest if at in repairs} - {"а"}
        if (
            unit > UNIT_WORDS
            or not markers
            or any(at not in repairs and not words[at].is_mark for at in rest)
        ):
            continue
        # «три тонны, то есть сто мешков» restates a figure in other units.
        if (
            markers == {"то", "есть"}
            and unit
            and _unit(words, right) not in ("", _unit(words, wrong))
        ):
            continue
        tail = [] if _unit(words, right) else words[between.start : between.start + unit]
        mended = [*words[: wrong.place.start], *words[right.place.start : right.place.stop], *tail]
        return without_slips([*mended, *words[right.place.stop :]], language)
    return list(words)


def _unit(words: Sequence[Word], number: Number) -> str:
    following = words[number.place.stop : number.place.stop + 1]
    return following[0].stem if following and not following[0].is_mark else ""


def is_about_another(words: Sequence[Word], correction: Sequence[Word], language: Language) -> bool:
    """After a budget, «Лука хватит 150» shares no figure or unit, and names a new thing."""
    stated, offered = (list(find_numbers(one, language)) for one in (words, correction))
    units = {_unit(words, one) for one in stated} - {""}
    values = {one.value for one in stated}
    if any(one.value in values or _unit(correction, one) in units for one in offered):
        return False
    own = {word.root for word in words}
    figures = {at for one in offered for at in one.place}
    nouns = {
        word.root for at, word in enumerate(correction) if "NOUN" in word.tags and at not in figures
    }
    counted = (word for one in offered for word in correction[one.place.stop :][:1])
    is_recounted = any(word.tags & {"NOUN", "Abbr"} and word.root not in own for word in counted)
    return (
        len(offered) > 1 or (is_recounted and bool(units)) or bool(nouns and nouns.isdisjoint(own))
    )


def corrected(
    words: Sequence[Word], correction: Sequence[Word], language: Language
) -> list[Word] | None:
    """The statement with the correction's figure in place of its own, if that is plain to see."""
    stated = list(find_numbers(words, language))
    offered = list(find_numbers(correction, language))
    values = {number.value for number in stated}
    fresh = [
        number
        for number in offered
        if number.value not in values
        and not (number.place.start and is_negation(correction[number.place.start - 1], language))
    ]
    if offered and all(number.value in values for number in offered):
        return list(words)  # only an echo of the figure
    if not stated or not fresh or any(_touches_another(correction, one, offered) for one in fresh):
        return None

    def misfit(pair: tuple[Number, Number]) -> float:
        wrong, right = pair
        ratio = (_rescaled(right.value, wrong.value) + 1) / (wrong.value + 1)
        is_named = any(number.value == wrong.value for number in offered)
        unit = _unit(correction, right)
        same_unit = bool(unit) and unit == _unit(words, wrong)
        return (
            abs(math.log(ratio))
            - is_named
            - 2 * same_unit
            + 3 * (wrong.is_ordinal != right.is_ordinal)
        )

    wrong, right = min(((one, other) for one in stated for other in fresh), key=misfit)
    value = _rescaled(right.value, wrong.value)
    figure = list(correction[right.place.start : right.place.stop])
    if value != right.value:
        figure = _merged(figure, range(len(figure)), write_number(value, language))
    figure[0] = replace(figure[0], text=figure[0].text.lower(), start=words[wrong.place[0]].start)
    rest = list(words[wrong.place.stop :])
    if rest and _unit(correction, right) == rest[0].stem:
        rest[0] = replace(rest[0], text=correction[right.place.stop].text)  # it agrees in number
    figure[-1] = replace(figure[-1], end=words[wrong.place[-1]].end)
    return [*words[: wrong.place.start], *figure, *rest]


def _rescaled(right: Decimal, wrong: Decimal) -> Decimal:
    """After «двести тысяч», a bare «двести двадцать» is in thousands too."""
    for scale in (10**9, 10**6, 1000):
        if right < 1000 and wrong >= scale and wrong / 3 <= right * scale <= wrong * 3:
            return right * scale
    return right
