"""Search, answers and tasks, across all meetings."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query

from itogi.domain.document import Document
from itogi.domain.workspace import Hit, Link, LinkState, Page, Task
from itogi.jobs.orders import Asked, Day, Key, Question
from itogi.web.parameters import WAITS_FOR_MODEL, LinkId, PageNumber, TheWorkspace
from itogi.workspace import finding, tracking

router = APIRouter(tags=["library"])


class Asking(Asked):
    question: Question


@router.get("/search")
def search(workspace: TheWorkspace, q: Question) -> list[Hit]:
    """Documents whose title has these words, then the meetings that best speak of them."""
    return finding.search(workspace, q)


@router.post("/answers", dependencies=WAITS_FOR_MODEL)
def ask(workspace: TheWorkspace, body: Asking) -> Document:
    """It has no items if the meetings do not tell. A quote's `source` ends with `#` and an id."""
    return finding.ask(workspace, body.question)


@router.get("/tasks")
def list_tasks(
    workspace: TheWorkspace,
    owner: Annotated[str | None, Query(max_length=200, description="Empty for nobody.")] = None,
    due_by: Day | None = None,
    status: tracking.Which = "open",
    kind: Literal["task", "question"] = "task",
    page: PageNumber = 1,
) -> Page[Task]:
    """The nearest deadline first."""
    return tracking.tasks(workspace, owner, due_by, status, kind, page)


@router.get("/owners")
def list_owners(workspace: TheWorkspace) -> dict[str, int]:
    """Everyone who has had a task, with the number still open."""
    return workspace.cards.owners()


@router.get("/links")
def list_links(
    workspace: TheWorkspace,
    state: LinkState = "proposed",
    meeting: Key | None = None,
    page: PageNumber = 1,
) -> Page[Link]:
    """Where a later meeting seems to close or move an earlier one's item."""
    return tracking.links(workspace, state, page, meeting)


@router.post("/links/{id}/confirm")
def confirm_link(workspace: TheWorkspace, id: LinkId) -> Link:
    """Close or move the item, in a new version of the earlier minutes."""
    return tracking.confirm(workspace, id)


@router.post("/links/{id}/dismiss")
def dismiss_link(workspace: TheWorkspace, id: LinkId) -> Link:
    """It is not proposed again."""
    return tracking.dismiss(workspace, id)
