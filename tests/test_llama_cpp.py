"""End to end against real llama.cpp. The model is tiny: these say nothing about quality."""

import importlib.util
import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

import itogi
from itogi.llm.faults import CallError
from itogi.llm.messages import Message, object_schema
from itogi.llm.verdicts import yes_or_no
from itogi.strategies.notes import Outline
from tests.asking import question, with_gateway
from tests.conftest import ROOT, lacking

MEETING = """
[Ann 00:00] Morning, shall we start?
[Ann 00:10] The boiler in the east wing is leaking again, and the guests have complained.
[Bob 00:20] I'll get a plumber to look at it by Friday.
[Ann 00:30] Thanks. And we've decided to stop printing the menus.
[Bob 00:40] Agreed. We need new chalkboards, I'll order them tomorrow.
[Ann 00:50] And I'll call the insurer about it on Monday.
"""


@pytest.fixture(scope="module")
def weights():
    tool = ROOT.parent / "shared" / "tools" / "test-model"
    if not tool.is_file():
        pytest.skip("the tool that writes the test model is not beside this checkout")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    if not shutil.which("uv", path=path):
        lacking("uv is not installed")
    for size in ("135M", "360M"):  # the smallest that the hub serves
        made = subprocess.run(
            [tool, size], env=os.environ | {"PATH": path}, capture_output=True, text=True
        )
        if not made.returncode:
            return Path(made.stdout.strip())
    return lacking(f"the test model cannot be made: {made.stderr[-300:]}")


@pytest.fixture(params=["llama-server", "xllamacpp"])
def tier(request, weights, configure, monkeypatch):
    """Tier min, pointed at the test model and served by each runtime in turn."""
    if request.param == "llama-server" and not shutil.which("llama-server"):
        lacking("llama-server is not on PATH")
    if request.param == "xllamacpp":
        if not importlib.util.find_spec("xllamacpp"):
            lacking("the local extra is not installed")
        folders = [one for one in os.get_exec_path() if not shutil.which("llama-server", path=one)]
        monkeypatch.setenv("PATH", os.pathsep.join(folders))
    configure(f"[tiers.min]\ngguf = '{weights}'\ncontext = 1024\nmap_tokens = 80")
    return "min"


def servers_of(process):
    return psutil.Process(process.pid).children(recursive=True)


def wait_for(text, process):
    assert any(text in line for line in process.stderr)


def test_a_tier_starts_its_server_writes_minutes_and_stops_it(
    encoder, tier, weights, saved, stored
):
    before = psutil.Process().children(recursive=True)
    document = itogi.minutes(saved(MEETING), tier=tier)
    assert psutil.Process().children(recursive=True) == before
    assert (document.run.tier, document.run.model) == ("min", weights.stem)
    assert [item.owner for item in document.items if item.kind == "task"] == ["Bob", "Bob", "Ann"]
    assert any(row["stage"] == "accepted" and row["prompt_tokens"] > 100 for row in stored())
    assert itogi.minutes(saved(MEETING), tier=tier).run.cached_calls >= 2


def test_the_real_protocol_schemas_grammars_odds_cut_offs_and_context(tier, stored):
    schema = object_schema(colour={"type": "string", "enum": ["red", "green"]})

    async def work(gateway):
        faults = []
        for text in ("Tell a very long story.", "word " * 1100):
            with pytest.raises(CallError) as raised:
                await gateway.ask(question(text, max_tokens=3, can_split=True))
            faults.append(raised.value.fault)
        colour = await gateway.ask(question("What colour is grass?", schema=schema))
        chance = await gateway.ask(yes_or_no("real", [Message(role="user", text="Is ice cold?")]))
        form = Outline({"points": "Points"}).grammar(words=0)
        with pytest.raises(CallError):
            await gateway.ask(question(grammar=form, max_tokens=4, can_split=True))
        return faults, json.loads(colour), chance, (await gateway.open()).models["main"]

    (faults, colour, chance, served), _ = with_gateway(None, work, tier=tier)
    assert faults == ["cut_off", "overflow"]
    streamed = "".join(re.findall(r'"content": ?"([^"]*)"', stored()[-1]["raw_reply"]))
    assert streamed.startswith("## P")
    assert colour["colour"] in ("red", "green") and 0 <= chance <= 1
    assert (served.kind, served.context) == ("llama.cpp", 1024)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_the_server_stops_however_the_run_ends(encoder, tier, saved, command, stop):
    run = command("minutes", saved(MEETING), "--tier", tier)
    wait_for("Wording", run)
    servers = servers_of(run)
    run.send_signal(stop)
    assert "Traceback" not in run.communicate(timeout=60)[1]
    assert run.returncode == (130 if stop == signal.SIGINT else -stop)
    _, alive = psutil.wait_procs(servers, timeout=10)
    assert servers and all(one.status() == psutil.STATUS_ZOMBIE for one in alive)


def test_a_server_killed_mid_run_leaves_incomplete_minutes(encoder, tier, saved, command):
    run = command("minutes", saved(MEETING), "--tier", tier)
    wait_for("Wording", run)
    servers_of(run)[-1].kill()
    printed, _ = run.communicate(timeout=60)
    assert run.returncode == 3
    assert printed.startswith("> **These minutes are incomplete:** 00:") and "plumber" in printed


def test_a_served_tier_is_found_and_left_running(
    encoder, tier, saved, command, monkeypatch, stored
):
    with socket.create_server(("127.0.0.1", 0)) as free:
        monkeypatch.setenv("ITOGI_PORTS", f"[{free.getsockname()[1]}]")
    serving = command("models", "serve", tier)
    url = serving.stdout.readline().strip()
    assert itogi.minutes(saved(MEETING), tier=tier).run.calls
    assert {row["server"] for row in stored()} == {url}
    assert serving.poll() is None
    servers = servers_of(serving)
    serving.send_signal(signal.SIGINT)
    assert serving.wait(60) == 130 and not any(one.is_running() for one in servers)


def test_a_file_that_is_no_model_is_named(encoder, tier, configure, saved):
    configure(f"[tiers.min]\ngguf = '{saved('Not a model', 'broken.gguf')}'")
    with pytest.raises(itogi.ModelError, match=r"llama\.cpp did not start"):
        itogi.minutes(saved(MEETING), tier=tier)
