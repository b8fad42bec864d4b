"""The use case `check`."""

import datetime
import os
import time
from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING

from itogi.app.inputs import Inputs
from itogi.app.models import Models
from itogi.app.timing import timed
from itogi.app.use_cases import as_date, for_the_record
from itogi.domain.check import Check
from itogi.domain.errors import InputError
from itogi.domain.source import Language, Source

if TYPE_CHECKING:
    from itogi.checking.layout import Summary
    from itogi.checking.witness import Witness


def check(
    summary: str | os.PathLike[str],
    source: str | os.PathLike[str],
    *,
    date: datetime.date | str | None = None,
    language: Language | None = None,
    tier: str = "auto",
    base_url: str | None = None,
    model: str | None = None,
    prompts: str | os.PathLike[str] | None = None,
    cache: bool = True,
    speakers: Mapping[str, str] | None = None,
    team: str | os.PathLike[str] | None = None,
    vision: str | None = None,
) -> Check:
    """A verdict on each claim of the file `summary`. The arguments are the command's options."""
    with Models(tier, base_url, model, prompts, cache) as models:
        return check_files(
            summary, source, Inputs(models, language, speakers or {}, team, vision), date
        )


def check_files(
    summary: str | os.PathLike[str],
    source: str | os.PathLike[str],
    inputs: Inputs,
    date: datetime.date | str | None = None,
) -> Check:
    from itogi.app.summaries import read_summary
    from itogi.checking.layout import parse_summary
    from itogi.language.words import detect_language

    started, day, models = time.perf_counter(), as_date(date), inputs.models
    _ = models.choice
    parsed = parse_summary(read_summary(summary, models))
    if not parsed.entries:
        raise InputError(f"{summary} has no claims to check", "Give a summary with text in it")
    read = inputs.read(source)
    written = detect_language(" ".join(entry.text for entry in parsed.entries))
    is_long = sum(len(entry.text) for entry in parsed.entries) > 80
    if is_long and written != read.language and not models.choice.chain:
        raise InputError(
            "The summary and the source are in different languages",
            "Choose a model as the judge, with --tier or --base-url",
        )
    witness = witness_of(read.model_copy(update={"date": day or read.date}))
    return timed(check_against(parsed, witness, models), started)


def witness_of(source: Source) -> "Witness":
    """What is off the record supports nothing, is quoted nowhere, and goes to no judge."""
    from itogi.app.wiring import load_encoder
    from itogi.checking.witness import Witness

    source = for_the_record(source)
    if not any(letter.isalnum() for segment in source.segments for letter in segment.text):
        raise InputError("The source has no words to check against", "Give the transcript")
    return Witness(source, load_encoder())


def check_against(summary: "Summary", witness: "Witness", models: Models) -> Check:
    from itogi.checking.pipeline import check_embedded, check_with_model

    if not models.choice.chain:
        return check_embedded(summary, witness)
    prompts = models.prompt_folders("checking")
    return models.engine.run("check", partial(check_with_model, summary, witness, prompts))
