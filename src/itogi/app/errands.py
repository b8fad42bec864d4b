"""On whose behalf the current work is done, so that it can be stopped, and deleted afterwards.

It is ambient, and so also covers the models that a use case opens for itself: vision, judges.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path

from itogi.domain.calls import Call
from itogi.domain.progress import Progress, unheard


@dataclass(frozen=True)
class Errand:
    """Its calls to models are deleted with any of `owners`, which are documents or jobs.

    `folder` stands in for the home folder as the place for what was read and heard. `pulse` is
    called now and then in the errand's own thread, and raises to stop it.
    """

    owners: tuple[str, ...] = ()
    folder: Path | None = None
    progress: Progress = unheard
    pulse: Callable[[], None] = lambda: None
    after_call: Callable[[Call], None] = lambda _: None


_current: ContextVar[Errand | None] = ContextVar("errand", default=None)


def current_errand() -> Errand:
    return _current.get() or Errand()


@contextmanager
def on_errand(errand: Errand) -> Iterator[None]:
    token = _current.set(errand)
    try:
        yield
    finally:
        _current.reset(token)


def report_progress(step: str, done: int, total: int) -> None:
    """For code that does not know whose errand it is on, such as models that many share."""
    current_errand().progress(step, done, total)
