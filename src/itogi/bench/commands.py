"""The bench's use cases."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from itogi.app.inputs import Inputs
from itogi.app.models import Models
from itogi.bench.judges import NOBODY, judge_named
from itogi.bench.meetings import Meeting
from itogi.bench.plan import Configuration
from itogi.bench.reporting.formats import write_report
from itogi.bench.reporting.report import Report, report_of
from itogi.bench.results import Results, held
from itogi.bench.runner import Runner, check_plan
from itogi.bench.scoring.scorer import Scorer
from itogi.domain.progress import Progress
from itogi.writers.files import write_atomically

SAVED_FORMATS = ("md", "json", "html")


@dataclass(frozen=True)
class Panel:
    """`judge` and `questioner` are tiers, or `embedded`. With no questioner, the judge asks."""

    judge: str | None = None
    base_url: str | None = None
    model: str | None = None
    questioner: str | None = None
    prompts: Path | None = None
    questions: Path | None = None

    @contextmanager
    def seated(self, progress: Progress | None) -> Iterator[tuple[Models | None, Models]]:
        with judge_named(self.judge, self.base_url, self.model, self.prompts, progress) as judge:
            answering = None if self.judge == NOBODY else judge
            if not self.questioner:
                yield answering, judge
                return
            with judge_named(self.questioner, None, None, self.prompts, progress) as questioner:
                yield answering, questioner


def run_bench(
    root: Path,
    configurations: Sequence[Configuration],
    meetings: Sequence[Meeting],
    inputs: Inputs,
    panel: Panel | None,
    repeats: int = 1,
    timeout: float | None = None,
    retry: bool = False,
) -> Report:
    """With no `panel`, scoring is left for later."""
    check_plan(configurations)
    inputs.check()
    with (panel or Panel()).seated(inputs.models.progress) as judges, held(root, True) as results:
        Runner(results, inputs, repeats, timeout, retry).run(configurations, meetings)
        if panel:
            Scorer(results, inputs, *judges, panel.questions).run()
        return saved_report(results)


def score_bench(root: Path, inputs: Inputs, panel: Panel) -> Report:
    with panel.seated(inputs.models.progress) as judges, held(root) as results:
        Scorer(results, inputs, *judges, panel.questions).run()
        return saved_report(results)


def saved_report(results: Results) -> Report:
    report = report_of(results)
    for format in SAVED_FORMATS:
        write_atomically(results.root / f"report.{format}", write_report(report, format))
    return report
