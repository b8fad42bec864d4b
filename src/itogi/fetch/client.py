"""Fetch one address, within limits on size, time and redirects."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from typing import TypeVar

import httpx2
from anyio.from_thread import start_blocking_portal

from itogi.domain.errors import InputError, first_words
from itogi.fetch.addresses import addresses_of, is_public
from itogi.fetch.pages import Page

AT_ONCE = 6
BLOCKED = (401, 402, 403, 407, 429, 451)

T = TypeVar("T")

# Reading the system's certificates takes longer than fetching a page.
_tls = cache(httpx2.create_ssl_context)


class FetchError(InputError):
    def __init__(self, cause: str, status: int | None = None) -> None:
        self.status = status
        super().__init__(cause, "Check the address, or save the page and give the file")


@dataclass(frozen=True)
class Fetcher:
    megabytes: float
    seconds: float
    redirects: int
    allow_private: bool = False

    async def get(self, url: str, is_users: bool = False) -> Page:
        """An address that the user typed may be private. One that it leads to may not."""
        try:
            async with asyncio.timeout(self.seconds):
                target = httpx2.URL(url)
                own = target.netloc if is_users else None
                for _ in range(self.redirects + 1):
                    found = await self._step(target, self.allow_private or target.netloc == own)
                    if isinstance(found, Page):
                        return found
                    target = found
        except TimeoutError as error:
            raise FetchError(f"it took over {self.seconds:g} s") from error
        except (httpx2.InvalidURL, ValueError) as error:
            raise FetchError("it is not a valid address") from error
        except (httpx2.HTTPError, OSError) as error:
            raise FetchError(f"it cannot be reached ({first_words(error)})") from error
        raise FetchError(f"it redirects more than {self.redirects} times")

    async def _step(self, url: httpx2.URL, may_be_private: bool) -> Page | httpx2.URL:
        if url.scheme not in ("http", "https") or not url.host:
            raise FetchError("it is not a web address")
        host = url.raw_host.decode()
        if may_be_private:
            return await self._request(url, url, is_direct=not await _seems_public(host))
        addresses = await addresses_of(host)
        if not all(map(is_public, addresses)):
            raise FetchError("it leads to a private address, which needs --allow-private")
        # To the very addresses that were checked: a second look-up could give another.
        for address in addresses[:-1]:
            with suppress(httpx2.ConnectError):
                return await self._request(url, url.copy_with(host=address))
        return await self._request(url, url.copy_with(host=addresses[-1]))

    async def _request(
        self, url: httpx2.URL, sent_to: httpx2.URL, is_direct: bool = False
    ) -> Page | httpx2.URL:
        headers = {"Host": url.netloc.decode(), "User-Agent": _agent(), "Accept-Encoding": "gzip"}
        named = {"sni_hostname": url.raw_host.decode()}
        try:
            client = httpx2.AsyncClient(timeout=None, verify=_tls(), trust_env=not is_direct)
        except (ImportError, ValueError, httpx2.InvalidURL) as error:
            raise FetchError("the proxy that the environment names cannot be used") from error
        async with client, client.stream("GET", sent_to, headers=headers, extensions=named) as got:
            if got.has_redirect_location:
                return url.join(got.headers["location"])
            if got.status_code != 200:
                how = "it is blocked" if got.status_code in BLOCKED else "it is an error page"
                raise FetchError(f"{how} (HTTP {got.status_code})", got.status_code)
            media_type, disposition = (
                got.headers.get(name, "").partition(";")[0].strip().lower()
                for name in ("content-type", "content-disposition")
            )
            body = await self._body(got)
            return Page(
                str(url), media_type, got.charset_encoding, body, disposition == "attachment"
            )

    async def _body(self, response: httpx2.Response) -> bytes:
        limit, body = self.megabytes * 2**20, bytearray()
        too_large = FetchError(f"it is over the limit of {self.megabytes:g} MB")
        if int(response.headers.get("content-length", 0)) > limit:
            raise too_large
        async for block in response.aiter_bytes():
            body += block
            if len(body) > limit:
                raise too_large
        return bytes(body)


@cache
def _agent() -> str:
    return f"Itogi/{version('itogi')}"


async def _seems_public(host: str) -> bool:
    """A proxy set for the internet must not get what is meant for a server of one's own."""
    try:
        return all(map(is_public, await addresses_of(host)))
    except OSError:
        return True  # behind a proxy, only the proxy may know the name


def in_parallel(jobs: Iterable[Callable[[], Awaitable[T]]]) -> list[T | FetchError]:
    """Results keep their order. The loop has its own thread, so any caller may wait for it."""

    async def run_all() -> list[T | FetchError]:
        slots = asyncio.Semaphore(AT_ONCE)

        async def run(job: Callable[[], Awaitable[T]]) -> T | FetchError:
            async with slots:
                try:
                    return await job()
                except FetchError as error:
                    return error

        return await asyncio.gather(*map(run, jobs))

    with start_blocking_portal() as portal:
        return portal.call(run_all)
