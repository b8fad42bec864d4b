"""The store that the settings describe, and the calls and work that it keeps."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from datetime import timedelta

from sqlalchemy import Engine

from itogi.app.settings import Settings, load_settings
from itogi.store.calls import StoredCalls
from itogi.store.database import open_database
from itogi.store.transcripts import StoredTranscripts, StoredWork


def open_store(settings: Settings) -> AbstractContextManager[Engine]:
    url = settings.database.get_secret_value() if settings.database else None
    return open_database(settings.home, url)


@contextmanager
def stored_calls() -> Iterator[StoredCalls]:
    with open_store(load_settings()) as engine:
        yield StoredCalls(engine)


def purge_store(older_than: timedelta | None) -> tuple[int, int]:
    """How many calls, and how many transcripts, were deleted. Indexed files go too."""
    StoredWork(load_settings().home).purge(older_than)
    with stored_calls() as calls:
        return calls.purge(older_than), StoredTranscripts(load_settings().home).purge(older_than)
