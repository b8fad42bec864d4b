"""`itogi bench needles` and `itogi bench coverage`."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, cast

import typer

from itogi.app.models import Models
from itogi.cli.bench_options import listed
from itogi.cli.common import INCOMPLETE, errors_as_exits, print_table, warn
from itogi.cli.model_options import (
    BaseUrlOption,
    ModelOption,
    NoCacheOption,
    PromptsOption,
    TierOption,
    show_progress,
)
from itogi.cli.output_options import Words
from itogi.digests.request import USUAL_WORDS, DigestStrategy, Request

if TYPE_CHECKING:
    from itogi.bench.scenarios import Outcome

LongText = Annotated[Path, typer.Argument(help="A long text of your own.")]
Strategies = Annotated[
    str | None,
    typer.Option(metavar="A,B", help="For a tier with a model.", show_default="map-reduce,refine"),
]
FormatOption = Annotated[Literal["text", "json"], typer.Option(help="What to write.")]


def needles(
    text: LongText,
    facts: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Your own facts, focus and questions.")
    ] = None,
    strategies: Strategies = None,
    words: Words = USUAL_WORDS,
    format: FormatOption = "text",
    tier: TierOption = "auto",
    base_url: BaseUrlOption = None,
    model: ModelOption = None,
    prompts: PromptsOption = None,
    no_cache: NoCacheOption = False,
) -> None:
    """Plant seven facts evenly through a text, and see which of them survive."""
    from itogi.bench.scenarios import scenario

    models = Models(tier, base_url, model, prompts, not no_cache, show_progress, fallbacks=False)
    with errors_as_exits(), models:
        names = _checked(strategies, words, models)
        with scenario(text, models) as tried:
            outcomes = list(tried.needles(facts, names, words))
    _print(outcomes, format, "Kept")


def coverage(
    text: LongText,
    strategies: Strategies = None,
    words: Words = USUAL_WORDS,
    format: FormatOption = "text",
    tier: TierOption = "auto",
    base_url: BaseUrlOption = None,
    model: ModelOption = None,
    prompts: PromptsOption = None,
    no_cache: NoCacheOption = False,
) -> None:
    """Digest a text by each strategy, and count the lines that cite each fifth of it."""
    from itogi.bench.scenarios import scenario

    models = Models(tier, base_url, model, prompts, not no_cache, show_progress, fallbacks=False)
    with errors_as_exits(), models:
        names = _checked(strategies, words, models)
        with scenario(text, models) as tried:
            outcomes = list(tried.coverage(names, words))
    _print(outcomes, format, "Fifths cited")


def _checked(strategies: str | None, words: int, models: Models) -> list[DigestStrategy]:
    from itogi.app.digesting import check_request

    usual = ["map-reduce", "refine"] if models.choice.chain else ["auto"]
    names = cast(list[DigestStrategy], listed(strategies) or usual)
    for name in names:
        check_request(models, Request(None, words, None, name))
    return names


def _print(outcomes: "list[Outcome]", format: str, total: str) -> None:
    if format == "json":
        print(json.dumps([one.model_dump() for one in outcomes], ensure_ascii=False, indent=1))
    else:
        count = len(outcomes[0].counts)
        places = (f"{(at + 0.5) / count:.0%}" for at in range(count))
        header = [
            "Strategy",
            total,
            *places,
            "Lines",
            "Unsupported",
            "Seconds",
            "Calls",
            "Unchanged",
        ]
        print_table([header, *map(list, map(_row, outcomes))])
    for outcome in outcomes:
        for problem in outcome.problems:
            warn(f"{outcome.strategy}: {problem}")
    if any(outcome.problems for outcome in outcomes):
        raise typer.Exit(INCOMPLETE)


def _row(outcome: "Outcome") -> Iterable[object]:
    run, counts = outcome.run, outcome.counts
    yield from (outcome.strategy, f"{sum(map(bool, counts))}/{len(counts)}", *counts)
    yield from (outcome.lines, run.ungrounded, outcome.seconds)
    yield f"{run.calls}" + f" + {run.cached_calls} cached" * bool(run.cached_calls)
    yield "—" if run.steps is None else f"{run.unchanged_steps}/{run.steps} steps"
