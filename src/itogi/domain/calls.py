"""The record of one request to a model, and the log that keeps such records."""

from dataclasses import dataclass
from typing import Any, Literal, Protocol

from itogi.domain.source import Frozen

# How far a call got: no answer, a broken one, a whole one, one of the right form, a usable one.
Stage = Literal["sent", "answered", "finished", "parsed", "accepted"]


class Call(Frozen):
    """`key` stands for the model and the question together, and is the same for every try."""

    key: str
    prompt_hash: str
    run: str
    task: str
    server: str
    model: str
    attempt: int
    request: dict[str, Any]
    raw_reply: str
    reply: dict[str, Any] | None
    repairs: tuple[str, ...]
    stage: Stage
    fault: str | None
    prompt_tokens: int
    completion_tokens: int
    seconds: float
    cost: float | None


class CallLog(Protocol):
    def add(self, call: Call) -> None: ...

    def accepted_reply(self, key: str) -> dict[str, Any] | None:
        """The latest usable reply to this question."""


@dataclass(frozen=True)
class Trial:
    """A measured run. Its own `log` stands in for the store, so no other run's reply is reused.

    `timeout` is in seconds. With `is_raw`, what the model wrote is kept though it fails grounding.
    """

    log: CallLog
    timeout: float | None = None
    is_raw: bool = False
