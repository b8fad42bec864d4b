"""Open the store, bringing its tables up to date."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from filelock import FileLock
from sqlalchemy import URL, Connection, Engine, create_engine, event
from sqlalchemy.exc import DBAPIError

from itogi.domain.errors import OutputError

FILE = "itogi.sqlite"
MIGRATIONS = Path(__file__).with_name("migrations")
BUSY_TIMEOUT = 30


@contextmanager
def open_database(home: Path) -> Iterator[Engine]:
    path = home / FILE
    engine = create_engine(
        URL.create("sqlite", database=str(path)),
        # The driver would commit before each CREATE, and a killed migration would be half done.
        connect_args={"timeout": BUSY_TIMEOUT, "isolation_level": None},
        json_serializer=partial(json.dumps, ensure_ascii=False),
        hide_parameters=True,
    )
    event.listen(engine, "begin", _begin)
    try:
        with store_errors(engine):
            # It holds the text of meetings.
            home.mkdir(mode=0o700, parents=True, exist_ok=True)
            path.touch(mode=0o600)
            with FileLock(home / f"{FILE}.lock"), engine.begin() as connection:
                _migrate(connection, path)
        yield engine
    finally:
        engine.dispose()


@contextmanager
def store_errors(engine: Engine) -> Iterator[None]:
    try:
        yield
    except (OSError, DBAPIError) as error:
        reason = error.strerror if isinstance(error, OSError) else error.orig
        raise OutputError(
            f"Cannot use the store {engine.url.database}: {reason}",
            "Set ITOGI_HOME to a writable folder, or move a damaged file aside",
        ) from error


def _begin(connection: Connection) -> None:
    connection.exec_driver_sql("BEGIN")


def _migrate(connection: Connection, path: Path) -> None:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    try:
        command.upgrade(config, "head")
    except CommandError as error:
        raise OutputError(
            f"{path} was written by a newer Itogi", "Upgrade Itogi, or set another ITOGI_HOME"
        ) from error
