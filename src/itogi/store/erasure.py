"""Delete a document or a job, with every copy of its text."""

import json
from collections.abc import Collection

from sqlalchemy import Connection, Engine, delete, insert, select, update

from itogi.domain.document import Document
from itogi.store import tables as t
from itogi.store.database import compact, writing

# In an order that the foreign keys allow. The job goes first, so that its run can store no more.
HOLDERS = (
    *(t.jobs.c.id, t.files.c.job, t.cards.c.id, t.tasks.c.document, t.transcripts.c.document),
    *(t.links.c.document, t.links.c.later),
    *(t.exchanges.c.document, t.versions.c.document, t.documents.c.id, t.erased.c.id),
)


def erase(engine: Engine, key: str) -> None:
    with writing(engine) as connection:
        if engine.name == "postgresql":  # so that no call slips in between its check and its row
            connection.exec_driver_sql("LOCK TABLE erased")
        keys = [key, *connection.scalars(select(t.jobs.c.id).where(t.jobs.c.parent == key))]
        for column in HOLDERS:
            connection.execute(delete(column.table).where(column.in_(keys)))
        connection.execute(insert(t.erased), [{"id": one} for one in keys])
        _erase_calls(connection, keys)
        _erase_quotes(connection, key)
    compact(engine)


def _erase_calls(connection: Connection, owners: Collection[str]) -> None:
    is_theirs = t.call_uses.c.owner.in_(owners)
    keys = select(t.call_uses.c.key).where(is_theirs)
    connection.execute(delete(t.calls).where(t.calls.c.key.in_(keys)))
    connection.execute(delete(t.call_uses).where(is_theirs))


def _erase_quotes(connection: Connection, meeting: str) -> None:
    """A specification that was drafted from the meeting stays, without its quotes."""
    drafts = select(t.cards.c.id).where(t.cards.c.origin == meeting)
    for row in connection.execute(
        select(t.versions).where(t.versions.c.document.in_(drafts))
    ).all():
        body = json.loads(row.body, object_hook=_unquoted)
        is_it = (t.versions.c.document == row.document) & (t.versions.c.number == row.number)
        text = Document.model_validate(body).model_dump_json()
        connection.execute(update(t.versions).where(is_it).values(body=text))


def _unquoted(fields: dict[str, object]) -> dict[str, object]:
    return fields | {"evidence": []} if "evidence" in fields else fields
