"""`itogi spec`."""

from pathlib import Path
from typing import Annotated

import typer

from itogi.app import edits, specifications
from itogi.app.inputs import Inputs
from itogi.app.models import Models
from itogi.app.use_cases import as_date
from itogi.cli.common import FAULTS_FOUND, INCOMPLETE, errors_as_exits, warn
from itogi.cli.input_options import AllowPrivate, DateOption, TeamOption, VisionOption
from itogi.cli.model_options import (
    BaseUrlOption,
    ModelOption,
    NoCacheOption,
    PromptsOption,
    TierOption,
    show_progress,
    what_ran,
)
from itogi.cli.output_options import (
    CleanOption,
    FormatOption,
    ListFormatOption,
    OutputOption,
    TemplatesOption,
    deliver,
    protect_inputs,
    writer_for,
)
from itogi.domain.errors import InputError
from itogi.domain.spec import Lint
from itogi.writers.formats import chosen_format

spec = typer.Typer(no_args_is_help=True, help="Procurement specifications (ТЗ).")


@spec.command()
def new(
    text: Annotated[str | None, typer.Argument(help="What to buy, in Russian.")] = None,
    source: Annotated[
        str | None,
        typer.Option("--from", metavar="FILE", help="A transcript, a request or minutes."),
    ] = None,
    date: DateOption = None,
    ranges: Annotated[bool, typer.Option("--ranges", help="Give bounds: «не менее 16».")] = False,
    gosts: Annotated[
        bool, typer.Option("--gosts", help="Propose standards, and verify them.")
    ] = False,
    search: Annotated[
        str | None, typer.Option(metavar="ddgs|URL", help="Verify standards on the web too.")
    ] = None,
    allow_private: AllowPrivate = False,
    templates: TemplatesOption = None,
    format: FormatOption = None,
    output: OutputOption = None,
    clean: CleanOption = False,
    no_store: Annotated[
        bool, typer.Option("--no-store", help="Do not keep it for editing.")
    ] = False,
    team: TeamOption = None,
    vision: VisionOption = None,
    tier: TierOption = "auto",
    base_url: BaseUrlOption = None,
    model: ModelOption = None,
    prompts: PromptsOption = None,
    no_cache: NoCacheOption = False,
) -> None:
    """Draft a техническое задание from a few words, a meeting or its minutes."""
    with (
        errors_as_exits(),
        Models(tier, base_url, model, prompts, not no_cache, show_progress) as models,
    ):
        writer = writer_for(format, output, [source, templates, team], clean)
        wishes = specifications.Wishes(
            as_date(date), ranges, gosts, search, allow_private, templates
        )
        draft = specifications.draft_of(
            text, source, wishes, Inputs(models, team=team, vision=vision)
        )
        deliver(writer.write(draft), output)
        warn(what_ran(draft.run, None))
        if not no_store:
            key = edits.keep(draft)
            warn(f'Stored as {key}. To change it: itogi edit {key} "…" -o spec.docx')
    for problem in draft.problems:
        warn(problem)
    if not draft.complete:
        raise typer.Exit(INCOMPLETE)


@spec.command()
def lint(
    file: Annotated[str, typer.Argument(help="A DOCX or any file that we read, or a stored id.")],
    format: ListFormatOption = None,
    output: OutputOption = None,
) -> None:
    """Flag what article 33 of 44-ФЗ forbids or requires. Exits with 4 if there is any."""
    with errors_as_exits():
        form = chosen_format(format, output, ("text", "json"))
        if output:
            protect_inputs(output, [Path(file)])
        found = specifications.lint(file)
        deliver(
            found.model_dump_json(indent=2) + "\n" if form == "json" else _listed(found), output
        )
    for problem in found.problems:
        warn(f"{file}: {problem}")
    if found.findings or found.problems:
        raise typer.Exit(FAULTS_FOUND if found.findings else INCOMPLETE)


@spec.command()
def templates(file: Annotated[Path, typer.Argument(help="Where to write them.")]) -> None:
    """Write out our chapters, to edit and give to --templates."""
    from itogi.specs.chapters import TEMPLATES

    with errors_as_exits():
        if file.exists():
            raise InputError(f"{file} exists", "Choose another name")
        deliver(TEMPLATES.read_bytes(), file)


def _listed(found: Lint) -> str:
    blocks = [
        "\n".join(
            filter(
                None,
                [
                    f"{one.message} ({one.clause}).",
                    one.place and f"  {one.place}",
                    one.quote and f"  > {one.quote}",
                ],
            )
        )
        for one in found.findings
    ]
    total = f"Замечаний: {len(blocks)}." if blocks else "Замечаний нет."
    return "\n\n".join([*blocks, f"{total} Это подсказка, а не юридическое заключение."]) + "\n"
