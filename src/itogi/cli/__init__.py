"""The `itogi` command."""

import gc
import io
import logging
import sys
from importlib.metadata import version
from typing import Annotated

import typer

from itogi.cli.bench import bench
from itogi.cli.cache import cache
from itogi.cli.check import check
from itogi.cli.documents import documents
from itogi.cli.edit import edit
from itogi.cli.long_texts import ask, digest, research
from itogi.cli.minutes import minutes
from itogi.cli.models import doctor, models, prompts
from itogi.cli.okpd2 import okpd2
from itogi.cli.read import read
from itogi.cli.serve import mcp, serve, watch, worker
from itogi.cli.spec import spec
from itogi.cli.tasks import tasks

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
app.command()(minutes)
app.command()(digest)
app.command()(ask)
app.command()(research)
app.command()(check)
app.command()(edit)
app.command()(read)
app.command()(serve)
app.command()(watch)
app.command()(worker)
app.command()(mcp)
app.command()(doctor)
app.command()(prompts)
app.add_typer(tasks, name="tasks")
app.add_typer(spec, name="spec")
app.add_typer(okpd2, name="okpd2")
app.add_typer(documents, name="doc")
app.add_typer(bench, name="bench")
app.add_typer(models, name="models")
app.add_typer(cache, name="cache")


def _print_version(is_asked: bool) -> None:
    if is_asked:
        print(f"itogi {version('itogi')}")
        raise typer.Exit


@app.callback()
def itogi(
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Meeting minutes with a quote behind every item, in Russian and English."""


def main() -> None:
    # A redirected stream on Windows, or under LANG=C, would otherwise refuse Cyrillic.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    # A run makes many small objects and few cycles, so frequent collection only costs time.
    gc.set_threshold(200_000)
    log = logging.getLogger("itogi")
    log.addHandler(logging.StreamHandler())
    log.setLevel(logging.INFO)
    app(prog_name="itogi")
