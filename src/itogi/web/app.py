"""The web application, put together."""

import asyncio
from importlib.metadata import version
from pathlib import Path
from urllib.parse import urlencode

from fastapi import APIRouter, Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, PlainTextResponse
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles
from prometheus_client import CONTENT_TYPE_LATEST
from pydantic import ValidationError
from starlette.exceptions import HTTPException

from itogi.domain.errors import ItogiError
from itogi.jobs.desk import Desk
from itogi.web import api, pages
from itogi.web.guard import Access, Guard
from itogi.web.metrics import Timing, exposition
from itogi.web.pages.rendering import failure, go
from itogi.web.parameters import TheWorkspace
from itogi.web.problems import Problem, problem_of

API, MODEL_TURNS = "/api/v1", 12
FAILURES = (ItogiError, RequestValidationError, ValidationError, HTTPException, Exception)

probes = APIRouter(tags=["server"])


@probes.get("/healthz")
def health(workspace: TheWorkspace) -> dict[str, str]:
    """200 while the store answers. It needs no token."""
    workspace.jobs.is_working("")
    return {"status": "ok"}


@probes.get("/metrics", response_class=PlainTextResponse)
def metrics(workspace: TheWorkspace) -> Response:
    """For Prometheus."""
    return Response(exposition(workspace.jobs), media_type=CONTENT_TYPE_LATEST)


def create_app(desk: Desk, access: Access) -> FastAPI:
    app = FastAPI(
        title="Itogi",
        version=version("itogi"),
        summary="One shared workspace of minutes, digests, specifications and benches.",
        openapi_url=f"{API}/openapi.json",
        docs_url=None,  # both viewers load their scripts from a CDN
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
        telemetry={"tracing": False, "metrics": False, "logs": False},  # URLs hold searches
    )
    app.state.desk, app.state.access = desk, access
    app.state.model_turns = asyncio.Semaphore(MODEL_TURNS)
    # `Guard` checks the token. This only tells OpenAPI of it.
    bearer = [Depends(HTTPBearer(auto_error=False))] if access.token else []
    refusals: dict[int | str, dict[str, object]] = {
        code: {"model": Problem} for code in ("4XX", 422, 503)
    }
    for router in api.ROUTERS:
        app.include_router(router, prefix=API, dependencies=bearer, responses=refusals)
    for router in pages.ROUTERS:
        app.include_router(router, include_in_schema=False)
    app.include_router(probes)
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    for kind in FAILURES:
        app.add_exception_handler(kind, _refusal)
    app.add_middleware(Guard, access, _refusal)
    app.add_middleware(Timing)
    return app


def _refusal(request: Request, error: Exception) -> Response:
    status, problem = problem_of(error)
    path = request.scope["path"]
    if path.startswith(("/api/", "/metrics", "/healthz")):
        return JSONResponse(problem.model_dump(), status, getattr(error, "headers", None))
    if status == 401 and "hx-request" not in request.headers:
        return go(
            request, f"/sign-in?{urlencode({'next': path if request.method == 'GET' else '/'})}"
        )
    if isinstance(error, RequestValidationError) and error.errors()[0]["loc"][0] == "path":
        status = 404
    return failure(request, status, problem)
