"""Fetch one address, within limits on size, time and redirects."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass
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


class FetchError(InputError):
    def __init__(self, cause: str) -> None:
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
        host, sent_to = url.raw_host.decode(), url
        headers = {"User-Agent": f"Itogi/{version('itogi')}", "Accept-Encoding": "gzip"}
        if not may_be_private:
            addresses = await addresses_of(host)
            if not all(map(is_public, addresses)):
                raise FetchError("it leads to a private address, which needs --allow-private")
            # To the very address that was checked: a second look-up could give another.
            sent_to, headers["Host"] = url.copy_with(host=addresses[0]), url.netloc.decode()
        is_direct = may_be_private and not await _seems_public(host)
        async with (
            httpx2.AsyncClient(timeout=None, trust_env=not is_direct) as client,
            client.stream(
                "GET", sent_to, headers=headers, extensions={"sni_hostname": host}
            ) as got,
        ):
            if got.has_redirect_location:
                return url.join(got.headers["location"])
            if got.status_code != 200:
                how = "it is blocked" if got.status_code in BLOCKED else "it is an error page"
                raise FetchError(f"{how} (HTTP {got.status_code})")
            media_type = got.headers.get("content-type", "").partition(";")[0].strip().lower()
            return Page(str(url), media_type, got.charset_encoding, await self._body(got))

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
