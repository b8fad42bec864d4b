"""A document's page, and its forms."""

from collections.abc import Iterator, Mapping

from fastapi import APIRouter, Request, Response

from itogi.app.specifications import lint
from itogi.domain import edits
from itogi.domain.document import Item
from itogi.domain.edits import FOR_MINUTES, FOR_SPECS, Edit, Outcome, Undo
from itogi.domain.errors import NotFoundError, require
from itogi.store.cards import conflict
from itogi.web.api.documents import Acceptance, Details, Instruction, Seen
from itogi.web.downloads import MEDIA_TYPES
from itogi.web.pages.rendering import Fields, filled, go, render
from itogi.web.pages.words import language_of
from itogi.web.parameters import WAITS_FOR_MODEL, Id, TheWorkspace
from itogi.workspace import revising
from itogi.workspace.space import Workspace
from itogi.writers.page import turns_of
from itogi.writers.spec import layout, marks

TOOLS = {one.tool(): one for some in (FOR_MINUTES, FOR_SPECS, (Undo,)) for one in some}
SECTIONS = {"minutes": "/library", "spec": "/specs"}
SHOWN_EXCHANGES = 30

router = APIRouter(prefix="/documents/{id}")


def _page(
    request: Request,
    workspace: Workspace,
    key: str,
    outcome: Outcome | None = None,
    focus: str = "",
) -> Response:
    one = revising.stored(workspace, key)
    document, dialogue = one.document, workspace.documents.dialogue(key, SHOWN_EXCHANGES)
    has_days = any(one.status == "open" and one.due and one.due.date for one in document.items)
    shared = {
        "card": one.card,
        "document": document,
        # Headings and other fixed words are the interface's, whatever language was spoken.
        "framed": document.model_copy(update={"language": language_of(request)}),
        "can_undo": one.can_undo,
        "formats": [name for name in MEDIA_TYPES if name != "ics" or has_days],
        "dialogue": [turn for turn in dialogue if not turn.is_typed],
        "outcome": outcome,
        "focus": focus,
    }
    if document.spec:
        findings = lint(document).findings
        return render(
            request, "specification", 200, **shared, findings=findings, layout=layout, marks=marks
        )
    source, links = revising.transcript(workspace, one), workspace.links
    return render(
        request,
        "document",
        200,
        **shared,
        same_as=one.same_as,
        turns=turns_of(source) if source else [],
        confirmed=links.listed("confirmed", None, key).items,
        proposed=links.listed("proposed", None, key).total,
    )


@router.get("")
def document_page(request: Request, workspace: TheWorkspace, id: Id) -> Response:
    return _page(request, workspace, id)


@router.post("/tools/{tool}")
def use_tool(
    request: Request, workspace: TheWorkspace, id: Id, tool: str, form: Fields
) -> Response:
    require("tool", tool, tuple(TOOLS))
    given = filled(form)
    edit = TOOLS[tool].model_validate(
        {name: given[name] for name in TOOLS[tool].model_fields if name in given}
    )
    outcome = revising.apply(workspace, id, _version(given), [edit])
    return _page(request, workspace, id, outcome, given.get("focus", ""))


@router.post("/items/{item}")
def correct_item(
    request: Request, workspace: TheWorkspace, id: Id, item: str, form: Fields
) -> Response:
    given, one = filled(form), revising.stored(workspace, id)
    if _version(given) != one.card.version:
        raise conflict(id)
    if not (old := next((own for own in one.document.items if own.id == item), None)):
        raise NotFoundError("There is no such item", "Open the page again")
    changes = list(_changes(old, given))
    outcome = revising.apply(workspace, id, one.card.version, changes) if changes else None
    return _page(request, workspace, id, outcome, f"item-{item}")


@router.post("/chat", dependencies=WAITS_FOR_MODEL)
def chat(request: Request, workspace: TheWorkspace, id: Id, form: Fields) -> Response:
    body = Instruction.model_validate(filled(form))
    outcome = revising.instruct(workspace, id, body.version, body.instruction)
    return _page(request, workspace, id, outcome, "chat")


@router.post("/details")
def describe(request: Request, workspace: TheWorkspace, id: Id, form: Fields) -> Response:
    body = Details.model_validate({"title": "", "date": None, **filled(form)})
    revising.describe(workspace, id, body.version, body.title, body.date)
    return _page(request, workspace, id)


@router.post("/accept")
def accept(request: Request, workspace: TheWorkspace, id: Id, form: Fields) -> Response:
    body = Acceptance.model_validate(filled(form))
    workspace.cards.accept(id, body.version, body.is_accepted)
    return _page(request, workspace, id)


@router.post("/delete")
def delete_page(request: Request, workspace: TheWorkspace, id: Id) -> Response:
    genre = workspace.cards.get(id).genre
    revising.delete(workspace, id)
    return go(request, SECTIONS.get(genre, "/digests"))


def _version(given: Mapping[str, str]) -> int:
    return Seen.model_validate({"version": given.get("version")}).version


def _changes(item: Item, given: Mapping[str, str]) -> Iterator[Edit]:
    """Only the fields that the person changed."""
    text, owner, due = (" ".join(given.get(one, "").split()) for one in ("text", "owner", "due"))
    if text != " ".join(item.text.split()):
        yield edits.RewordItem(item=item.id, text=text)
    if item.kind == "task" and owner != " ".join((item.owner or "").split()):
        yield edits.SetOwner(item=item.id, owner=owner)
    if item.kind == "task" and due != " ".join((item.due.said if item.due else "").split()):
        yield edits.SetDue(item=item.id, due=due)
    now = item.status if item.status in ("open", "cancelled") else "closed"
    if given.get("status", now) != now:
        yield edits.CloseItem.model_validate({"item": item.id, "status": given["status"]})
