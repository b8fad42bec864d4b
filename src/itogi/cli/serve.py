"""The commands that run until they are stopped: `serve`, `worker`, `watch` and `mcp`."""

import hashlib
import logging
import signal
import time
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from itogi.app.models import Models
from itogi.cli.bench_options import listed
from itogi.cli.common import INCOMPLETE, errors_as_exits, warn
from itogi.cli.input_options import LanguageOption
from itogi.cli.model_options import BaseUrlOption, ModelOption, TierOption
from itogi.cli.output_options import deliver
from itogi.domain.errors import InputError, ItogiError, require
from itogi.domain.extras import how_to_install
from itogi.writers.formats import Format, Output

if TYPE_CHECKING:
    from itogi.domain.workspace import Job
    from itogi.workspace.space import Workspace

LOOK_EVERY = 1.0


def _log_no_text() -> None:
    """What a command tells its user may quote a meeting, and a server's log outlives that."""
    logging.getLogger("itogi").setLevel(logging.ERROR)
    for package in ("jobs", "llm", "encoder", "web"):
        logging.getLogger(f"itogi.{package}").setLevel(logging.INFO)


def serve(
    host: Annotated[str, typer.Option(help="Any but loopback needs ITOGI_TOKEN.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 is any free one.")] = 8800,
    tier: TierOption = "auto",
    base_url: BaseUrlOption = None,
    model: ModelOption = None,
) -> None:
    """Open the workspace in a browser, and as a JSON API."""
    from itogi.web import serving

    _log_no_text()
    with errors_as_exits(), Models(tier, base_url, model) as models:
        serving.serve(models, host, port, lambda url: warn(f"Open {url} (Ctrl-C stops it)"))


def worker(
    tiers: Annotated[
        str | None,
        typer.Option(
            metavar="A,B",
            help="Whose jobs to take.",
            show_default="--tier, else lite and all that this host has",
        ),
    ] = None,
    tier: TierOption = "auto",
    base_url: BaseUrlOption = None,
    model: ModelOption = None,
) -> None:
    """Take jobs from Temporal. Start any number, on any hosts."""
    import asyncio

    from itogi.jobs.desk import require_cluster
    from itogi.jobs.running import Runner
    from itogi.workspace.space import open_workspace

    _log_no_text()
    with errors_as_exits(), Models(tier, base_url, model) as models:
        require_cluster(models.settings)
        from itogi.jobs.temporal import work

        with open_workspace(models) as workspace:
            pool = workspace.pool
            usual = pool.tiers(only_here=True) if tier == "auto" else [pool.usual_tier]
            names = listed(tiers) or usual
            for name in names:
                require("tier", name, tuple(pool.tiers(only_here=False)))
            ready = f"Taking jobs of {', '.join(names)} (Ctrl-C stops it)"
            asyncio.run(work(Runner(workspace), names, lambda: warn(ready)))


def watch(
    folder: Annotated[Path, typer.Argument(help="Its subfolders are watched too.")],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="A folder for copies of the minutes.")
    ] = None,
    format: Annotated[Format, typer.Option(help="Of those copies.")] = "md",
    settle: Annotated[
        float, typer.Option(min=0, metavar="SECONDS", help="How long a file must lie unchanged.")
    ] = 3,
    once: Annotated[bool, typer.Option("--once", help="Take what is there, and exit.")] = False,
    language: LanguageOption = None,
    tier: TierOption = "auto",
    base_url: BaseUrlOption = None,
    model: ModelOption = None,
) -> None:
    """Take new transcripts into the workspace as they appear in a folder."""
    from itogi.jobs.desk import open_desk
    from itogi.jobs.orders import MinutesOrder
    from itogi.jobs.watching import Watcher

    has_failures = False
    with errors_as_exits(), Models(tier, base_url, model) as models:
        if not folder.is_dir():
            raise InputError(f"{folder} is not a folder", "Give the one where transcripts appear")
        if output and folder.resolve().is_relative_to(output.resolve()):
            raise InputError("The minutes would be taken for transcripts", "Choose another -o")
        with open_desk(models) as desk, suppress(KeyboardInterrupt):
            order = MinutesOrder(kind="minutes", language=language)
            watcher = Watcher(desk, folder, order, settle, output)
            if not once:
                signal.signal(signal.SIGTERM, signal.default_int_handler)
                warn(f"Watching {folder} (Ctrl-C stops it)")
            while True:
                for path, job in watcher.look():
                    has_failures |= job.state != "done"
                    target = output and output / path.relative_to(folder).with_suffix(f".{format}")
                    _tell(desk.workspace, path, job, target, format)
                if once and watcher.is_idle:
                    break
                time.sleep(LOOK_EVERY)
            if has_failures or watcher.refused:
                raise typer.Exit(INCOMPLETE)


def _tell(
    workspace: "Workspace", path: Path, job: "Job", target: Path | None, format: Format
) -> None:
    if not (document := workspace.documents.current([job.id]).get(job.id)):
        warn(f"{path}: {job.error or 'cancelled'}")
        return
    if target:
        # An earlier copy may have been edited since.
        target = target.with_stem(f"{target.stem}-{job.id}") if target.exists() else target
        written = Output(format, header=True).write(document)
        data = written.encode() if isinstance(written, str) else written
        # So that no later watch takes our own minutes for a transcript.
        workspace.jobs.mark_watched(hashlib.sha256(data).hexdigest(), job.id)
        deliver(data, target)
    warn(f"Stored {path} as {job.id}.")
    for problem in document.problems:
        warn(f"{path}: {problem}")


def mcp(
    folders: Annotated[
        list[Path] | None,
        typer.Argument(help="Where the tools may read files.", show_default="the current folder"),
    ] = None,
    tier: TierOption = "auto",
    base_url: BaseUrlOption = None,
    model: ModelOption = None,
) -> None:
    """Serve minutes, digest, ask, check and tasks to an assistant, over stdio."""
    from itogi.workspace.space import open_workspace

    with errors_as_exits(), Models(tier, base_url, model) as models:
        if not find_spec("mcp"):
            raise ItogiError("mcp is not installed", how_to_install("mcp"))
        from itogi.mcp.server import create_server

        for one in folders or ():
            if not one.is_dir():
                raise InputError(f"{one} is not a folder", "Give those that the tools may read")
        # An assistant may start us anywhere, and these two hold far more than meetings.
        here = [one for one in [Path.cwd()] if one not in (Path.home(), Path(one.anchor))]
        _ = models.choice
        with open_workspace(models) as workspace, suppress(KeyboardInterrupt):
            create_server(workspace, folders or here).run()
