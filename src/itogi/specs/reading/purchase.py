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
BEFORE, AFTER, NEAR_SECONDS = 6, 45, 300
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
    lines = lines_of(source)
    terms, basket = list(terms_in(lines, today)), Basket(lines)
    wanted = basket.fill()
    named = [at for one in wanted for at in one.lines]

    def is_near(number: int) -> bool:
        return lines[number].is_typed or any(_is_near(lines, number, at) for at in named)

    parameters: dict[Parameter, Value] = {}
    guesses: dict[Parameter, Value] = {}
    for one in terms:
        is_after = lines[one.line].is_typed or one.line >= min(named, default=0)
        is_news = one.is_change or one.name not in parameters
        if one.is_guess and is_after and is_near(one.line):
            guesses.setdefault(one.name, one.value)
        elif not one.is_guess and ((one.is_firm and is_after) or (is_news and is_near(one.line))):
            parameters[one.name] = one.value
    parameters |= {name: value for name, value in guesses.items() if name not in parameters}
    near = [line for number, line in enumerate(lines) if is_near(number)]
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
        tuple(dict.fromkeys(one for line in lines if line.is_typed for one in _unused(line))),
        tuple(basket.struck),
    )


def _is_near(lines: Sequence[Line], number: int, named: int) -> bool:
    """Minutes have so few lines that only the clock tells one topic from the next."""
    own, other = lines[number].start, lines[named].start
    is_soon = own is None or other is None or abs(own - other) <= NEAR_SECONDS
    return is_soon and -BEFORE <= number - named <= AFTER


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
