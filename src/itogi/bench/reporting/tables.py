"""What every format of the report says, as tables and lines of plain text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from itogi.bench.reporting.report import Case, Report, Row
from itogi.bench.reporting.statistics import Difference, Estimate
from itogi.bench.scoring.questions import SECTIONS
from itogi.bench.scoring.score import FAILURES
from itogi.checking.embedded import EMBEDDED
from itogi.writers.captions import plain

NONE = "—"


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""


@dataclass(frozen=True)
class Fault:
    """One line of a summary's drill-down."""

    label: str
    text: str
    reason: str = ""
    quote: str = ""


def tables_of(report: Report) -> list[Table]:
    scored = [row for row in report.rows if row.funnel.scored]
    tables = [
        _changes(report),
        _leaderboard(report),
        _funnel(report.rows),
        _by_section(scored if report.judge else ()),
        _counts(scored),
        _failures(scored),
    ]
    return [table for table in tables if table.rows]


def remarks(report: Report) -> Iterator[str]:
    yield from (f"Skipped {name}: {why}" for name, why in report.skipped.items())
    yield from (f"Left out {name}: {why}." for name, why in report.unreadable.items())
    yield from report.notes


def faults_of(case: Case) -> Iterator[Fault]:
    if stop := case.attempt.stop:
        yield Fault(f"Not {stop.stage}", stop.reason)
    yield from (Fault("Repaired", one) for one in case.attempt.repairs)
    if word := case.review:
        yield Fault("Accepted" if word.is_accepted else "Rejected", word.reason, word.by or "")
    if not case.score:
        return
    for one in case.score.answers:
        if one.reply != "yes":
            label = {"no": "Missed", "partially": "Partly", None: "Unscored"}[one.reply]
            yield Fault(label, one.question, one.reason)
    for claim in case.score.claims:
        if not claim.supported:
            label = "Unscored" if claim.supported is None else "Unsupported"
            quote = " … ".join(one.quote for one in claim.evidence[:2])
            yield Fault(label, claim.text, claim.reason, quote)
    for finding in (*case.score.forbidden, *case.score.failures):
        label = FAILURES.get(finding.kind, finding.kind.replace("_", " "))
        yield Fault(label.capitalize(), finding.text)


def case_title(case: Case) -> str:
    facts = [f"repeat {case.repeat}"] * (case.repeat > 1)
    if case.attempt.stop:
        facts.append(f"not {case.attempt.stop.stage}")
    if case.score and (case.score.answers or case.score.claims):
        facts += [
            f"recall {share(case.score.recall())}",
            f"precision {share(case.score.precision)}",
        ]
    if case.attempt.seconds is not None:
        facts.append(seconds(case.attempt.seconds))
    return plain(f"{case.meeting}: {', '.join(facts)}" if facts else case.meeting)


def share(value: float | None) -> str:
    return NONE if value is None else f"{value:.2f}"


def seconds(value: float | None) -> str:
    return NONE if value is None else f"{value:.{1 if value < 10 else 0}f} s"


def _interval(value: Estimate | None) -> str:
    if value is None or value.low is None:
        return share(value.mean if value else None)
    return f"{value.mean:.2f} ({share(value.low)}–{share(value.high)})"


def _of(part: float, whole: float) -> str:
    return f"{part:g}/{whole:g}" if whole else NONE


def _headlines(report: Report) -> list[str]:
    return ["recall", "precision"] if report.judge else ["item recall", "item precision"]


def _gaps(differences: dict[str, Difference], names: Sequence[str]) -> str:
    known = {name: differences[name] for name in names if name in differences}
    clear = [
        f"{name} {one.outcome} ({one.mean:+.2f})"
        for name, one in known.items()
        if one.outcome != "no clear difference"
    ]
    return ", ".join(clear) or ("no clear difference" if known else NONE)


def _leaderboard(report: Report) -> Table:
    names = _headlines(report)
    header = ["Configuration", "Complete", *map(str.capitalize, names), "Time", "Tokens", "Cost"]
    rows = [
        [
            row.name,
            _of(row.funnel.complete, row.funnel.attempted),
            *(_interval(row.estimates.get(name)) for name in names),
            seconds(row.median_seconds),
            f"{row.median_tokens:.0f}" if row.median_tokens else NONE,
            NONE if row.mean_cost is None else f"{row.mean_cost:.4f}",
            _gaps(row.against_leader, names),
        ]
        for row in report.rows
    ]
    method = (
        "Quality is of complete summaries only, with 95% intervals by bootstrap over meetings. "
        "Time and tokens are medians for a meeting, and cost is the mean."
    )
    return Table("Leaderboard", [*header, "Against the first"], rows, f"{_judge(report)} {method}")


def _judge(report: Report) -> str:
    if report.judge is None:
        return "No judge was used."
    measured = "; ".join(map(str, report.judge_accuracy))
    lines = [f"Judge: {report.judge}, {measured or 'not measured: run `itogi bench judge`'}."]
    if report.judge == EMBEDDED:
        lines.append(
            "It consults lite's ledger, so it overrates the precision of whatever rests on that."
        )
    if report.question_authors:
        lines.append(f"Questions: {', '.join(report.question_authors)}.")
    return " ".join(lines)


def _funnel(rows: Sequence[Row]) -> Table:
    header = ["Finished", "Parsed", "Repaired", "Complete", "Retried", "Scored", "Accepted"]
    cells = []
    for row in rows:
        one = row.funnel
        stages = [
            _of(one.finished, one.attempted),
            _of(one.parsed, one.finished),
            str(one.repaired),
        ]
        stages += [_of(one.complete, one.parsed), str(one.retried), _of(one.scored, one.complete)]
        cells.append([row.name, *stages, _of(one.accepted, one.reviewed), str(row.unscored)])
    note = (
        "Each stage is out of those that passed the one before, and Accepted out of those that a "
        "person reviewed. Repaired: parsed once unwrapped. Retried: complete after failed calls."
    )
    return Table("Funnel", ["Configuration", *header, "Unscored verdicts"], cells, note)


def _by_section(rows: Sequence[Row]) -> Table:
    cells = [[row.name, *map(share, row.recall_by_section.values())] for row in rows]
    header = ["Open questions" if one == "questions" else one.capitalize() for one in SECTIONS]
    return Table("Recall by section", ["Configuration", *header], cells)


def _counts(rows: Sequence[Row]) -> Table:
    """Configurations run across here, since the measures are many."""

    def cell(row: Row, name: str) -> str:
        part, whole = row.counts.get(name, (0, 0))
        return share(part / whole) if whole and name.startswith("ROUGE") else _of(part, whole)

    names = dict.fromkeys(name for row in rows for name in row.counts)
    cells = [[name[0].upper() + name[1:], *(cell(row, name) for row in rows)] for name in names]
    return Table("Without a judge", ["Measure", *(row.name for row in rows)], cells)


def _failures(rows: Sequence[Row]) -> Table:
    cells = [
        [label.capitalize(), *(str(row.failures.get(kind, 0)) for row in rows)]
        for kind, label in FAILURES.items()
    ]
    for kind in dict.fromkeys(kind for row in rows for kind in row.forbidden):
        label = f"Forbidden text: {kind.replace('_', ' ')}"
        cells.append([label, *(str(row.forbidden.get(kind, 0)) for row in rows)])
    return Table("Failures", ["Failure", *(row.name for row in rows)], cells if rows else [])


def _changes(report: Report) -> Table:
    names = _headlines(report)
    rows = [
        [
            one.name if one.name == one.before else f"{one.before} → {one.name}",
            ", ".join(one.changed) or "nothing",
            f"{one.complete[0]:.0%} → {one.complete[1]:.0%}",
            *(f"{gap.mean:+.2f}" if (gap := one.differences.get(name)) else NONE for name in names),
            f"REGRESSION: {'; '.join(one.regressions)}"
            if one.regressions
            else _gaps(one.differences, names),
        ]
        for one in report.changes
    ]
    header = ["Configuration", "Changed", "Complete", *map(str.capitalize, names), "Outcome"]
    return Table("Against the earlier run", header, rows)


def fingerprints(report: Report) -> Iterator[tuple[str, str]]:
    for row in report.rows:
        parts = (f"{name.replace('_', ' ')}: {value}" for name, value in row.fingerprint if value)
        yield row.name, f"{row.fingerprint.id} ({'; '.join(parts)})"
