"""What Prometheus may know: counts and times, and no text."""

import time
from collections.abc import Iterator
from dataclasses import dataclass

from prometheus_client import CollectorRegistry, Histogram, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from itogi.llm import telemetry
from itogi.store.jobs import StoredJobs

REGISTRY = CollectorRegistry()
REQUESTS = Histogram(
    "itogi_http_request_seconds", "Time to a response.", ["route", "status"], registry=REGISTRY
)


@dataclass(frozen=True)
class Timing:
    app: ASGIApp

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started = time.perf_counter()

        async def timed(message: Message) -> None:
            if message["type"] == "http.response.start":
                # By name: a path holds ids, and a page and an API route may share a pattern.
                route = getattr(scope.get("route"), "name", "other")
                REQUESTS.labels(route, message["status"]).observe(time.perf_counter() - started)
            await send(message)

        await self.app(scope, receive, timed)


@dataclass(frozen=True)
class _Jobs(Collector):
    jobs: StoredJobs

    def collect(self) -> Iterator[GaugeMetricFamily]:
        gauge = GaugeMetricFamily("itogi_jobs", "Jobs in the store.", labels=["tier", "state"])
        for tier, state, count in self.jobs.counts():
            gauge.add_metric([tier, state], count)
        yield gauge


def exposition(jobs: StoredJobs) -> bytes:
    collectors: list[Collector] = [_Jobs(jobs), REGISTRY, telemetry.REGISTRY]
    return b"".join(map(generate_latest, collectors))
