"""Templates into responses, and forms into values."""

from collections.abc import AsyncIterator
from functools import cache
from typing import Annotated
from urllib.parse import urlencode

from fastapi import Depends, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment
from starlette.datastructures import FormData

from itogi.jobs.intake import MOST_FILES
from itogi.web.guard import TEXT_MEGABYTES
from itogi.web.pages.words import COOKIE, Words, language_of
from itogi.web.problems import Problem
from itogi.writers import captions
from itogi.writers.page import page_maker

YEAR = 365 * 24 * 3600
# What a person typed, and would lose if their change is refused.
TYPED = ("text", "owner", "due", "value", "instruction", "reason", "title")


async def _form(request: Request) -> AsyncIterator[FormData]:
    async with request.form(max_files=MOST_FILES, max_part_size=TEXT_MEGABYTES * 2**20) as form:
        request.state.typed = [value for name, value in filled(form).items() if name in TYPED]
        yield form


Fields = Annotated[FormData, Depends(_form)]


def filled(form: FormData) -> dict[str, str]:
    """A field that was left blank was not given."""
    return {name: text for name, text in form.items() if isinstance(text, str) and text.strip()}


@cache
def _jinja() -> Environment:
    return page_maker("itogi.web")


def render(request: Request, template: str, status: int = 200, **values: object) -> Response:
    words = Words(language_of(request))

    def here(**changes: object) -> str:
        """This page's address, with some of its query changed."""
        query = {**request.query_params, "lang": None, "ticked": None, **changes}
        return f"?{urlencode({name: one for name, one in query.items() if one is not None})}"

    page = _jinja().get_template(f"{template}.html.jinja")
    known = {"t": words, "say": captions, "names": captions.captions(words.language), "here": here}
    text = page.render(**known, has_token=bool(request.app.state.access.token), **values)
    response = HTMLResponse(text.encode(errors="replace"), status)
    if "lang" in request.query_params:
        response.set_cookie(COOKIE, words.language, YEAR, samesite="lax")
    return response


def go(request: Request, path: str) -> Response:
    if "hx-request" in request.headers:
        return Response(headers={"HX-Redirect": path})
    return RedirectResponse(path, 303)


def failure(request: Request, status: int, problem: Problem) -> Response:
    """In a page that is open, it appears as a notice, and the form stays as it was filled."""
    typed = getattr(request.state, "typed", []) if status == 409 else []
    values = {"problem": problem, "code": status, "typed": typed}
    if "hx-request" not in request.headers:
        return render(request, "failure", status, **values)
    response = render(request, "notice", status, **values)
    where = {"HX-Retarget": "#notice", "HX-Reswap": "innerHTML", "HX-Reselect": ".notice"}
    response.headers.update(where)
    return response
