"""The tables as they are today. Any change here needs a migration."""

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Date,
    DateTime,
    Dialect,
    Float,
    ForeignKey,
    Integer,
    LargeBinary,
    MetaData,
    String,
    Table,
    Text,
    TypeDecorator,
)

metadata = MetaData()


class Words(TypeDecorator[str]):
    """Text without the NUL that PostgreSQL refuses, or the half characters that both do."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return value and value.replace("\0", "").encode(errors="replace").decode()


calls = Table(
    "calls",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("made_at", DateTime(timezone=True), nullable=False),
    Column("key", String(64), nullable=False, index=True),
    Column("prompt_hash", String(64), nullable=False),
    Column("run", String(32), nullable=False, index=True),
    Column("task", Words, nullable=False),
    Column("server", Words, nullable=False),
    Column("model", Words, nullable=False),
    Column("attempt", Integer, nullable=False),
    Column("request", JSON, nullable=False),
    Column("raw_reply", Words, nullable=False),
    Column("reply", JSON(none_as_null=True)),
    Column("repairs", JSON, nullable=False),
    Column("stage", Words, nullable=False),
    Column("fault", Words),
    Column("prompt_tokens", Integer, nullable=False),
    Column("completion_tokens", Integer, nullable=False),
    Column("seconds", Float, nullable=False),
    Column("cost", Float),
)

documents = Table(
    "documents",
    metadata,
    Column("id", String(32), primary_key=True),
    Column("path", Words, unique=True),
)

versions = Table(
    "versions",
    metadata,
    Column("document", String(32), ForeignKey("documents.id"), primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("undoes_to", Integer),
    Column("made_at", DateTime(timezone=True), nullable=False),
    Column("change", Words, nullable=False),
    Column("title", Words),
    Column("body", Words, nullable=False),
)

exchanges = Table(
    "exchanges",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("document", String(32), ForeignKey("documents.id"), nullable=False, index=True),
    Column("body", Words, nullable=False),
)

call_uses = Table(
    "call_uses",
    metadata,
    Column("owner", String(32), nullable=False, index=True),
    Column("key", String(64), nullable=False),
)

erased = Table("erased", metadata, Column("id", String(32), primary_key=True))

jobs = Table(
    "jobs",
    metadata,
    Column("id", String(32), primary_key=True),
    Column("parent", String(32), index=True),
    *(Column(name, Words, nullable=False) for name in ("kind", "tier", "title", "body")),
    Column("state", String(16), nullable=False, index=True),
    *(
        Column(name, Integer, nullable=False)
        for name in ("round", "turn", "deaths", "done", "total")
    ),
    Column("step", Words),
    Column("error", Words),
    Column("made_at", DateTime(timezone=True), nullable=False, index=True),
    Column("ended_at", DateTime(timezone=True)),
)

files = Table(
    "files",
    metadata,
    Column("job", String(32), primary_key=True),
    Column("name", Words, primary_key=True),
    Column("part", Integer, primary_key=True),
    Column("content", LargeBinary, nullable=False),
)

watched = Table(
    "watched",
    metadata,
    Column("digest", String(64), primary_key=True),
    Column("job", String(32), nullable=False),
)

transcripts = Table(
    "transcripts",
    metadata,
    Column("document", String(32), primary_key=True),
    Column("digest", String(32), nullable=False, index=True),
    Column("is_linked", Boolean, nullable=False, index=True),
    Column("sketch", LargeBinary, nullable=False),
    Column("source", Words, nullable=False),
    Column("memo", LargeBinary, nullable=False),
)

links = Table(
    "links",
    metadata,
    Column("id", String(32), primary_key=True),
    Column("document", String(32), nullable=False, index=True),
    Column("item", Words, nullable=False),
    Column("later", String(32), nullable=False, index=True),
    Column("version", Integer),  # the one that confirming it made
    Column("state", String(16), nullable=False, index=True),
    Column("body", Words, nullable=False),
)

cards = Table(
    "cards",
    metadata,
    Column("id", String(32), primary_key=True),
    Column("genre", String(16), nullable=False, index=True),
    Column("title", Words),
    Column("date", Date),
    Column("day", Date, nullable=False, index=True),
    Column("made_at", DateTime(timezone=True), nullable=False),
    Column("participants", JSON, nullable=False),
    Column("complete", Boolean, nullable=False),
    Column("version", Integer, nullable=False),
    Column("accepted", Integer),
    Column("origin", String(32), index=True),  # the meeting that it quotes
)

tasks = Table(
    "tasks",
    metadata,
    Column("document", String(32), primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("item", Words, nullable=False),
    Column("kind", String(16), nullable=False),
    Column("status", String(16), nullable=False),
    Column("owner", Words, index=True),
    Column("due", Date),
    Column("body", Words, nullable=False),
)
