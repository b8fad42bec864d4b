"""The lists of documents and of their tasks, which follow each document's latest version."""

import datetime
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, Engine, RowMapping, delete, func, insert, select, update

from itogi.domain.document import Document, Genre, Item
from itogi.domain.edits import Version
from itogi.domain.errors import ConflictError, NotFoundError
from itogi.domain.workspace import Card, Page, Task
from itogi.store.database import reading, writing
from itogi.store.paging import page_of
from itogi.store.tables import cards, tasks

NEWEST_FIRST = cards.c.day.desc(), cards.c.made_at.desc()


@dataclass(frozen=True)
class StoredCards:
    engine: Engine

    def get(self, key: str) -> Card:
        if not (card := self.several([key]).get(key)):
            raise no_document(key)
        return card

    def several(self, keys: Collection[str]) -> dict[str, Card]:
        with reading(self.engine) as connection:
            return cards_of(connection, keys)

    def listed(self, genres: Collection[Genre] = (), page: int | None = 1) -> Page[Card]:
        query = select(cards).order_by(*NEWEST_FIRST)
        query = query.where(cards.c.genre.in_(genres)) if genres else query
        with reading(self.engine) as connection:
            return page_of(connection, query, page, lambda rows: map(Card.model_validate, rows))

    def titles(self) -> list[tuple[str, str]]:
        query = select(cards.c.id, cards.c.title).order_by(*NEWEST_FIRST)
        with reading(self.engine) as connection:
            return [(key, title) for key, title in connection.execute(query) if title]

    def accept(self, key: str, version: int, is_accepted: bool = True) -> None:
        """Nobody accepts a version that they have not seen."""
        statement = update(cards).where(cards.c.id == key, cards.c.version == version)
        with writing(self.engine) as connection:
            change = statement.values(accepted=version if is_accepted else None)
            if not connection.execute(change).rowcount:
                raise conflict(key) if cards_of(connection, [key]) else no_document(key)

    def owners(self) -> dict[str, int]:
        """Everyone who has had a task, with the number of those still open."""
        query = select(tasks.c.owner, func.count().filter(tasks.c.status == "open"))
        query = query.where(tasks.c.owner.is_not(None)).group_by(tasks.c.owner)
        with reading(self.engine) as connection:
            return dict(sorted((name, count) for name, count in connection.execute(query)))

    def tasks(
        self,
        kind: str,
        is_open: bool | None,
        owners: Collection[str] | None,
        due_by: datetime.date | None,
        page: int | None,
    ) -> Page[Task]:
        """The nearest deadline first. Among `owners`, an empty name stands for nobody."""
        query = select(tasks.c.document, tasks.c.body).join(cards, cards.c.id == tasks.c.document)
        query = query.where(tasks.c.kind == kind)
        if is_open is not None:
            query = query.where(tasks.c.status == "open" if is_open else tasks.c.status != "open")
        if owners is not None:
            query = query.where(func.coalesce(tasks.c.owner, "").in_(owners))
        if due_by:
            query = query.where(tasks.c.due <= due_by)
        query = query.order_by(tasks.c.due.is_(None), tasks.c.due, *NEWEST_FIRST, tasks.c.number)
        with reading(self.engine) as connection:
            return page_of(connection, query, page, lambda rows: _tasks(connection, rows))

    def open_items(self, keys: Collection[str]) -> list[Task]:
        query = select(tasks.c.document, tasks.c.body)
        query = query.where(tasks.c.document.in_(keys), tasks.c.status == "open")
        with reading(self.engine) as connection:
            return list(_tasks(connection, connection.execute(query).mappings().all()))

    def around(self, card: Card, count: int) -> tuple[list[Card], list[Card]]:
        """The meetings before it and after it, the nearest first."""
        others = select(cards).where(cards.c.genre == "minutes", cards.c.id != card.id)
        is_earlier = (cards.c.day < card.day) | (
            (cards.c.day == card.day) & (cards.c.made_at < card.made_at)
        )
        queries = (
            others.where(is_earlier).order_by(*NEWEST_FIRST),
            others.where(~is_earlier).order_by(cards.c.day, cards.c.made_at),
        )
        with reading(self.engine) as connection:
            before, after = (
                list(map(Card.model_validate, connection.execute(one.limit(count)).mappings()))
                for one in queries
            )
        return before, after


def no_document(key: str) -> NotFoundError:
    return NotFoundError(f"There is no document {key}", "`itogi doc list` shows them")


def conflict(key: str) -> ConflictError:
    return ConflictError(
        f"Document {key} was changed by someone else meanwhile",
        "Look at it, and make your change again",
    )


def cards_of(connection: Connection, keys: Iterable[str]) -> dict[str, Card]:
    rows = connection.execute(select(cards).where(cards.c.id.in_(set(keys)))).mappings()
    return {row["id"]: Card.model_validate(row) for row in rows}


def write_card(connection: Connection, version: Version, document: Document) -> None:
    key = version.document
    fields = document.model_dump(include={"title", "date", "participants", "complete"})
    fields |= {"genre": document.genre, "version": version.number}
    if version.number == 1:
        first = {"id": key, "made_at": version.made_at, "day": version.made_at.date()}
        connection.execute(insert(cards).values(**first, **fields))
    fields |= {"day": document.date} if document.date else {}
    connection.execute(update(cards).where(cards.c.id == key).values(**fields))
    connection.execute(delete(tasks).where(tasks.c.document == key))
    rows = [
        {
            "document": key,
            "number": number,
            "item": item.id,
            "kind": item.kind,
            "status": item.status,
            "owner": item.owner,
            "due": item.due and item.due.date,
            "body": item.model_dump_json(),
        }
        for number, item in enumerate(document.items)
        if document.genre == "minutes" and item.kind in ("task", "question")
    ]
    if rows:
        connection.execute(insert(tasks), rows)


def _tasks(connection: Connection, rows: Sequence[RowMapping]) -> Iterator[Task]:
    meetings = cards_of(connection, (row["document"] for row in rows))
    for row in rows:
        if meeting := meetings.get(row["document"]):
            yield Task(meeting=meeting, item=Item.model_validate_json(row["body"]))
