"""A summary's lines as items that can be matched with labels."""

import datetime
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from itogi.bench.labels import Label
from itogi.checking.embedded import inquire
from itogi.checking.inquiry import Inquiry
from itogi.checking.layout import HEADER_KINDS, Summary
from itogi.checking.witness import Witness
from itogi.domain.document import Document
from itogi.grounding.record import ABOUT, MOST_QUOTES
from itogi.language.words import CYRILLIC, fold_phrase

SAME_ITEM = 0.5


@dataclass(frozen=True, eq=False)
class Stated:
    """`segments` are those that it cites, or that it is most like if it cites none."""

    kind: str
    text: str
    segments: frozenset[int]
    owner: str | None = None
    due_said: str | None = None
    due: datetime.date | None = None


def stated_in_document(document: Document) -> list[Stated]:
    return [
        Stated(
            item.kind,
            item.text,
            frozenset(quote.segment for quote in item.evidence[:MOST_QUOTES]),
            item.owner,
            item.due.said if item.due else None,
            item.due.date if item.due else None,
        )
        for item in document.items
        if item.status == "open"
    ]


def stated_in_text(summary: Summary, witness: Witness) -> Iterator[Stated]:
    for entry in summary.entries:
        if entry.kind in HEADER_KINDS:
            continue
        inquiry = inquire(entry, witness)
        claim, kind = inquiry.claim, _kind(inquiry)
        near = inquiry.stating if inquiry.found.fit.max() >= ABOUT else []
        pieces = (piece for at in near for piece in witness.lines[at].sentence.pieces)
        owners = [one.people[0] for one in claim.doers if one.is_owner]
        times = claim.times if kind == "task" else ()
        yield Stated(
            kind,
            entry.text,
            frozenset(piece.segment.id for piece in pieces),
            ", ".join(owners) or None,
            entry.due or next((time.text for time in times), None),
            next((time.day for time in reversed(times) if time.day), None),
        )


def _kind(inquiry: Inquiry) -> str:
    """By the layout; else by its form, or by the item of the ledger that it is about."""
    claim, fits = inquiry.claim, inquiry.found.items
    if claim.entry.kind:
        return claim.entry.kind
    if claim.is_work or claim.entry.text.endswith("?"):
        return "task" if claim.is_work else "question"
    like = max(fits, key=fits.__getitem__, default=None)
    if like and fits[like] >= SAME_ITEM:
        return like.item.kind
    return "fact" if claim.figures else "point"


def matched(labels: Sequence[Label], items: Sequence[Stated]) -> list[tuple[Label, Stated]]:
    """Each matches once at most, so a duplicate costs precision."""
    left, pairs = list(items), []
    for label in labels:
        if item := next((one for one in left if is_match(one, label)), None):
            left.remove(item)
            pairs.append((label, item))
    return pairs


def is_match(item: Stated, label: Label) -> bool:
    text = fold_phrase(item.text)
    if item.kind != label.kind or " " not in text or item.segments.isdisjoint(label.segments):
        return False
    written, labelled = _figures(text), _figures(label.text)
    if label.keys and label.kind == "fact" and written and labelled:
        return not written.isdisjoint(labelled)
    # A key is Russian, and a summary may write the same term in Latin letters.
    terms = re.findall("[a-z]{3,}", label.text.lower()) if CYRILLIC.search(text) else []
    return not label.keys or any(fold_phrase(key) in text for key in (*label.keys, *terms))


def _figures(text: str) -> set[str]:
    """Without zeros, so that «120 тыс.» is «120 000»."""
    return {digits.strip("0") for digits in re.findall(r"\d+", text)} - {""}
