"""The tables as they are today. Any change here needs a migration."""

from sqlalchemy import (
    JSON,
    Column,
    DateTime,
    Float,
    ForeignKey,
    Integer,
    MetaData,
    String,
    Table,
    Text,
)

metadata = MetaData()

calls = Table(
    "calls",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("made_at", DateTime(timezone=True), nullable=False),
    Column("key", String(64), nullable=False, index=True),
    Column("prompt_hash", String(64), nullable=False),
    Column("run", String(32), nullable=False, index=True),
    Column("task", Text, nullable=False),
    Column("server", Text, nullable=False),
    Column("model", Text, nullable=False),
    Column("attempt", Integer, nullable=False),
    Column("request", JSON, nullable=False),
    Column("raw_reply", Text, nullable=False),
    Column("reply", JSON(none_as_null=True)),
    Column("repairs", JSON, nullable=False),
    Column("stage", Text, nullable=False),
    Column("fault", Text),
    Column("prompt_tokens", Integer, nullable=False),
    Column("completion_tokens", Integer, nullable=False),
    Column("seconds", Float, nullable=False),
    Column("cost", Float),
)

documents = Table(
    "documents",
    metadata,
    Column("id", String(32), primary_key=True),
    Column("path", Text, unique=True),
)

versions = Table(
    "versions",
    metadata,
    Column("document", String(32), ForeignKey("documents.id"), primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("undoes_to", Integer),
    Column("made_at", DateTime(timezone=True), nullable=False),
    Column("change", Text, nullable=False),
    Column("title", Text),
    Column("body", Text, nullable=False),
)

exchanges = Table(
    "exchanges",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("document", String(32), ForeignKey("documents.id"), nullable=False, index=True),
    Column("body", Text, nullable=False),
)
