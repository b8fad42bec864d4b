"""`itogi read`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from itogi.app import use_cases
from itogi.cli.common import INCOMPLETE, LanguageOption, errors_as_exits, protect_inputs, warn
from itogi.writers.formats import write_atomically
from itogi.writers.transcript import write_transcript


def read(
    file: Annotated[Path, typer.Argument(help="A transcript.", readable=False)],
    format: Annotated[Literal["text", "json"], typer.Option(help="What to write.")] = "text",
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Write to a file.")] = None,
    language: LanguageOption = None,
) -> None:
    """Show how a transcript is read: its speakers, times and text."""
    with errors_as_exits():
        source = use_cases.read(file, language=language)
        text = (
            source.model_dump_json(indent=2) + "\n"
            if format == "json"
            else write_transcript(source)
        )
        if output:
            protect_inputs(output, [file])
            write_atomically(output, text)
        else:
            print(text, end="")
    for problem in source.problems:
        warn(f"{file}: {problem}")
    if source.problems:
        raise typer.Exit(INCOMPLETE)
