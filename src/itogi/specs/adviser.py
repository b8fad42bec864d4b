"""What a model may propose. Code screens every word of it."""

import re
from collections.abc import Callable, Coroutine, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel

from itogi.domain.source import Frozen
from itogi.domain.spec import Chapter, Clause, Code, Position, Row, Standard, Value, proposed
from itogi.language.words import CYRILLIC, split_words
from itogi.llm.faults import CallError
from itogi.llm.gateway import Gateway
from itogi.llm.messages import Json, Question, Reply, object_schema
from itogi.llm.prompts import Prompts
from itogi.okpd2.tables import STANDARD, designation
from itogi.specs.characteristics import NO_CHARACTERISTIC, bounded, likeliest, merged
from itogi.specs.grammar import capitalised
from itogi.specs.lint import faults_in
from itogi.specs.vocabulary import is_brand

PROMPTS = Path(__file__).with_name("prompts")
TEXT: Json = {"type": "string"}
MOST_ROWS, MOST_CLAUSES, MOST_STANDARDS, MOST_MONTHS = 10, 4, 3, 120
MONEY = re.compile(r"\bруб|₽|\bцен[аыу]\b|стоимост", re.IGNORECASE)

M = TypeVar("M", bound=BaseModel)
T = TypeVar("T")


class _Choice(Frozen):
    code: str


class _Row(Frozen):
    name: str
    value: str
    unit: str = ""
    is_main: bool = True


class _Rows(Frozen):
    rows: tuple[_Row, ...]


class _Clauses(Frozen):
    clauses: tuple[str, ...]


class _Months(Frozen):
    months: int


class _Standard(Frozen):
    number: str
    title: str = ""


class _Standards(Frozen):
    standards: tuple[_Standard, ...]


def _roots(name: str) -> set[str]:
    """Of each part, so that a name is known in any case."""
    return {split_words(part)[0].root[:5] for part in re.findall(r"\w{3,}", name)}


def list_of(item: Json) -> Json:
    return {"type": "array", "items": item}


@dataclass
class Adviser:
    """`withheld` has the names and prices that must stay out. A failed step goes to `problems`."""

    gateway: Gateway
    own_prompts: Sequence[Path]
    withheld: Sequence[str] = ()
    problems: list[str] = field(default_factory=list)
    refused: int = 0

    async def ask(
        self, task: str, what: str, form: type[M], schema: Json, tokens: int, **values: object
    ) -> M | None:
        def read(reply: Reply) -> M:
            return form.model_validate_json(reply.text)

        messages = Prompts([*self.own_prompts, PROMPTS], "ru").render(task, **values)
        try:
            return await self.gateway.ask(Question(task, messages, read, tokens, schema))
        except CallError as error:
            self.problems.append(f"{what}: {error.told('ru')}")
            return None

    async def each(
        self, step: str, work: Callable[[T], Coroutine[Any, Any, M]], some: Iterable[T]
    ) -> list[M]:
        return await self.gateway.each(step, map(work, some))

    def is_fit(self, text: str) -> bool:
        """No name, price or unchecked standard, and nothing that lint would flag."""
        words = split_words(text)
        held = {root for one in self.withheld if not one[0].isdigit() for root in _roots(one)}
        figures = re.sub(r"(?<=\d)\s(?=\d)", "", text)
        is_fit = not (
            any(
                is_brand(one) or (held & _roots(one.text) and not one.text.islower())
                for one in words
            )
            or any(one.replace(" ", "") in figures for one in self.withheld if one[0].isdigit())
            or MONEY.search(text)
            or STANDARD.search(text)
            or next(faults_in(text), None)
        )
        self.refused += not is_fit
        return is_fit

    async def code(self, name: str, candidates: Sequence[Code]) -> Code | None:
        if len(candidates) < 2:
            return likeliest(candidates)
        schema = object_schema(code={"type": "string", "enum": [one.code for one in candidates]})
        what = f"выбор кода для «{name}»"
        choice = await self.ask(
            "characteristics-code", what, _Choice, schema, 40, name=name, candidates=candidates
        )
        chosen = (one for one in candidates if choice and one.code == choice.code.strip())
        return next(chosen, None) or likeliest(candidates)

    async def rows(self, position: Position, has_ranges: bool) -> Position:
        task = (
            "characteristics-goods" if position.subject == "goods" else "characteristics-services"
        )
        row = object_schema(name=TEXT, value=TEXT, unit=TEXT, is_main={"type": "boolean"})
        what, schema = f"характеристики для «{position.name}»", object_schema(rows=list_of(row))
        found = await self.ask(
            task, what, _Rows, schema, 900, position=position, has_ranges=has_ranges
        )
        rows = []
        for one in found.rows[:MOST_ROWS] if found else ():
            name, unit = " ".join(one.name.split()), one.unit.strip()
            value = re.sub(rf"(?<=\d) ?{re.escape(unit)}$", "", " ".join(one.value.split()))
            is_row = CYRILLIC.match(name) and value and not NO_CHARACTERISTIC.search(name)
            # A weak model echoes the question, and puts a unit to anything.
            is_row = (
                is_row
                and _roots(name) != _roots(position.name)
                and not _roots(value) >= _roots(name)
            )
            unit = unit if re.search(r"\d", value) else ""
            if is_row and self.is_fit(f"{name} | {value} {unit}"):
                name = capitalised(name.removesuffix(f", {unit}"))
                rows.append(Row(name=name, value=proposed(value), unit=unit, is_main=one.is_main))
        rows = list(map(bounded, rows)) if has_ranges else rows
        return position.model_copy(update={"rows": merged(position.rows, rows)})

    async def clauses(self, chapter: Chapter, topic: str, subject: str) -> Chapter:
        schema, what = object_schema(clauses=list_of(TEXT)), f"глава «{chapter.title}»"
        values = {"chapter": chapter, "topic": topic, "subject": subject}
        found = await self.ask("chapters-clauses", what, _Clauses, schema, 500, **values)
        known = {one.text for one in chapter.clauses}
        texts = (
            re.sub(r"^[\d.)•\s-]+", "", " ".join(one.split()))
            for one in (found.clauses if found else ())
        )
        added = [
            Clause(text=text, origin="proposed")
            for text in dict.fromkeys(texts)
            if CYRILLIC.search(text)
            and len(text.split()) > 3
            and text not in known
            and self.is_fit(text)
        ]
        return chapter.model_copy(update={"clauses": (*chapter.clauses, *added[:MOST_CLAUSES])})

    async def warranty(self, subject: str) -> Value:
        schema = object_schema(months={"type": "integer"})
        found = await self.ask(
            "chapters-warranty", "гарантийный срок", _Months, schema, 24, subject=subject
        )
        is_sane = found and 0 < found.months <= MOST_MONTHS
        return proposed(f"не менее {found.months} мес.") if found and is_sane else Value()

    async def standards(self, position: Position) -> list[Standard]:
        schema = object_schema(standards=list_of(object_schema(number=TEXT, title=TEXT)))
        what = f"стандарты для «{position.name}»"
        found = await self.ask(
            "chapters-standards", what, _Standards, schema, 400, name=position.name
        )
        return [
            Standard(
                number=designation(number[0]),
                title=one.title if self.is_fit(one.title) else "",
                basis="назван моделью",
                position=position.name,
            )
            for one in (found.standards[:MOST_STANDARDS] if found else ())
            if (number := STANDARD.search(one.number))
        ]
