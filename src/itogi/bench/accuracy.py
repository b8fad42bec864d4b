"""How often a judge agrees with people."""

import random
from itertools import groupby
from pathlib import Path
from statistics import fmean

from itogi.app.checks import check_against, witness_of
from itogi.app.models import Models
from itogi.bench.files import store, stored
from itogi.bench.labelled_claims import Half, LabelledClaim, read_claims
from itogi.checking.layout import Entry, Summary
from itogi.domain.errors import InputError, ModelError
from itogi.domain.source import Frozen
from itogi.readers.any_file import source_in

# The embedded judge's, as `python -m training.judge` measured it.
SHIPPED = Path(__file__).with_name("embedded_accuracy.json")


class Accuracy(Frozen):
    """The two shares are of the true and of the false claims that got a verdict."""

    data: str
    half: Half
    claims: int
    unscored: int
    true_passed: float
    false_caught: float
    balanced_accuracy: float

    def __str__(self) -> str:
        unscored = f", {self.unscored} unscored" * bool(self.unscored)
        return (
            f"balanced accuracy {self.balanced_accuracy:.2f} on {self.data} "
            f"({self.claims} claims, {self.half}{' half' * (self.half != 'all')}{unscored}; "
            f"passes {self.true_passed:.0%} of true, catches {self.false_caught:.0%} of false)"
        )


class Record(Frozen):
    judge: str
    sets: tuple[Accuracy, ...] = ()


def measure(
    models: Models, path: Path, half: Half = "report", limit: int | None = None
) -> Accuracy:
    """A labelled text counts as passed when all of its claims are."""
    claims = read_claims(path, half)
    if limit and limit < len(claims):
        claims = random.Random(0).sample(claims, limit)
    if len({one.is_true for one in claims}) < 2:
        raise InputError(f"{path} needs both true and false claims", "Give more, or --half all")
    right: dict[bool, list[bool]] = {True: [], False: []}
    by_source = [list(some) for _, some in groupby(sorted(claims, key=_source), _source)]
    for done, some in enumerate(by_source):
        if not models.choice.chain:
            models.report("Judging", done, len(by_source))
        summary = Summary([Entry(line, one.text) for line, one in enumerate(some)])
        verdicts = check_against(summary, witness_of(source_in(some[0].source)), models).claims
        for line, one in enumerate(some):
            own = {verdict.supported for verdict in verdicts if verdict.line == line}
            if False in own or own == {True}:
                right[one.is_true].append((False not in own) == one.is_true)
    if not all(right.values()):
        raise ModelError("The judge gave too few verdicts to be measured", "Choose another judge")
    passed, caught = fmean(right[True]), fmean(right[False])
    return Accuracy(
        data=path.stem,
        half=half,
        claims=len(claims),
        unscored=len(claims) - sum(map(len, right.values())),
        true_passed=round(passed, 3),
        false_caught=round(caught, 3),
        balanced_accuracy=round((passed + caught) / 2, 3),
    )


def _source(claim: LabelledClaim) -> str:
    return claim.source


def known_accuracy(judge: str, home: Path) -> tuple[Accuracy, ...]:
    records = (stored(Record, path) for path in (SHIPPED, _place(judge, home)))
    sets = (one for record in records if record and record.judge == judge for one in record.sets)
    return tuple({(one.data, one.half): one for one in sets}.values())


def remember(judge: str, home: Path, accuracy: Accuracy) -> None:
    sets = {(one.data, one.half): one for one in (*known_accuracy(judge, home), accuracy)}
    store(_place(judge, home), Record(judge=judge, sets=tuple(sets.values())))


def _place(judge: str, home: Path) -> Path:
    return home / "judges" / f"{judge}.json"
