"""What the commands share: options, exit codes, and errors as one line."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import typer

from itogi.domain.errors import InputError, ItogiError

NO_RESULT, BAD_INPUT, INCOMPLETE = 1, 2, 3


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
    """Plain columns that never wrap, so that a script can read them."""
    widths = [max(len(str(cell)) for cell in column) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = (f"{cell!s:<{width}}" for cell, width in zip(row, widths, strict=True))
        print("  ".join(cells).rstrip())
