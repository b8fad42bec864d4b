"""A real server on SQLite, killed and crowded."""

import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from tests.servers import until
from tests.slow_model import HeldModel, meeting


def test_after_kill_9_every_job_ends_once_and_no_finished_call_is_repeated(start, server):
    model, options = HeldModel(server, after=3), ("serve", "--port", 0, "--base-url", server.url)
    first = start(*options)
    orders = [{"kind": "minutes", "text": meeting(at), "reading": "focused"} for at in range(5)]
    keys = [first.api().post("/jobs", **one)["id"] for one in orders]
    assert model.is_holding.wait(60)
    first.kill()
    model.release()
    api = start(*options).api()
    runs = [api.get(f"/documents/{api.done(key)}")["document"]["run"] for key in keys]
    assert {one["id"]: one["version"] for one in api.get("/documents")["items"]} == dict.fromkeys(
        keys, 1
    )
    assert (sum(run["cached_calls"] for run in runs), model.repeated) == (3, [])


def test_a_bench_goes_on_after_kill_9(start, server):
    model, options = HeldModel(server, after=2), ("serve", "--port", 0, "--base-url", server.url)
    first, order = start(*options), '{"kind": "bench", "tiers": ["auto"], "reading": "focused"}'
    [key] = first.api().upload(("one.txt", meeting(1).encode()), order=order)
    assert model.is_holding.wait(60)
    first.kill()
    model.release()
    api = start(*options).api()
    assert api.get(f"/benches/{api.done(key)}")["rows"][0]["funnel"]["complete"] == 1
    assert not model.repeated


def test_sigterm_hands_a_job_back_at_once(start, server, home):
    model, site = HeldModel(server, after=1), start("serve", "--port", 0, "--base-url", server.url)
    site.api().post("/jobs", kind="minutes", text=meeting(1), reading="focused")
    assert model.is_holding.wait(60)
    site.process.terminate()
    assert site.process.wait(30) == 0
    model.release()
    with closing(sqlite3.connect(home / "itogi.sqlite")) as database:
        assert database.execute("SELECT state, deaths FROM jobs").fetchall() == [("queued", 0)]


def test_pages_answer_while_many_people_wait_for_a_model(start, server):
    model, site = HeldModel(server, after=0), start("serve", "--port", 0, "--base-url", server.url)
    api = site.api()
    api.made(text=meeting(1), tier="lite")
    with ThreadPoolExecutor(50) as people:
        asking = [
            people.submit(api.post, "/answers", question="Who gets a plumber?") for _ in range(50)
        ]
        try:
            assert model.is_holding.wait(60)
            for _ in range(10):
                assert api.http.get("/library", timeout=30).status_code == 200
            assert not any(one.done() for one in asking)
        finally:
            server.reply = ["{}"]
            model.release()


def test_200_jobs_from_20_clients_are_all_done_while_pages_answer(start):
    site, statuses, ended = start("serve", "--port", 0), [], threading.Event()
    api = site.api()

    def browse():
        while not ended.wait(0.5):
            statuses.extend(api.http.get(one).status_code for one in ("/", "/library", "/tasks"))

    def client(number):
        own = site.api()
        texts = (f"Ann: I'll paint door {number}-{at} by Friday.\nBob: Thanks." for at in range(10))
        return [own.post("/jobs", kind="minutes", text=text)["id"] for text in texts]

    with ThreadPoolExecutor(21) as threads:
        browsing = threads.submit(browse)
        try:
            keys = {key for some in threads.map(client, range(20)) for key in some}
            until(
                lambda: ended.wait(1) or not api.get("/jobs", state=["queued", "running"])["total"],
                600,
            )
        finally:
            ended.set()
        browsing.result()
    made = {
        one["id"] for page in (1, 2, 3, 4, 5) for one in api.get("/documents", page=page)["items"]
    }
    assert (len(keys), made, set(statuses)) == (200, keys, {200})
