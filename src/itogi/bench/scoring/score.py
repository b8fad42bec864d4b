"""What scoring finds out about one summary."""

from collections.abc import Iterable
from typing import Literal

from itogi.domain.check import Verdict
from itogi.domain.source import Frozen

Section = Literal["tasks", "decisions", "participants", "questions"]
Reply = Literal["yes", "partially", "no"]
CREDIT: dict[Reply, float] = {"yes": 1, "partially": 0.5, "no": 0}
FAILURES = {
    "answered": "answered question left open",
    "owner": "wrong owner",
    "twice": "one task, two owners",
    "done": "finished work as a task",
    "deadline": "deadline lost or changed",
    "fused": "facts fused or at odds",
}


class Answer(Frozen):
    """`reply` is None when the judge's could not be read."""

    section: Section
    question: str
    reply: Reply | None
    reason: str = ""


class Finding(Frozen):
    """`kind` is one of `FAILURES`, or the name of an adversarial trap."""

    kind: str
    text: str


class Score(Frozen):
    """`basis` stands for all that it was worked out from, and `questions` for the question set.

    `counts` has each measure that needs no judge, as a part and its whole.
    """

    basis: str
    questions: str | None = None
    answers: tuple[Answer, ...] = ()
    claims: tuple[Verdict, ...] = ()
    counts: dict[str, tuple[float, float]]
    failures: tuple[Finding, ...] = ()
    forbidden: tuple[Finding, ...] = ()
    is_labelled: bool = False
    problem: str | None = None

    @property
    def unscored(self) -> int:
        answers = sum(one.reply is None for one in self.answers)
        return answers + sum(one.supported is None for one in self.claims)

    @property
    def precision(self) -> float | None:
        return mean(one.supported for one in self.claims)

    def recall(self, section: Section | None = None) -> float | None:
        asked = (one for one in self.answers if section in (None, one.section))
        return mean(CREDIT[one.reply] for one in asked if one.reply)

    def share(self, measure: str) -> float | None:
        part, whole = self.counts.get(measure, (0, 0))
        return part / whole if whole else None


def mean(values: Iterable[float | None]) -> float | None:
    """What is unknown is left out. It is never a zero."""
    known = [value for value in values if value is not None]
    return sum(known) / len(known) if known else None
