"""A job as Temporal sees it: ids and queues, and never any text."""

import asyncio
from dataclasses import dataclass
from datetime import timedelta

from temporalio import workflow
from temporalio.common import RetryPolicy

ACTIVITY = "itogi-run"
# A worker that is silent for this long is taken for dead, and its job goes to another.
SILENCE = timedelta(seconds=15)
LONGEST = timedelta(days=7)
AGAIN = RetryPolicy(maximum_interval=timedelta(seconds=30))


@dataclass(frozen=True)
class Ticket:
    job: str
    round: int
    queue: str


def queue_of(tier: str) -> str:
    return f"itogi-{tier}"


@workflow.defn(name="itogi-job", sandboxed=False)
class JobWorkflow:
    @workflow.run
    async def run(self, job: Ticket, parts: list[Ticket]) -> None:
        await asyncio.gather(*map(self._run, parts))
        await self._run(job)

    async def _run(self, ticket: Ticket) -> None:
        await workflow.execute_activity(
            ACTIVITY,
            ticket,
            task_queue=ticket.queue,
            start_to_close_timeout=LONGEST,
            heartbeat_timeout=SILENCE,
            retry_policy=AGAIN,
        )
