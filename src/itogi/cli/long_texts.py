"""`itogi digest`, `itogi ask` and `itogi research`."""

from pathlib import Path
from typing import Annotated

import typer

from itogi.app import long_texts
from itogi.app.inputs import Inputs
from itogi.app.models import Models
from itogi.cli.common import INCOMPLETE, errors_as_exits, print_table, warn
from itogi.cli.input_options import AllowPrivate, LanguageOption, TeamOption, VisionOption
from itogi.cli.model_options import (
    PANEL,
    BaseUrlOption,
    ModelOption,
    NoCacheOption,
    PromptsOption,
    TierOption,
    show_progress,
    what_ran,
)
from itogi.cli.output_options import FormatOption, OutputOption, Words, deliver, writer_for
from itogi.digests.request import USUAL_WORDS, DigestStrategy, Request
from itogi.domain.document import Document, Estimate
from itogi.writers.formats import Format, Output

Places = Annotated[
    list[str],
    typer.Argument(
        metavar="PATH_OR_URL...", help="Files, folders, web pages and public Google Drive folders."
    ),
]
Rules = Annotated[
    str | None,
    typer.Option(metavar="TEXT", help="Your own instructions to the model.", rich_help_panel=PANEL),
]


def digest(
    places: Places,
    focus: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Only what bears on this question.")
    ] = None,
    words: Words = USUAL_WORDS,
    format: FormatOption = None,
    output: OutputOption = None,
    estimate: Annotated[
        bool, typer.Option("--estimate", help="Print the calls, tokens and cost, and stop.")
    ] = False,
    allow_private: AllowPrivate = False,
    language: LanguageOption = None,
    team: TeamOption = None,
    vision: VisionOption = None,
    tier: TierOption = "auto",
    base_url: BaseUrlOption = None,
    model: ModelOption = None,
    strategy: Annotated[
        DigestStrategy,
        typer.Option(help="How to put the text to the model.", rich_help_panel=PANEL),
    ] = "auto",
    rules: Rules = None,
    prompts: PromptsOption = None,
    no_cache: NoCacheOption = False,
) -> None:
    """Write one summary of long texts, whose points cite file and page."""
    with (
        errors_as_exits(),
        Models(tier, base_url, model, prompts, not no_cache, show_progress) as models,
    ):
        request, inputs = (
            Request(focus, words, rules, strategy),
            Inputs(models, language, {}, team, vision),
        )
        if estimate:
            # A vision model would be spending already.
            inputs = Inputs(models, language, {}, team, "lite")
            _print_estimate(long_texts.estimate_of(places, request, inputs, allow_private), format)
            return
        writer = writer_for(format, output, places)
        made = long_texts.digest_of(
            places, request, inputs, allow_private, [output] if output else []
        )
        _conclude(made, writer, output)


def ask(
    question: Annotated[str, typer.Argument(help="In Russian or English.")],
    places: Places,
    format: FormatOption = None,
    output: OutputOption = None,
    collection: Annotated[
        str | None, typer.Option(metavar="NAME", help="The Qdrant collection to use.")
    ] = None,
    allow_private: AllowPrivate = False,
    language: LanguageOption = None,
    team: TeamOption = None,
    vision: VisionOption = None,
    tier: TierOption = "auto",
    base_url: BaseUrlOption = None,
    model: ModelOption = None,
    prompts: PromptsOption = None,
    no_cache: NoCacheOption = False,
) -> None:
    """Answer from meetings and documents with quotes, or say that they do not tell."""
    with (
        errors_as_exits(),
        Models(tier, base_url, model, prompts, not no_cache, show_progress) as models,
    ):
        writer, inputs = (
            writer_for(format, output, places),
            Inputs(models, language, {}, team, vision),
        )
        written = [output] if output else []
        made = long_texts.answer_to(question, places, inputs, collection, allow_private, written)
        _conclude(made, writer, output)


def research(
    question: Annotated[str, typer.Argument(help="In Russian or English.")],
    search: Annotated[
        list[str] | None,
        typer.Option(
            metavar="ddgs|provider|URL|FOLDER",
            help="Where to look; a URL is a SearXNG server. Repeatable.",
            show_default="ddgs",
        ),
    ] = None,
    pages: Annotated[
        int, typer.Option(metavar="N", help="How many sources to read.")
    ] = long_texts.USUAL_PAGES,
    words: Words = USUAL_WORDS,
    format: FormatOption = None,
    output: OutputOption = None,
    allow_private: AllowPrivate = False,
    tier: TierOption = "auto",
    base_url: BaseUrlOption = None,
    model: ModelOption = None,
    rules: Rules = None,
    prompts: PromptsOption = None,
    no_cache: NoCacheOption = False,
) -> None:
    """Search the web or folders, read what is found, and write a cited report."""
    with (
        errors_as_exits(),
        Models(tier, base_url, model, prompts, not no_cache, show_progress) as models,
    ):
        writer, request = writer_for(format, output, search or []), Request(question, words, rules)
        written = [output] if output else []
        made = long_texts.report_on(
            request, search or [], pages, Inputs(models), allow_private, written
        )
        _conclude(made, writer, output)


def _conclude(document: Document, writer: Output, output: Path | None) -> None:
    deliver(writer.write(document), output)
    warn(what_ran(document.run, None))
    if document.question and not document.items and not document.run.model:
        warn("With no model it goes by the words used, so another wording may find more.")
    for problem in document.problems:
        warn(problem)
    if not document.complete:
        raise typer.Exit(INCOMPLETE)


def _print_estimate(estimate: Estimate, format: Format | None) -> None:
    for problem in estimate.problems:
        warn(problem)
    if format == "json":
        print(estimate.model_dump_json(indent=2))
        return
    cost = (
        "not known: add the model to [prices]" if estimate.cost is None else f"{estimate.cost:.4f}"
    )
    print_table(
        [
            ("Tier", " ".join(filter(None, [estimate.tier, estimate.model]))),
            ("Strategy", estimate.strategy),
            ("Calls", f"{estimate.calls}, and {estimate.cached_calls} from the cache"),
            ("Tokens", f"about {estimate.prompt_tokens} in, {estimate.completion_tokens} out"),
            ("Cost", cost),
        ]
    )
