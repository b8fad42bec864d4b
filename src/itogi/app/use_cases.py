"""What the command line and the Python API both call. Heavy imports wait until they are needed."""

import datetime
import os
import time
from functools import partial
from pathlib import Path
from typing import Literal, get_args

from itogi.app.models import Models
from itogi.domain.document import Document
from itogi.domain.errors import InputError
from itogi.domain.source import Language, Source
from itogi.llm.tier import Reading

Strategy = Literal["ledger", "stuff", "map-reduce", "refine"]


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
    tier: str = "auto",
    strategy: Strategy = "ledger",
    reading: Reading | None = None,
    base_url: str | None = None,
    model: str | None = None,
    prompts: str | os.PathLike[str] | None = None,
    cache: bool = True,
) -> Document:
    """The minutes of a transcript. The arguments are the command's options.

    `date` is the meeting's, and overrides one stated in the file or its name. `language` is the
    one spoken, for when detection gets it wrong. Raises an `ItogiError` if there is no result; a
    model that fails part of the way gives a document that is not `complete`.
    """
    with Models(tier, base_url, model, prompts, cache) as models:
        check_request(models, strategy, reading)
        day = as_date(date)
        return minutes_of(read(path, language=language), models, day, strategy, reading)


def check_request(models: Models, strategy: Strategy, reading: Reading | None) -> None:
    _require("strategy", strategy, get_args(Strategy))
    if reading is not None:
        _require("reading", reading, get_args(Reading))
        if strategy != "ledger":
            raise InputError("Only the ledger reads focused or in full", "Drop --reading")
    if not models.choice.chain and (strategy != "ledger" or reading):
        what = f"{reading.capitalize()} reading" if reading else f"The strategy {strategy}"
        raise InputError(
            f"{what} needs a model, and tier lite has none",
            "Run `itogi models pull min`, or give --base-url",
        )
    models.prompt_folders("minutes")


def minutes_of(
    source: Source,
    models: Models,
    date: datetime.date | None = None,
    strategy: Strategy = "ledger",
    reading: Reading | None = None,
) -> Document:
    started = time.perf_counter()
    from itogi.app.wiring import load_encoder
    from itogi.minutes.pipeline import lite_ledger, write_minutes

    source = source.model_copy(update={"date": date or source.date})
    if models.choice.chain:
        from itogi.minutes.reading.pipeline import write_with_model

        encoder, prompts = load_encoder(), models.prompt_folders("minutes")
        work = partial(write_with_model, source, lite_ledger(source, encoder), encoder)
        document = models.engine.run(
            "minutes", lambda gateway: work(gateway, strategy, reading, prompts)
        )
    else:
        document = write_minutes(source, load_encoder())
    run = document.run.model_copy(update={"seconds": round(time.perf_counter() - started, 2)})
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
