"""Jobs on threads of this process. The store holds the queue, so a restart goes on with it."""

import logging
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field

from itogi.domain.errors import OutputError
from itogi.domain.workspace import Job
from itogi.jobs.running import Runner

PAUSE = 5

log = logging.getLogger(__name__)


@dataclass
class LocalJobs:
    """Each tier has its own threads, so that a slow model holds up no other."""

    runner: Runner
    _threads: dict[str | None, ThreadPoolExecutor] = field(default_factory=dict)

    def send(self, job: Job, parts: list[Job]) -> None:
        # A bench takes timings, so benches run one at a time.
        queue, size = (
            (None, 1) if parts else (job.tier, self.runner.workspace.settings.jobs_at_once)
        )
        threads = self._threads.setdefault(queue, ThreadPoolExecutor(size, "itogi-job"))
        with suppress(RuntimeError):  # closing: the job is stored, and will be resumed
            threads.submit(self._run, [*parts, job])

    def close(self) -> None:
        self.runner.closing.set()
        for threads in list(self._threads.values()):
            threads.shutdown(cancel_futures=True)

    def _run(self, jobs: list[Job]) -> None:
        while jobs and not self.runner.closing.is_set():
            try:
                self.runner.run(jobs[0].id, jobs[0].round)
            except OutputError as error:
                log.warning("%s", error)
                self.runner.closing.wait(PAUSE)
                continue
            except Exception:  # a pool would keep it to itself
                log.exception("After job %s", jobs[0].id)
            del jobs[0]
