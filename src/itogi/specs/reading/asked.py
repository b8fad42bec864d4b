"""A model's reading of the source. It only points: code reads each value from the quoted words."""

import datetime
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from itogi.domain.source import Frozen, Source
from itogi.domain.spec import Parameter, Position, Value, proposed, stated
from itogi.language.dates import find_times
from itogi.language.words import content_stems, fold, split_words
from itogi.llm.messages import object_schema
from itogi.okpd2.query import head_of, noun_lemma
from itogi.specs.adviser import TEXT, Adviser, list_of
from itogi.specs.grammar import capitalised
from itogi.specs.reading.lines import Line, lines_of
from itogi.specs.reading.purchase import Purchase
from itogi.specs.reading.terms import date_text, money_text
from itogi.specs.reading.things import subject_named
from itogi.specs.vocabulary import says
from itogi.strategies.chunks import Chunk, chunks_of, turns_of

ITEM = object_schema(name=TEXT, quantity=TEXT, quote=TEXT)
SCHEMA = object_schema(items=list_of(ITEM), deadline=TEXT, address=TEXT, budget=TEXT)
MINUTES, CHARACTERS, TOKENS = 10, 6000, 800


class _Item(Frozen):
    name: str
    quantity: str = ""
    quote: str


class _Reading(Frozen):
    items: tuple[_Item, ...] = ()
    deadline: str = ""
    address: str = ""
    budget: str = ""


async def completed(
    purchase: Purchase, source: Source, today: datetime.date | None, adviser: Adviser
) -> Purchase:
    """It adds what the rules missed, and never overrules them."""
    chunks = chunks_of(turns_of(source.segments), MINUTES, CHARACTERS)
    wanted = [
        chunk
        for chunk in chunks
        if len(chunks) == 1
        or any(says(one.text, "buying", "delivery", "budget") for one in chunk.turns)
    ]

    async def read(chunk: Chunk) -> _Reading:
        found = await adviser.ask(
            "extraction-purchase", "чтение текста", _Reading, SCHEMA, TOKENS, turns=chunk.turns
        )
        return found or _Reading()

    lines, positions = lines_of(source), list(purchase.positions)
    parameters: dict[Parameter, Value] = {}
    for reading in await adviser.each("Reading", read, wanted):
        for item in reading.items:
            found = _position(item, lines, adviser)
            same = (at for at, one in enumerate(positions) if found and _is_same(one, found))
            if (at := next(same, None)) is None:
                is_struck = found and any(
                    _head(found.name) == _head(one) for one in purchase.struck
                )
                positions += [found] if found and not is_struck else []
            elif found and not positions[at].quantity.text and found.quantity.text:
                counted = {"quantity": found.quantity, "unit": found.unit}
                positions[at] = positions[at].model_copy(update=counted)
        parameters |= dict(_parameters(reading, lines, today))
    return replace(
        purchase, positions=tuple(positions), parameters=parameters | purchase.parameters
    )


def _head(name: str) -> str | None:
    head = head_of(split_words(name))
    return head.root if head else None


def _is_same(first: Position, second: Position) -> bool:
    stems = [content_stems(split_words(one.name), "ru") for one in (first, second)]
    return _head(first.name) in stems[1] or _head(second.name) in stems[0]


def _located(quote: str, lines: Sequence[Line]) -> tuple[Line, range] | None:
    words = re.findall(r"\w+", fold(quote))
    pattern = re.compile(r"\W+".join(map(re.escape, words)))
    for line in reversed(lines if words else ()):
        if found := pattern.search(fold(line.text)):
            return line, line.within(*found.span())
    return None


def _position(item: _Item, lines: Sequence[Line], adviser: Adviser) -> Position | None:
    name, located = " ".join(item.name.split()), _located(item.quote, lines)
    head = head_of(split_words(name))
    if not located or not head or head.root not in {one.root for one in located[0].words}:
        adviser.refused += 1
        return None
    line = located[0]
    if line.is_question or says(line.text, "refusing") or not adviser.is_fit(name):
        return None
    said = {one.root for one in line.words}
    name = " ".join(one.text for one in split_words(name) if one.root in said)
    counts = (one for one in line.amounts if one.kind != "money")
    amount = next((one for one in counts if one.text.replace(" ", "") == item.quantity), None)
    at = next(at for at, one in enumerate(line.words) if one.root == head.root)
    subject = subject_named(noun_lemma(head) or "")
    usual = proposed("шт." if subject == "goods" else "усл. ед.")
    return Position(
        name=capitalised(name),
        subject=subject,
        evidence=line.quote(range(at, at + 1)),
        quantity=stated(amount.text, *line.quote(amount.place)) if amount else Value(),
        unit=stated(amount.unit.symbol) if amount and amount.unit else usual,
    )


def _parameters(
    reading: _Reading, lines: Sequence[Line], today: datetime.date | None
) -> Iterator[tuple[Parameter, Value]]:
    if located := _located(reading.deadline, lines):
        line, place = located
        for phrase in find_times(line.words, "ru"):
            if phrase.place[-1] in place and phrase.names_a_day and not phrase.is_past:
                text, date = date_text(phrase, line, today)
                value = stated(text, *line.quote(phrase.place))
                yield "deadline", value.model_copy(update={"date": date})
    if (located := _located(reading.address, lines)) and not located[0].has_price:
        line, place = located
        if any(one.place.start in place for one in line.amounts) and len(place) < 20:
            yield "address", stated(line.said(place), *line.quote(place))
    if (located := _located(reading.budget, lines)) and not located[0].is_offer:
        line, place = located
        for one in line.amounts:
            is_price = one.before in ("по", "за") or says(line.text, "per_piece")
            if one.place.start in place and line.is_money(one) and not is_price:
                yield "budget", stated(money_text(one, line), *line.quote(one.place))
