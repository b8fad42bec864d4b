"""What the commands that write a result share: options, and where it may go."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

import typer

from itogi.domain.errors import InputError
from itogi.writers.files import write_atomically
from itogi.writers.formats import Format, Output, format_of

FormatOption = Annotated[
    Format | None, typer.Option(help="What to write.", show_default="by -o, else md")
]
OutputOption = Annotated[Path | None, typer.Option("--output", "-o", help="A file to write.")]
ListFormatOption = Annotated[
    Literal["text", "json"] | None,
    typer.Option(help="What to write.", show_default="by -o, else text"),
]
Words = Annotated[int, typer.Option(metavar="N", help="About how long it should be.")]
TemplatesOption = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Your own chapters, in place of ours.")
]
CleanOption = Annotated[
    bool, typer.Option("--clean", help="Leave out where a specification's values came from.")
]


def protect_inputs(target: Path, inputs: Sequence[Path | None]) -> None:
    if any(target.resolve() == path.resolve() for path in inputs if path):
        raise InputError(f"{target} is an input and would be overwritten", "Choose another -o")


def writer_for(
    format: Format | None,
    output: Path | None,
    inputs: Sequence[str | Path | None],
    clean: bool = False,
) -> Output:
    writer = Output(format or format_of(output) or "md", clean=clean)
    if output:
        protect_inputs(output, [Path(one) for one in inputs if one])
        if output.is_dir():
            raise InputError(f"{output} is a folder", "Give -o a file")
    else:
        refuse_docx_on_terminal(writer)
    return writer


def refuse_docx_on_terminal(writer: Output) -> None:
    if writer.extension == "docx" and sys.stdout.isatty():
        raise InputError("DOCX cannot be shown in a terminal", "Give -o a file")


def deliver(written: str | bytes, target: Path | None) -> None:
    if target:
        write_atomically(target, written)
    else:  # as bytes, so that line endings stay as written
        typer.echo(written.encode() if isinstance(written, str) else written, nl=False)
