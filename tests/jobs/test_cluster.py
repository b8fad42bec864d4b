"""Real PostgreSQL and Temporal. Each worker has a home of its own, as on another host."""

import asyncio
import json
import os
import shutil

import pytest
from temporalio.client import Client

from tests import servers
from tests.conftest import lacking
from tests.slow_model import HeldModel, meeting


@pytest.fixture
def cluster(on_postgresql, monkeypatch, server):
    if not shutil.which("temporal"):
        lacking("Temporal's CLI is not installed")
    with servers.temporal() as address:
        monkeypatch.setenv("ITOGI_TEMPORAL", address)
        monkeypatch.setenv("ITOGI_TIERS__GPU__BASE_URL", server.url)
        monkeypatch.setenv("ITOGI_JOBS_AT_ONCE", "1")
        yield address


@pytest.fixture
def worker(cluster, start, tmp_path):
    return lambda tiers: start("worker", "--tiers", tiers, home=tmp_path / os.urandom(4).hex())


def histories(address):
    async def fetch():
        client = await Client.connect(address)
        return [one async for one in client.list_workflows().map_histories()]

    return b"".join(
        event.SerializeToString() for one in asyncio.run(fetch()) for event in one.events
    )


def test_after_kill_9_of_one_of_two_workers_every_job_ends_once(cluster, worker, new_site, server):
    model, api, doomed = HeldModel(server, after=2), new_site(), worker("gpu")
    order = {"kind": "minutes", "tier": "gpu", "reading": "focused"}
    keys = [api.post("/jobs", **order, text=meeting(at))["id"] for at in range(4)]
    assert model.is_holding.wait(90)
    worker("gpu")
    doomed.kill()
    model.release()
    runs = [api.get(f"/documents/{api.done(key)}")["document"]["run"] for key in keys]
    assert {one["id"]: one["version"] for one in api.get("/documents")["items"]} == dict.fromkeys(
        keys, 1
    )
    assert (sum(run["cached_calls"] for run in runs), model.repeated) == (2, [])
    kept = histories(cluster)
    assert keys[0].encode() in kept and b"boiler" not in kept


def test_each_tier_waits_for_its_own_workers(
    cluster, worker, new_site, server, cli, example, tmp_path
):
    HeldModel(server, after=10**6)
    api, lite = new_site(), worker("lite")
    waiting = api.post("/jobs", kind="minutes", tier="gpu", text=meeting(1), reading="focused")[
        "id"
    ]
    api.made(text=meeting(2))
    assert (api.get(f"/jobs/{waiting}")["state"], server.requests) == ("queued", [])

    gpu = worker("gpu")
    api.done(waiting)
    options = ["--tiers", "lite,gpu", "--reading", "focused", "--workers", "-o", tmp_path / "bench"]
    result = cli("bench", "run", example, *options)
    assert result.exit_code == 0, result.stderr
    report = json.loads((tmp_path / "bench/report.json").read_text())
    assert {row["name"]: row["funnel"]["scored"] for row in report["rows"]} == {
        "lite": 1,
        "gpu-ledger-focused": 1,
    }
    assert (gpu.log.count("(bench) is done"), lite.log.count("(bench) is done")) == (1, 2)
    assert cli("bench", "score", tmp_path / "bench").exit_code == 0

    (bad := tmp_path / "bad.txt").write_bytes(b"\0\1\2")
    result = cli(
        "minutes", example, bad, tmp_path / "none.txt", "--workers", "-o", tmp_path / "out"
    )
    assert (result.exit_code, "bad.txt is not a text file" in result.stderr) == (3, True)
    assert (tmp_path / "out" / f"{example.stem}.md").read_text() == cli("minutes", example).stdout
    assert (api.get("/documents")["total"], api.get("/jobs")["total"]) == (2, 2)

    lite.process.terminate()
    assert lite.process.wait(60) == 0


@pytest.mark.parametrize(
    "line", [["worker"], ["minutes", "a.txt", "--workers"], ["bench", "run", "--workers"]]
)
def test_workers_need_their_two_settings(cli, line):
    result = cli(*line)
    assert (result.exit_code, "Set ITOGI_DATABASE and ITOGI_TEMPORAL" in result.stderr) == (2, True)


def test_a_temporal_that_is_not_there_is_named(on_postgresql, cli, monkeypatch):
    monkeypatch.setenv("ITOGI_TEMPORAL", f"127.0.0.1:{servers.free_port()}")
    for line in (["worker"], ["serve", "--port", 0]):
        result = cli(*line)
        assert (result.exit_code, "Cannot reach Temporal" in result.stderr) == (1, True)
