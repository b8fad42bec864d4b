"""What the command line and the Python API both call. Heavy imports wait until they are needed."""

import datetime
import logging
import os
import time
from collections.abc import Mapping
from functools import partial
from typing import Literal, get_args

from itogi.app.inputs import Inputs
from itogi.app.models import Models
from itogi.app.timing import timed
from itogi.domain.calls import Trial
from itogi.domain.document import Document
from itogi.domain.errors import InputError, require
from itogi.domain.source import Language, Source
from itogi.llm.tier import Reading

Strategy = Literal["ledger", "stuff", "map-reduce", "refine"]

log = logging.getLogger(__name__)


def read(
    path: str | os.PathLike[str],
    *,
    language: Language | None = None,
    speakers: Mapping[str, str] | None = None,
    team: str | os.PathLike[str] | None = None,
    vision: str | None = None,
    cache: bool = True,
) -> Source:
    """The segments of a transcript, document or recording. Raises `InputError` if it is unreadable.

    `speakers` gives names for labels, `team` is a team file, and `vision` a tier that reads scans.
    """
    with Models(cache=cache) as models:
        return Inputs(models, language, speakers or {}, team, vision).read(path)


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
    speakers: Mapping[str, str] | None = None,
    team: str | os.PathLike[str] | None = None,
    vision: str | None = None,
) -> Document:
    """The minutes of a transcript. The arguments are the command's options.

    `date` is the meeting's, and overrides one stated in the file or its name. `language` is the
    one spoken, for when detection gets it wrong. Raises an `ItogiError` if there is no result; a
    model that fails part of the way gives a document that is not `complete`.
    """
    with Models(tier, base_url, model, prompts, cache) as models:
        check_request(models, strategy, reading)
        day = as_date(date)
        source = Inputs(models, language, speakers or {}, team, vision).read(path)
        return minutes_of(source, models, day, strategy, reading)


def check_request(models: Models, strategy: Strategy, reading: Reading | None) -> None:
    require("strategy", strategy, get_args(Strategy))
    if reading is not None:
        require("reading", reading, get_args(Reading))
        if strategy != "ledger":
            raise InputError("Only the ledger reads focused or in full", "Drop --reading")
    models.check_tier()
    if strategy != "ledger" or reading:
        models.require(f"{reading.capitalize()} reading" if reading else f"The strategy {strategy}")
    models.prompt_folders("minutes")


def minutes_of(
    source: Source,
    models: Models,
    date: datetime.date | None = None,
    strategy: Strategy = "ledger",
    reading: Reading | None = None,
    trial: Trial | None = None,
) -> Document:
    started = time.perf_counter()
    from itogi.app.wiring import load_encoder
    from itogi.language.talk import analyze
    from itogi.minutes.pipeline import as_minutes, lite_ledger, write_minutes

    source = for_the_record(source.model_copy(update={"date": date or source.date}))
    if not any(segment.text.strip() for segment in source.segments):
        document = as_minutes(source, analyze(source), [])
    elif models.choice.chain:
        from itogi.minutes.reading.pipeline import write_with_model

        encoder, prompts = load_encoder(), models.prompt_folders("minutes")
        work = partial(write_with_model, source, lite_ledger(source, encoder), encoder)
        is_raw = bool(trial and trial.is_raw)
        document = models.engine.run(
            "minutes", lambda gateway: work(gateway, strategy, reading, prompts, is_raw), trial
        )
    else:
        document = write_minutes(source, load_encoder())
    return timed(document, started)


def for_the_record(source: Source) -> Source:
    from itogi.language.off_record import on_the_record
    from itogi.writers.captions import place

    source, passages = on_the_record(source)
    for ends in passages:
        where = "–".join(dict.fromkeys(place(one.id, one, "en") for one in ends))
        log.warning("A passage declared off the record was left out (%s)", where)
    return source


def as_date(value: datetime.date | str | None) -> datetime.date | None:
    if isinstance(value, datetime.datetime):
        return value.date()
    try:
        return datetime.date.fromisoformat(value) if isinstance(value, str) else value
    except ValueError as error:
        raise InputError(f"{value!r} is not a date", "Write it as YYYY-MM-DD") from error
