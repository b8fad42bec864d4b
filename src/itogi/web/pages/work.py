"""The pages where work is handed in and followed."""

from collections.abc import Sequence

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse
from starlette.datastructures import UploadFile

from itogi.domain.document import Genre
from itogi.domain.workspace import Job, JobKind
from itogi.jobs.desk import Desk
from itogi.jobs.intake import Upload
from itogi.jobs.orders import ORDERS
from itogi.web.pages.rendering import Fields, filled, go, render
from itogi.web.parameters import Id, PageNumber, TheDesk, TheWorkspace
from itogi.workspace import revising

SECTIONS = {
    "minutes": "/",
    "digest": "/digests",
    "research": "/digests",
    "spec": "/specs",
    "bench": "/benches",
}

router = APIRouter()


def _section(
    request: Request,
    desk: Desk,
    name: str,
    kinds: Sequence[JobKind],
    genres: Sequence[Genre],
    page: int,
) -> Response:
    jobs = desk.workspace.jobs
    return render(
        request,
        name,
        tiers=desk.tiers,
        settings=desk.workspace.settings,
        active=jobs.listed(("queued", "running"), kinds),
        stopped=jobs.listed(("failed", "cancelled"), kinds),
        made=desk.workspace.cards.listed(genres, page)
        if genres
        else jobs.listed(["done"], kinds, page),
    )


@router.get("/")
def home(request: Request, desk: TheDesk) -> Response:
    return _section(request, desk, "home", ["minutes"], ["minutes"], 1)


@router.get("/digests")
def digests(request: Request, desk: TheDesk, page: PageNumber = 1) -> Response:
    genres: list[Genre] = ["digest", "research", "answer"]
    return _section(request, desk, "digests", ["digest", "research"], genres, page)


@router.get("/specs")
def specs(request: Request, desk: TheDesk, page: PageNumber = 1) -> Response:
    return _section(request, desk, "specs", ["spec"], ["spec"], page)


@router.get("/benches")
def benches(request: Request, desk: TheDesk, page: PageNumber = 1) -> Response:
    return _section(request, desk, "benches", ["bench"], [], page)


@router.post("/jobs")
def submit(request: Request, desk: TheDesk, form: Fields) -> Response:
    given = filled(form)
    fields: dict[str, object] = {name: text for name, text in given.items() if name != "files"}
    fields |= {name: given[name].replace(",", " ").split() for name in {"only"} & given.keys()}
    fields |= {name: given[name].split() for name in {"urls"} & given.keys()}
    fields |= {name: form.getlist(name) for name in {"tiers", "strategies"} & given.keys()}
    uploads = [
        Upload(one.filename, one.file)
        for one in form.getlist("files")
        if isinstance(one, UploadFile) and one.filename
    ]
    first, *others = desk.submit(ORDERS.validate_python(fields), uploads)
    return go(request, SECTIONS[first.kind] if others else f"/jobs/{first.id}")


@router.get("/jobs/{id}")
def job_page(request: Request, workspace: TheWorkspace, id: Id) -> Response:
    job = workspace.jobs.get(id)
    if job.state == "done":
        return go(request, f"/benches/{id}" if job.kind == "bench" else f"/documents/{id}")
    is_remote = bool(workspace.settings.temporal)
    return render(request, "job", job=job, back=SECTIONS[job.kind], is_remote=is_remote)


@router.post("/jobs/{id}/cancel")
def cancel(request: Request, workspace: TheWorkspace, id: Id) -> Response:
    return _again(request, workspace.jobs.cancel(id))


@router.post("/jobs/{id}/retry")
def retry(request: Request, desk: TheDesk, id: Id) -> Response:
    return _again(request, desk.retry(id))


@router.post("/jobs/{id}/delete")
def delete(request: Request, workspace: TheWorkspace, id: Id) -> Response:
    job = workspace.jobs.get(id)
    revising.delete(workspace, id)
    return _again(request, job, is_gone=True)


def _again(request: Request, job: Job, is_gone: bool = False) -> Response:
    """A list of jobs is drawn again by itself, so that the form above it keeps its text."""
    if request.headers.get("hx-target") == "activity":
        return RedirectResponse(SECTIONS[job.kind], 303)
    return go(request, SECTIONS[job.kind]) if is_gone else RedirectResponse(f"/jobs/{job.id}", 303)
