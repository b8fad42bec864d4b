"""One run against an earlier one."""

from collections.abc import Iterator, Sequence

from itogi.bench.reporting.report import Case, Change, Report, Row, differences
from itogi.domain.errors import InputError

# A smaller fall is no regression, however steady.
NEGLIGIBLE = 0.01


def compared(after: Report, before: Report, tolerance: float) -> Report:
    """A fall over `tolerance` is a regression even where the meetings are too few to be sure."""
    for report in (before, after):
        if any(row.funnel.scored < row.funnel.complete for row in report.rows):
            raise InputError("A run has summaries with no current score", "Run `itogi bench score`")
    if after.judge_id != before.judge_id:
        raise InputError("The two runs had different judges", "Run `itogi bench score` on both")
    earlier = {row.name: row for row in before.rows}
    pairs = [
        (row, old)
        for row in after.rows
        if (old := earlier.get(row.name) or earlier.get(row.name.partition("@")[0]))
    ]
    if len(before.rows) == 1:
        pairs = pairs or [(row, before.rows[0]) for row in after.rows]
    changes = [one for new, old in pairs if (one := _change(new, old, tolerance))]
    if not changes:
        raise InputError(
            "The two runs share no configuration on the same meetings",
            "Give a configuration the same name in both",
        )
    used = {change.before for change in changes}
    notes = [f"{name} is only in the earlier run." for name in earlier if name not in used]
    return after.model_copy(update={"changes": tuple(changes), "notes": (*after.notes, *notes)})


def _change(after: Row, before: Row, tolerance: float) -> Change | None:
    new, old = _shared(after.cases, before.cases), _shared(before.cases, after.cases)
    if not new:
        return None
    asked = {(one.meeting, one.score.questions) for one in (*new, *old) if one.score}
    if len(asked) > len({meeting for meeting, _ in asked}):
        raise InputError(
            "The two runs were asked different questions",
            "Run `itogi bench score` on one with --questions, naming the other's questions folder",
        )
    complete, found = (_complete(old), _complete(new)), differences(new, old)
    regressions = [
        f"{name} fell by {-one.mean:.2f}"
        for name, one in found.items()
        if -one.mean > (min(NEGLIGIBLE, tolerance) if one.outcome == "worse" else tolerance)
    ]
    if complete[1] < complete[0]:
        regressions.insert(0, "fewer summaries are complete")
    regressions += [f"new: {one}" for one in sorted({*_forbidden(new)} - {*_forbidden(old)})]
    return Change(
        name=after.name,
        before=before.name,
        changed=tuple(after.fingerprint.differences(before.fingerprint)),
        complete=complete,
        differences=found,
        regressions=tuple(regressions),
    )


def _shared(own: Sequence[Case], other: Sequence[Case]) -> list[Case]:
    meetings = {(one.meeting, one.attempt.transcript) for one in other}
    return [one for one in own if (one.meeting, one.attempt.transcript) in meetings]


def _complete(cases: Sequence[Case]) -> float:
    return round(sum(not case.attempt.stop for case in cases) / len(cases), 4)


def _forbidden(cases: Sequence[Case]) -> Iterator[str]:
    for case in cases:
        for finding in case.score.forbidden if case.score else ():
            yield f"{finding.kind} in {case.meeting}"
