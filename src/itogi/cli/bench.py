"""`itogi bench`. The bench itself loads only when one of its commands runs."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from itogi.app.inputs import Inputs
from itogi.app.models import Models
from itogi.cli import bench_options as options
from itogi.cli.bench_scenarios import coverage, needles
from itogi.cli.common import FAULTS_FOUND, INCOMPLETE, NO_RESULT, errors_as_exits, warn
from itogi.cli.input_options import TeamOption
from itogi.cli.model_options import BaseUrlOption, ModelOption, PromptsOption, show_progress
from itogi.cli.output_options import OutputOption, deliver
from itogi.cli.workers import WorkersOption, bench_from_workers, refuse_with_workers
from itogi.domain.errors import InputError
from itogi.writers.formats import chosen_format

if TYPE_CHECKING:
    from itogi.bench.reporting.report import Report

bench = typer.Typer(
    no_args_is_help=True, help="Find out which model, prompt and strategy to trust."
)


@bench.command()
def run(
    meetings: Annotated[
        list[Path] | None,
        typer.Argument(help="Transcripts, or folders of them.", show_default="the bundled corpus"),
    ] = None,
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The folder of results. A run there resumes.")
    ] = options.RESULTS,
    only: options.Only = None,
    tiers: options.Tiers = None,
    strategies: options.Strategies = "ledger",
    reading: options.ReadingOption = None,
    raw: options.Raw = False,
    summaries: options.Summaries = None,
    plan: options.Plan = None,
    base_url: BaseUrlOption = None,
    model: ModelOption = None,
    prompts: PromptsOption = None,
    repeat: Annotated[int, typer.Option(min=1, metavar="N", help="Run each N times.")] = 1,
    timeout: Annotated[
        float | None, typer.Option(min=0.001, metavar="SECONDS", help="The limit for a meeting.")
    ] = None,
    retry: Annotated[
        bool, typer.Option("--retry", help="Run again those that did not finish.")
    ] = False,
    no_score: Annotated[
        bool, typer.Option("--no-score", help="Leave scoring to `itogi bench score`.")
    ] = False,
    judge: options.Judge = None,
    judge_url: options.JudgeUrl = None,
    judge_model: options.JudgeModel = None,
    judge_prompts: options.JudgePrompts = None,
    questioner: options.Questioner = None,
    questions: options.Questions = None,
    team: TeamOption = None,
    workers: WorkersOption = False,
) -> None:
    """Run configurations over meetings, score the results and report."""
    from itogi.bench.commands import Panel, run_bench
    from itogi.bench.meetings import find_meetings
    from itogi.bench.plan import crossed, read_plan, summaries_in

    with errors_as_exits(), Models(progress=show_progress) as models:
        chosen = [*(read_plan(plan) if plan else ()), *map(summaries_in, summaries or ())]
        names: list[str | None] = [*options.listed(tiers)]
        if not names and (base_url or model or not chosen):
            names = [None if base_url or model else "lite"]
        shared = {"base_url": base_url, "model": model, "prompts": prompts, "reading": reading}
        built = list(crossed(names, options.listed(strategies) or ["ledger"], **shared, raw=raw))
        if (raw or prompts or reading or strategies != "ledger") and not any(
            one.has_model for one in built
        ):
            raise InputError(
                "--strategies, --reading, --prompts and --raw are for a tier with a model",
                "Name one in --tiers, or set them in the plan",
            )
        panel = Panel(judge, judge_url, judge_model, questioner, judge_prompts, questions)
        found = find_meetings(meetings or (), options.listed(only))
        if workers:
            refuse_with_workers(
                base_url=base_url, model=model, prompts=prompts, plan=plan, team=team
            )
            refuse_with_workers(
                summaries=summaries, retry=retry, no_score=no_score, questions=questions
            )
            refuse_with_workers(judge_url=judge_url, judge_model=judge_model, questioner=questioner)
            refuse_with_workers(judge_prompts=judge_prompts)
            made = bench_from_workers(
                output,
                found,
                models,
                tier="lite" if judge in (None, "embedded") else judge,
                tiers=names,
                strategies=options.listed(strategies),
                only=() if meetings else options.listed(only),
                reading=reading,
                raw=raw,
                repeat=repeat,
                timeout=timeout,
            )
        else:
            scoring = None if no_score else panel
            inputs = Inputs(models, team=team)
            made = run_bench(
                output, [*built, *chosen], found, inputs, scoring, repeat, timeout, retry
            )
    _conclude(made, output)


@bench.command()
def score(
    results: options.ResultsArgument = options.RESULTS,
    judge: options.Judge = None,
    judge_url: options.JudgeUrl = None,
    judge_model: options.JudgeModel = None,
    judge_prompts: options.JudgePrompts = None,
    questioner: options.Questioner = None,
    questions: options.Questions = None,
    team: TeamOption = None,
) -> None:
    """Score a run again, after editing its questions or with another judge."""
    from itogi.bench.commands import Panel, score_bench

    panel = Panel(judge, judge_url, judge_model, questioner, judge_prompts, questions)
    with errors_as_exits(), Models(progress=show_progress) as models:
        made = score_bench(results, Inputs(models, team=team), panel)
    _conclude(made, results)


@bench.command()
def report(
    results: options.ResultsArgument = options.RESULTS,
    against: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="An earlier run. A regression exits with 4."),
    ] = None,
    tolerance: Annotated[
        float, typer.Option(min=0, help="A larger fall is a regression even if it is not clear.")
    ] = 0.1,
    format: Annotated[
        Literal["text", "md", "json", "html"] | None,
        typer.Option(help="What to write.", show_default="by -o, else text"),
    ] = None,
    output: OutputOption = None,
    details: Annotated[
        bool, typer.Option("--details", help="Add each missed question and failed claim to text.")
    ] = False,
) -> None:
    """Report on a run, or compare it with an earlier one."""
    from itogi.bench.reporting.comparison import compared
    from itogi.bench.reporting.formats import write_report
    from itogi.bench.reporting.report import report_of
    from itogi.bench.results import Results

    with errors_as_exits():
        form = chosen_format(format, output, ("text", "md", "json", "html"))
        made = report_of(Results(results))
        if against:
            made = compared(made, report_of(Results(against)), tolerance)
        deliver(write_report(made, form, details), output)
    if any(change.regressions for change in made.changes):
        raise typer.Exit(FAULTS_FOUND)


@bench.command()
def accept(
    results: options.ResultsArgument,
    configuration: Annotated[str, typer.Argument(help="Its name in the report.")],
    meeting: Annotated[str, typer.Argument(help="Its name in the report.")],
    reason: Annotated[str, typer.Option(help="Why.")],
    reject: Annotated[bool, typer.Option("--reject", help="Reject it instead.")] = False,
    repeat: Annotated[int, typer.Option(min=1, metavar="N", help="Which repeat.")] = 1,
    by: Annotated[str | None, typer.Option(metavar="NAME", help="Who read it.")] = None,
) -> None:
    """Record that a person read a summary, and would or would not send it."""
    from itogi.bench.commands import saved_report
    from itogi.bench.results import Results
    from itogi.bench.review import review

    with errors_as_exits():
        review(results, configuration, meeting, reason, not reject, repeat, by)
        saved_report(Results(results))
    warn(f"{'Rejected' if reject else 'Accepted'} {configuration} on {meeting}.")


@bench.command()
def store(results: options.ResultsArgument = options.RESULTS) -> None:
    """Copy a run into the workspace, to read and review it in `itogi serve`."""
    from itogi.jobs.bench_reviews import store_results
    from itogi.workspace.space import open_workspace

    with errors_as_exits(), Models("lite") as models, open_workspace(models) as workspace:
        warn(f"Stored {results} as {store_results(workspace, results)}.")


@bench.command()
def judge(
    claims: Annotated[
        list[Path], typer.Argument(help="Files of claims that people labelled, or folders of them.")
    ],
    judge: options.Judge = None,
    judge_url: options.JudgeUrl = None,
    judge_model: options.JudgeModel = None,
    judge_prompts: options.JudgePrompts = None,
    half: Annotated[
        Literal["report", "tune", "all"],
        typer.Option(help="Which documents: change a judge by one half, and quote the other."),
    ] = "report",
    limit: Annotated[
        int | None, typer.Option(min=2, metavar="N", help="Only N claims of each file.")
    ] = None,
    format: Annotated[Literal["text", "json"], typer.Option(help="What to write.")] = "text",
) -> None:
    """Measure a judge on human labels. Reports then show the figure beside its scores."""
    from itogi.bench.accuracy import Record, measure, remember
    from itogi.bench.judges import judge_named, judge_of

    files = [
        file for one in claims for file in (sorted(one.glob("*.json*")) if one.is_dir() else [one])
    ]
    with (
        errors_as_exits(),
        judge_named(judge, judge_url, judge_model, judge_prompts, show_progress) as models,
    ):
        if not files:
            raise InputError("There are no .json or .jsonl files there", "Give a file of claims")
        judging, measured = judge_of(models), []
        for file in files:
            measured.append(measure(models, file, half, limit))
            remember(judging.id, models.settings.home, measured[-1])
            if format == "text":
                print(f"{judging.judge}: {measured[-1]}")
    if format == "json":
        print(Record(judge=str(judging.judge), sets=tuple(measured)).model_dump_json(indent=1))


bench.command()(needles)
bench.command()(coverage)


def _conclude(made: "Report", folder: Path) -> None:
    from itogi.bench.reporting.formats import write_report

    deliver(write_report(made, "text"), None)
    if not made.rows:
        warn("Nothing could be run. Mend what is named above, or use --tiers lite.")
        raise typer.Exit(NO_RESULT)
    warn(f"The full report is {folder / 'report.html'}")
    if made.unreadable:
        raise typer.Exit(INCOMPLETE)
