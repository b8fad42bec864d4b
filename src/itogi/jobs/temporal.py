"""Hand jobs to Temporal, and take them from it."""

import asyncio
import logging
import signal
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, ExitStack, suppress
from datetime import timedelta

from anyio.from_thread import start_blocking_portal
from temporalio import activity
from temporalio.client import Client
from temporalio.common import WorkflowIDConflictPolicy
from temporalio.exceptions import ApplicationError, ApplicationErrorCategory
from temporalio.service import RPCError
from temporalio.worker import Worker

from itogi.app.settings import Settings
from itogi.domain.errors import ItogiError, first_words
from itogi.domain.workspace import Job
from itogi.jobs.running import Runner
from itogi.jobs.workflow import ACTIVITY, JobWorkflow, Ticket, queue_of
from itogi.workspace.folders import drop_idle_folders

PAUSE, HEARTBEAT, SWEEP = 3, 2, 30
TO_FINISH = timedelta(seconds=60)

log = logging.getLogger(__name__)


class TemporalJobs:
    """A job is in the store before it is sent, so it is sent until Temporal has it."""

    def __init__(self, settings: Settings) -> None:
        with ExitStack() as held:
            self._portal = held.enter_context(start_blocking_portal())
            held.callback(self._portal.call, self._portal.stop, True)
            self._client = self._portal.call(connected, settings)
            self._held = held.pop_all()

    def send(self, job: Job, parts: list[Job]) -> None:
        self._portal.start_task_soon(self._start, _ticket(job), list(map(_ticket, parts)))

    def close(self) -> None:
        self._held.close()

    async def _start(self, job: Ticket, parts: list[Ticket]) -> None:
        while True:
            try:
                await self._client.start_workflow(
                    JobWorkflow.run,
                    args=[job, parts],
                    id=f"itogi-{job.job}-{job.round}",
                    task_queue=job.queue,
                    id_conflict_policy=WorkflowIDConflictPolicy.USE_EXISTING,
                )
            except RPCError as error:
                log.warning("Temporal has not taken job %s yet: %s", job.job, first_words(error))
                await asyncio.sleep(PAUSE)
            else:
                return


async def connected(settings: Settings) -> Client:
    try:
        return await Client.connect(str(settings.temporal), namespace=settings.temporal_namespace)
    except (RuntimeError, ValueError) as error:
        raise ItogiError(
            f"Cannot reach Temporal at {settings.temporal}",
            "Start it, or mend the setting temporal, which is HOST:PORT",
        ) from error


async def work(runner: Runner, tiers: Sequence[str], on_ready: Callable[[], None]) -> None:
    """Until Ctrl-C or SIGTERM, upon which unfinished jobs are handed back."""
    workspace, loop = runner.workspace, asyncio.get_running_loop()
    settings = workspace.settings
    threads = ThreadPoolExecutor(settings.jobs_at_once * len(tiers))

    @activity.defn(name=ACTIVITY)
    async def run(ticket: Ticket) -> None:
        running = loop.run_in_executor(threads, runner.run, ticket.job, ticket.round)
        while not (await asyncio.wait([running], timeout=HEARTBEAT))[0]:
            activity.heartbeat()
        if error := running.exception():
            log.error("Job %s will be tried again", ticket.job, exc_info=error)
        if error or not running.result():
            # Temporal keeps the message, and an error's own may quote a meeting.
            raise ApplicationError("It was handed back", category=ApplicationErrorCategory.BENIGN)

    client, stop = await connected(settings), asyncio.Event()
    for one in (signal.SIGINT, signal.SIGTERM):
        with suppress(NotImplementedError):  # Windows
            loop.add_signal_handler(one, stop.set)
    async with AsyncExitStack() as workers:
        for tier in tiers:
            worker = Worker(
                client,
                task_queue=queue_of(tier),
                workflows=[JobWorkflow],
                activities=[run],
                max_concurrent_activities=settings.jobs_at_once,
                max_cached_workflows=0,  # so that no workflow waits for a worker that has died
                max_heartbeat_throttle_interval=timedelta(seconds=HEARTBEAT),
                graceful_shutdown_timeout=TO_FINISH,
            )
            await workers.enter_async_context(worker)
        workers.callback(runner.closing.set)
        on_ready()
        while not stop.is_set():
            with suppress(ItogiError):
                await asyncio.to_thread(drop_idle_folders, settings, workspace.jobs.is_working)
            with suppress(TimeoutError):
                await asyncio.wait_for(stop.wait(), SWEEP)


def _ticket(job: Job) -> Ticket:
    return Ticket(job.id, job.round, queue_of(job.tier))
