"""The judge that needs no chat model. A claim is as sound as its weakest part."""

import math
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path

from itogi.checking.assertion import assertion_of
from itogi.checking.cues import reason
from itogi.checking.inquiry import Inquiry, Part
from itogi.checking.layout import Entry
from itogi.checking.signs.people import person_part
from itogi.checking.signs.sense import negation_part, state_part, subject_part
from itogi.checking.signs.values import deadline_part, figure_part
from itogi.checking.witness import Witness
from itogi.domain.check import Flaw, Verdict
from itogi.domain.source import Frozen
from itogi.grounding.record import ABOUT, MOST_QUOTES

EMBEDDED = "embedded"
CALIBRATION = Path(__file__).with_name("calibration.json")
BIAS = "bias"


class Calibration(Frozen):
    """The log-odds that each sign adds to its part's being right."""

    weights: Mapping[Flaw, Mapping[str, float]]

    def chance(self, part: Part) -> float:
        if part.is_refuted:
            return 0.0
        weights = self.weights[part.flaw]
        signs = (weights[name] * float(value) for name, value in part.signs.items())
        return 1 / (1 + math.exp(-weights[BIAS] - sum(signs)))


@cache
def load_calibration() -> Calibration:
    return Calibration.model_validate_json(CALIBRATION.read_bytes())


def inquire(entry: Entry, witness: Witness) -> Inquiry:
    claim = assertion_of(entry, witness.record, witness.today)
    return Inquiry(claim, witness, witness.find(claim.subject))


def parts_of(inquiry: Inquiry) -> list[Part]:
    """The subject comes first."""
    claim = inquiry.claim
    return [
        subject_part(inquiry),
        negation_part(inquiry),
        state_part(inquiry),
        *(person_part(inquiry, doer) for doer in claim.doers),
        *(figure_part(inquiry, figure) for figure in claim.figures),
        *(deadline_part(inquiry, time) for time in claim.times),
    ]


def judge(entry: Entry, witness: Witness) -> Verdict:
    inquiry, calibration = inquire(entry, witness), load_calibration()
    parts = parts_of(inquiry)
    chances = [(calibration.chance(part), part) for part in parts if part.is_checkable]
    score = min(chance for chance, _ in chances)
    # Who does a thing and by when is idle to dispute if the thing was never said.
    subject = chances[0]
    is_elsewhere = subject[0] < 0.5 and inquiry.found.fit.max() < ABOUT
    worst = (subject if is_elsewhere else min(chances, key=lambda pair: pair[0]))[1]
    verdict = Verdict(
        line=entry.line,
        text=entry.whole,
        supported=False,
        reason=worst.complaint,
        flaw=worst.flaw,
        score=round(score, 3),
    )
    sentences: Iterable[int] = () if is_elsewhere else (*worst.sentences, *inquiry.stating)
    if score >= 0.5:
        unchecked = next((part for part in parts if not part.is_checkable), None)
        why = unchecked.complaint if unchecked else reason("supported", witness.language)
        supported = None if unchecked else True
        verdict = verdict.model_copy(update={"supported": supported, "reason": why, "flaw": None})
        details = (part for part in parts if part.flaw in ("person", "figure", "deadline"))
        first, *others = inquiry.stating
        sentences = (first, *(at for part in details for at in part.sentences[-1:]), *others)
    quoted = list(dict.fromkeys(sentences))[:MOST_QUOTES]
    evidence = witness.record.quotes(quoted, inquiry.claim.subject)[:MOST_QUOTES]
    return verdict.model_copy(update={"evidence": evidence})
