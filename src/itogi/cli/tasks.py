"""`itogi tasks`."""

import json
from textwrap import shorten
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from itogi.app.models import Models
from itogi.app.use_cases import as_date
from itogi.cli.common import errors_as_exits, print_table, warn
from itogi.writers import captions as say

if TYPE_CHECKING:
    from itogi.domain.document import Evidence
    from itogi.domain.workspace import Card, Link, Task

WIDEST = 80

tasks = typer.Typer(help="Tasks across the stored meetings, and what later meetings said of them.")
Links = Annotated[list[str], typer.Argument(help="Ids from `itogi tasks`.")]


@tasks.callback(invoke_without_command=True)
def list_tasks(
    context: typer.Context,
    owner: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only theirs; '' for nobody's.")
    ] = None,
    due_by: Annotated[
        str | None, typer.Option(metavar="YYYY-MM-DD", help="Only those due by then.")
    ] = None,
    status: Annotated[Literal["open", "closed", "all"], typer.Option(help="Which.")] = "open",
    questions: Annotated[bool, typer.Option("--questions", help="List questions.")] = False,
    format: Annotated[Literal["text", "json"], typer.Option(help="What to write.")] = "text",
) -> None:
    if context.invoked_subcommand:
        return
    from itogi.workspace import tracking
    from itogi.workspace.space import open_workspace

    with errors_as_exits(), Models("lite") as models, open_workspace(models) as workspace:
        kind: Literal["task", "question"] = "question" if questions else "task"
        found = tracking.tasks(workspace, owner, as_date(due_by), status, kind, None).items
        links = tracking.links(workspace, page=None).items
    if is_narrowed := owner is not None or due_by or questions:
        listed = {(one.meeting.id, one.item.id) for one in found}
        links = tuple(one for one in links if (one.meeting.id, one.item.id) in listed)
    if format == "json":
        parts = {"tasks": found, "links": links}
        data = {name: [one.model_dump(mode="json") for one in some] for name, some in parts.items()}
        print(json.dumps(data, ensure_ascii=False, indent=2))
        return
    if found:
        print_table([("Due", "Owner", "Status", "Id", "What", "Meeting"), *map(_row, found)])
    else:
        where = "Meetings come from `itogi serve`, `watch` and `minutes --store`."
        warn("None fits." if is_narrowed else f"There are none. {where}")
    for link in links:
        print(f"\n{_described(link)}")
    if links:
        warn("Settle a proposal with `itogi tasks confirm ID` or `itogi tasks dismiss ID`.")


@tasks.command()
def confirm(links: Links) -> None:
    """Close or move the item, as the later meeting says."""
    _settle(links, is_right=True)


@tasks.command()
def dismiss(links: Links) -> None:
    """Leave the item as it is, and do not propose this again."""
    _settle(links, is_right=False)


def _settle(keys: list[str], is_right: bool) -> None:
    from itogi.workspace import tracking
    from itogi.workspace.space import open_workspace

    with errors_as_exits(), Models("lite") as models, open_workspace(models) as workspace:
        for key in keys:
            link = (tracking.confirm if is_right else tracking.dismiss)(workspace, key)
            warn(f"{link.state.capitalize()}: {say.sentence(link.item)}")


def _row(task: "Task") -> list[str]:
    item = task.item
    due = (item.due.date or item.due.said) if item.due else "—"
    cells = [
        due,
        item.owner or "—",
        item.status,
        f"{task.meeting.id} {item.id}",
        shorten(item.text, WIDEST, placeholder="…"),
    ]
    return [*(say.plain(str(one)) for one in cells), _meeting(task.meeting)]


def _meeting(card: "Card") -> str:
    return say.plain(", ".join(filter(None, [card.title, str(card.day)])))


def _described(link: "Link") -> str:
    def quoted(card: "Card", quotes: "tuple[Evidence, ...]") -> str:
        said = (
            f"{one.speaker}: “{one.quote}”" if one.speaker else f"“{one.quote}”" for one in quotes
        )
        return f"  {_meeting(card)}\n" + "\n".join(f"    {say.plain(one)}" for one in said)

    due = link.followup.due
    what = f"moved to {due.date or say.plain(due.said)}" if due else link.followup.relation
    return "\n".join(
        [
            f"Proposal {link.id}, {what}: {say.sentence(link.item)}",
            quoted(link.meeting, link.item.evidence[:2]),
            quoted(link.later, link.followup.evidence),
        ]
    )
