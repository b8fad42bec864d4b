import json
import logging
import os
import signal
import sqlite3
import subprocess
import sys
from contextlib import ExitStack, closing
from pathlib import Path

import pytest
from hypothesis import settings
from starlette.testclient import TestClient
from typer.testing import CliRunner

import itogi
from itogi.app.models import Models
from itogi.app.settings import load_settings
from itogi.app.storage import open_store
from itogi.app.wiring import load_encoder
from itogi.cli import app
from itogi.jobs.desk import open_desk
from itogi.llm.tier import built_in_tiers
from itogi.store.tables import metadata
from itogi.web.app import create_app
from itogi.web.guard import Access
from tests import servers
from tests.fake_server import FakeServer
from tests.purchases import TABLE
from tests.servers import Api, Process

ROOT = Path(__file__).parent.parent

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def lacking(what):
    """CI installs everything, so there a missing program is a failure."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(what)


@pytest.fixture(scope="session", autouse=True)
def unconfigured(tmp_path_factory):
    """No test sees the developer's keys, config, servers or pulled models, bar the encoder."""
    models = load_settings().models
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if (
                name.startswith(("OPENAI_", "OTEL_", "LANGSMITH_", "ITOGI_"))
                and name != "ITOGI_ENCODER"
            ):
                patch.delenv(name)
        patch.setenv("ITOGI_MODELS", str(models))
        patch.setenv("ITOGI_HOME", str(tmp_path_factory.mktemp("home")))
        patch.setenv("ITOGI_PORTS", "[]")
        patch.setenv("ITOGI_DEFAULTS__BACKOFF", "0")
        if any((models / tier["file"]).exists() for tier in built_in_tiers().values()):
            patch.setenv("ITOGI_TIER", "lite")
        yield


@pytest.fixture(autouse=True)
def home(unconfigured, tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("ITOGI_HOME", str(folder))
    return folder


@pytest.fixture
def configure(home):
    return lambda text: (home / "config.toml").write_text(text, "utf-8")


@pytest.fixture
def stored(home):
    """The calls in the store, oldest first."""

    def rows():
        with closing(sqlite3.connect(home / "itogi.sqlite")) as database:
            database.row_factory = sqlite3.Row
            found = [dict(row) for row in database.execute("SELECT * FROM calls ORDER BY id")]
        return [
            row | {name: json.loads(row[name]) for name in ("request", "repairs")} for row in found
        ]

    return rows


@pytest.fixture
def new_server():
    started = []

    def start(model="fake"):
        started.append(FakeServer(model))
        return started[-1]

    yield start
    for one in started:
        one.kill()


@pytest.fixture
def server(new_server):
    return new_server()


@pytest.fixture
def cli():
    yield lambda *arguments: CliRunner().invoke(app, list(map(str, arguments)))
    logging.getLogger("itogi").setLevel(logging.NOTSET)  # `serve` raises it


@pytest.fixture
def command():
    """The command in a process of its own."""
    with ExitStack() as started:

        def start(*arguments):
            line = [sys.executable, "-m", "itogi", *map(str, arguments)]
            process = started.enter_context(
                subprocess.Popen(
                    line,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.PIPE,
                    encoding="utf-8",
                    # A test run in the background inherits a Ctrl-C that is ignored.
                    preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
                )
            )
            started.callback(process.kill)
            return process

        yield start


@pytest.fixture(scope="session")
def encoder(unconfigured):
    try:
        return load_encoder()
    except itogi.ModelError as error:
        lacking(str(error))


@pytest.fixture(scope="session")
def shared_data():
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public data is not beside this checkout")
    return folder


@pytest.fixture(scope="session")
def example():
    return ROOT / "examples" / "bakery-2026-03-10.txt"


@pytest.fixture
def saved(tmp_path):
    def save(content, name="meeting.txt"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def classifier(encoder, saved):
    itogi.load_references(table=saved(TABLE, "okpd2.tsv"))


@pytest.fixture(scope="session")
def sequel():
    """The example's team, a week later."""
    return ROOT / "examples" / "bakery-2026-03-17.txt"


@pytest.fixture
def new_site(encoder):
    """The web app in this process, with the settings of the moment."""
    with ExitStack() as held:

        def start(*pointing, **client):
            models = held.enter_context(Models(*pointing))
            app = create_app(
                held.enter_context(open_desk(models)),
                Access.for_address("127.0.0.1", models.settings),
            )
            return Api(held.enter_context(TestClient(app, "http://localhost", **client)))

        yield start


@pytest.fixture
def api(new_site):
    return new_site()


@pytest.fixture
def start(encoder):
    """A long-running command in a process of its own."""
    with ExitStack() as held:

        def run(*arguments, **settings):
            process = Process(*arguments, **settings)
            held.callback(process.kill)
            return process

        yield run


@pytest.fixture(scope="session")
def postgresql():
    if not servers.postgresql_folder():
        lacking("PostgreSQL is not installed")
    with servers.postgresql() as url:
        yield url


@pytest.fixture
def on_postgresql(postgresql, monkeypatch):
    monkeypatch.setenv("ITOGI_DATABASE", servers.new_database(postgresql))


@pytest.fixture(params=["sqlite", "postgresql"])
def either_store(request):
    if request.param == "postgresql":
        request.getfixturevalue("on_postgresql")


@pytest.fixture
def everything(home):
    """All that is kept, on disk and in the database, as text."""

    def read():
        files = (
            path.read_bytes().decode(errors="ignore") for path in home.rglob("*") if path.is_file()
        )
        with open_store(load_settings()) as engine, engine.connect() as connection:
            rows = [
                row for one in metadata.tables.values() for row in connection.execute(one.select())
            ]
        cells = (
            one.decode(errors="ignore") if isinstance(one, bytes) else str(one)
            for row in rows
            for one in row
        )
        return "\n".join([*files, *cells])

    return read
