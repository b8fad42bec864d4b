"""What the commands share: options, exit codes, and errors as one line."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import typer

from itogi.domain.errors import InputError, ItogiError
from itogi.writers.columns import in_columns
from itogi.writers.files import write_atomically
from itogi.writers.formats import Format, Output, format_of

NO_RESULT, BAD_INPUT, INCOMPLETE, FAULTS_FOUND = 1, 2, 3, 4


def warn(message: object) -> None:
    print("itogi:", *str(message).splitlines(), file=sys.stderr)


def exit_code_of(error: ItogiError) -> int:
    return BAD_INPUT if isinstance(error, InputError) else NO_RESULT


@contextmanager
def errors_as_exits() -> Iterator[None]:
    try:
        yield
    except ItogiError as error:
        warn(error)
        raise typer.Exit(exit_code_of(error)) from error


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
    elif writer.format == "docx" and sys.stdout.isatty():
        raise InputError("DOCX cannot be shown in a terminal", "Give -o a file")
    return writer


def print_table(rows: Sequence[Sequence[object]]) -> None:
    print(in_columns(rows))


def deliver(written: str | bytes, target: Path | None) -> None:
    if target:
        write_atomically(target, written)
    else:  # as bytes, so that line endings stay as written
        typer.echo(written.encode() if isinstance(written, str) else written, nl=False)
