"""`itogi minutes`."""

from collections import Counter
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from itogi.app import use_cases
from itogi.app.inputs import Inputs
from itogi.app.models import Models
from itogi.app.outputs import output_for
from itogi.app.use_cases import Strategy
from itogi.cli.common import INCOMPLETE, errors_as_exits, exit_code_of, warn
from itogi.cli.input_options import (
    WHAT_IS_READ,
    DateOption,
    LanguageOption,
    SpeakerOption,
    TeamOption,
    VisionOption,
    renamings,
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
from itogi.cli.output_options import FormatOption, deliver, protect_inputs, refuse_docx_on_terminal
from itogi.cli.workers import Made, WorkersOption, minutes_from_workers, refuse_with_workers
from itogi.domain.document import Document
from itogi.domain.errors import InputError, ItogiError, ModelError
from itogi.domain.source import Source
from itogi.llm.tier import Reading
from itogi.writers.formats import Output, format_of


def minutes(
    files: Annotated[
        list[Path],
        typer.Argument(help=f"Each is {WHAT_IS_READ}.", readable=False),
    ],
    date: DateOption = None,
    language: LanguageOption = None,
    format: FormatOption = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="A file to write; with several inputs, a folder."),
    ] = None,
    header: Annotated[
        bool, typer.Option("--header", help="Add the title, date and participants.")
    ] = False,
    with_transcript: Annotated[
        bool, typer.Option("--with-transcript", help="Put the whole transcript into the HTML.")
    ] = False,
    template: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Your own layout, in Jinja.")
    ] = None,
    store: Annotated[
        bool, typer.Option("--store", help="Keep them, and the transcript, in the workspace.")
    ] = False,
    speaker: SpeakerOption = None,
    team: TeamOption = None,
    vision: VisionOption = None,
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
    workers: WorkersOption = False,
) -> None:
    """Write minutes: key points, decisions, tasks, open questions and figures."""
    is_batch = len(files) > 1
    unread, is_partial = list[ItogiError](), False
    models = Models(tier, base_url, model, prompts, not no_cache, show_progress)
    with errors_as_exits(), models:
        use_cases.check_request(models, strategy, reading)
        day = use_cases.as_date(date)
        inputs = Inputs(models, language, renamings(speaker), team, vision)
        inputs.check()
        writer = output_for(format or format_of(None if is_batch else output), header, template)
        if with_transcript:
            writer.check_takes_transcript()
        if output is None:
            _check_printable(writer, is_batch)
            # Printed one after another, minutes need their titles to be told apart.
            writer = replace(writer, header=header or is_batch)
        targets = _targets(files, output, writer.extension)
        for path in filter(None, targets):
            protect_inputs(path, [*files, team, template])
        results: Generator[Made | ItogiError, None, None]
        if workers:
            refuse_with_workers(
                team=team,
                vision=vision,
                prompts=prompts,
                no_cache=no_cache,
                base_url=base_url,
                model=model,
            )
            asked = {"date": day, "strategy": strategy, "reading": reading, "language": language}
            results = minutes_from_workers(files, models, store, **asked, speakers=inputs.speakers)
        else:
            make = partial(
                use_cases.minutes_of, models=models, date=day, strategy=strategy, reading=reading
            )
            results = _made_here(files, inputs, make, store, with_transcript)
        with closing(results):
            for file, target, result in zip(files, targets, results, strict=True):
                if isinstance(result, ItogiError):
                    warn(result)
                    unread.append(result)
                    continue
                document, source, key = result
                deliver(writer.write(document, source if with_transcript else None), target)
                if is_batch and not target:
                    typer.echo()
                warn(what_ran(document.run, models.choice.hint))
                if key:
                    warn(f"Stored {file} as {key}.")
                for problem in document.problems:
                    warn(f"{file}: {problem}")
                is_partial |= not document.complete
    if len(unread) == len(files):
        raise typer.Exit(max(map(exit_code_of, unread)))
    if unread or is_partial:
        raise typer.Exit(INCOMPLETE)


def _made_here(
    files: Sequence[Path],
    inputs: Inputs,
    make: Callable[[Source], Document],
    store: bool,
    with_transcript: bool,
) -> Generator[Made | ItogiError, None, None]:
    for file in files:
        try:
            source = inputs.read(file)
        except (InputError, ModelError) as error:  # only this file may need the model
            yield error
            continue
        if with_transcript:  # the minutes and the page would each find the same passages
            source = use_cases.for_the_record(source)
        if store:
            from itogi.workspace.shelving import shelved

            document, key = shelved(source, make, inputs.models)
            yield document, source, key
        else:
            yield make(source), source, None


def _check_printable(writer: Output, is_batch: bool) -> None:
    if is_batch and writer.extension not in ("md", "json", "txt"):
        raise InputError(f"Several {writer.extension} files cannot be printed", "Give -o a folder")
    refuse_docx_on_terminal(writer)


def _targets(files: Sequence[Path], output: Path | None, extension: str) -> Sequence[Path | None]:
    if output is None:
        return [None] * len(files)
    if len(files) == 1 and not output.is_dir():
        targets = [output]
    elif output.is_file():
        raise InputError(f"{output} is a file", "With several inputs, give -o a folder")
    else:
        targets = [output / f"{_stem(file)}.{extension}" for file in files]
    target, count = Counter(targets).most_common(1)[0]
    if count > 1:
        raise InputError(
            f"{count} inputs would be written to {target}", "Rename them or run them apart"
        )
    return targets


def _stem(file: Path) -> str:
    """A folder's name has no extension, whatever dots Zoom puts in it."""
    return "minutes" if str(file) == "-" else file.absolute().name if file.is_dir() else file.stem
