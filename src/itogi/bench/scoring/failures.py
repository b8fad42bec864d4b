"""The six ways in which minutes usually go wrong."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from itogi.bench.labels import Label, Labels
from itogi.bench.scoring.items import Stated, is_match, matched
from itogi.bench.scoring.measures import is_same_owner
from itogi.bench.scoring.score import Finding
from itogi.checking.assertion import assertion_of, whens
from itogi.checking.layout import Entry
from itogi.checking.witness import Witness
from itogi.grounding.record import REACH

# Two lines that share this much of their subjects are about one thing.
SAME_SUBJECT = 0.7
SPRUNG = {"answered_question": "answered", "already_done": "done"}


def failures_in(items: Sequence[Stated], labels: Labels, witness: Witness) -> list[Finding]:
    found = [
        *_traps(items, labels, witness),
        *(one for pair in matched(labels.items, items) for one in _fields(*pair, witness)),
        *_pairs(items, labels, witness),
        *(("fused", item.text) for item in items if _is_fused(item, witness)),
    ]
    return [Finding(kind=kind, text=text) for kind, text in dict.fromkeys(found)]


def _traps(items: Sequence[Stated], labels: Labels, witness: Witness) -> Iterator[tuple[str, str]]:
    for item in items:
        # One turn may hold a real item beside the trap.
        is_real = any(is_match(item, label) for label in labels.items)
        for trap in () if is_real else labels.traps:
            is_there = item.kind == trap.must_not_be and item.segments & set(trap.segments)
            if is_there and trap.trap in SPRUNG:
                yield SPRUNG[trap.trap], item.text
        if any(time.is_past for time in witness.record.analysed(item.due_said or "").times[:1]):
            is_habit = any(word in str(item.due_said).lower() for word in ("every", "each", "кажд"))
            yield from [("done", item.text)] * (not is_habit)


def _fields(label: Label, item: Stated, witness: Witness) -> Iterator[tuple[str, str]]:
    is_known = "owner" in label.model_fields_set
    if is_known and item.owner and not is_same_owner(label.owner, item.owner):
        yield "owner", f"{item.text}: {item.owner}, not {label.owner or 'nobody'}"
    exact, written = (
        list(whens(witness.record.analysed(said or ""), witness.today))
        for said in (label.due_said, item.due_said)
    )
    is_kept = (label.due and label.due == item.due) or any(
        one.agrees_with(other) for one in exact for other in written
    )
    if any(one.marks for one in exact) and not is_kept:
        yield "deadline", f"{item.text}: {item.due_said or 'none'}, not {label.due_said}"


def _pairs(items: Sequence[Stated], labels: Labels, witness: Witness) -> Iterator[tuple[str, str]]:
    texts = {one: witness.record.text(one.text) for one in items if one.kind != "point"}
    for (first, own), (second, other) in combinations(texts.items(), 2):
        shared = min(witness.share(own, other.stems), witness.share(other, own.stems))
        is_same = shared >= SAME_SUBJECT and len(own.stems) > 1
        kinds, both = {first.kind, second.kind}, f"{first.text} / {second.text}"
        if kinds == {"task"} and first.owner and second.owner and first.owner != second.owner:
            fitting = [
                {at for at, label in enumerate(labels.items) if is_match(one, label)}
                for one in (first, second)
            ]
            # Two people may each have been given the same thing to do.
            if is_same and len(fitting[0] | fitting[1]) < 2:
                yield "twice", both
        figures = [{one.value for one in text.line.numbers} for text in (own, other)]
        is_at_odds = kinds == {"fact"} and all(figures) and figures[0].isdisjoint(figures[1])
        if is_same and ((is_at_odds and shared == 1) or kinds == {"decision", "question"}):
            yield "fused", both


def _is_fused(item: Stated, witness: Witness) -> bool:
    """Two of its figures are each in the source, and never in one passage."""
    figures = assertion_of(Entry(0, item.text), witness.record, witness.today).figures
    places = [
        [at for at, line in enumerate(witness.lines) if figure.is_in(line)]
        for figure in (figures if len(figures) > 1 else ())
    ]
    return any(
        min(abs(one - other) for one in first for other in second) > 2 * REACH
        for first, second in combinations(filter(None, places), 2)
    )
