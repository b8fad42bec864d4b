"""What the commands share: exit codes, tables, and errors as one line."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import typer

from itogi.domain.errors import InputError, ItogiError
from itogi.writers.columns import in_columns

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


def print_table(rows: Sequence[Sequence[object]]) -> None:
    print(in_columns(rows))
