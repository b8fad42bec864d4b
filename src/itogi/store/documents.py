"""Documents with all of their versions. A version is never changed, even by an undo."""

import secrets
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime

from sqlalchemy import Connection, Engine, delete, func, insert, select
from sqlalchemy.exc import IntegrityError

from itogi.domain.document import Document
from itogi.domain.edits import Exchange, Version
from itogi.domain.errors import ItogiError
from itogi.store.database import store_errors
from itogi.store.tables import documents, exchanges, versions

ABOUT = [column for column in versions.c if column.name != "body"]


@dataclass(frozen=True)
class StoredDocuments:
    engine: Engine

    def add(self, document: Document, change: str, path: str | None = None) -> Version:
        """`path` is the JSON file that it stands for, and stood for no other from now on."""
        key = secrets.token_hex(4)
        with store_errors(self.engine), self.engine.begin() as connection:
            if path:
                connection.execute(
                    documents.update().where(documents.c.path == path).values(path=None)
                )
            connection.execute(insert(documents).values(id=key, path=path))
            return _write(connection, key, 1, None, change, document)

    def append(
        self, last: Version, document: Document, change: str, undoes_to: int | None
    ) -> Version:
        with store_errors(self.engine), self.engine.begin() as connection:
            try:
                return _write(
                    connection, last.document, last.number + 1, undoes_to, change, document
                )
            except IntegrityError as error:
                raise ItogiError(
                    f"Document {last.document} was changed by someone else meanwhile",
                    "Look at it, and make your change again",
                ) from error

    def history(self, key: str) -> list[Version]:
        query = select(*ABOUT).where(versions.c.document == key).order_by(versions.c.number)
        with store_errors(self.engine), self.engine.connect() as connection:
            return [Version(**row) for row in connection.execute(query).mappings()]

    def latest(self) -> list[Version]:
        """Of each document, the newest last."""
        tops = select(versions.c.document, func.max(versions.c.number).label("number"))
        top = tops.group_by(versions.c.document).subquery()
        is_top = (versions.c.document == top.c.document) & (versions.c.number == top.c.number)
        query = select(*ABOUT).join(top, is_top).order_by(versions.c.made_at)
        with store_errors(self.engine), self.engine.connect() as connection:
            return [Version(**row) for row in connection.execute(query).mappings()]

    def body(self, version: Version) -> Document:
        is_it = (versions.c.document == version.document) & (versions.c.number == version.number)
        with store_errors(self.engine), self.engine.connect() as connection:
            text = connection.execute(select(versions.c.body).where(is_it)).scalar_one()
        return Document.model_validate_json(text)

    def key_of(self, path: str) -> str | None:
        with store_errors(self.engine), self.engine.connect() as connection:
            key: str | None = connection.scalar(
                select(documents.c.id).where(documents.c.path == path)
            )
        return key

    def dialogue(self, key: str, last: int) -> list[Exchange]:
        query = select(exchanges.c.body).where(exchanges.c.document == key)
        with store_errors(self.engine), self.engine.connect() as connection:
            found = connection.scalars(query.order_by(exchanges.c.id.desc()).limit(last)).all()
        return [Exchange.model_validate_json(one) for one in reversed(found)]

    def remember(self, key: str, exchange: Exchange) -> None:
        with store_errors(self.engine), self.engine.begin() as connection:
            connection.execute(
                insert(exchanges).values(document=key, body=exchange.model_dump_json())
            )

    def delete(self, key: str) -> None:
        """The file is rewritten, so that the text is really gone."""
        with store_errors(self.engine):
            with self.engine.begin() as connection:
                for column in (exchanges.c.document, versions.c.document, documents.c.id):
                    connection.execute(delete(column.table).where(column == key))
            with closing(self.engine.raw_connection()) as outside_transaction:
                outside_transaction.cursor().execute("VACUUM")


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
    return version
