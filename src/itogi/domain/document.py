"""What the product hands back. The field names are the JSON format."""

import datetime
from typing import Literal

from pydantic import Field

from itogi.domain.evidence import Evidence as Evidence
from itogi.domain.source import Frozen, Language, Term, is_absent
from itogi.domain.spec import Specification

Kind = Literal["point", "decision", "task", "question", "fact"]
Status = Literal["open", "answered", "done", "cancelled", "superseded"]
Genre = Literal["minutes", "digest", "answer", "research", "spec"]


class Due(Frozen):
    """`date` is set when the meeting's date is known and `said` names one day."""

    said: str
    date: datetime.date | None = None


class Item(Frozen):
    """`tentative` marks a decision or task that the talk suggests but never states outright.

    `supported` is false for a line of a model's prose that the source does not bear out.
    `topic` is the heading that it stands under, outside minutes.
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
    topic: str | None = Field(default=None, exclude_if=is_absent)


class Fallback(Frozen):
    """A model that gave `answers` in place of the one asked for, or `lite` doing so."""

    tier: str
    model: str | None = None
    answers: int
    reason: str


class Run(Frozen):
    """`calls` went to a server, failed tries included; `cached_calls` did not have to.

    `ungrounded` counts the model's items and wordings that failed the checks against the source.
    `why` explains a strategy that was chosen for the user. Of `refine`'s steps, `unchanged_steps`
    left the draft as it was.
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
    why: str | None = Field(default=None, exclude_if=is_absent)
    steps: int | None = Field(default=None, exclude_if=lambda count: count is None)
    unchanged_steps: int | None = Field(default=None, exclude_if=lambda count: count is None)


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


class Consulted(Frozen):
    """A file or page, and what came of reading it."""

    name: str
    status: Literal["read", "partly read", "skipped"]
    reason: str | None = None
    title: str | None = None
    is_cited: bool = False


class Research(Frozen):
    """How a research report was made. `claims` counts those that `check` could judge."""

    persona: str
    queries: tuple[str, ...]
    sources_tried: int
    sources_used: int
    claims: int
    supported_claims: int


class Estimate(Frozen):
    """What a run would spend, beyond the `cached_calls` that are stored already."""

    tier: str
    model: str | None = None
    strategy: str
    calls: int = 0
    cached_calls: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    cost: float | None = None
    problems: tuple[str, ...] = ()


class Document(Frozen):
    """`question` is the one asked, or a digest's focus."""

    format_version: Literal[1] = 1
    genre: Genre = Field(default="minutes", exclude_if=lambda genre: genre == "minutes")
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
    question: str | None = Field(default=None, exclude_if=is_absent)
    sources: tuple[Consulted, ...] = Field(default=(), exclude_if=is_absent)
    research: Research | None = Field(default=None, exclude_if=is_absent)
    spec: Specification | None = Field(default=None, exclude_if=is_absent)
