"""Tasks across meetings, and the links that wait for a person."""

import datetime
from typing import Annotated, Literal
from urllib.parse import urlencode

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import RedirectResponse
from pydantic import TypeAdapter

from itogi.domain.edits import CloseItem
from itogi.domain.workspace import Task
from itogi.jobs.orders import Key
from itogi.web.api.documents import Seen
from itogi.web.pages.rendering import Fields, filled, render
from itogi.web.parameters import Id, LinkId, PageNumber, TheWorkspace
from itogi.workspace import revising, tracking
from itogi.workspace.space import Workspace

NOBODY = "-"

router = APIRouter()


@router.get("/tasks")
def tasks(
    request: Request,
    workspace: TheWorkspace,
    owner: str = "",
    due_by: str = "",
    show: Literal[tracking.Which, "questions"] = "open",
    meeting: Key | None = None,
    ticked: Annotated[str, Query(pattern="^([0-9a-f]{8}-.+)?$")] = "",
    page: PageNumber = 1,
) -> Response:
    day = TypeAdapter(datetime.date).validate_python(due_by) if due_by else None
    whose = "" if owner == NOBODY else owner or None
    found = (
        tracking.tasks(workspace, kind="question", page=page)
        if show == "questions"
        else tracking.tasks(workspace, whose, day, show, page=page)
    )
    return render(
        request,
        "tasks",
        found=found,
        links=tracking.links(workspace, meeting=meeting),
        ticked=_ticked(workspace, *ticked.split("-", 1)) if ticked else None,
        owners=workspace.cards.owners(),
        chosen={"owner": owner, "due_by": due_by, "show": show},
        nobody=NOBODY,
        today=datetime.date.today(),
    )


@router.post("/links/{id}/{word}")
def settle(
    request: Request, workspace: TheWorkspace, id: LinkId, word: Literal["confirm", "dismiss"]
) -> Response:
    (tracking.confirm if word == "confirm" else tracking.dismiss)(workspace, id)
    return _back(request)


@router.post("/tasks/{id}")
def tick(request: Request, workspace: TheWorkspace, id: Id, form: Fields) -> Response:
    given = filled(form)
    seen = Seen.model_validate({"version": given.pop("version", None)})
    edit = CloseItem.model_validate(given)
    revising.apply(workspace, id, seen.version, [edit])
    return _back(request, "" if edit.status == "open" else f"{id}-{edit.item}")


def _ticked(workspace: Workspace, key: str, item: str) -> Task | None:
    """It has left the list, so a note offers to bring it back."""
    one = revising.stored(workspace, key)
    closed = (own for own in one.document.items if own.id == item and own.status != "open")
    return next((Task(meeting=one.card, item=own) for own in closed), None)


def _back(request: Request, ticked: str = "") -> Response:
    """To the list, with the filters that the form's address carries."""
    return RedirectResponse(f"/tasks?{urlencode({**request.query_params, 'ticked': ticked})}", 303)
