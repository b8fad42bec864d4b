"""`--workers`: a command's work goes to `itogi worker` processes."""

from collections.abc import Generator, Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer
from pydantic import BaseModel, ValidationError

from itogi.app.models import Models
from itogi.cli.common import warn
from itogi.cli.model_options import show_progress
from itogi.domain.document import Document
from itogi.domain.errors import InputError
from itogi.domain.source import Source

if TYPE_CHECKING:
    from itogi.bench.meetings import Meeting
    from itogi.bench.reporting.report import Report

WorkersOption = Annotated[
    bool, typer.Option("--workers", help="Send the work to `itogi worker` processes.")
]
# The minutes of a file, its transcript, and its id if it was stored.
Made = tuple[Document, Source | None, str | None]
Order = TypeVar("Order", bound=BaseModel)


def refuse_with_workers(**options: object) -> None:
    """These would name paths or servers on another host."""
    for name in (one for one, value in options.items() if value):
        raise InputError(
            f"--{name.replace('_', '-')} cannot go with --workers",
            "Workers use their own settings",
        )


def minutes_from_workers(
    files: Sequence[Path], models: Models, keep: bool, **fields: object
) -> Generator[Made | InputError, None, None]:
    from itogi.jobs.batches import minutes_by_workers
    from itogi.jobs.desk import open_desk, require_cluster
    from itogi.jobs.orders import MinutesOrder

    require_cluster(models.settings)
    order = _order(MinutesOrder, kind="minutes", **fields)
    with open_desk(models) as desk:
        workspace = desk.workspace
        warn(f"Waiting for the workers of tier {workspace.pool.usual_tier}.")
        with closing(minutes_by_workers(desk, files, order, keep, show_progress)) as jobs:
            for job in jobs:
                if isinstance(job, InputError):
                    yield job
                elif document := workspace.documents.current([job.id]).get(job.id):
                    yield document, workspace.meetings.source(job.id), job.id if keep else None
                else:
                    cause = (job.error or "The job was cancelled").rstrip(".")
                    yield InputError(cause, f"There are no minutes of {job.title}")


def bench_from_workers(
    root: Path, meetings: "Sequence[Meeting]", models: Models, **fields: object
) -> "Report":
    from itogi.jobs.batches import bench_by_workers
    from itogi.jobs.desk import open_desk, require_cluster
    from itogi.jobs.orders import BenchOrder

    require_cluster(models.settings)
    order = _order(BenchOrder, kind="bench", **fields)
    with open_desk(models) as desk:
        warn("Waiting for the workers of each tier, and of the judge's.")
        return bench_by_workers(desk, root, meetings, order, show_progress)


def _order(form: type[Order], **fields: object) -> Order:
    from itogi.bench.files import first_fault

    try:
        return form.model_validate(fields)
    except ValidationError as error:
        raise InputError(f"An option is wrong ({first_fault(error)})", "Mend it") from None
