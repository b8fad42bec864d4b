"""Hold a chain of tiers open for as long as it is used, and run work against it."""

import asyncio
import logging
import threading
import uuid
from collections.abc import Awaitable, Callable
from concurrent.futures import wait
from contextlib import AsyncExitStack, ExitStack
from dataclasses import replace
from functools import cached_property
from typing import Self

from anyio.from_thread import BlockingPortal, start_blocking_portal
from prometheus_client import write_to_textfile

from itogi.app.errands import current_errand
from itogi.app.settings import Settings
from itogi.app.storage import open_store
from itogi.domain.calls import Trial
from itogi.domain.progress import Progress
from itogi.llm import telemetry
from itogi.llm.caller import Books
from itogi.llm.connect import connected
from itogi.llm.gateway import Gateway
from itogi.llm.messages import T
from itogi.llm.server import Server
from itogi.llm.tier import Tier
from itogi.store.calls import StoredCalls

PULSE = 0.2

log = logging.getLogger(__name__)


class Engine:
    """Its event loop has a thread of its own, so it serves callers with or without one.

    Leaving the `with` block, by Ctrl-C too, cancels the work and stops any server that we started.
    """

    def __init__(
        self, settings: Settings, chain: tuple[Tier, ...], use_cache: bool, progress: Progress
    ) -> None:
        self._settings, self._chain = settings, chain
        self._use_cache, self._progress = use_cache, progress
        self._held, self._connections = ExitStack(), AsyncExitStack()
        self._servers: dict[str, Server] = {}
        self._opening, self._connecting = threading.Lock(), asyncio.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._held.close()

    def run(
        self, name: str, work: Callable[[Gateway], Awaitable[T]], trial: Trial | None = None
    ) -> T:
        """Each piece of work gets a gateway, and so an account and a trace, of its own.

        Raises `TimeoutError` when a trial's time is up.
        """
        settings, errand = self._settings, current_errand()
        with self._opening:
            portal = self._portal
            calls = trial.log if trial else self._log and replace(self._log, owners=errand.owners)
        run = uuid.uuid4().hex
        books = Books(calls, run, settings.prices, self._use_cache, errand.after_call)

        async def traced() -> T:
            with telemetry.traced(name, settings.trace_content):
                async with asyncio.timeout(trial.timeout if trial else None):
                    return await work(Gateway(self._chain, self._connect, books, self._progress))

        running = portal.start_task_soon(traced)
        try:
            while not wait([running], PULSE).done:
                errand.pulse()
            return running.result()
        finally:
            running.cancel()
            self._write_metrics()

    @cached_property
    def _log(self) -> StoredCalls | None:
        if not self._settings.keep_calls:
            return None
        return StoredCalls(self._held.enter_context(open_store(self._settings)))

    @cached_property
    def _portal(self) -> BlockingPortal:
        portal = self._held.enter_context(start_blocking_portal())
        self._held.callback(portal.call, self._connections.aclose)
        return portal

    async def _connect(self, tier: Tier) -> Server:
        async with self._connecting:
            if tier.name not in self._servers:
                connection = connected(tier, self._settings.models, self._settings.ports)
                self._servers[tier.name] = await self._connections.enter_async_context(connection)
        return self._servers[tier.name]

    def _write_metrics(self) -> None:
        if path := self._settings.metrics_file:
            try:
                write_to_textfile(str(path), telemetry.REGISTRY)
            except OSError as error:
                log.warning("Cannot write the metrics to %s: %s", path, error.strerror)
