"""Hand in work, and follow it."""

from typing import Annotated

from fastapi import APIRouter, Form, Query, UploadFile

from itogi.domain.workspace import Job, JobKind, JobState, Page
from itogi.jobs.intake import Upload
from itogi.jobs.orders import ORDERS, Order
from itogi.web.parameters import Id, PageNumber, TheDesk, TheWorkspace
from itogi.workspace import revising

router = APIRouter(tags=["jobs"])


@router.get("/tiers")
def list_tiers(desk: TheDesk) -> list[str]:
    """The tiers that an order may name. `auto` is the first."""
    return desk.tiers


@router.post("/jobs", status_code=202)
def submit_job(desk: TheDesk, order: Order) -> Job:
    """Accept work that needs no file. Its result gets the job's id."""
    return desk.submit(order)[0]


@router.post("/jobs/files", status_code=202)
def submit_files(
    desk: TheDesk,
    files: list[UploadFile],
    order: Annotated[str, Form(description="As for POST /jobs.")] = '{"kind": "minutes"}',
) -> list[Job]:
    """Accept work on files. Minutes get a job for each file, and any other order gets one."""
    uploads = [Upload(one.filename or "", one.file) for one in files]
    return desk.submit(ORDERS.validate_json(order), uploads)


@router.get("/jobs")
def list_jobs(
    workspace: TheWorkspace,
    state: Annotated[list[JobState] | None, Query()] = None,
    kind: Annotated[list[JobKind] | None, Query()] = None,
    page: PageNumber = 1,
) -> Page[Job]:
    """The newest first."""
    return workspace.jobs.listed(state or (), kind or (), page)


@router.get("/jobs/{id}")
def get_job(workspace: TheWorkspace, id: Id) -> Job:
    """Its state and progress."""
    return workspace.jobs.get(id)


@router.post("/jobs/{id}/cancel")
def cancel_job(workspace: TheWorkspace, id: Id) -> Job:
    """Stop one that is queued or running."""
    return workspace.jobs.cancel(id)


@router.post("/jobs/{id}/retry", status_code=202)
def retry_job(desk: TheDesk, id: Id) -> Job:
    """Run one that failed or was cancelled again. Finished model calls are reused."""
    return desk.retry(id)


@router.delete("/jobs/{id}", status_code=204)
def delete_job(workspace: TheWorkspace, id: Id) -> None:
    """With its files, its calls and its result."""
    revising.delete(workspace, id)
