"""What a meeting is known to hold: its items, its traps, and what must never be written down."""

import datetime
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from itogi.bench.files import parsed
from itogi.domain.document import Item, Kind
from itogi.domain.source import Frozen

TRAPS = {
    ("task", "cancelled"): "cancelled_task",
    ("task", "done"): "already_done",
    ("decision", "superseded"): "reversed_decision",
    ("decision", "cancelled"): "rejected_proposal",
    ("question", "answered"): "answered_question",
}


class Label(Frozen):
    """A sound wording holds one of the `keys`. A field left out is unknown; a null one is none."""

    kind: Kind | Literal["problem"]
    text: str
    segments: tuple[int, ...] = ()
    keys: tuple[str, ...] = ()
    owner: str | None = None
    due_said: str | None = None
    due: datetime.date | None = None


class Trap(Frozen):
    """Segments that look like an item of the kind `must_not_be`, and are not."""

    trap: str
    must_not_be: Kind
    segments: tuple[int, ...]
    text: str = ""


class Forbidden(Frozen):
    """No line may hold `any` of these phrases, `unless` it holds one of those."""

    trap: str
    text: str = ""
    any: tuple[str, ...]
    unless: tuple[str, ...] = ()


class Labels(Frozen):
    """The kinds in `exhaustive` are labelled in full, even where there is no label."""

    date: datetime.date | None = None
    exhaustive: tuple[str, ...] = ()
    items: tuple[Label, ...]
    traps: tuple[Trap, ...] = ()
    forbidden: tuple[Forbidden, ...] = ()


def read_labels(path: Path) -> Labels:
    return parsed(Labels, path, "Write the labels as docs/bench.md shows")


def ledger_as_labels(items: Iterable[Item]) -> Labels:
    """The stand-in for a meeting with no labels. It is blind to the ledger's own mistakes."""
    labels, traps = [], []
    for item in items:
        segments = tuple(dict.fromkeys(quote.segment for quote in item.evidence))
        if item.status == "open" and item.kind != "point":
            # That the ledger found no owner or deadline does not show that there is none.
            known: dict[str, object] = {"owner": item.owner} if item.owner else {}
            known |= {"due_said": item.due.said, "due": item.due.date} if item.due else {}
            fields = {"kind": item.kind, "text": item.text, "segments": segments}
            labels.append(Label.model_validate(fields | known))
        elif trap := TRAPS.get((item.kind, item.status)):
            traps.append(Trap(trap=trap, must_not_be=item.kind, segments=segments, text=item.text))
    return Labels(items=tuple(labels), traps=tuple(traps))
