"""Tasks across meetings, and the links that wait for a person."""

import datetime
from typing import Literal

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse
from pydantic import TypeAdapter

from itogi.domain.edits import CloseItem
from itogi.web.api.documents import Seen
from itogi.web.pages.rendering import Fields, filled, render
from itogi.web.parameters import Id, LinkId, PageNumber, TheWorkspace
from itogi.workspace import revising, tracking

NOBODY = "-"

router = APIRouter()


@router.get("/tasks")
def tasks(
    request: Request,
    workspace: TheWorkspace,
    owner: str = "",
    due_by: str = "",
    show: Literal[tracking.Which, "questions"] = "open",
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
        links=tracking.links(workspace),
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
    revising.apply(workspace, id, seen.version, [CloseItem.model_validate(given)])
    return _back(request)


def _back(request: Request) -> Response:
    """To the list, with the filters that the form's address carries."""
    return RedirectResponse(f"/tasks?{request.url.query}", 303)
