"""Read a stored bench, and record a person's word on its summaries."""

import datetime
import io
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

from pydantic import Field

from itogi.bench.commands import saved_report
from itogi.bench.reporting.report import Report, report_of
from itogi.bench.results import INDEX, Place, Results
from itogi.bench.review import review, review_of
from itogi.domain.errors import ConflictError, NotFoundError
from itogi.jobs.bench_folders import RESULTS, BenchFolder
from itogi.jobs.intake import INPUTS
from itogi.jobs.orders import Asked, Name
from itogi.store.database import writing
from itogi.store.jobs import NewJob
from itogi.workspace.space import Workspace

_reviewing = threading.Lock()


class Summary(Asked):
    """One configuration's summary of one meeting, by their names in the report."""

    configuration: Name
    meeting: Name
    repeat: Annotated[int, Field(ge=1, le=1000)] = 1


class Word(Summary):
    """`replaces` is the time (`at`) of the review that its author saw, if there was one."""

    is_accepted: bool
    reason: Annotated[str, Field(min_length=1, max_length=2000)]
    by: Name | None = None
    replaces: datetime.datetime | None = None


def stored_report(workspace: Workspace, key: str) -> Report:
    with _opened(workspace, key) as folder:
        return report_of(Results(folder.results))


def summary_text(workspace: Workspace, key: str, which: Summary) -> str:
    with _opened(workspace, key) as folder:
        return _place(folder, which).summary.read_text("utf-8")


def record(workspace: Workspace, key: str, word: Word) -> Report:
    with _reviewing, _opened(workspace, key) as folder:
        earlier = review_of(_place(folder, word))
        if (earlier and earlier.at) != word.replaces:
            raise ConflictError("Someone else reviewed it meanwhile", "Read their word first")
        which = word.configuration, word.meeting
        review(folder.results, *which, word.reason, word.is_accepted, word.repeat, word.by)
        report = saved_report(Results(folder.results))
        with writing(workspace.engine) as connection:
            folder.store(connection)
        return report


def store_results(workspace: Workspace, root: Path) -> str:
    """Take in a bench that a command ran, with its meetings' labels, which its scores rest on."""
    results, key = Results(root), workspace.documents.new_key()
    paths = {f"{RESULTS}/{one.relative_to(root).as_posix()}": one for one in root.rglob("[!.]*")}
    for meeting in results.index.meetings:
        paths[f"{RESULTS}/questions/{meeting.name}.md"] = results.questions(meeting)
        for path in (
            (meeting.path, meeting.path.with_suffix(".json")) if meeting.file.is_absolute() else ()
        ):
            paths[f"{INPUTS}/{path.name}"] = path
    files = {name: io.BytesIO(path.read_bytes()) for name, path in paths.items() if path.is_file()}
    judging = results.index.judging and results.index.judging.model_copy(update={"questions": None})
    index = results.index.model_copy(update={"judging": judging})
    files[f"{RESULTS}/{INDEX}"] = io.BytesIO(index.model_dump_json().encode())
    title = ", ".join(one.name for one in index.entrants)
    workspace.jobs.add([NewJob(key, "bench", "lite", title, "{}", files, state="done")])
    return key


@contextmanager
def _opened(workspace: Workspace, key: str) -> Iterator[BenchFolder]:
    job = workspace.jobs.get(key)
    if job.kind == "bench" and job.state == "done":
        with tempfile.TemporaryDirectory() as root:
            folder = BenchFolder(workspace, key, Path(root)).restore()
            if folder.results.exists():
                yield folder
                return
    raise NotFoundError(f"There is no finished bench {key}", "Look at its job")


def _place(folder: BenchFolder, which: Summary) -> Place:
    index = Results(folder.results).index
    place = Place(folder.results, which.configuration, which.meeting, which.repeat)
    is_known = which.configuration in (one.name for one in index.entrants)
    is_known &= which.meeting in (one.name for one in index.meetings)
    if not (is_known and place.summary.is_file()):
        raise NotFoundError("There is no such summary", "Name one from the report")
    return place
