"""The store that the settings describe."""

from contextlib import AbstractContextManager

from sqlalchemy import Engine

from itogi.app.settings import Settings
from itogi.store.database import open_database


def open_store(settings: Settings) -> AbstractContextManager[Engine]:
    url = settings.database.get_secret_value() if settings.database else None
    return open_database(settings.home, url)
