"""Web search. An engine gives addresses and nothing else: its snippets never become facts."""

import asyncio
import json
import re
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from pathlib import Path
from urllib.parse import urlencode

from itogi.domain.errors import ModelError, first_words
from itogi.domain.extras import how_to_install
from itogi.domain.source import Language
from itogi.fetch.addresses import identity
from itogi.fetch.client import Fetcher, FetchError
from itogi.llm.gateway import Gateway
from itogi.llm.messages import Question, Reply
from itogi.llm.prompts import Prompts
from itogi.researching.plan import PROMPTS

DDGS, PROVIDER = "ddgs", "provider"
RESULTS, SEARCH_TOKENS = 8, 800
ADDRESS = re.compile(r"https?://[^\s<>\"()\[\]]*[^\s<>\"()\[\].,;]")
REGIONS = {"ru": "ru-ru", "en": "us-en"}
SEARXNG_HINTS: dict[int | None, str] = {
    403: "; add json to search.formats in its settings",
    429: "; its limiter turns programs away, unless they are on its pass list",
}


def require_ddgs() -> None:
    try:
        import ddgs  # noqa: F401
    except ImportError as error:
        raise ModelError(
            "ddgs is not installed",
            f"{how_to_install('web-search')}, or give --search a SearXNG URL",
        ) from error


async def by_ddgs(query: str, language: Language, seconds: float) -> list[str]:
    import ddgs
    from ddgs.exceptions import DDGSException

    def search() -> list[dict[str, str]]:
        client = ddgs.DDGS(timeout=max(int(seconds), 1))
        return list(client.text(query, region=REGIONS[language], max_results=RESULTS))

    try:
        return [one["href"] for one in await asyncio.to_thread(search) if one.get("href")]
    except DDGSException as error:
        if str(error).startswith("No results"):
            return []
        raise FetchError(first_words(error)) from error


async def by_searxng(query: str, language: Language, address: str, fetcher: Fetcher) -> list[str]:
    root = address.partition("?")[0].rstrip("/").removesuffix("/search")
    asked = urlencode({"q": query, "format": "json", "language": language})
    try:
        page = await fetcher.get(f"{root}/search?{asked}", is_users=True)
        found = json.loads(page.body)
        urls = [str(one["url"]) for one in found["results"] if one.get("url")]
    except FetchError as error:
        raise FetchError(error.cause + SEARXNG_HINTS.get(error.status, "")) from error
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise FetchError("its reply is not SearXNG's JSON") from error
    if not urls and found.get("unresponsive_engines"):
        raise FetchError("its engines did not answer")
    return urls[:RESULTS]


async def by_provider(
    query: str, language: Language, own_prompts: Sequence[Path], gateway: Gateway
) -> list[str]:
    """An address that the model made up fails when it is fetched."""

    def read(reply: Reply) -> list[str]:
        return list(reply.links) or ADDRESS.findall(reply.text)

    messages = Prompts([*own_prompts, PROMPTS], language).render(
        "search", query=query, count=RESULTS
    )
    return await gateway.ask(
        Question("search", messages, read, SEARCH_TOKENS, wants_web_search=True)
    )


def distinct(rankings: Iterable[Sequence[str]]) -> list[str]:
    """Each search's best first, and each page once."""
    kept: dict[str, str] = {}
    for url in (url for rank in zip_longest(*rankings) for url in rank if url):
        kept.setdefault(identity(url), url.partition("#")[0])
    return list(kept.values())
