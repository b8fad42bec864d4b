"""Who may talk to the server, and how much they may send."""

import hashlib
import hmac
import ipaddress
import socket
from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from itogi.app.settings import Settings
from itogi.domain.errors import InputError
from itogi.web.problems import RefusalError

COOKIE, SHORTEST_TOKEN = "itogi_access", 16
# For a body with no files in it.
TEXT_MEGABYTES = 16
OPEN_PATHS, OPEN_FOLDER = ("/healthz", "/sign-in"), "/static/"
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


@dataclass(frozen=True)
class Access:
    """`names` are those by which the server may be called, beside loopback's."""

    token: str | None
    names: frozenset[str]
    upload_megabytes: float

    @classmethod
    def for_address(cls, host: str, settings: Settings) -> "Access":
        token = settings.token.get_secret_value().strip() if settings.token else None
        how = "Set ITOGI_TOKEN to a long secret, such as `openssl rand -hex 24` prints"
        if not token and not _is_loopback(host):
            raise InputError(f"Listening on {host or 'every address'} needs an access token", how)
        if not token and settings.hosts:
            raise InputError("The setting hosts needs an access token", how)
        if token and len(token) < SHORTEST_TOKEN:
            raise InputError(f"The access token is under {SHORTEST_TOKEN} characters", how)
        names = [*settings.hosts, host, socket.gethostname()] if token else []
        return cls(token, frozenset(map(_name_in, names)) - {""}, settings.upload_megabytes)

    @property
    def cookie(self) -> str:
        """The browser keeps this, and not the token."""
        return hmac.new(str(self.token).encode(), COOKIE.encode(), hashlib.sha256).hexdigest()

    def is_token(self, given: str) -> bool:
        return bool(self.token) and _is_same(given.strip(), str(self.token))

    def check(self, request: Request) -> None:
        host, origin = request.headers.get("host", "").lower(), request.headers.get("origin")
        name = _name_in(host)
        # A hostile page can point a name of its own at us, but not a bare address.
        if not (_is_loopback(name) or name in self.names or (self.token and _address(name))):
            raise RefusalError(
                400, "The server does not answer to that name", "See the setting hosts"
            )
        is_foreign = request.headers.get("sec-fetch-site") in ("cross-site", "same-site")
        is_link = request.method == "GET" and request.headers.get("sec-fetch-dest") == "document"
        if (origin and origin.lower().partition("://")[2] != host) or (is_foreign and not is_link):
            raise RefusalError(403, "The request came from another site", "Use Itogi's own pages")
        path = request.scope["path"]
        if self.token and path not in OPEN_PATHS and not path.startswith(OPEN_FOLDER):
            scheme, _, given = request.headers.get("authorization", "").partition(" ")
            has_cookie = _is_same(request.cookies.get(COOKIE, ""), self.cookie)
            if not has_cookie and not (scheme.lower() == "bearer" and self.is_token(given)):
                raise RefusalError(
                    401, "The access token is missing or wrong", "Send it as a bearer token"
                )

    def limited(self, request: Request, receive: Receive) -> Receive:
        """A stated length is refused unread. One that is not stated is counted."""
        has_files = request.headers.get("content-type", "").startswith("multipart/")
        is_upload = has_files and request.scope["path"] not in OPEN_PATHS
        limit = self.upload_megabytes if is_upload else min(TEXT_MEGABYTES, self.upload_megabytes)
        too_large = RefusalError(
            413, f"The upload is over the limit of {limit:g} MB", "Send less at a time"
        )
        stated, size = request.headers.get("content-length", ""), 0
        if stated.isdecimal() and int(stated[:20]) > limit * 2**20:
            raise too_large

        async def counting() -> Message:
            nonlocal size
            message = await receive()
            size += len(message.get("body", b""))
            if size > limit * 2**20:
                raise too_large
            return message

        return counting


@dataclass(frozen=True)
class Guard:
    app: ASGIApp
    access: Access
    refuse: Callable[[Request, Exception], Response]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(HEADERS)
                if scope["path"].startswith(OPEN_FOLDER):
                    headers["Cache-Control"] = "no-cache"
            await send(message)

        request, app = Request(scope), self.app
        try:
            self.access.check(request)
            receive = self.access.limited(request, receive)
        except RefusalError as error:
            app = self.refuse(request, error)
        return await app(scope, receive, with_headers)


def _is_same(given: str, wanted: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), wanted.encode())


def _name_in(host: str) -> str:
    try:
        return host.lower() if _address(host) else urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""


def _address(name: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(name)
    except ValueError:
        return None


def _is_loopback(name: str) -> bool:
    address = _address(name)
    return address.is_loopback if address else name == "localhost"
