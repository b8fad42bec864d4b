"""The options of `itogi bench`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from itogi.llm.tier import Reading

RESULTS = Path("bench-results")


def _compared(*names: str, metavar: str | None = None, help: str) -> Any:  # noqa: ANN401
    return typer.Option(*names, metavar=metavar, help=help, rich_help_panel="What to compare")


def _judging(*names: str, metavar: str, help: str) -> Any:  # noqa: ANN401
    return typer.Option(*names, metavar=metavar, help=help, rich_help_panel="Judges")


ResultsArgument = Annotated[Path, typer.Argument(help="A folder of results.")]
Only = Annotated[
    str | None, typer.Option(metavar="NAMES", help="Only these meetings, such as 'en-*,01-*'.")
]
Tiers = Annotated[
    str | None,
    _compared(
        "--tiers",
        "--tier",
        metavar="A,B",
        help="Tiers, and the baseline `textrank`. With nothing else to compare: lite.",
    ),
]
Strategies = Annotated[
    str,
    _compared("--strategies", "--strategy", metavar="A,B", help="For each tier with a model."),
]
ReadingOption = Annotated[Reading | None, _compared(help="For the ledger strategy.")]
Raw = Annotated[bool, _compared("--raw", help="Score the model's own output, before grounding.")]
Summaries = Annotated[
    list[str] | None,
    _compared(metavar="[NAME=]FOLDER", help="Another product's summaries. Repeatable."),
]
Plan = Annotated[Path | None, _compared(metavar="FILE", help="Configurations, in TOML.")]
Judge = Annotated[
    str | None,
    _judging(metavar="embedded|none|TIER", help="Who checks claims and answers questions."),
]
JudgeUrl = Annotated[str | None, _judging(metavar="URL", help="The judge's server.")]
JudgeModel = Annotated[str | None, _judging(metavar="NAME", help="The model on that server.")]
JudgePrompts = Annotated[Path | None, _judging(metavar="FOLDER", help="The judges' prompts.")]
Questioner = Annotated[
    str | None, _judging(metavar="embedded|TIER", help="Who writes questions, if not the judge.")
]
Questions = Annotated[
    Path | None, _judging(metavar="FOLDER", help="Keep questions here, to share them among runs.")
]


def listed(names: str | None) -> list[str]:
    return list(dict.fromkeys(filter(None, map(str.strip, (names or "").split(",")))))
