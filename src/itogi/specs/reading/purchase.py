"""All that a source states about a purchase."""

import datetime
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from itogi.domain.source import Source
from itogi.domain.spec import Parameter, Position, Value
from itogi.language.words import is_content, split_words
from itogi.specs.reading.basket import Basket
from itogi.specs.reading.lines import BREAKS, Line, lines_of
from itogi.specs.reading.terms import terms_in
from itogi.specs.vocabulary import is_brand, lemmas, may_be_a_name, says, unit_named

# A date or a sum with no word of buying counts from so many sentences before the first thing is
# named to so many after the last.
BEFORE, AFTER = 6, 45
CUES = ("buying", "wanting", "delivery", "timing", "budget")


@dataclass(frozen=True)
class Purchase:
    """`withheld` has the names of suppliers and brands, and `prices` their figures.

    `struck` names what was wanted and then dropped.
    """

    positions: tuple[Position, ...]
    parameters: dict[Parameter, Value]
    withheld: tuple[str, ...] = ()
    prices: tuple[str, ...] = ()
    unused: tuple[str, ...] = ()
    struck: tuple[str, ...] = ()

    @property
    def brands(self) -> list[str]:
        return [one for one in self.withheld if is_brand(split_words(one)[0])]


def read_purchase(source: Source, today: datetime.date | None) -> Purchase:
    lines, is_typed = lines_of(source), len(source.speakers) < 2 and len(source.segments) < 200
    terms = list(terms_in(lines, today, is_typed))
    basket = Basket(lines, is_typed)
    wanted = basket.fill()
    named = [at for one in wanted for at in one.lines]
    parameters: dict[Parameter, Value] = {}
    guesses: dict[Parameter, Value] = {}
    for one in terms:
        is_near = is_typed or any(-BEFORE <= one.line - at <= AFTER for at in named)
        is_firm = one.is_firm and one.line >= min(named, default=0)
        if one.is_guess and is_near and (is_typed or one.line >= min(named)):
            guesses.setdefault(one.name, one.value)
        elif not one.is_guess and (
            is_firm or (is_near and (one.is_change or one.name not in parameters))
        ):
            parameters[one.name] = one.value
    parameters |= {name: value for name, value in guesses.items() if name not in parameters}
    near = [
        line
        for number, line in enumerate(lines)
        if is_typed or any(-BEFORE <= number - at <= AFTER for at in named)
    ]
    prices = (
        one.text
        for line in near
        for one in line.amounts
        if line.is_money(one) and one.place.start not in line.taken
    )
    return Purchase(
        tuple(one.position() for one in wanted),
        parameters,
        tuple(dict.fromkeys(_names(near, source.speakers))),
        tuple(dict.fromkeys(prices)),
        tuple(dict.fromkeys(one for line in lines if is_typed for one in _unused(line))),
        tuple(basket.struck),
    )


def _names(lines: Sequence[Line], speakers: Sequence[str]) -> Iterator[str]:
    for line in lines:
        for at, word in enumerate(line.words):
            is_person = word.tags & {"Name", "Patr"} or any(word.text in one for one in speakers)
            if at not in line.taken and may_be_a_name(word) and not is_person:
                yield word.text


def _unused(line: Line) -> Iterator[str]:
    """Runs of words that were not taken, bar those that only ask, greet or quote an offer."""
    is_free = [
        at not in line.taken and one.form not in BREAKS and not may_be_a_name(one)
        for at, one in enumerate(line.words)
    ]
    for is_run, run in groupby(range(len(line.words)), key=is_free.__getitem__):
        place = range((some := list(run))[0], some[-1] + 1)
        telling = [
            one
            for one in line.words[place.start : place.stop]
            if (is_content(one, "ru") or one.form.isdigit()) and not unit_named(one.form)
            if one.lemma
            not in lemmas("not_things") | lemmas("openers") | lemmas("filler_adjectives")
            if not says(one.form, *CUES, "greeting") and "Name" not in one.tags
        ]
        is_priced = any(line.is_money(one) and one.place.start in place for one in line.amounts)
        if is_run and telling and not (is_priced or line.is_offer):
            yield line.said(place).strip(".!?,;:—– ")
