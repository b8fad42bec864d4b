"""Ask one server: from the cache if possible, else with retries, and log every try."""

import asyncio
import logging
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Generic

from pydantic import ValidationError

from itogi.domain.calls import Call, CallLog, Stage
from itogi.llm import telemetry
from itogi.llm.client import Received
from itogi.llm.discovery import Served
from itogi.llm.faults import BAD_REPLY, FINAL, PASSING, CallError
from itogi.llm.messages import Json, Question, Reply, T, on_the_wire
from itogi.llm.replies import without_reasoning
from itogi.llm.server import Server, digest, parse
from itogi.llm.tier import Price
from itogi.llm.tokens import estimated_tokens, text_tokens

# Asked again in the same way, a model goes wrong in the same way.
WARMER = 0.4
ROOM_TO_REASON = 4096
# Even under a schema, a code fence and white space can take more tokens than a one-word answer.
LEAST_FOR_JSON = 64
# A server is given up on when its failures in a row weigh this much. A chunk that fails at
# every split weighs 4, so one bad stretch of text does not end a run.
PATIENCE, WEIGHT_OF_ALL_TRIES = 8, 4

log = logging.getLogger(__name__)


@dataclass
class Usage:
    """Tokens and cost are those of this run: a reply from the cache adds none."""

    calls: int = 0
    cached_calls: int = 0
    answers: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    cost: float | None = None


@dataclass(frozen=True)
class Books:
    """Where calls are written down. `run` tells one run's calls from another's."""

    log: CallLog | None
    run: str
    prices: Mapping[str, Price]
    use_cache: bool = True
    after_call: Callable[[Call], None] = lambda _: None


@dataclass(frozen=True)
class Answer(Generic[T]):
    value: T


@dataclass
class Caller:
    server: Server
    books: Books
    usage: Usage = field(default_factory=Usage)
    given_up: CallError | None = None
    _failures: int = 0

    def stored(self, question: Question[T]) -> Answer[T] | None:
        # The web moves on, so a search is never answered from the store.
        if not self.books.log or not self.books.use_cache or question.wants_web_search:
            return None
        reply = self.books.log.accepted_reply(self.server.key(question))
        try:
            return Answer(_read(question, Reply.model_validate(reply))) if reply else None
        except CallError:
            return None  # it passed the checks of its day, and fails today's

    async def ask(self, question: Question[T]) -> T:
        # The slot is held while waiting, so that a server in trouble gets fewer requests.
        async with self.server.slots:
            if answer := self.stored(question):
                self.usage.cached_calls += 1
            elif self.given_up:
                raise self.given_up
            else:
                try:
                    answer = await self._with_retries(question)
                except CallError as error:
                    if not (question.can_split and error.wants_less_text):
                        self._count(error)
                    raise
                self._failures = 0
        self.usage.answers += 1
        return answer.value

    def _count(self, error: CallError) -> None:
        log.warning("%s", error.cause)
        if error.fault != "overflow":
            self._failures += WEIGHT_OF_ALL_TRIES if error.fault in PASSING else 1
        if not self.given_up and (error.fault in FINAL or self._failures >= PATIENCE):
            log.warning("Giving up on tier %s", self.server.tier.name)
            self.given_up = error

    async def _with_retries(self, question: Question[T]) -> Answer[T]:
        server, tier, served = self.server, self.server.tier, self.server.models[question.role]
        room, temperature = await server.room(question), tier.temperature
        usual = max(question.max_tokens, LEAST_FOR_JSON if question.schema else 0)
        roomy = min(usual + ROOM_TO_REASON, room)
        max_tokens = roomy if served.id in server.reasoners else min(usual, room)
        tries = attempt = 0
        may_ask_again = not question.can_split
        while True:
            attempt += 1
            body, received = server.body(question, max_tokens, temperature), Received()
            try:
                return await self._try(question, body, received, attempt, max_tokens)
            except CallError as error:
                if server.learn_from(error, body):
                    continue
                tries += 1
                if tries >= tier.tries or self.given_up:
                    raise
                is_cut_off = error.fault == "cut_off"
                if (wait := error.pause(tier.backoff, tries)) is not None:
                    log.warning("%s; trying again in %g s", error.cause, round(wait, 1))
                    await asyncio.sleep(wait)
                elif is_cut_off and _has_reasoned(received, served) and max_tokens < roomy:
                    max_tokens = roomy
                    if received.finish_reason == "length":
                        server.reasoners.add(served.id)
                elif error.fault in BAD_REPLY and may_ask_again:
                    may_ask_again, temperature = False, min(temperature + WARMER, 1)
                    if is_cut_off:
                        max_tokens = min(max_tokens + usual, room)
                else:
                    raise

    async def _try(
        self, question: Question[T], body: Json, received: Received, attempt: int, max_tokens: int
    ) -> Answer[T]:
        server, served, started = self.server, self.server.models[question.role], time.time()
        # A new connection is dear only to a distant server. llama.cpp hangs up after a stream
        # without saying so, and the next request would race with that.
        keep_alive = not server.client.is_local and served.kind != "llama.cpp"
        stage: Stage = "sent"
        reply, repairs, fault = None, list[str](), "interrupted"
        try:
            await server.client.complete(body, received, max_tokens, keep_alive)
            server.check_whole(question, received)
            stage = "finished"
            reply = parse(question, received, repairs)
            stage = "parsed"
            answer = Answer(_read(question, reply))
            stage, fault = "accepted", ""
            return answer
        except CallError as error:
            fault = error.fault
            raise
        finally:
            prompt_tokens, completion_tokens = _tokens(question, received)
            call = Call(
                key=server.key(question),
                prompt_hash=digest(on_the_wire(question)),
                run=self.books.run,
                task=question.task,
                server=server.client.url,
                model=served.name,
                attempt=attempt,
                request=body,
                raw_reply=server.client.redacted("\n".join(received.raw)),
                reply=reply.model_dump() if reply else None,
                repairs=(*(f"sent without {name}" for name in sorted(server.dropped)), *repairs),
                stage="answered" if stage == "sent" and received.is_answered else stage,
                fault=fault or None,
                prompt_tokens=prompt_tokens,
                completion_tokens=completion_tokens,
                seconds=round(time.time() - started, 3),
                cost=self._cost(served.name, prompt_tokens, completion_tokens),
            )
            self._enter(call, started)

    def _cost(self, model: str, prompt_tokens: int, completion_tokens: int) -> float | None:
        price = self.books.prices.get(model)
        if price is None:
            return None
        return (prompt_tokens * price.prompt + completion_tokens * price.completion) / 1e6

    def _enter(self, call: Call, started: float) -> None:
        usage = self.usage
        usage.calls += 1
        usage.prompt_tokens += call.prompt_tokens
        usage.completion_tokens += call.completion_tokens
        if call.cost is not None:
            usage.cost = (usage.cost or 0) + call.cost
        telemetry.record(call, started)
        if self.books.log:
            self.books.log.add(call)
        self.books.after_call(call)


def _read(question: Question[T], reply: Reply) -> T:
    try:
        return question.read(reply)
    except ValidationError as error:
        raise CallError("unparsable") from error


def _has_reasoned(received: Received, served: Served) -> bool:
    """Some servers hide the reasoning, and show only that the budget went on nothing."""
    content = received.content.strip()
    is_hidden = not any(received.written) and served.kind != "llama.cpp"
    return bool(received.reasoning) or is_hidden or without_reasoning(content) != content


def _tokens(question: Question[T], received: Received) -> tuple[int, int]:
    """As the server counts them. A reply that we broke off has no count, yet it had a cost."""
    with suppress(KeyError):
        return received.usage["prompt_tokens"], received.usage["completion_tokens"]
    if not any(received.written):
        return 0, 0
    return estimated_tokens(question.messages), sum(map(text_tokens, received.written))
