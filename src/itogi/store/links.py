"""What later meetings said of earlier tasks and questions, and what people made of it."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Engine, RowMapping, Select, delete, insert, select, update
from sqlalchemy.exc import IntegrityError

from itogi.domain.document import Item
from itogi.domain.errors import NotFoundError
from itogi.domain.workspace import Followup, Link, LinkState, Page, Task
from itogi.store.cards import NEWEST_FIRST, cards_of
from itogi.store.database import reading, writing
from itogi.store.paging import page_of
from itogi.store.tables import cards, links, tasks, transcripts


@dataclass(frozen=True)
class StoredLinks:
    engine: Engine

    def propose(self, task: Task, later: str, followup: Followup) -> None:
        """Once for an item and a later meeting, whatever became of it."""
        ends = {"document": task.meeting.id, "item": task.item.id, "later": later}
        key = hashlib.sha256(" ".join(ends.values()).encode()).hexdigest()[:10]
        row = {"id": key, "state": "proposed", "body": followup.model_dump_json(), **ends}
        with writing(self.engine) as connection, suppress(IntegrityError):
            # Either may have been deleted meanwhile, and its words must not come back.
            both = select(cards.c.id).where(cards.c.id.in_([task.meeting.id, later]))
            if len(connection.execute(both.with_for_update(read=True)).all()) == 2:
                with connection.begin_nested():
                    connection.execute(insert(links).values(row))

    def get(self, key: str) -> Link:
        with reading(self.engine) as connection:
            rows = connection.execute(_query().where(links.c.id == key)).mappings().all()
            for link in _links(connection, rows):
                return link
        raise NotFoundError(f"There is no link {key}", "`itogi tasks` shows them")

    def listed(
        self, state: LinkState, page: int | None = 1, document: str | None = None
    ) -> Page[Link]:
        """A proposal lapses when its item is closed."""
        query = _query().where(links.c.state == state)
        query = query.where(tasks.c.status == "open") if state == "proposed" else query
        query = query.where(links.c.document == document) if document else query
        with reading(self.engine) as connection:
            return page_of(connection, query, page, lambda rows: _links(connection, rows))

    def withdraw(self, meeting: str) -> None:
        """Its proposals, so that they are made afresh."""
        is_its = (links.c.document == meeting) | (links.c.later == meeting)
        again = update(transcripts).where(transcripts.c.document == meeting)
        with writing(self.engine) as connection:
            connection.execute(delete(links).where(is_its, links.c.state == "proposed"))
            connection.execute(again.values(is_linked=False))

    def settle(self, key: str, state: LinkState, version: int | None = None) -> None:
        """Undoing `version` of the earlier minutes makes it a proposal again."""
        with writing(self.engine) as connection:
            connection.execute(
                update(links).where(links.c.id == key).values(state=state, version=version)
            )


def _query() -> Select[Any]:
    is_its = (tasks.c.document == links.c.document) & (tasks.c.item == links.c.item)
    joined = links.join(tasks, is_its).join(cards, cards.c.id == links.c.later)
    query = select(links, tasks.c.body.label("task")).select_from(joined)
    return query.order_by(*NEWEST_FIRST, links.c.document, tasks.c.number)


def _links(connection: Connection, rows: Sequence[RowMapping]) -> Iterator[Link]:
    known = cards_of(connection, (row[end] for row in rows for end in ("document", "later")))
    for row in rows:
        if {row["document"], row["later"]} <= known.keys():
            yield Link(
                id=row["id"],
                state=row["state"],
                meeting=known[row["document"]],
                item=Item.model_validate_json(row["task"]),
                later=known[row["later"]],
                followup=Followup.model_validate_json(row["body"]),
            )
