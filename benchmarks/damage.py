"""Damage good minutes step by step, and see whether the bench's scores fall.

python -m benchmarks.damage OUT [NAME...]

The good minutes are the bundled meetings' labels, written out in our layout. They enter the bench
as another product's summaries would.
"""

import random
import re
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from itogi.app.inputs import Inputs
from itogi.app.models import Models
from itogi.bench.commands import Panel, run_bench
from itogi.bench.meetings import Meeting, find_meetings
from itogi.bench.plan import Configuration
from itogi.bench.reporting.report import Row
from itogi.domain.document import Document, Due, Item
from itogi.writers.columns import in_columns
from itogi.writers.files import write_atomically
from itogi.writers.markdown import write_markdown

STEPS = (0.25, 0.5, 0.75)
FIGURE = re.compile(r"\d+")
Harm = Callable[[Item, Sequence[str]], Item | None]


def good_minutes(meeting: Meeting) -> Document:
    source, labels = meeting.read(Inputs(Models())), meeting.labels()
    assert labels
    items = [
        Item(
            id="",
            kind=one.kind,
            text=one.text,
            owner=one.owner,
            due=Due(said=one.due_said, date=one.due) if one.due_said else None,
            evidence=(),
        )
        for one in labels.items
    ]
    return Document(language=source.language, participants=source.speakers, items=tuple(items))


def with_next_owner(item: Item, people: Sequence[str]) -> Item:
    following = people[(people.index(item.owner) + 1) % len(people)]
    return item.model_copy(update={"owner": following})


def with_other_figure(item: Item, _: Sequence[str]) -> Item:
    text = FIGURE.sub(lambda found: str(int(found[0]) + 3), item.text, count=1)
    return item.model_copy(update={"text": text})


# Which items each harm can be done to, and the harm.
HARMS: dict[str, tuple[Callable[[Item, Sequence[str]], object], Harm]] = {
    "dropped": (lambda item, _: item.kind != "fact", lambda *_: None),
    "owners": (lambda item, people: item.owner in people, with_next_owner),
    "figures": (lambda item, _: FIGURE.search(item.text), with_other_figure),
}


def damaged(good: Document, name: str, share: float) -> Document:
    """Each step does the harm of the one before, and more."""
    (is_fit, harm), people = HARMS[name], good.participants
    fit = [item for item in good.items if is_fit(item, people)]
    random.Random(0).shuffle(fit)
    chosen = fit[: round(share * len(fit))]
    items = (harm(item, people) if item in chosen else item for item in good.items)
    return good.model_copy(update={"items": tuple(filter(None, items))})


def run(out: Path, names: Sequence[str]) -> dict[str, Row]:
    meetings, folders = find_meetings([], names), {}
    for meeting in meetings:
        good = good_minutes(meeting)
        versions = {"good": good}
        versions |= {f"{one}-{step}": damaged(good, one, step) for one in HARMS for step in STEPS}
        versions["empty"] = good.model_copy(update={"items": ()})
        for name, document in versions.items():
            folders[name] = out / "summaries" / name
            write_atomically(folders[name] / f"{meeting.name}.md", write_markdown(document, True))
    plan = [Configuration(name=name, summaries=folder) for name, folder in folders.items()]
    report = run_bench(out / "results", plan, meetings, Inputs(Models()), Panel())
    rows = {row.name: row for row in report.rows}
    return {name: rows[name] for name in folders}


def figures(row: Row) -> dict[str, float]:
    shares = {name: part / whole for name, (part, whole) in row.counts.items() if whole}
    return shares | {name: one.mean for name, one in row.estimates.items()}


if __name__ == "__main__":
    shown = ("recall", "precision", "item recall", "owners right", "figures found")
    table = [["", "complete", *shown]]
    for name, row in run(Path(sys.argv[1]), sys.argv[2:]).items():
        found = figures(row)
        cells = (f"{found[one]:.2f}" if one in found else "—" for one in shown)
        table.append([name, f"{row.funnel.complete}/{row.funnel.attempted}", *cells])
    print(in_columns(table))
