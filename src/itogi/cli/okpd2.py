"""`itogi okpd2`."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from itogi.app import specifications
from itogi.app.models import Models
from itogi.cli.common import errors_as_exits
from itogi.cli.model_options import (
    BaseUrlOption,
    ModelOption,
    NoCacheOption,
    PromptsOption,
    TierOption,
    show_progress,
)
from itogi.cli.output_options import ListFormatOption, OutputOption, deliver, protect_inputs
from itogi.domain.errors import InputError
from itogi.domain.spec import Code
from itogi.writers.formats import chosen_format

MOST_NAMES = 100_000

okpd2 = typer.Typer(no_args_is_help=True, help="The ОКПД2 classifier, and other reference tables.")


def _table(help: str) -> Any:  # noqa: ANN401
    return typer.Option(metavar="FILE", help=help)


@okpd2.command()
def load(
    table: Annotated[
        str | None,
        typer.Argument(
            metavar="[FILE_OR_URL]", help="TSV, CSV or XLSX.", show_default="the published table"
        ),
    ] = None,
    pairs: Annotated[str | None, _table("Your past purchases: names with codes.")] = None,
    notes: Annotated[str | None, _table("The classifier's notes.")] = None,
    characteristics: Annotated[str | None, _table("Characteristics filed in the past.")] = None,
    units: Annotated[str | None, _table("The ОКЕИ table of units.")] = None,
    standards: Annotated[str | None, _table("A catalogue of standards, with their status.")] = None,
) -> None:
    """Load the classifier or other tables. Each replaces the one loaded before."""
    given = {
        "table": table,
        "pairs": pairs,
        "notes": notes,
        "characteristics": characteristics,
        "units": units,
        "standards": standards,
    }
    with errors_as_exits(), Models(progress=show_progress) as models:
        counts = specifications.load_tables(
            {name: one for name, one in given.items() if one is not None}, models
        )
    for name, count in counts.items():
        print(f"Loaded {name}: {count} rows")


@okpd2.command()
def find(
    name: Annotated[str | None, typer.Argument(help="What is bought, or a code.")] = None,
    batch: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Names, one to a line.")
    ] = None,
    top: Annotated[int, typer.Option(metavar="N", help="How many codes for each name.")] = 5,
    format: ListFormatOption = None,
    output: OutputOption = None,
    tier: TierOption = "auto",
    base_url: BaseUrlOption = None,
    model: ModelOption = None,
    prompts: PromptsOption = None,
    no_cache: NoCacheOption = False,
) -> None:
    """Find codes for a name, each with its place in the classifier."""
    from itogi.readers.files import printable, text_of

    with (
        errors_as_exits(),
        Models(tier, base_url, model, prompts, not no_cache, show_progress) as models,
    ):
        form = chosen_format(format, output, ("text", "json"))
        if output:
            protect_inputs(output, [batch])
        lines = [printable(name or ""), *(text_of(batch).splitlines() if batch else ())]
        names = [one.strip() for one in lines if one.strip()]
        if not 0 < len(names) <= MOST_NAMES:
            raise InputError(
                f"There are no names, or over {MOST_NAMES:,}",
                "Give a name, or --batch with one to a line",
            )
        found = list(zip(names, specifications.codes_for(names, top, models), strict=True))
        if form == "json":
            data = [
                {"name": one, "codes": [code.model_dump() for code in codes]}
                for one, codes in found
            ]
            deliver(json.dumps(data, ensure_ascii=False, indent=1) + "\n", output)
        else:
            deliver("\n".join(_listed(*one) for one in found), output)


def _listed(name: str, codes: list[Code]) -> str:
    lines = [name]
    for one in codes:
        above = (
            f"{level.code} {_short(level.title)}"
            for level in one.path
            if len(level.code) in (2, 5, 8)
        )
        lines += [f"  {one.code:<12}  {one.score:.2f}  {one.title}", f"{'':22}{' > '.join(above)}"]
    return "\n".join(lines if codes else [name, "  No code was found."]) + "\n"


def _short(title: str) -> str:
    return title if len(title) <= 50 else f"{title[:49]}…"
