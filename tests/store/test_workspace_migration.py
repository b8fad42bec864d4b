import datetime
import json

from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.config import Config
from alembic.migration import MigrationContext
from sqlalchemy import create_engine

import itogi
from itogi.app.settings import load_settings
from itogi.app.storage import open_store
from itogi.store.database import FILE, MIGRATIONS
from itogi.store.tables import documents, metadata, versions


def test_documents_from_before_the_workspace_are_in_its_lists(
    encoder, example, home, cli, new_site
):
    minutes, engine = itogi.minutes(example), create_engine(f"sqlite:///{home / FILE}")
    with engine.begin() as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(MIGRATIONS))
        command.upgrade(config, "0002")
        connection.execute(documents.insert().values(id="0123abcd"))
        for number, one in enumerate([minutes.model_copy(update={"items": ()}), minutes], 1):
            about = {"made_at": datetime.datetime(2026, 5, 1), "change": "made", "title": one.title}
            connection.execute(
                versions.insert().values(
                    document="0123abcd", number=number, body=one.model_dump_json(), **about
                )
            )
    engine.dispose()
    assert itogi.load("0123abcd") == minutes
    assert len(json.loads(cli("tasks", "--format", "json").stdout)["tasks"]) == 3
    assert itogi.edit("0123abcd", "закрой t1").version == 3
    assert "Вызвать мастера" in new_site().http.get("/documents/0123abcd").text


def test_the_migrations_build_the_same_tables_in_postgresql(on_postgresql):
    with open_store(load_settings()) as engine, engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []
