"""Open the store, bringing its tables up to date."""

import json
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from filelock import FileLock
from sqlalchemy import URL, Connection, Engine, create_engine, event, func, make_url, select
from sqlalchemy.exc import ArgumentError, DBAPIError
from sqlalchemy.exc import TimeoutError as PoolTimeoutError

from itogi.domain.errors import InputError, OutputError, first_words
from itogi.domain.extras import how_to_install

FILE = "itogi.sqlite"
MIGRATIONS = Path(__file__).with_name("migrations")
BUSY_TIMEOUT, CONNECT_TIMEOUT = 30, 10
# Any number will do that no other program locks in the same database.
MIGRATION_LOCK = 0x17061
SHARED = {"json_serializer": partial(json.dumps, ensure_ascii=False), "hide_parameters": True}

_alembic = threading.Lock()  # it keeps the running migration in a global


@contextmanager
def open_database(home: Path, url: str | None = None) -> Iterator[Engine]:
    """PostgreSQL at `url`, or else SQLite in `home`."""
    engine = _postgresql(url) if url else _sqlite(home / FILE)
    try:
        with store_errors(engine):
            # It holds the text of meetings.
            home.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not url:
                (home / FILE).touch(mode=0o600)
            with FileLock(home / f"{FILE}.lock"), engine.begin() as connection:
                _migrate(connection)
        yield engine
    finally:
        engine.dispose()


@contextmanager
def reading(engine: Engine) -> Iterator[Connection]:
    with store_errors(engine), engine.connect() as connection:
        yield connection


@contextmanager
def writing(engine: Engine) -> Iterator[Connection]:
    """One transaction."""
    with reading(engine) as connection, connection.execution_options(writes=True).begin():
        yield connection


def compact(engine: Engine) -> None:
    """Rewrite SQLite's file, so that deleted text is really gone."""
    if engine.name == "sqlite":
        with store_errors(engine), closing(engine.raw_connection()) as outside_transaction:
            outside_transaction.cursor().execute("VACUUM")


@contextmanager
def store_errors(engine: Engine) -> Iterator[None]:
    try:
        yield
    except (OSError, DBAPIError, PoolTimeoutError, engine.dialect.loaded_dbapi.Error) as error:
        reason = getattr(error, "strerror", None) or first_words(getattr(error, "orig", error))
        raise OutputError(
            f"Cannot use the store {engine.url.database}: {reason}",
            "Set ITOGI_HOME to a writable folder, or move a damaged file aside"
            if engine.name == "sqlite"
            else "Check that PostgreSQL is running, and the setting database",
        ) from error


def _sqlite(path: Path) -> Engine:
    engine = create_engine(
        URL.create("sqlite", database=str(path)),
        # The driver would commit before each CREATE, and a killed migration would be half done.
        connect_args={"timeout": BUSY_TIMEOUT, "isolation_level": None},
        max_overflow=-1,
        **SHARED,
    )
    event.listen(engine, "begin", _begin)
    # An upload is deleted as soon as it has been read, and may hold what is off the record.
    event.listen(engine, "connect", lambda driver, _: driver.execute("PRAGMA secure_delete = ON"))
    return engine


def _postgresql(url: str) -> Engine:
    try:
        parsed = make_url(url)
        if parsed.get_backend_name() not in ("postgresql", "postgres"):
            raise ValueError
    except (ArgumentError, ValueError):
        raise InputError(
            "The setting database is not a PostgreSQL URL",
            "Write it as postgresql://USER:PASSWORD@HOST/NAME",
        ) from None
    try:
        return create_engine(
            parsed.set(drivername="postgresql+psycopg"),
            connect_args={"connect_timeout": CONNECT_TIMEOUT},
            pool_pre_ping=True,
            **SHARED,
        )
    except ImportError as error:
        raise OutputError("psycopg is not installed", how_to_install("cluster")) from error


def _begin(connection: Connection) -> None:
    # SQLite lets a writer wait for its turn only if it has read nothing yet.
    writes = connection.get_execution_options().get("writes")
    connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")


def _migrate(connection: Connection) -> None:
    if connection.dialect.name == "postgresql":
        connection.execute(select(func.pg_advisory_xact_lock(MIGRATION_LOCK)))
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    try:
        with _alembic:
            command.upgrade(config, "head")
    except CommandError as error:
        raise OutputError(
            f"{connection.engine.url.database} was written by a newer Itogi",
            "Upgrade Itogi, or set another ITOGI_HOME",
        ) from error
