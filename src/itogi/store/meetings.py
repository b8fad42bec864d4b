"""The transcripts behind stored minutes, each with its part of the search index."""

from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import Connection, Engine, insert, select, update

from itogi.domain.source import Source
from itogi.store.database import reading, writing
from itogi.store.tables import transcripts


@dataclass(frozen=True)
class Indexed:
    """`source` holds only what is on the record. The search alone can read the bytes."""

    source: Source
    digest: str
    sketch: bytes
    memo: bytes


@dataclass(frozen=True)
class StoredMeetings:
    engine: Engine

    def several(self, keys: Collection[str]) -> dict[str, Indexed]:
        query = select(transcripts).where(transcripts.c.document.in_(keys))
        with reading(self.engine) as connection:
            rows = connection.execute(query).all()
        return {
            row.document: Indexed(
                Source.model_validate_json(row.source), row.digest, row.sketch, row.memo
            )
            for row in rows
        }

    def source(self, key: str) -> Source | None:
        query = select(transcripts.c.source).where(transcripts.c.document == key)
        with reading(self.engine) as connection:
            text = connection.scalar(query)
        return Source.model_validate_json(text) if text else None

    def twins(self, key: str) -> list[str]:
        """The others that say the very same."""
        own = select(transcripts.c.digest).where(transcripts.c.document == key).scalar_subquery()
        query = select(transcripts.c.document).where(transcripts.c.digest == own)
        with reading(self.engine) as connection:
            return [one for one in connection.scalars(query) if one != key]

    def keys(self) -> set[str]:
        with reading(self.engine) as connection:
            return set(connection.scalars(select(transcripts.c.document)).all())

    def sketches(self, keys: Collection[str]) -> dict[str, bytes]:
        query = select(transcripts.c.document, transcripts.c.sketch)
        with reading(self.engine) as connection:
            rows = connection.execute(query.where(transcripts.c.document.in_(keys)))
            return {row.document: row.sketch for row in rows}

    def unlinked(self) -> list[str]:
        query = select(transcripts.c.document).where(~transcripts.c.is_linked)
        with reading(self.engine) as connection:
            return list(connection.scalars(query))

    def mark_linked(self, key: str) -> None:
        statement = update(transcripts).where(transcripts.c.document == key)
        with writing(self.engine) as connection:
            connection.execute(statement.values(is_linked=True))


def write_transcript(connection: Connection, key: str, indexed: Indexed) -> None:
    connection.execute(
        insert(transcripts).values(
            document=key,
            digest=indexed.digest,
            is_linked=False,
            source=indexed.source.model_dump_json(),
            sketch=indexed.sketch,
            memo=indexed.memo,
        )
    )
