"""The library: all meetings, a search over them, and answers."""

from fastapi import APIRouter, Request, Response

from itogi.web.pages.rendering import Fields, filled, render
from itogi.web.parameters import WAITS_FOR_MODEL, PageNumber, TheWorkspace
from itogi.workspace import finding

router = APIRouter()


@router.get("/library")
def library(
    request: Request, workspace: TheWorkspace, q: str = "", page: PageNumber = 1
) -> Response:
    if not any(map(str.isalnum, q)):
        made = workspace.cards.listed(["minutes"], page)
        return render(request, "library", q="", made=made, hits=None)
    return render(request, "library", q=q, hits=finding.search(workspace, q), marked=finding.marked)


@router.post("/library/answer", dependencies=WAITS_FOR_MODEL)
def answer(request: Request, workspace: TheWorkspace, form: Fields) -> Response:
    document = finding.ask(workspace, filled(form).get("q", ""))
    return render(request, "answer", document=document, meeting_named=finding.meeting_named)
