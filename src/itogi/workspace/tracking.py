"""Tasks across meetings, and the links by which later meetings close or move them."""

import datetime
import re
import threading
from collections.abc import Sequence
from typing import Literal

from itogi.app.wiring import load_encoder
from itogi.domain.edits import CloseItem, Edit, SetDue
from itogi.domain.errors import ConflictError
from itogi.domain.workspace import Card, Link, LinkState, Page, Task
from itogi.followups.finder import FollowupFinder
from itogi.language.words import fold_phrase
from itogi.workspace import revising
from itogi.workspace.space import Workspace
from itogi.writers.captions import day, persons

INITIALS = re.compile(r"\w|(?:\w\.)+")
Which = Literal["open", "closed", "all"]
# On each side of a meeting, so many are looked through for so many that share a participant.
MEETINGS_AROUND, RELATED = 300, 12

_linking = threading.Lock()


def tasks(
    workspace: Workspace,
    owner: str | None = None,
    due_by: datetime.date | None = None,
    status: Which = "open",
    kind: Literal["task", "question"] = "task",
    page: int | None = 1,
) -> Page[Task]:
    """`owner` is a name or some of its words, in any case. An empty one stands for nobody."""
    owners = None if owner is None else [""]
    if wanted := set(fold_phrase(owner or "").split()):
        known = workspace.cards.owners()
        owners = [one for one in known if wanted <= set(fold_phrase(one).split())]
    is_open = None if status == "all" else status == "open"
    return workspace.cards.tasks(kind, is_open, owners, due_by, page)


def links(
    workspace: Workspace,
    state: LinkState = "proposed",
    page: int | None = 1,
    meeting: str | None = None,
) -> Page[Link]:
    if not workspace.jobs.active():  # else the jobs will see to it, and a page must not wait
        link_meetings(workspace)
    return workspace.links.listed(state, page, meeting)


def confirm(workspace: Workspace, key: str) -> Link:
    """It makes a new version of the earlier minutes, which can be undone like any other."""
    link = _proposed(workspace, key)
    item, due = link.item.id, link.followup.due
    edit: Edit = CloseItem(item=item)
    if due:
        # Its words are relative to another meeting's day, so only the date can be carried over.
        language = revising.stored(workspace, link.meeting.id).document.language
        edit = SetDue(item=item, due=day(due.date, language) if due.date else due.said)
    outcome = revising.apply(workspace, link.meeting.id, link.meeting.version, [edit])
    workspace.links.settle(key, "confirmed", outcome.version)
    return workspace.links.get(key)


def dismiss(workspace: Workspace, key: str) -> Link:
    _proposed(workspace, key)
    workspace.links.settle(key, "dismissed")
    return workspace.links.get(key)


def link_meetings(workspace: Workspace) -> None:
    """Meetings may arrive in any order, so a new one is compared both ways."""
    with _linking:
        for card in workspace.cards.several(workspace.meetings.unlinked()).values():
            before, after = workspace.cards.around(card, MEETINGS_AROUND)
            twins = workspace.meetings.twins(card.id)
            _propose(workspace, _related(card, before, twins), card)
            for later in _related(card, after, twins):
                _propose(workspace, [card], later)
            workspace.meetings.mark_linked(card.id)


def _related(card: Card, others: Sequence[Card], twins: Sequence[str]) -> list[Card]:
    def names(one: Card) -> set[str]:
        words = {word for name in persons(one.participants) for word in fold_phrase(name).split()}
        return {word for word in words if not INITIALS.fullmatch(word)} or words

    own, others = names(card), [one for one in others if one.id not in twins]
    return [one for one in others if own & names(one) or not (own or one.participants)][:RELATED]


def _propose(workspace: Workspace, earlier: Sequence[Card], later: Card) -> None:
    waiting = workspace.cards.open_items([one.id for one in earlier])
    if not waiting or not (source := workspace.meetings.source(later.id)):
        return
    finder = FollowupFinder(source.model_copy(update={"date": later.date}), load_encoder())
    found = finder.find([task.item for task in waiting])
    for task, followup in zip(waiting, found, strict=True):
        if followup:
            workspace.links.propose(task, later.id, followup)


def _proposed(workspace: Workspace, key: str) -> Link:
    link = workspace.links.get(key)
    if link.state != "proposed" or link.item.status != "open":
        raise ConflictError(f"Link {key} was settled meanwhile", "Look at the list again")
    return link
