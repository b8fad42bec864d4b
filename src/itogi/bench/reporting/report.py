"""The report as data. The field names are its JSON format."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from statistics import median
from typing import Literal

from itogi.app.settings import load_settings
from itogi.bench.accuracy import Accuracy, known_accuracy
from itogi.bench.fingerprint import Fingerprint
from itogi.bench.gate import STAGES
from itogi.bench.reporting.statistics import Difference, Estimate, difference, estimate
from itogi.bench.results import Attempt, Entrant, Results, Review
from itogi.bench.review import review_of
from itogi.bench.scoring.questions import FROM_LEDGER, SECTIONS, read_quiz
from itogi.bench.scoring.score import Score, mean
from itogi.bench.scoring.scorer import current_score
from itogi.domain.source import Frozen

Measure = Callable[[Score], float | None]
HEADLINES: dict[str, Measure] = {
    "recall": lambda score: score.recall(),
    "precision": lambda score: score.precision,
    "item recall": lambda score: score.share("item recall"),
    "item precision": lambda score: score.share("item precision"),
}
FEWEST_TELLING = 5


class Case(Frozen):
    meeting: str
    repeat: int
    attempt: Attempt
    score: Score | None = None
    review: Review | None = None


class Funnel(Frozen):
    """Each stage's denominator is the one before it; that of `accepted` is `reviewed`."""

    attempted: int
    finished: int
    parsed: int
    repaired: int
    retried: int
    complete: int
    scored: int
    reviewed: int
    accepted: int


class Row(Frozen):
    """Time, tokens and cost are for one meeting. `against_leader` is by paired comparison."""

    name: str
    fingerprint: Fingerprint
    funnel: Funnel
    quality: float | None
    estimates: dict[str, Estimate]
    recall_by_section: dict[str, float | None]
    unscored: int
    median_seconds: float | None
    median_tokens: float | None
    mean_cost: float | None
    counts: dict[str, tuple[float, float]]
    failures: dict[str, int]
    forbidden: dict[str, int]
    against_leader: dict[str, Difference]
    cases: tuple[Case, ...]


class Change(Frozen):
    """A configuration against an earlier run of it. `regressions` says what got worse."""

    name: str
    before: str
    changed: tuple[str, ...]
    complete: tuple[float, float]
    differences: dict[str, Difference]
    regressions: tuple[str, ...]


class Report(Frozen):
    """`rows` are ranked by the share that is complete, then by quality."""

    format_version: Literal[1] = 1
    meetings: int
    judge: str | None
    judge_id: str | None
    judge_accuracy: tuple[Accuracy, ...]
    question_authors: tuple[str, ...]
    skipped: dict[str, str]
    unreadable: dict[str, str]
    notes: tuple[str, ...]
    rows: tuple[Row, ...]
    changes: tuple[Change, ...] = ()


def report_of(results: Results) -> Report:
    index, judging = results.index, results.index.judging
    rows = [_row(one, list(_cases(results, one))) for one in index.entrants]
    rows = [row for row in rows if row.cases]
    rows.sort(key=lambda row: (-row.funnel.complete / row.funnel.attempted, -(row.quality or 0)))
    paths = map(results.questions, index.meetings if judging and judging.judge else ())
    authors = tuple(dict.fromkeys(read_quiz(path).author for path in paths if path.exists()))
    meetings = len(index.meetings) - len(index.unreadable)
    return Report(
        meetings=meetings,
        judge=judging.judge if judging else None,
        judge_id=judging.id if judging else None,
        judge_accuracy=known_accuracy(judging.id, load_settings().home) if judging else (),
        question_authors=authors,
        skipped=index.skipped,
        unreadable=index.unreadable,
        notes=tuple(_notes(rows, authors, meetings)),
        rows=(*rows[:1], *(_beside(row, rows[0]) for row in rows[1:])),
    )


def by_meeting(cases: Iterable[Case], measure: Measure) -> dict[str, float]:
    values = defaultdict(list)
    for case in cases:
        values[case.meeting].append(measure(case.score) if case.score else None)
    return {name: value for name, some in values.items() if (value := mean(some)) is not None}


def _cases(results: Results, entrant: Entrant) -> Iterator[Case]:
    for meeting in results.index.meetings:
        for place in results.places(entrant, meeting):
            if attempt := place.attempt(meeting):
                yield Case(
                    meeting=meeting.name,
                    repeat=place.repeat,
                    attempt=attempt,
                    score=None if attempt.stop else current_score(results, meeting, place),
                    review=None if attempt.stop else review_of(place),
                )


def _row(entrant: Entrant, cases: Sequence[Case]) -> Row:
    scores, attempts = [one.score for one in cases if one.score], [one.attempt for one in cases]
    found = {name: estimate(by_meeting(cases, measure)) for name, measure in HEADLINES.items()}
    estimates = {name: one for name, one in found.items() if one}
    counts: dict[str, tuple[float, float]] = {}
    for name, (part, whole) in (pair for score in scores for pair in score.counts.items()):
        counts[name] = counts.get(name, (0, 0))[0] + part, counts.get(name, (0, 0))[1] + whole
    # A failure may be quick, so it would flatter the time; it stands in only if nothing passed.
    timed = [one for one in attempts if one.seconds is not None]
    timed = [one for one in timed if not one.stop] or timed
    return Row(
        name=entrant.name,
        fingerprint=entrant.fingerprint,
        funnel=_funnel(cases),
        quality=_quality(estimates),
        estimates=estimates,
        recall_by_section={
            section: mean(by_meeting(cases, lambda one: one.recall(section)).values())  # noqa: B023
            for section in SECTIONS
        },
        unscored=sum(score.unscored for score in scores),
        median_seconds=median(one.seconds or 0 for one in timed) if timed else None,
        median_tokens=(
            median(one.prompt_tokens + one.completion_tokens for one in timed) if timed else None
        ),
        mean_cost=mean(one.cost for one in attempts),
        counts=counts,
        failures=Counter(one.kind for score in scores for one in score.failures),
        forbidden=Counter(one.kind for score in scores for one in score.forbidden),
        against_leader={},
        cases=tuple(cases),
    )


def _funnel(cases: Sequence[Case]) -> Funnel:
    def passing(stages: int) -> list[Attempt]:
        attempts = (case.attempt for case in cases)
        return [one for one in attempts if not one.stop or one.stop.stage not in STAGES[:stages]]

    reviews = [case.review for case in cases if case.review]
    return Funnel(
        attempted=len(cases),
        finished=len(passing(1)),
        parsed=len(passing(2)),
        repaired=sum(bool(one.repairs) for one in passing(2)),
        retried=sum(bool(one.retries) for one in passing(3)),
        complete=len(passing(3)),
        scored=sum(case.score is not None for case in cases),
        reviewed=len(reviews),
        accepted=sum(one.is_accepted for one in reviews),
    )


def _quality(estimates: dict[str, Estimate]) -> float | None:
    """The harmonic mean of recall and precision: the judge's, or with no judge the labels'."""
    prefix = "" if estimates.keys() & {"recall", "precision"} else "item "
    recall, precision = (estimates.get(f"{prefix}{name}") for name in ("recall", "precision"))
    if not recall or not precision:
        return None
    return round(2 * recall.mean * precision.mean / (recall.mean + precision.mean or 1), 4)


def differences(own: Sequence[Case], other: Sequence[Case]) -> dict[str, Difference]:
    found = {
        name: difference(by_meeting(own, measure), by_meeting(other, measure))
        for name, measure in HEADLINES.items()
    }
    return {name: one for name, one in found.items() if one}


def _beside(row: Row, leader: Row) -> Row:
    return row.model_copy(update={"against_leader": differences(row.cases, leader.cases)})


def _notes(rows: Sequence[Row], authors: Sequence[str], meetings: int) -> Iterator[str]:
    scores = [case.score for row in rows for case in row.cases if case.score]
    if waiting := sum(row.funnel.complete - row.funnel.scored for row in rows):
        yield f"{waiting} complete summaries have no current score: run `itogi bench score`."
    for row in rows:
        if (count := len({case.meeting for case in row.cases})) < meetings:
            yield f"{row.name} was run on {count} of the {meetings} meetings."
    if rows[1:] and meetings < FEWEST_TELLING:
        yield (
            f"With fewer than {FEWEST_TELLING} meetings the intervals are too narrow, and even a "
            "large gap may not count as clear."
        )
    yield from dict.fromkeys(f"For some meetings {one.problem}." for one in scores if one.problem)
    if FROM_LEDGER in authors or not all(score.is_labelled for score in scores):
        what = "Questions and failures" if FROM_LEDGER in authors else "Failures"
        yield (
            f"{what} of meetings with no labels come from lite's own ledger, which favours lite "
            "and the ledger strategy."
        )
    for name in dict.fromkeys(row.name.partition("@")[0] for row in rows if "@" in row.name):
        prints = [row.fingerprint for row in rows if row.name.partition("@")[0] == name]
        changed = dict.fromkeys(part for one in prints for part in one.differences(prints[0]))
        if changed:
            yield f"The runs of {name} differ in {', '.join(changed)}, so they are not pooled."
