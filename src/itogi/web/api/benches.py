"""Bench reports, and people's word on their summaries."""

from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.responses import PlainTextResponse

from itogi.bench.reporting.report import Report
from itogi.jobs import bench_reviews
from itogi.jobs.bench_reviews import Summary, Word
from itogi.web.parameters import Id, TheWorkspace

router = APIRouter(tags=["benches"])


@router.get("/benches/{id}")
def get_bench(workspace: TheWorkspace, id: Id) -> Report:
    """The report of a finished job of the kind `bench`."""
    return bench_reviews.stored_report(workspace, id)


@router.get("/benches/{id}/summary", response_class=PlainTextResponse)
def get_summary(workspace: TheWorkspace, id: Id, which: Annotated[Summary, Query()]) -> str:
    """As Markdown."""
    return bench_reviews.summary_text(workspace, id, which)


@router.post("/benches/{id}/reviews")
def review_summary(workspace: TheWorkspace, id: Id, word: Word) -> Report:
    """Accept or reject a summary."""
    return bench_reviews.record(workspace, id, word)
