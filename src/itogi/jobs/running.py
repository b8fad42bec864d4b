"""Run one job, here and now. It may be run again at any time, and ends with one result."""

import logging
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from sqlalchemy import Connection

from itogi.app.errands import Errand
from itogi.app.tiers import LITE
from itogi.bench.results import MEETINGS_STEP
from itogi.domain.errors import ItogiError, OutputError
from itogi.jobs.bench_folders import BenchFolder
from itogi.jobs.benching import Benching
from itogi.jobs.intake import INPUTS
from itogi.jobs.making import Making, Storing
from itogi.jobs.orders import ORDERS, BenchOrder, SpecOrder
from itogi.store.files import drop_files
from itogi.store.jobs import StoredJobs, Turn
from itogi.workspace.folders import drop_folder, folder_of
from itogi.workspace.space import Workspace
from itogi.workspace.tracking import link_meetings

BEAT = 0.4
# A job that kills its process must not keep the others from ever running.
MOST_DEATHS = 5
DIED = f"The process died {MOST_DEATHS} times on this job, perhaps for lack of memory."
CRASHED = "Itogi failed on this job. The cause is in the server's log."

log = logging.getLogger(__name__)


class StoppedError(BaseException):
    """Not an `Exception`: the bench would score it as a model's failure."""


@dataclass
class _Lookout:
    """Tells the store how far the run has got, and the run when it is no longer wanted."""

    jobs: StoredJobs
    turn: Turn
    closing: threading.Event
    _thread: int = field(default_factory=threading.get_ident)
    _progress: tuple[str, int, int] | None = None
    _is_unwanted: bool = False

    def report(self, step: str, done: int, total: int) -> None:
        self._progress = step, done, total
        self.pulse()

    def pulse(self) -> None:
        # Raised in the models' thread, it would stop their loop for every job.
        if (self._is_unwanted or self.closing.is_set()) and threading.get_ident() == self._thread:
            raise StoppedError

    @contextmanager
    def posted(self) -> Iterator[None]:
        ended = threading.Event()
        threading.Thread(target=self._watch, args=[ended], daemon=True).start()
        try:
            yield
        finally:
            ended.set()

    def _watch(self, ended: threading.Event) -> None:
        told = None
        while not ended.wait(BEAT):
            with suppress(OutputError):  # the store may be back by the next beat
                if (progress := self._progress) and progress != told:
                    self.jobs.report(self.turn, *(told := progress))
                self._is_unwanted = not self.jobs.holds(self.turn)


@dataclass(frozen=True)
class Runner:
    """Once `closing` is set, jobs are handed back as soon as they can be."""

    workspace: Workspace
    closing: threading.Event = field(default_factory=threading.Event)

    def run(self, key: str, round: int) -> bool:
        """False if it was handed back. Raises `OutputError` if the store cannot be reached."""
        workspace, jobs = self.workspace, self.workspace.jobs
        if self.closing.is_set():
            return False
        if not (turn := jobs.take(key, round)):
            return True
        try:
            if turn.deaths >= MOST_DEATHS:
                jobs.fail(turn, DIED)
            elif jobs.finish(turn, self._work(turn)):
                log.info("Job %s (%s) is done", key, turn.job.kind)
        except StoppedError:
            jobs.hand_back(turn)
            return not self.closing.is_set()
        except ItogiError as error:
            jobs.fail(turn, _told(error, folder_of(workspace.settings, key)))
        except Exception:
            log.exception("Job %s crashed", key)
            jobs.fail(turn, CRASHED)
        finally:
            if not jobs.is_working(key):
                drop_folder(workspace.settings, key)
        if turn.job.kind == "minutes":
            link_meetings(workspace)
        return True

    def _work(self, turn: Turn) -> Storing:
        workspace, key = self.workspace, turn.job.id
        order, folder = ORDERS.validate_json(turn.body), folder_of(workspace.settings, key)
        lookout = _Lookout(workspace.jobs, turn, self.closing)
        quoted = [order.meeting] if isinstance(order, SpecOrder) and order.meeting else []
        errand = Errand((key, *quoted), folder, lookout.report, lookout.pulse)
        with lookout.posted():
            if isinstance(order, BenchOrder):
                return self._bench(turn, order, errand)
            with workspace.pool.lent(turn.job.tier, errand) as models:
                store_result = Making(workspace, key, folder, models).make(order)

        def store(connection: Connection) -> None:
            store_result(connection)
            drop_files(connection, key)

        return store

    def _bench(self, turn: Turn, order: BenchOrder, errand: Errand) -> Storing:
        """Its calls are in its own files, so those are stored after each call and meeting."""
        workspace, key = self.workspace, turn.job.id
        root = folder_of(workspace.settings, key) / str(turn.number)
        folder = BenchFolder(workspace, key, root).restore()

        def checkpoint(*_: object) -> None:
            if turn.parent:
                workspace.jobs.keep(turn, folder.store)

        def progress(step: str, done: int, total: int) -> None:
            if step == MEETINGS_STEP:
                checkpoint()
                errand.progress(f"{turn.job.title}: {step}" if turn.parent else step, done, total)
            errand.pulse()

        with workspace.pool.lent(
            LITE, replace(errand, progress=progress, after_call=checkpoint)
        ) as models:
            benching = Benching(folder, order, models)
            return benching.run_part(turn.parent) if turn.parent else benching.score()


def _told(error: ItogiError, folder: Path) -> str:
    """Whoever sent the job knows their files by name, and has no flags to give."""
    text = re.sub(rf"{re.escape(str(folder))}(?:/\d+)?(?:/{INPUTS}/?)?", "", str(error))
    return text.replace(", which needs --allow-private", "").replace(" Check the paths.", "")
