"""Where jobs are handed in, whoever then runs them."""

import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from importlib.util import find_spec
from typing import Protocol

from itogi.app.models import Models
from itogi.app.settings import Settings
from itogi.domain.errors import InputError, ItogiError
from itogi.domain.extras import how_to_install
from itogi.domain.progress import Progress
from itogi.domain.workspace import ACTIVE, Job
from itogi.jobs.intake import Intake, Upload
from itogi.jobs.local import LocalJobs
from itogi.jobs.orders import Order
from itogi.jobs.running import Runner
from itogi.workspace.folders import drop_idle_folders
from itogi.workspace.space import Workspace, open_workspace

POLL = 0.25


class Dispatcher(Protocol):
    def send(self, job: Job, parts: list[Job]) -> None:
        """The parts run first. Sending a job twice does no harm."""

    def close(self) -> None: ...


@dataclass(frozen=True)
class Desk:
    workspace: Workspace
    dispatcher: Dispatcher

    @property
    def tiers(self) -> list[str]:
        """A worker may have a model that this host has not."""
        return self.workspace.pool.tiers(only_here=not self.workspace.settings.temporal)

    def submit(
        self, order: Order, uploads: Sequence[Upload] = (), digest: str | None = None
    ) -> list[Job]:
        """Once this returns, the jobs outlive any crash. `digest` is a watched file's."""
        new = Intake(self.workspace, self.tiers).jobs_for(order, uploads)
        self.workspace.jobs.add([replace(one, digest=digest) for one in new])
        return [self.send(self.workspace.jobs.get(one.id)) for one in new if not one.parent]

    def send(self, job: Job) -> Job:
        self.dispatcher.send(job, self.workspace.jobs.parts(job.id) if job.kind == "bench" else [])
        return job

    def retry(self, key: str) -> Job:
        return self.send(self.workspace.jobs.retry(key))

    def resume(self) -> None:
        """Whatever an earlier process accepted and did not see to the end."""
        drop_idle_folders(self.workspace.settings, self.workspace.jobs.is_working)
        for job in self.workspace.jobs.active():
            self.send(job)

    def wait(self, key: str, progress: Progress) -> Job:
        told = None
        while (job := self.workspace.jobs.get(key)).state in ACTIVE:
            if job.step and job.total and (job.step, job.done, job.total) != told:
                progress(*(told := (job.step, job.done, job.total)))
            time.sleep(POLL)
        return job


@contextmanager
def open_desk(models: Models) -> Iterator[Desk]:
    if models.settings.temporal:
        require_cluster(models.settings)
    _ = models.choice
    with open_workspace(models) as workspace, closing(_dispatcher(workspace)) as dispatcher:
        yield Desk(workspace, dispatcher)


def require_cluster(settings: Settings) -> None:
    if not (settings.temporal and settings.database):
        raise InputError(
            "Workers need both PostgreSQL and Temporal", "Set ITOGI_DATABASE and ITOGI_TEMPORAL"
        )
    if not find_spec("temporalio"):
        raise ItogiError("temporalio is not installed", how_to_install("cluster"))


def _dispatcher(workspace: Workspace) -> Dispatcher:
    if not workspace.settings.temporal:
        return LocalJobs(Runner(workspace))
    from itogi.jobs.temporal import TemporalJobs

    return TemporalJobs(workspace.settings)
