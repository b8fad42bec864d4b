"""The server under load: python -m benchmarks.workspace crowd|workers|library|answers

crowd    200 jobs from 20 clients at once, while a reader opens pages
workers  two workers against one, with a slow fake model; needs PostgreSQL and Temporal
library  the library and search with 1,000 meetings against 100
answers  questions put to a library of 106 meetings, against the one file that they are about
"""

import os
import random
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from statistics import median
from unittest.mock import patch

import numpy as np

import itogi
from benchmarks.answers import outcome, questions
from itogi.app.models import Models
from itogi.app.use_cases import minutes_of
from itogi.bench.meetings import CORPUS as BUNDLED
from itogi.domain.source import Source
from itogi.readers.any_file import source_in
from itogi.search.embedders import Embedded
from itogi.store.database import writing
from itogi.store.documents import write_document
from itogi.store.meetings import write_transcript
from itogi.workspace.finding import ask
from itogi.workspace.indexing import indexed
from itogi.workspace.shelving import shelved
from itogi.workspace.space import open_workspace
from tests import servers
from tests.fake_server import FakeServer
from tests.minutes.reading.test_focused import editor
from tests.servers import Api, Process
from tests.slow_model import meeting
from training.datasets import CORPUS
from training.markup import parse_meeting

PAGES = ("/", "/library", "/tasks")
QUERIES = (
    *("бюджет", "кто подготовит отчёт", "перенести срок поставки", "договор с подрядчиком"),
    *("invoice", "who will call the supplier", "delivery is late", "new staff training"),
)
CALL_SECONDS, JOBS = 1.0, 12


def wait_for_all(api: Api) -> None:
    while api.get("/jobs", state=["queued", "running"])["total"]:
        time.sleep(0.25)


def timed(api: Api, path: str) -> tuple[int, float]:
    started = time.perf_counter()
    return api.http.get(path).status_code, time.perf_counter() - started


def crowd(held: ExitStack) -> None:
    site, visits, ended = Process("serve", "--port", 0), [], threading.Event()
    held.callback(site.kill)
    api, started = site.api(), time.perf_counter()

    def browse() -> None:
        while not ended.wait(0.5):
            visits.extend(timed(api, path) for path in PAGES)

    def client(number: int) -> list[str]:
        own = site.api()
        return [
            own.post("/jobs", kind="minutes", text=meeting(10 * number + at))["id"]
            for at in range(10)
        ]

    with ThreadPoolExecutor(21) as threads:
        browsing = threads.submit(browse)
        keys = [key for some in threads.map(client, range(20)) for key in some]
        print(f"{len(set(keys))} accepted in {time.perf_counter() - started:.1f} s")
        wait_for_all(api)
        ended.set()
        browsing.result()
    states = Counter(api.get(f"/jobs/{key}")["state"] for key in keys)
    taken, stored = time.perf_counter() - started, api.get("/documents")["total"]
    print(f"{dict(states)} in {taken:.0f} s; {stored} documents")
    seconds = [one for _, one in visits]
    codes = dict(Counter(code for code, _ in visits))
    print(f"Pages: {codes}, median {median(seconds):.2f} s, worst {max(seconds):.2f} s")


def workers(held: ExitStack) -> None:
    model, reply = FakeServer(), editor()
    model.reply = lambda request: time.sleep(CALL_SECONDS) or reply(request)
    os.environ["ITOGI_DATABASE"] = servers.new_database(held.enter_context(servers.postgresql()))
    os.environ["ITOGI_TEMPORAL"] = held.enter_context(servers.temporal())
    os.environ["ITOGI_TIERS__SLOW__BASE_URL"] = model.url
    site, numbers, rates = Process("serve", "--port", 0), iter(range(10**6)), []
    held.callback(site.kill)
    api = site.api()

    def run(count: int) -> float:
        started, order = (
            time.perf_counter(),
            {"kind": "minutes", "tier": "slow", "reading": "focused"},
        )
        keys = [api.post("/jobs", **order, text=meeting(next(numbers)))["id"] for _ in range(count)]
        wait_for_all(api)
        assert all(api.get(f"/jobs/{key}")["state"] == "done" for key in keys)
        return time.perf_counter() - started

    for count in (1, 2):
        held.callback(Process("worker", "--tiers", "slow").kill)
        run(2 * count)  # each loads its encoder
        before, seconds = len(model.requests), run(JOBS)
        rates.append(JOBS / seconds)
        print(
            f"{count} workers: {JOBS} jobs, {len(model.requests) - before} calls, {seconds:.1f} s"
        )
    print(f"Throughput: {rates[1] / rates[0]:.2f} times")


def variant(source: Source, chance: random.Random) -> Source:
    """A tenth of its lines are blanked, so that no two meetings share a part of the index."""
    segments = (
        one.model_copy(update={"text": ""}) if chance.random() < 0.1 else one
        for one in source.segments
    )
    return source.model_copy(update={"segments": tuple(segments)})


def some_meetings(chance: random.Random) -> list[Source]:
    paths = chance.sample(sorted(CORPUS.glob("*/*.txt")), 100)
    return [
        source_in("\n".join(f"{one.speaker}: {one.text}" for one in parse_meeting(path).turns))
        for path in paths
    ]


def library(held: ExitStack) -> None:
    chance, known, embed = random.Random(0), dict[str, np.ndarray](), Embedded.embed

    def remembering(embedder: Embedded, texts: Sequence[str]) -> np.ndarray:
        if new := [one for one in texts if one not in known]:
            known.update(zip(new, embed(embedder, new), strict=True))
        return np.array([known[one] for one in texts])

    held.enter_context(patch.object(Embedded, "embed", remembering))  # only while it is filled
    sources = some_meetings(chance)
    minutes = [minutes_of(one, Models("lite")) for one in sources]
    words = median(sum(len(one.text.split()) for one in own.segments) for own in sources)
    print(f"Median meeting: {words} words")
    sites = {}
    for count in (100, 1000):
        os.environ["ITOGI_HOME"] = held.enter_context(tempfile.TemporaryDirectory())
        with Models("lite") as models, open_workspace(models) as workspace:
            for at in range(count):
                key, transcript = f"{at:08x}", indexed(variant(sources[at % 100], chance))
                with writing(workspace.engine) as connection:
                    write_document(
                        connection,
                        key,
                        minutes[at % 100].model_copy(update={"title": f"Meeting {at}"}),
                    )
                    write_transcript(connection, key, transcript)
                workspace.meetings.mark_linked(key)
        size = Path(os.environ["ITOGI_HOME"], "itogi.sqlite").stat().st_size
        print(f"{count} meetings: {size / 1e6:.0f} MB")
        held.callback((site := Process("serve", "--port", 0)).kill)
        sites[count] = site.api()
    measured = {
        "library": ["/library"] * 8,
        "search": [f"/library?q={one}" for one in QUERIES],
        "tasks": ["/tasks"] * 8,
    }
    for name, some in measured.items():
        seconds: dict[int, list[float]] = {count: [] for count in sites}
        for path in some * 6:
            for count, api in sites.items():
                status, taken = timed(api, path)
                assert status == 200
                seconds[count].append(taken)
        few, many = (median(one[len(some) :]) for one in seconds.values())
        first = " and ".join(f"{one[0]:.2f}" for one in seconds.values())
        print(f"{name}: {1000 * few:.0f} and {1000 * many:.0f} ms, {many / few:.2f} times")
        print(f"  the first visit: {first} s")


def answers(_: ExitStack) -> None:
    asked = questions(Path("benchmarks/questions/report.tsv"), [Path("../shared/data")])
    asked_of_meetings = [one for one in asked if one[0].parent == BUNDLED]
    own = [itogi.read(path) for path in dict.fromkeys(one[0] for one in asked_of_meetings)]
    counts: Counter[tuple[str, bool, str]] = Counter()
    with Models("lite") as models, open_workspace(models) as workspace:
        for source in (*own, *some_meetings(random.Random(0))):
            shelved(source, lambda one: minutes_of(one, models), models)
        for path, question, wanted in asked_of_meetings:
            counts["its file", bool(wanted), outcome(itogi.ask(question, path), wanted)] += 1
            counts["library", bool(wanted), outcome(ask(workspace, question), wanted)] += 1
    for (where, has_answer, what), count in sorted(counts.items()):
        print(f"Of {where}, {'with an' if has_answer else 'with no'} answer, {what}: {count}")


if __name__ == "__main__":
    with ExitStack() as stack:
        os.environ["ITOGI_HOME"] = stack.enter_context(tempfile.TemporaryDirectory())
        {"crowd": crowd, "workers": workers, "library": library, "answers": answers}[sys.argv[1]](
            stack
        )
