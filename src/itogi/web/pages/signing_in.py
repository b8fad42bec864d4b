"""Give the access token once, in a browser."""

import re

from fastapi import APIRouter, Request, Response

from itogi.web.guard import COOKIE, Access
from itogi.web.pages.rendering import Fields, filled, go, render

MONTH = 30 * 24 * 3600
OWN_PAGE = re.compile(r"(?:/[\w-]+)+", re.ASCII)

router = APIRouter()


@router.get("/sign-in")
def sign_in_page(request: Request, next: str = "/") -> Response:
    if not request.app.state.access.token:
        return go(request, "/")
    return render(request, "sign_in", next=next, is_wrong=False)


@router.post("/sign-in")
def sign_in(request: Request, form: Fields) -> Response:
    access: Access = request.app.state.access
    given = filled(form)
    wanted = given["next"] if OWN_PAGE.fullmatch(given.get("next", "")) else "/"
    if not access.is_token(given.get("token", "")):
        return render(request, "sign_in", 403, next=wanted, is_wrong=True)
    response, is_secure = go(request, wanted), request.headers.get("origin", "").startswith("https")
    response.set_cookie(COOKIE, access.cookie, MONTH, secure=is_secure, httponly=True)
    return response


@router.post("/sign-out")
def sign_out(request: Request) -> Response:
    response = go(request, "/sign-in")
    response.delete_cookie(COOKIE)
    return response
