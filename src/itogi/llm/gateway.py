"""What every feature asks: a chain of servers, tried in order, and an account of who answered."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from itogi.domain.document import Fallback, Run
from itogi.domain.errors import ModelError
from itogi.domain.progress import Progress
from itogi.llm.caller import Books, Caller
from itogi.llm.faults import CallError
from itogi.llm.messages import Question, T
from itogi.llm.server import Server
from itogi.llm.tier import Tier

log = logging.getLogger(__name__)


@dataclass(eq=False)
class _Link:
    """A tier in the chain. Its server is reached, or started, when it is first needed."""

    tier: Tier
    caller: Caller | None = None
    failure: ModelError | None = None
    reason: str = ""
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)


class Gateway:
    def __init__(
        self,
        chain: Sequence[Tier],
        connect: Callable[[Tier], Awaitable[Server]],
        books: Books,
        report: Progress,
    ) -> None:
        self._links = [_Link(tier) for tier in chain]
        self._connect = connect
        self._books = books
        self.report = report

    async def open(self) -> Server:
        """The first server of the chain that is up. Raises `ModelError` if none is."""
        for link in self._links:
            if caller := await self._caller(link):
                return caller.server
        assert self._links[0].failure
        raise self._links[0].failure

    async def ask(self, question: Question[T]) -> T:
        """Raises `CallError` when no model of the chain gives a usable reply."""
        failures: list[CallError] = []
        for link in self._links:
            if not (caller := await self._caller(link)):
                continue
            try:
                answer = await caller.ask(question)
            except CallError as error:
                if question.can_split and error.wants_less_text and not caller.given_up:
                    raise
                failures.append(error)
                continue
            if not link.reason and (why := failures[0] if failures else self._links[0].failure):
                link.reason = why.told("en") if isinstance(why, CallError) else why.cause
                log.warning("Falling back to tier %s: %s", link.tier.name, link.reason)
            return answer
        raise failures[0] if failures else CallError("unreachable")

    def has_stored(self, question: Question[T]) -> bool:
        return any(link.caller and link.caller.stored(question) for link in self._links)

    @property
    def has_given_up(self) -> bool:
        return all(link.failure or (link.caller and link.caller.given_up) for link in self._links)

    async def each(self, step: str, work: Iterable[Coroutine[Any, Any, T]]) -> list[T]:
        """Run all at once, as far as the servers' limits allow. Results keep their order."""
        jobs = [asyncio.ensure_future(one) for one in work]
        try:
            for done, finished in enumerate(asyncio.as_completed(jobs)):
                self.report(step, done, len(jobs))
                await finished
            self.report(step, len(jobs), len(jobs))
        finally:
            for job in jobs:
                job.cancel()
            await asyncio.gather(*jobs, return_exceptions=True)
        return [job.result() for job in jobs]

    def account(self) -> Run:
        """The result is credited to the first model that answered; the others are fallbacks."""
        callers = {link: link.caller for link in self._links if link.caller}
        usages = [caller.usage for caller in callers.values()]
        answering = [link for link, caller in callers.items() if caller.usage.answers]
        first = callers[(answering or list(callers))[0]].server
        costs = [usage.cost for usage in usages if usage.cost is not None]
        return Run(
            tier=first.tier.name,
            model=first.models["main"].name,
            calls=sum(usage.calls for usage in usages),
            cached_calls=sum(usage.cached_calls for usage in usages),
            prompt_tokens=sum(usage.prompt_tokens for usage in usages),
            completion_tokens=sum(usage.completion_tokens for usage in usages),
            cost=round(sum(costs), 8) if costs else None,
            fallbacks=tuple(
                Fallback(
                    tier=link.tier.name,
                    model=callers[link].server.models["main"].name,
                    answers=callers[link].usage.answers,
                    reason=link.reason,
                )
                for link in answering
                if link is not self._links[0]
            ),
        )

    async def _caller(self, link: _Link) -> Caller | None:
        async with link.lock:
            if not link.caller and not link.failure:
                try:
                    link.caller = Caller(await self._connect(link.tier), self._books)
                except ModelError as error:
                    link.failure = error
                    if len(self._links) > 1:
                        log.warning("Tier %s is not available: %s", link.tier.name, error.cause)
        return link.caller
