"""Jobs and their states. Whoever took a job last holds its turn, and no other can finish it."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import BinaryIO

from sqlalchemy import ColumnElement, Connection, Engine, case, delete, func, insert, select, update

from itogi.domain.errors import ConflictError, NotFoundError
from itogi.domain.workspace import ACTIVE, Job, JobKind, JobState, Page
from itogi.store.database import reading, writing
from itogi.store.files import write_file
from itogi.store.paging import page_of
from itogi.store.tables import jobs, watched

ABOUT = [jobs.c[name] for name in Job.model_fields]
FRESH = {"state": "queued", "deaths": 0, "done": 0, "total": 0, "step": None, "error": None}


@dataclass(frozen=True)
class NewJob:
    """`body` is its order, as JSON. `digest` is that of the watched file that it is for."""

    id: str
    kind: JobKind
    tier: str
    title: str
    body: str
    files: Mapping[str, BinaryIO] = field(default_factory=dict)
    parent: str | None = None
    digest: str | None = None
    state: JobState = "queued"


@dataclass(frozen=True)
class Turn:
    """`deaths` counts the runs that vanished while they held it."""

    job: Job
    number: int
    deaths: int
    body: str
    parent: str | None


@dataclass(frozen=True)
class StoredJobs:
    engine: Engine

    def add(self, new: Sequence[NewJob]) -> None:
        """All of them, or none."""
        with writing(self.engine) as connection:
            for one in new:
                own = {name: getattr(one, name) for name in ("id", "kind", "tier", "title", "body")}
                own |= {"parent": one.parent, "state": one.state, "made_at": datetime.now(UTC)}
                connection.execute(insert(jobs).values({**FRESH, "round": 0, "turn": 0, **own}))
                for name, file in one.files.items():
                    write_file(connection, one.id, name, file)
                if one.digest:
                    connection.execute(insert(watched).values(digest=one.digest, job=one.id))

    def get(self, key: str) -> Job:
        for job in self._where(jobs.c.id == key):
            return job
        raise NotFoundError(f"There is no job {key}", "It may have been deleted")

    def parts(self, key: str) -> list[Job]:
        return self._where(jobs.c.parent == key)

    def active(self) -> list[Job]:
        return self._where(jobs.c.state.in_(ACTIVE) & jobs.c.parent.is_(None))

    def is_working(self, key: str) -> bool:
        return bool(self._where((jobs.c.id == key) & jobs.c.state.in_(ACTIVE)))

    def mark_watched(self, digest: str, key: str) -> None:
        with writing(self.engine) as connection:
            connection.execute(delete(watched).where(watched.c.digest == digest))
            connection.execute(insert(watched).values(digest=digest, job=key))

    def for_digest(self, digest: str) -> str | None:
        """It is remembered after the meeting is deleted, or the file would be taken in again."""
        with reading(self.engine) as connection:
            key: str | None = connection.scalar(
                select(watched.c.job).where(watched.c.digest == digest)
            )
        return key

    def listed(
        self,
        states: Collection[JobState] = (),
        kinds: Collection[JobKind] = (),
        page: int | None = 1,
    ) -> Page[Job]:
        query = select(*ABOUT).where(jobs.c.parent.is_(None)).order_by(jobs.c.made_at.desc())
        query = query.where(jobs.c.state.in_(states)) if states else query
        query = query.where(jobs.c.kind.in_(kinds)) if kinds else query
        with reading(self.engine) as connection:
            return page_of(connection, query, page, lambda rows: map(Job.model_validate, rows))

    def counts(self) -> list[tuple[str, str, int]]:
        """By tier and state."""
        query = select(jobs.c.tier, jobs.c.state, func.count()).group_by(jobs.c.tier, jobs.c.state)
        with reading(self.engine) as connection:
            return [(tier, state, count) for tier, state, count in connection.execute(query)]

    def cancel(self, key: str) -> Job:
        change = {"state": "cancelled", "ended_at": datetime.now(UTC)}
        return self._move(key, ACTIVE, change, "cancelled")

    def retry(self, key: str) -> Job:
        change = {**FRESH, "round": jobs.c.round + 1, "ended_at": None}
        return self._move(key, ("failed", "cancelled"), change, "retried")

    def take(self, key: str, round: int) -> Turn | None:
        """None if that round of it has ended."""
        statement = update(jobs).where(
            jobs.c.id == key, jobs.c.round == round, jobs.c.state.in_(ACTIVE)
        )
        died = case((jobs.c.state == "running", 1), else_=0)
        change = statement.values(
            state="running", turn=jobs.c.turn + 1, deaths=jobs.c.deaths + died
        )
        with writing(self.engine) as connection:
            if not connection.execute(change).rowcount:
                return None
            row = connection.execute(select(jobs).where(jobs.c.id == key)).one()
        return Turn(Job.model_validate(row._mapping), row.turn, row.deaths, row.body, row.parent)

    def holds(self, turn: Turn) -> bool:
        return bool(self._where(_is_held(turn)))

    def report(self, turn: Turn, step: str, done: int, total: int) -> None:
        is_its = _is_held(turn) | ((jobs.c.id == turn.parent) & (jobs.c.state == "queued"))
        with writing(self.engine) as connection:
            connection.execute(update(jobs).where(is_its).values(step=step, done=done, total=total))

    def keep(self, turn: Turn, store: Callable[[Connection], object], **change: object) -> bool:
        """Runs `store` in one transaction with the change, and only while the turn is held."""
        statement = update(jobs).where(_is_held(turn)).values({"turn": turn.number, **change})
        with writing(self.engine) as connection:
            is_held = bool(connection.execute(statement).rowcount)
            if is_held:
                store(connection)
        return is_held

    def finish(self, turn: Turn, store: Callable[[Connection], object]) -> bool:
        return self.keep(turn, store, state="done", step=None, ended_at=datetime.now(UTC))

    def fail(self, turn: Turn, error: str) -> None:
        self.keep(turn, bool, state="failed", error=error, ended_at=datetime.now(UTC))

    def hand_back(self, turn: Turn) -> None:
        self.keep(turn, bool, state="queued")

    def _move(
        self, key: str, states: Sequence[JobState], change: Mapping[str, object], how: str
    ) -> Job:
        """Its parts move with it."""
        moving = update(jobs).where(jobs.c.state.in_(states)).values(dict(change))
        with writing(self.engine) as connection:
            is_it = (jobs.c.id == key) & jobs.c.parent.is_(None)
            if is_moved := connection.execute(moving.where(is_it)).rowcount:
                connection.execute(moving.where(jobs.c.parent == key))
                if "round" in change:
                    now = connection.scalar(select(jobs.c.round).where(is_it))
                    connection.execute(update(jobs).where(jobs.c.parent == key).values(round=now))
        job = self.get(key)
        if not is_moved:
            raise ConflictError(f"A job that is {job.state} cannot be {how}", "Look at it again")
        return job

    def _where(self, condition: ColumnElement[bool]) -> list[Job]:
        query = select(*ABOUT).where(condition).order_by(jobs.c.made_at, jobs.c.id)
        with reading(self.engine) as connection:
            return list(map(Job.model_validate, connection.execute(query).mappings()))


def _is_held(turn: Turn) -> ColumnElement[bool]:
    return (jobs.c.id == turn.job.id) & (jobs.c.turn == turn.number) & (jobs.c.state == "running")
