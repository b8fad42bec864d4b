"""The ways in which a call to a model fails."""

from typing import Literal

from itogi.domain.errors import ModelError
from itogi.domain.source import Language

Fault = Literal[
    "unreachable",
    "silence",
    "rate_limit",
    "server_error",
    "denied",
    "wrong_model",
    "rejected",
    "overflow",
    "cut_off",
    "loop",
    "empty",
    "unparsable",
    "ungrounded",
]
# Waiting may cure these.
PASSING: frozenset[Fault] = frozenset({"unreachable", "silence", "rate_limit", "server_error"})
# Asking again, or about less text, may cure these.
BAD_REPLY: frozenset[Fault] = frozenset({"cut_off", "loop", "empty", "unparsable", "ungrounded"})
# After these, nothing more is asked of the server.
FINAL: frozenset[Fault] = frozenset({"unreachable", "silence", "denied", "wrong_model"})
SERVER_LOST = FINAL - {"denied"}
LONGEST_WAIT = 300

MEANINGS: dict[Fault, tuple[str, str]] = {
    "unreachable": ("the model server cannot be reached", "сервер модели недоступен"),
    "silence": ("the model server fell silent", "сервер модели замолчал"),
    "rate_limit": ("the server's rate limit was hit", "превышен лимит запросов к серверу"),
    "server_error": ("the model server failed", "сбой сервера модели"),
    "denied": ("the server denied access", "сервер отказал в доступе"),
    "wrong_model": ("the server runs another model", "на сервере другая модель"),
    "rejected": ("the server rejected the request", "сервер отклонил запрос"),
    "overflow": ("the text does not fit the model's context", "текст не вмещается в контекст"),
    "cut_off": ("the model's reply was cut off", "ответ модели оборван"),
    "loop": ("the model's reply looped", "ответ модели зациклился"),
    "empty": ("the model's reply was empty", "ответ модели пуст"),
    "unparsable": ("the model's reply could not be parsed", "ответ модели не удалось разобрать"),
    "ungrounded": ("the model's reply did not match the text", "ответ модели не отвечает тексту"),
}
REMEDIES: dict[Fault, str] = {
    "unreachable": "Start the server or correct its address, or use --tier lite",
    "denied": "Check the API key, the account's credit and the model's name",
    "wrong_model": "Load that model on the server, or name the one that it runs with --model",
    "overflow": "Give the server a larger context",
}


def faults_told(text: str) -> list[Fault]:
    """Those that a document's problem names."""
    return [fault for fault, told in MEANINGS.items() if any(one in text for one in told)]


class CallError(ModelError):
    """`detail` is what the server said, or where it is. `retry_after` is in seconds."""

    def __init__(self, fault: Fault, detail: str = "", retry_after: float | None = None) -> None:
        self.fault: Fault = fault
        self.detail = " ".join(detail.split())
        self.retry_after = retry_after
        cause = f"{self.told('en')} ({self.detail})" if detail else self.told("en")
        remedy = REMEDIES.get(fault, "Run again, or choose another model")
        super().__init__(cause[0].upper() + cause[1:], remedy)

    def told(self, language: Language) -> str:
        """For a document, which may be sent on: with no address and none of the server's words."""
        return MEANINGS[self.fault][language == "ru"]

    def pause(self, backoff: float, tries: int) -> float | None:
        """The seconds to wait after so many tries. None if waiting is no cure, or too slow."""
        asked = self.retry_after or 0
        if self.fault in PASSING and asked <= LONGEST_WAIT:
            return max(backoff * 2.0 ** (tries - 1), asked)
        return None

    @property
    def wants_less_text(self) -> bool:
        return self.fault == "overflow" or self.fault in BAD_REPLY
