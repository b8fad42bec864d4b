"""A procurement specification. The field names are the JSON format."""

import datetime
from typing import Literal

from pydantic import Field

from itogi.domain.evidence import Evidence
from itogi.domain.source import Frozen, is_absent

Subject = Literal["goods", "services", "works"]
Origin = Literal["stated", "proposed", "open"]
Parameter = Literal["customer", "deadline", "address", "budget", "warranty"]


class Level(Frozen):
    code: str
    title: str


class Code(Level):
    """An ОКПД2 code that was found. `path` has those above it, from the class down."""

    score: float
    path: tuple[Level, ...] = ()


class Value(Frozen):
    """A `stated` one is the source's, with its quote, or the user's. An `open` one has no text."""

    text: str = ""
    origin: Origin = "open"
    evidence: tuple[Evidence, ...] = Field(default=(), exclude_if=is_absent)
    date: datetime.date | None = Field(default=None, exclude_if=is_absent)


def stated(text: str, *evidence: Evidence) -> Value:
    return Value(text=text, origin="stated", evidence=evidence) if text else Value()


def proposed(text: str) -> Value:
    return Value(text=text, origin="proposed") if text else Value()


class Row(Frozen):
    """A characteristic. `comment` says why it is asked for, or was changed."""

    name: str
    value: Value = Value()
    unit: str = ""
    is_main: bool = True
    comment: str = ""


class Position(Frozen):
    """A thing, service or work to buy."""

    name: str
    subject: Subject = "goods"
    evidence: tuple[Evidence, ...] = ()
    quantity: Value = Value()
    unit: Value = Value()
    okei: str | None = None
    okpd2: Value = Value()
    okpd2_title: str | None = None
    other_codes: tuple[Level, ...] = ()
    rows: tuple[Row, ...] = ()


class Clause(Frozen):
    """`template` is its text before the parameters were filled in."""

    text: str
    origin: Literal["template", "proposed", "user"] = "template"
    template: str | None = Field(default=None, exclude_if=is_absent)


class Chapter(Frozen):
    """`table` follows the clauses. A chapter of the user's own has no `id`."""

    id: str | None = None
    title: str
    clauses: tuple[Clause, ...] = ()
    table: Literal["positions", "characteristics", "standards"] | None = None


class Standard(Frozen):
    """`basis` says what vouches for its status."""

    number: str
    title: str = ""
    status: Literal["in force", "withdrawn", "unverified"] = "unverified"
    basis: str = ""
    position: str | None = None


class Specification(Frozen):
    """`unused` has the parts of a typed request that found no place in it."""

    parameters: dict[Parameter, Value] = Field(default={})
    positions: tuple[Position, ...] = ()
    chapters: tuple[Chapter, ...] = ()
    standards: tuple[Standard, ...] = ()
    has_ranges: bool = False
    unused: tuple[str, ...] = ()

    def value(self, name: Parameter) -> Value:
        return self.parameters.get(name, Value())


class Finding(Frozen):
    """What `spec lint` found. `clause` is the one of 44-ФЗ, and `place` the one in the file."""

    rule: str
    clause: str
    message: str
    place: str | None = None
    quote: str | None = None


class Lint(Frozen):
    """`problems` names the parts of the file that could not be read."""

    findings: tuple[Finding, ...]
    problems: tuple[str, ...] = ()
