"""`itogi read`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from itogi.app.inputs import Inputs
from itogi.app.models import Models
from itogi.cli.common import INCOMPLETE, errors_as_exits, warn
from itogi.cli.input_options import (
    WHAT_IS_READ,
    LanguageOption,
    SpeakerOption,
    TeamOption,
    VisionOption,
    renamings,
)
from itogi.cli.model_options import NoCacheOption, show_progress
from itogi.cli.output_options import protect_inputs
from itogi.writers.files import write_atomically
from itogi.writers.transcript import write_transcript


def read(
    file: Annotated[Path, typer.Argument(help=f"What to read: {WHAT_IS_READ}.", readable=False)],
    format: Annotated[Literal["text", "json"], typer.Option(help="What to write.")] = "text",
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Write to a file.")] = None,
    language: LanguageOption = None,
    speaker: SpeakerOption = None,
    team: TeamOption = None,
    vision: VisionOption = None,
    no_cache: NoCacheOption = False,
) -> None:
    """Show how a file is read: its speakers, times or pages, and text."""
    with errors_as_exits(), Models(cache=not no_cache, progress=show_progress) as models:
        if output:
            protect_inputs(output, [file, team])
        source = Inputs(models, language, renamings(speaker), team, vision).read(file)
        text = (
            source.model_dump_json(indent=2) + "\n"
            if format == "json"
            else write_transcript(source)
        )
        if output:
            write_atomically(output, text)
        else:
            print(text, end="")
    for problem in source.problems:
        warn(f"{file}: {problem}")
    if source.problems:
        raise typer.Exit(INCOMPLETE)
