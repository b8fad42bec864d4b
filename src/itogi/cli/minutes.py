"""`itogi minutes`."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from itogi.app import use_cases
from itogi.app.models import Models
from itogi.app.use_cases import Strategy
from itogi.cli.common import (
    BAD_INPUT,
    INCOMPLETE,
    LanguageOption,
    errors_as_exits,
    protect_inputs,
    warn,
)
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
from itogi.domain.errors import InputError
from itogi.llm.tier import Reading
from itogi.writers.formats import Format, format_of, render, save


def minutes(
    files: Annotated[
        list[Path],
        typer.Argument(help="Transcripts: native, 'Name: text', WebVTT or SRT.", readable=False),
    ],
    date: Annotated[
        str | None,
        typer.Option(
            metavar="YYYY-MM-DD",
            help="The meeting's date, which gives deadlines theirs.",
            show_default="as stated in the file or its name",
        ),
    ] = None,
    language: LanguageOption = None,
    format: Annotated[
        Format | None, typer.Option(help="What to write.", show_default="by -o, else md")
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="A file to write; with several inputs, a folder."),
    ] = None,
    header: Annotated[
        bool, typer.Option("--header", help="Add the title, date and participants.")
    ] = False,
    tier: TierOption = "auto",
    base_url: BaseUrlOption = None,
    model: ModelOption = None,
    strategy: Annotated[
        Strategy, typer.Option(help="How to put the meeting to the model.", rich_help_panel=PANEL)
    ] = "ledger",
    reading: Annotated[
        Reading | None,
        typer.Option(
            help="For the ledger: only the passages spotted, or every line.",
            show_default="as the tier says",
            rich_help_panel=PANEL,
        ),
    ] = None,
    prompts: PromptsOption = None,
    no_cache: NoCacheOption = False,
) -> None:
    """Write minutes: key points, decisions, tasks, open questions and figures."""
    is_batch = len(files) > 1
    format = format or format_of(None if is_batch else output)
    unread, is_partial = 0, False
    models = Models(tier, base_url, model, prompts, not no_cache, show_progress)
    with errors_as_exits(), models:
        use_cases.check_request(models, strategy, reading)
        day = use_cases.as_date(date)
        for file, target in zip(files, _targets(files, output, format), strict=True):
            try:
                source = use_cases.read(file, language=language)
            except InputError as error:
                warn(error)
                unread += 1
                continue
            document = use_cases.minutes_of(source, models, day, strategy, reading)
            if target:
                save(document, target, format, header=header)
            else:
                # Printed one after another, minutes need their titles to be told apart.
                print(render(document, format, header=header or is_batch), end="\n" * is_batch)
            warn(what_ran(document.run, models.choice.hint))
            for problem in document.problems:
                warn(f"{file}: {problem}")
            is_partial |= not document.complete
    if unread or is_partial:
        raise typer.Exit(BAD_INPUT if unread == len(files) else INCOMPLETE)


def _targets(files: Sequence[Path], output: Path | None, format: Format) -> Sequence[Path | None]:
    if output is None:
        return [None] * len(files)
    if len(files) == 1 and not output.is_dir():
        targets = [output]
    elif output.is_file():
        raise InputError(f"{output} is a file", "With several inputs, give -o a folder")
    else:
        targets = [output / f"{file.stem}.{format}" for file in files]
    target, count = Counter(targets).most_common(1)[0]
    if count > 1:
        raise InputError(
            f"{count} inputs would be written to {target}", "Rename them or run them apart"
        )
    for target in targets:
        protect_inputs(target, files)
    return targets
