"""`itogi check`."""

from pathlib import Path
from typing import Annotated

import typer

from itogi.app.checks import check_files
from itogi.app.inputs import Inputs
from itogi.app.models import Models
from itogi.cli.common import FAULTS_FOUND, INCOMPLETE, errors_as_exits, warn
from itogi.cli.input_options import (
    DateOption,
    LanguageOption,
    SpeakerOption,
    TeamOption,
    VisionOption,
    renamings,
)
from itogi.cli.model_options import (
    BaseUrlOption,
    ModelOption,
    NoCacheOption,
    PromptsOption,
    TierOption,
    show_progress,
    what_ran,
)
from itogi.cli.output_options import OutputOption, deliver, protect_inputs
from itogi.writers.check import CheckFormat, write_check
from itogi.writers.formats import chosen_format


def check(
    summary: Annotated[Path, typer.Argument(help="Anybody's summary, in any format we read.")],
    source: Annotated[Path, typer.Option(metavar="FILE", help="What it summarizes.")],
    date: DateOption = None,
    format: Annotated[
        CheckFormat | None, typer.Option(help="What to write.", show_default="by -o, else md")
    ] = None,
    output: OutputOption = None,
    language: LanguageOption = None,
    speaker: SpeakerOption = None,
    team: TeamOption = None,
    vision: VisionOption = None,
    tier: TierOption = "auto",
    base_url: BaseUrlOption = None,
    model: ModelOption = None,
    prompts: PromptsOption = None,
    no_cache: NoCacheOption = False,
) -> None:
    """Check each claim of a summary against its source. Exits with 4 if any is unsupported."""
    with (
        errors_as_exits(),
        Models(tier, base_url, model, prompts, not no_cache, show_progress) as models,
    ):
        form = chosen_format(format, output, ("md", "json", "html"))
        if output:
            protect_inputs(output, [summary, source, team])
        inputs = Inputs(models, language, renamings(speaker), team, vision)
        result = check_files(summary, source, inputs, date)
        deliver(write_check(result, form), output)
    warn(what_ran(result.run, None))
    verdicts = [claim.supported for claim in result.claims]
    for problem in result.problems:
        warn(f"{source}: {problem}")
    if None in verdicts:
        warn(f"{verdicts.count(None)} of {len(verdicts)} claims could not be judged.")
    if False in verdicts:
        raise typer.Exit(FAULTS_FOUND)
    if None in verdicts or result.problems:
        raise typer.Exit(INCOMPLETE)
