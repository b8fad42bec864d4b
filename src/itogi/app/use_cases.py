"""What the command line and the Python API both call. Heavy imports wait until they are needed."""

import datetime
import os
import time
from pathlib import Path
from typing import Literal, get_args

from itogi.domain.document import Document, Run
from itogi.domain.errors import InputError
from itogi.domain.source import Language, Source

Tier = Literal["auto", "lite"]
Strategy = Literal["ledger"]


def read(path: str | os.PathLike[str], *, language: Language | None = None) -> Source:
    """A transcript's segments. Raises `InputError` if the file cannot be read."""
    from itogi.readers.transcript import read_transcript

    if language is not None:
        _require("language", language, get_args(Language))
    return read_transcript(Path(path), language)


def minutes(
    path: str | os.PathLike[str],
    *,
    date: datetime.date | str | None = None,
    language: Language | None = None,
    tier: Tier = "auto",
    strategy: Strategy = "ledger",
) -> Document:
    """The minutes of a transcript.

    `date` is the meeting's, and overrides one stated in the file or its name. `language` is the
    one spoken, for when detection gets it wrong. Raises `InputError` or `ModelError`.
    """
    started = time.perf_counter()
    _require("tier", tier, get_args(Tier))
    _require("strategy", strategy, get_args(Strategy))
    day = as_date(date)
    source = read(path, language=language)

    from itogi.app.wiring import load_encoder
    from itogi.minutes.pipeline import write_minutes

    document = write_minutes(source.model_copy(update={"date": day or source.date}), load_encoder())
    run = Run(seconds=round(time.perf_counter() - started, 2))
    return document.model_copy(update={"run": run})


def _require(name: str, value: str, allowed: tuple[str, ...]) -> None:
    if value not in allowed:
        raise InputError(f"There is no {name} {value!r}", f"Use {' or '.join(allowed)}")


def as_date(value: datetime.date | str | None) -> datetime.date | None:
    if isinstance(value, datetime.datetime):
        return value.date()
    try:
        return datetime.date.fromisoformat(value) if isinstance(value, str) else value
    except ValueError as error:
        raise InputError(f"{value!r} is not a date", "Write it as YYYY-MM-DD") from error
