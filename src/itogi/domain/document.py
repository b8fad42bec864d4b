"""What the product hands back. The field names are the JSON format."""

import datetime
from typing import Literal

from itogi.domain.source import Frozen, Language, Located, Term

Kind = Literal["point", "decision", "task", "question", "fact"]
Status = Literal["open", "answered", "done", "cancelled", "superseded"]


class Evidence(Located):
    """`quote` is an exact substring of the segment."""

    segment: int
    speaker: str | None
    start: float | None
    quote: str


class Due(Frozen):
    """`date` is set when the meeting's date is known and `said` names one day."""

    said: str
    date: datetime.date | None = None


class Item(Frozen):
    """`tentative` marks a decision or task that the talk suggests but never states outright.

    `supported` is false for a line of a model's prose that the source does not bear out.
    """

    id: str
    kind: Kind
    status: Status = "open"
    text: str
    owner: str | None = None
    due: Due | None = None
    tentative: bool = False
    supported: bool = True
    evidence: tuple[Evidence, ...]


class Fallback(Frozen):
    """A model that gave `answers` in place of the one asked for, or `lite` doing so."""

    tier: str
    model: str | None = None
    answers: int
    reason: str


class Run(Frozen):
    """`calls` went to a server, failed tries included; `cached_calls` did not have to.

    `ungrounded` counts the model's items and wordings that failed the checks against the source.
    """

    tier: str = "lite"
    model: str | None = None
    strategy: str = "ledger"
    reading: Literal["focused", "full"] | None = None
    calls: int = 0
    cached_calls: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    cost: float | None = None
    seconds: float = 0.0
    ungrounded: int = 0
    fallbacks: tuple[Fallback, ...] = ()


class Participant(Frozen):
    """What the meeting itself says about someone who took part."""

    name: str
    role: str | None = None
    is_guest: bool = False


class Timeline(Frozen):
    """Who spoke when: each speaker's stretches, as (from, to) in `unit`s."""

    unit: Literal["seconds", "segments"]
    length: float
    speakers: dict[str, tuple[tuple[float, float], ...]]


class Document(Frozen):
    format_version: Literal[1] = 1
    language: Language
    complete: bool = True
    problems: tuple[str, ...] = ()
    title: str | None = None
    date: datetime.date | None = None
    participants: tuple[str, ...] = ()
    introductions: tuple[Participant, ...] = ()
    run: Run = Run()
    items: tuple[Item, ...] = ()
    glossary: tuple[Term, ...] = ()
    timeline: Timeline | None = None
