"""What a workspace holds beside documents. The field names are the API's JSON."""

import datetime
from typing import Annotated, Generic, Literal, TypeVar

from pydantic import AfterValidator

from itogi.domain.document import Due, Genre, Item
from itogi.domain.edits import with_zone
from itogi.domain.evidence import Evidence
from itogi.domain.source import Frozen

JobKind = Literal["minutes", "digest", "research", "spec", "bench"]
JobState = Literal["queued", "running", "done", "failed", "cancelled"]
Relation = Literal["done", "moved", "answered"]
LinkState = Literal["proposed", "confirmed", "dismissed"]
ACTIVE: tuple[JobState, ...] = ("queued", "running")
Moment = Annotated[datetime.datetime, AfterValidator(with_zone)]

T = TypeVar("T")


class Page(Frozen, Generic[T]):
    """`page` counts from 1."""

    items: tuple[T, ...]
    total: int
    page: int
    pages: int


class Job(Frozen):
    """Its result, a document or a bench, gets the same `id`.

    `done` of `total` parts of `step` are finished. `round` counts the retries.
    """

    id: str
    kind: JobKind
    tier: str
    title: str
    state: JobState
    round: int
    step: str | None
    done: int
    total: int
    error: str | None
    made_at: Moment
    ended_at: Moment | None


class Card(Frozen):
    """A document in a list. `accepted` is the version that a person last accepted.

    `day` is its date, or else the day on which it was made.
    """

    id: str
    genre: Genre
    title: str | None
    date: datetime.date | None
    day: datetime.date
    made_at: Moment
    participants: tuple[str, ...]
    complete: bool
    version: int
    accepted: int | None


class Task(Frozen):
    """A task or a question."""

    meeting: Card
    item: Item


class Followup(Frozen):
    """What a later meeting said of an item. `due` is the deadline that it was moved to."""

    relation: Relation
    evidence: tuple[Evidence, ...]
    due: Due | None = None


class Link(Frozen):
    """Nothing changes in `meeting` until a person confirms it."""

    id: str
    state: LinkState
    meeting: Card
    item: Item
    later: Card
    followup: Followup


class Hit(Frozen):
    """The words of a meeting that bear on a search."""

    meeting: Card
    evidence: tuple[Evidence, ...]
    score: float
