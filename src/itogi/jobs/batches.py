"""A command's work, done by the workers. It leaves nothing in the workspace unless asked to."""

import shutil
import tempfile
from collections.abc import Generator, Sequence
from contextlib import ExitStack
from pathlib import Path

from itogi.bench.commands import saved_report
from itogi.bench.meetings import Meeting
from itogi.bench.reporting.report import Report
from itogi.bench.results import Results
from itogi.domain.errors import InputError, ItogiError, OutputError
from itogi.domain.progress import Progress
from itogi.domain.workspace import Job
from itogi.jobs.bench_folders import BenchFolder, repoint
from itogi.jobs.desk import Desk
from itogi.jobs.intake import Upload
from itogi.jobs.orders import BenchOrder, MinutesOrder
from itogi.readers.files import opened
from itogi.store.erasure import erase


def minutes_by_workers(
    desk: Desk, files: Sequence[Path], order: MinutesOrder, keep: bool, progress: Progress
) -> Generator[Job | InputError, None, None]:
    """For each file in turn, its finished job, or why it has none."""
    sent: list[Job | InputError] = []
    try:
        for path in files:
            try:
                with opened(path) as given:
                    sent += desk.submit(order, [Upload(path.name, given.file)])
            except InputError as error:
                sent.append(error)
        for one in sent:
            yield one if isinstance(one, InputError) else desk.wait(one.id, progress)
    finally:
        for one in sent:
            if isinstance(one, Job) and not keep:
                erase(desk.workspace.engine, one.id)


def bench_by_workers(
    desk: Desk, root: Path, meetings: Sequence[Meeting], order: BenchOrder, progress: Progress
) -> Report:
    if root.exists() and (not root.is_dir() or any(root.iterdir())):
        raise InputError(f"{root} holds other files", "With --workers, give -o a new folder")
    own = [one.path for one in meetings if one.file.is_absolute()]
    paths = dict.fromkeys([*own, *filter(Path.is_file, (one.with_suffix(".json") for one in own))])
    with ExitStack() as held:
        uploads = [Upload(path.name, held.enter_context(opened(path)).file) for path in paths]
        [job] = desk.submit(order, uploads)
    try:
        job = desk.wait(job.id, progress)
        if job.state != "done":
            raise ItogiError((job.error or "The bench was cancelled").rstrip("."), "Run it again")
        with tempfile.TemporaryDirectory() as spare:
            folder = BenchFolder(desk.workspace, job.id, Path(spare)).restore()
            try:
                shutil.copytree(folder.results, root, dirs_exist_ok=True)
            except OSError as error:
                raise OutputError(f"Cannot write {root}", "Choose another -o") from error
    finally:
        erase(desk.workspace.engine, job.id)
    results = Results(root)
    repoint(results, {path.name: path for path in own})
    return saved_report(results)
