"""What the commands share: options, exit codes, and errors as one line."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import typer

from itogi.domain.errors import InputError, ItogiError
from itogi.writers.columns import in_columns
from itogi.writers.files import write_atomically

NO_RESULT, BAD_INPUT, INCOMPLETE, FAULTS_FOUND = 1, 2, 3, 4


def warn(message: object) -> None:
    print("itogi:", *str(message).splitlines(), file=sys.stderr)


@contextmanager
def errors_as_exits() -> Iterator[None]:
    try:
        yield
    except ItogiError as error:
        warn(error)
        raise typer.Exit(BAD_INPUT if isinstance(error, InputError) else NO_RESULT) from error


def protect_inputs(target: Path, inputs: Sequence[Path | None]) -> None:
    if any(target.resolve() == path.resolve() for path in inputs if path):
        raise InputError(f"{target} is an input and would be overwritten", "Choose another -o")


def print_table(rows: Sequence[Sequence[object]]) -> None:
    print(in_columns(rows))


def deliver(written: str | bytes, target: Path | None) -> None:
    if target:
        write_atomically(target, written)
    else:  # as bytes, so that line endings stay as written
        typer.echo(written.encode() if isinstance(written, str) else written, nl=False)
