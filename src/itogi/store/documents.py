"""Documents with all of their versions. A version is never changed, even by an undo."""

import secrets
from collections.abc import Collection
from dataclasses import dataclass
from datetime import UTC, datetime

from sqlalchemy import Connection, Engine, func, insert, select, union

from itogi.domain.document import Document
from itogi.domain.edits import Exchange, Version
from itogi.store.cards import conflict, no_document, write_card
from itogi.store.database import reading, writing
from itogi.store.erasure import erase
from itogi.store.tables import cards, documents, erased, exchanges, jobs, links, versions

ABOUT = [column for column in versions.c if column.name != "body"]


@dataclass(frozen=True)
class StoredDocuments:
    engine: Engine

    def new_key(self) -> str:
        """Jobs and documents share their ids."""
        with reading(self.engine) as connection:
            while True:
                key = secrets.token_hex(4)
                taken = documents.c.id, jobs.c.id, erased.c.id
                holders = (select(one).where(one == key) for one in taken)
                if not connection.scalar(union(*holders)):
                    return key

    def add(self, document: Document, change: str, path: str | None = None) -> Version:
        """`path` is the JSON file that it stands for, and stood for no other from now on."""
        key = self.new_key()
        with writing(self.engine) as connection:
            if path:
                connection.execute(
                    documents.update().where(documents.c.path == path).values(path=None)
                )
            return write_document(connection, key, document, change, path)

    def append(
        self, last: Version, document: Document, change: str, undoes_to: int | None
    ) -> Version:
        key = last.document
        with writing(self.engine) as connection:
            query = select(cards.c.version).where(cards.c.id == key).with_for_update()
            if (number := connection.scalar(query)) != last.number:
                raise conflict(key) if number else no_document(key)
            if last.undoes_to and undoes_to != last.number:  # an undo
                is_undone = (links.c.document == key) & (links.c.version > last.undoes_to)
                connection.execute(
                    links.update().where(is_undone).values(state="proposed", version=None)
                )
            return _write(connection, key, last.number + 1, undoes_to, change, document)

    def history(self, key: str) -> list[Version]:
        query = select(*ABOUT).where(versions.c.document == key).order_by(versions.c.number)
        with reading(self.engine) as connection:
            return [Version(**row) for row in connection.execute(query).mappings()]

    def latest(self) -> list[Version]:
        """Of each document, the newest last."""
        tops = select(versions.c.document, func.max(versions.c.number).label("number"))
        top = tops.group_by(versions.c.document).subquery()
        is_top = (versions.c.document == top.c.document) & (versions.c.number == top.c.number)
        query = select(*ABOUT).join(top, is_top).order_by(versions.c.made_at)
        with reading(self.engine) as connection:
            return [Version(**row) for row in connection.execute(query).mappings()]

    def body(self, version: Version) -> Document:
        is_it = (versions.c.document == version.document) & (versions.c.number == version.number)
        with reading(self.engine) as connection:
            text = connection.scalar(select(versions.c.body).where(is_it))
        if text is None:
            raise no_document(version.document)
        return Document.model_validate_json(text)

    def current(self, keys: Collection[str]) -> dict[str, Document]:
        is_latest = (cards.c.id == versions.c.document) & (cards.c.version == versions.c.number)
        query = select(cards.c.id, versions.c.body).join(versions, is_latest)
        with reading(self.engine) as connection:
            rows = connection.execute(query.where(cards.c.id.in_(keys))).all()
        return {key: Document.model_validate_json(text) for key, text in rows}

    def key_of(self, path: str) -> str | None:
        with reading(self.engine) as connection:
            key: str | None = connection.scalar(
                select(documents.c.id).where(documents.c.path == path)
            )
        return key

    def dialogue(self, key: str, last: int) -> list[Exchange]:
        query = select(exchanges.c.body).where(exchanges.c.document == key)
        with reading(self.engine) as connection:
            found = connection.scalars(query.order_by(exchanges.c.id.desc()).limit(last)).all()
        return [Exchange.model_validate_json(one) for one in reversed(found)]

    def remember(self, key: str, exchange: Exchange) -> None:
        with writing(self.engine) as connection:
            if connection.scalar(select(cards.c.id).where(cards.c.id == key)):
                body = exchange.model_dump_json()
                connection.execute(insert(exchanges).values(document=key, body=body))

    def delete(self, key: str) -> None:
        erase(self.engine, key)


def write_document(
    connection: Connection,
    key: str,
    document: Document,
    change: str = "made",
    path: str | None = None,
    origin: str | None = None,
) -> Version:
    """`origin` is a stored meeting that it quotes."""
    connection.execute(insert(documents).values(id=key, path=path))
    version = _write(connection, key, 1, None, change, document)
    if origin:
        if not connection.scalar(select(cards.c.id).where(cards.c.id == origin).with_for_update()):
            raise no_document(origin)
        connection.execute(cards.update().where(cards.c.id == key).values(origin=origin))
    return version


def _write(
    connection: Connection,
    key: str,
    number: int,
    undoes_to: int | None,
    change: str,
    document: Document,
) -> Version:
    version = Version(
        document=key,
        number=number,
        undoes_to=undoes_to,
        made_at=datetime.now(UTC),
        change=change,
        title=document.title,
    )
    connection.execute(
        insert(versions).values(**version.model_dump(), body=document.model_dump_json())
    )
    write_card(connection, version, document)
    return version
