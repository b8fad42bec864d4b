import sqlite3
import stat
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

import itogi
from itogi.store.database import open_database
from itogi.store.tables import metadata
from tests.asking import ask, question, with_gateway
from tests.fake_server import Http

KEY = "sk-test-0123456789"


def everything_in(home):
    return b"".join(path.read_bytes() for path in home.glob("itogi.*"))


def test_a_call_is_stored_whole_and_priced(server, stored, configure, home):
    configure("[prices.fake]\nprompt = 2\ncompletion = 10")
    _, run = with_gateway(server, lambda gateway: gateway.ask(question("Привет")))
    (row,) = stored()
    assert row["request"] == server.requests[0].body
    assert '"Hello."' in row["raw_reply"] and len(row["prompt_hash"]) == 64
    assert (row["stage"], row["prompt_tokens"], row["completion_tokens"]) == ("accepted", 100, 10)
    assert row["cost"] == run.cost == pytest.approx(0.0003)
    assert stat.S_IMODE((home / "itogi.sqlite").stat().st_mode) == 0o600


def test_the_store_is_the_cache(server, stored):
    server.reply = ["First.", "Second."]
    ask(server)
    answer, run = with_gateway(server, lambda gateway: gateway.ask(question()))
    assert (answer, run.calls, run.cached_calls, run.prompt_tokens) == ("First.", 0, 1, 0)
    assert ask(server, cache=False) == "Second."
    assert len(stored()) == 2


def test_another_model_or_temperature_is_asked_afresh(server, configure):
    ask(server)
    server.routes["/v1/models"] = {"data": [{"id": "other"}]}
    ask(server)
    configure("[defaults]\ntemperature = 0")
    ask(server)
    assert len(server.requests) == 3


def test_llama_cpp_on_another_port_has_the_same_cache(new_server):
    servers = new_server(), new_server()
    for one in servers:
        one.as_llama_cpp(4096)
        ask(one)
    assert [len(one.requests) for one in servers] == [1, 0]


def test_a_failure_is_never_served_from_the_cache(server):
    server.reply = ["", "", "Mended."]
    with pytest.raises(itogi.ModelError):
        ask(server)
    assert ask(server) == "Mended."


def test_a_key_reaches_the_server_and_no_log_error_or_store(server, home, monkeypatch, caplog):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    caplog.set_level("DEBUG")
    echo = {"error": {"message": f"Incorrect API key provided: {KEY}"}}
    server.reply = [Http(500, echo), Http(401, echo)]
    with pytest.raises(itogi.ModelError) as raised:
        ask(server)
    assert server.requests[0].headers["Authorization"] == f"Bearer {KEY}"
    assert "Incorrect API key" in str(raised.value)
    assert KEY not in f"{raised.value} {caplog.text} {everything_in(home)}"


def test_a_password_in_the_address_is_not_stored(server, home):
    ask(None, base_url=server.url.replace("//", f"//me:{KEY}@") + f"?key={KEY}")
    assert server.requests[0].headers["Authorization"].startswith("Basic ")
    assert KEY.encode() not in everything_in(home)


def test_purging_leaves_no_trace_of_the_text(server, cli, home):
    ask(server, question("The secret merger"))
    assert "fake   1" in cli("cache", "info").stdout
    assert cli("cache", "purge", "--older-than", 1).stdout == "Deleted 0 calls\n"
    assert b"secret merger" in everything_in(home)
    assert cli("cache", "purge").stdout == "Deleted 1 calls\n"
    assert b"secret merger" not in everything_in(home)


def test_nothing_is_kept_if_the_settings_say_so(server, configure, home):
    configure("keep_calls = false")
    assert ask(server) == "Hello."
    assert not everything_in(home)


def test_the_migrations_build_the_tables_that_the_code_uses(home):
    with open_database(home) as engine, engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_a_newer_or_damaged_store_is_named_and_left_alone(cli, home):
    cli("cache", "info")
    with closing(sqlite3.connect(home / "itogi.sqlite")) as database, database:
        database.execute("UPDATE alembic_version SET version_num = '9999'")
    assert "newer Itogi" in cli("cache", "info").stderr
    (home / "itogi.sqlite").write_text("Not a database at all, but someone's notes." * 9)
    result = cli("cache", "purge")
    assert (result.exit_code, "not a database" in result.stderr) == (1, True)
    assert "someone's notes" in (home / "itogi.sqlite").read_text()
