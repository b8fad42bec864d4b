import json

import pytest

from tests.fake_server import Http
from tests.minutes.reading.test_focused import editor
from tests.servers import API, until
from tests.slow_model import HeldModel, meeting


def texts(api, key):
    return [one["text"] for one in api.get(f"/documents/{key}")["document"]["items"]]


def test_an_upload_gives_what_the_command_gives(either_store, api, example, cli):
    [key] = api.taken(example)
    made = api.get(f"/documents/{key}")["document"]
    expected = json.loads(cli("minutes", example, "--format", "json").stdout)
    assert made | {"run": None} == expected | {"run": None}
    assert len(api.get(f"/documents/{key}/transcript")["segments"]) == 25


def test_pasted_text_takes_its_title_and_date_from_the_order(api):
    named = api.made(text=meeting(1), title="Weekly\0 call", date="2026-04-14")
    card = api.get(f"/documents/{named}")["card"]
    assert (card["title"], card["date"]) == ("Weekly call", "2026-04-14")
    assert api.get(f"/documents/{api.made(text=meeting(2))}")["card"]["title"] is None


def test_a_bad_file_fails_alone_and_is_named_as_it_was_sent(api, example, home):
    good, bad = api.upload(example, ("отчёт.bin", b"\0\1\2\3" * 50))
    api.done(good)
    assert api.ended(bad)["error"].startswith("отчёт.bin is not a text file. Save it as")
    assert [one["id"] for one in api.get("/jobs", state="failed")["items"]] == [bad]
    until(lambda: not list(home.glob("work/*")))


@pytest.mark.parametrize(
    "name", ["../../escape.txt", "..\\..\\escape.txt", "..", "-", "я" * 300 + ".txt"]
)
def test_a_file_name_is_never_a_path(api, home, name):
    [key] = api.upload((name, meeting(1).encode()))
    assert any("plumber" in one for one in texts(api, api.done(key)))
    assert not list(home.parent.rglob("escape.txt"))


def test_a_cancelled_job_lets_go_of_the_model_and_a_retry_goes_on(either_store, new_site, server):
    model, api = HeldModel(server, after=2), new_site("auto", server.url)
    key = api.post("/jobs", kind="minutes", text=meeting(1), reading="focused")["id"]
    assert model.is_holding.wait(60)
    until(lambda: api.get(f"/jobs/{key}")["total"])
    assert api.post(f"/jobs/{key}/cancel")["state"] == "cancelled"
    assert api.http.post(f"{API}/jobs/{key}/cancel").status_code == 409
    assert api.http.get(f"{API}/documents/{key}").status_code == 404
    api.post(f"/jobs/{key}/retry")
    # The model has one slot, and is still holding the first run's call.
    run = api.get(f"/documents/{api.done(key, 60)}")["document"]["run"]
    assert (run["cached_calls"], model.repeated) == (2, [])
    assert api.http.post(f"{API}/jobs/{key}/retry").status_code == 409
    model.release()


def test_a_job_fails_while_its_model_is_down_and_works_when_it_is_back(new_site, server):
    listed, server.routes["/v1/models"] = server.routes["/v1/models"], Http(401)
    server.reply, api = editor(), new_site("auto", server.url)
    key = api.post("/jobs", kind="minutes", text=meeting(1))["id"]
    assert api.ended(key)["state"] == "failed"
    api.made(text=meeting(2), tier="lite")
    server.routes["/v1/models"] = listed
    api.post(f"/jobs/{key}/retry")
    api.done(key)


def test_a_digest_covers_files_and_text_together(api, example):
    order = json.dumps({"kind": "digest", "text": meeting(1)})
    [key] = api.upload(example, (example.name, meeting(2).encode()), order=order)
    sources = api.get(f"/documents/{api.done(key)}")["document"]["sources"]
    assert {one["name"] for one in sources if one["status"] == "read"} == {
        example.name,
        f"{example.stem} (2).txt",
        "pasted-text.txt",
    }


def test_research_stays_in_the_files_unless_the_web_is_asked_for(
    new_site, server, monkeypatch, example
):
    monkeypatch.setenv("ITOGI_WEB_SEARCH", server.root)
    server.routes["/search"] = {"results": []}
    api, order = new_site(), {"kind": "research", "question": "Почему подгорают багеты?"}
    [key] = api.upload(example, order=json.dumps(order))
    assert any("подгорают" in one for one in texts(api, api.done(key)))
    assert not server.others
    api.ended(api.upload(example, order=json.dumps(order | {"web": True}))[0])
    assert server.others


def test_an_address_in_a_request_cannot_be_private(api, server):
    server.routes["/secret"] = Http(200, "<html><p>The internal budget is 5 million.</p></html>")
    for url in (f"{server.root}/secret", f"http://localhost:{server.server_port}/secret"):
        job = api.ended(api.post("/jobs", kind="digest", urls=[url])["id"])
        assert job["state"] == "failed" and "a private address" in job["error"]
    assert not server.others


def test_a_request_cannot_name_a_path_or_a_model_server(api, server, example):
    orders = [
        {"kind": "minutes", "text": "x", "base_url": server.url},
        {"kind": "minutes", "text": "x", "tier": server.url},
        {"kind": "minutes", "text": "x", "tier": "endpoint"},
        {"kind": "minutes", "path": str(example)},
        {"kind": "digest", "urls": [str(example)]},
        {"kind": "digest", "urls": [example.as_uri()]},
        {"kind": "research", "question": "What?", "search": str(example.parent)},
        {"kind": "spec", "meeting": str(example)},
        {"kind": "bench", "tiers": [server.url]},
        {"kind": "bench", "only": ["../*"]},
    ]
    assert {api.http.post(f"{API}/jobs", json=one).status_code for one in orders} == {422}
    assert (api.get("/jobs")["total"], server.others) == (0, [])


def test_a_bench_is_run_read_and_reviewed(either_store, api, example, home):
    order = json.dumps({"kind": "bench", "tiers": ["lite", "textrank"]})
    [key] = api.upload(example, ("empty.txt", b" "), order=order)
    report = api.get(f"/benches/{api.done(key)}")
    assert {row["name"]: row["funnel"]["scored"] for row in report["rows"]} == {
        "lite": 1,
        "textrank": 1,
    }
    assert list(report["unreadable"]) == ["empty"] and str(home) not in json.dumps(report)
    which = {"configuration": "lite", "meeting": example.stem}
    assert "Вызвать мастера" in api.http.get(f"{API}/benches/{key}/summary", params=which).text
    outside = api.http.get(
        f"{API}/benches/{key}/summary", params=which | {"configuration": "../results/lite"}
    )
    assert outside.status_code == 404

    def review():
        rows = api.get(f"/benches/{key}")["rows"]
        return next(row for row in rows if row["name"] == "lite")["cases"][0]["review"]

    api.post(f"/benches/{key}/reviews", **which, is_accepted=True, reason="Fit to send")
    second = which | {"is_accepted": False, "reason": "No"}
    assert api.http.post(f"{API}/benches/{key}/reviews", json=second).status_code == 409
    assert review()["is_accepted"]
    api.post(f"/benches/{key}/reviews", **second, replaces=review()["at"])
    assert not review()["is_accepted"]


def test_a_bench_from_the_command_line_can_be_stored(api, cli, example, tmp_path):
    cli("bench", "run", example, "-o", tmp_path / "run", "--questions", tmp_path / "questions")
    key = cli("bench", "store", tmp_path / "run").stderr.split()[-1].rstrip(".")
    assert (
        api.get(f"/benches/{key}")["rows"]
        == json.loads((tmp_path / "run/report.json").read_text())["rows"]
    )


def test_health_and_metrics(api):
    api.made(text=meeting(1))
    api.get("/search", q="plumber")
    metrics = api.http.get("/metrics").text
    assert 'itogi_jobs{state="done",tier="lite"} 1.0' in metrics
    assert 'itogi_http_request_seconds_count{route="search",status="200"}' in metrics
    assert "plumber" not in metrics
    assert api.http.get("/healthz").json() == {"status": "ok"}
