"""Read, change, accept and download documents."""

from functools import reduce
from operator import or_
from typing import TYPE_CHECKING, Annotated, Literal

from fastapi import APIRouter, Query, Response
from pydantic import Field, create_model

from itogi.app.specifications import lint
from itogi.domain.document import Genre
from itogi.domain.edits import (
    FOR_MINUTES,
    FOR_SPECS,
    MOST_CHARACTERS,
    Edit,
    Exchange,
    Outcome,
    Undo,
    Version,
)
from itogi.domain.errors import NotFoundError
from itogi.domain.source import Source
from itogi.domain.spec import Lint
from itogi.domain.workspace import Card, Page
from itogi.jobs.orders import Asked, Day
from itogi.web.downloads import download
from itogi.web.parameters import WAITS_FOR_MODEL, Id, PageNumber, TheWorkspace
from itogi.workspace import revising
from itogi.workspace.revising import Stored
from itogi.writers.formats import Format

LAST_EXCHANGES = 200

router = APIRouter(tags=["documents"])


class ToolCall(Asked):
    arguments: Edit


if TYPE_CHECKING:
    AnyCall = ToolCall
else:
    _calls = (
        create_model(
            f"{one.__name__}Call", __base__=ToolCall, tool=Literal[one.tool()], arguments=one
        )
        for one in (*FOR_MINUTES, *FOR_SPECS)
    )
    AnyCall = Annotated[reduce(or_, _calls), Field(discriminator="tool")]


class Seen(Asked):
    version: int = Field(ge=1, le=10**9, description="The one that you saw. If it is stale: 409.")


class Edits(Seen):
    edits: list[AnyCall] = Field(min_length=1, max_length=50)


class Instruction(Seen):
    instruction: str = Field(min_length=1, max_length=MOST_CHARACTERS)


class Details(Seen):
    title: str = Field(max_length=200)
    date: Day | None


class Acceptance(Seen):
    is_accepted: bool = True


@router.get("/documents")
def list_documents(
    workspace: TheWorkspace,
    genre: Annotated[list[Genre] | None, Query()] = None,
    page: PageNumber = 1,
) -> Page[Card]:
    """The latest day first."""
    return workspace.cards.listed(genre or (), page)


@router.get("/documents/{id}")
def get_document(workspace: TheWorkspace, id: Id) -> Stored:
    """Its latest version."""
    return revising.stored(workspace, id)


@router.delete("/documents/{id}", status_code=204)
def delete_document(workspace: TheWorkspace, id: Id) -> None:
    """With its text in the store, the index and the call cache."""
    revising.delete(workspace, id)


@router.get("/documents/{id}/transcript")
def get_transcript(workspace: TheWorkspace, id: Id) -> Source:
    """Without what was off the record."""
    if not (source := revising.transcript(workspace, revising.stored(workspace, id))):
        raise NotFoundError(f"Document {id} has no transcript", "Only meetings have one")
    return source


@router.get(
    "/documents/{id}/export", response_class=Response, responses={200: {"content": {"*/*": {}}}}
)
def export_document(
    workspace: TheWorkspace, id: Id, format: Format = "md", clean: bool = False
) -> Response:
    """As a file. `clean` leaves out of a specification where its values came from."""
    return download(revising.stored(workspace, id), format, clean)


@router.get("/documents/{id}/versions")
def list_versions(workspace: TheWorkspace, id: Id) -> list[Version]:
    """The oldest first."""
    return workspace.documents.history(workspace.cards.get(id).id)


@router.get("/documents/{id}/lint")
def lint_specification(workspace: TheWorkspace, id: Id) -> Lint:
    """What article 33 of 44-ФЗ forbids or requires."""
    return lint(revising.stored(workspace, id).document)


@router.post("/documents/{id}/edits")
def edit_document(workspace: TheWorkspace, id: Id, body: Edits) -> Outcome:
    """All of them make one version, or none is made."""
    return revising.apply(workspace, id, body.version, [one.arguments for one in body.edits])


@router.post("/documents/{id}/undo")
def undo_change(workspace: TheWorkspace, id: Id, body: Seen) -> Outcome:
    """Take back the last change, as a new version."""
    return revising.apply(workspace, id, body.version, [Undo()])


@router.post("/documents/{id}/chat", dependencies=WAITS_FOR_MODEL)
def instruct(workspace: TheWorkspace, id: Id, body: Instruction) -> Outcome:
    """Change it, or ask about it, in plain words."""
    return revising.instruct(workspace, id, body.version, body.instruction)


@router.get("/documents/{id}/chat")
def get_chat(workspace: TheWorkspace, id: Id) -> list[Exchange]:
    """The latest turns, the oldest first."""
    return workspace.documents.dialogue(workspace.cards.get(id).id, LAST_EXCHANGES)


@router.post("/documents/{id}/details")
def set_details(workspace: TheWorkspace, id: Id, body: Details) -> Stored:
    """Its title and date. Deadlines such as "by Friday" follow the date."""
    revising.describe(workspace, id, body.version, body.title, body.date)
    return revising.stored(workspace, id)


@router.post("/documents/{id}/accept")
def accept_document(workspace: TheWorkspace, id: Id, body: Acceptance) -> Card:
    """Record that a person read this version, and would send it."""
    workspace.cards.accept(id, body.version, body.is_accepted)
    return workspace.cards.get(id)
