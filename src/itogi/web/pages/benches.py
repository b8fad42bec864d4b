"""A bench's report, where people accept or reject its summaries."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from markdown_it import MarkdownIt
from markupsafe import Markup

from itogi.bench.reporting import tables
from itogi.bench.reporting.formats import write_report
from itogi.bench.reporting.report import Report
from itogi.jobs import bench_reviews
from itogi.jobs.bench_reviews import Summary, Word
from itogi.web.pages.rendering import Fields, filled, render
from itogi.web.parameters import Id, TheWorkspace
from itogi.workspace.space import Workspace

# It makes no link, picture or raw HTML: a summary may be any product's.
MARKDOWN = MarkdownIt("zero").enable(
    ["heading", "list", "emphasis", "escape", "blockquote", "entity"]
)

router = APIRouter(prefix="/benches/{id}")


def _page(
    request: Request, workspace: Workspace, key: str, report: Report, word: Word | None = None
) -> Response:
    job = workspace.jobs.get(key)
    return render(request, "bench", job=job, report=report, tables=tables, word=word)


@router.get("")
def bench_page(request: Request, workspace: TheWorkspace, id: Id) -> Response:
    return _page(request, workspace, id, bench_reviews.stored_report(workspace, id))


@router.get("/report.html")
def report_file(workspace: TheWorkspace, id: Id) -> Response:
    page = write_report(bench_reviews.stored_report(workspace, id), "html")
    headers = {"Content-Disposition": f'attachment; filename="bench-{id}.html"'}
    return Response(page, headers=headers, media_type="text/html")


@router.get("/summary")
def summary(
    request: Request, workspace: TheWorkspace, id: Id, which: Annotated[Summary, Query()]
) -> Response:
    text = bench_reviews.summary_text(workspace, id, which)
    return render(request, "summary", page=Markup(MARKDOWN.render(text)))


@router.post("/reviews")
def review(request: Request, workspace: TheWorkspace, id: Id, form: Fields) -> Response:
    word = Word.model_validate(filled(form))
    return _page(request, workspace, id, bench_reviews.record(workspace, id, word), word)
