"""HTTP to one server: a streamed completion, and the errors that servers report in many ways."""

import asyncio
import json
import re
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from email.utils import parsedate_to_datetime
from functools import cache
from typing import Any

import httpx2

from itogi.domain.errors import ModelError
from itogi.llm.faults import CallError, Fault
from itogi.llm.messages import Json
from itogi.llm.replies import is_looping, without_reasoning
from itogi.llm.tier import Tier, is_local, shown

SILENCE_HOSTED, SILENCE_LOCAL, CONNECT_TIMEOUT, PROBE_TIMEOUT = 60.0, 600.0, 10.0, 30.0
OVERFLOW = re.compile(
    r"exceed_context_size|context[_ ](length|size|window)|maximum context|prompt is too long"
    r"|too many tokens|maximum model length|input token count",
    re.IGNORECASE,
)
LOOP_CHECK_EVERY = 200
# Past this many characters for each token allowed, the server is ignoring the limit.
RUNAWAY = 40
LONGEST_DETAIL = 300
# How long the end of a response is waited for, once the reply in it is whole.
LINGER = 0.5

# Reading the system's certificates takes longer than a call to a fast server.
_tls = cache(httpx2.create_ssl_context)


@dataclass
class Received:
    """Filled as the reply arrives, so that what came before a fault is kept."""

    raw: list[str] = field(default_factory=list)
    content: str = ""
    reasoning: str = ""
    tool_calls: dict[int, dict[str, str]] = field(default_factory=dict)
    odds: list[tuple[str, dict[str, float]]] = field(default_factory=list)
    links: list[str] = field(default_factory=list)
    finish_reason: str | None = None
    model: str | None = None
    usage: dict[str, int] = field(default_factory=dict)
    is_answered: bool = False

    @property
    def written(self) -> list[str]:
        """Each thing that the model is writing, any of which can go on without end."""
        arguments = (call["arguments"] for call in self.tool_calls.values())
        return [self.content, self.reasoning, "\n".join(arguments)]


class Client:
    def __init__(self, tier: Tier, base_url: str) -> None:
        self.url = shown(base_url)
        self.is_local = is_local(base_url)
        self.silence = tier.silence_timeout or (SILENCE_LOCAL if self.is_local else SILENCE_HOSTED)
        address = httpx2.URL(base_url)
        key = tier.api_key.get_secret_value() if tier.api_key else ""
        secrets = (key, address.password, *address.params.values())
        self._secrets = [secret for secret in secrets if len(secret) > 7]
        try:
            self._http = httpx2.AsyncClient(
                headers={"Authorization": f"Bearer {key}"} if key else None,
                auth=(address.username, address.password) if address.username else None,
                params=address.params,
                timeout=httpx2.Timeout(None, connect=CONNECT_TIMEOUT),
                verify=_tls(),
                # A proxy set for the internet must not get what is meant for a server of one's own.
                trust_env=not self.is_local,
            )
        except (ImportError, ValueError, httpx2.InvalidURL) as error:
            raise ModelError(
                "The proxy that the environment names cannot be used",
                "Write it as http://HOST:PORT, or as socks5://HOST:PORT and pip install socksio",
            ) from error

    @property
    def root(self) -> str:
        return self.url.removesuffix("/v1")

    async def aclose(self) -> None:
        await self._http.aclose()

    def redacted(self, text: str) -> str:
        """Servers repeat a bad key in their error."""
        for secret in self._secrets:
            text = text.replace(secret, "[key]")
        return text

    async def probe(
        self, url: str, body: Json | None = None, timeout: float = PROBE_TIMEOUT, **query: str
    ) -> tuple[int, Json]:
        """The status, and the JSON object if there is one: most servers lack most such routes."""
        try:
            response = await self._http.request(
                "POST" if body else "GET", url, json=body, params=query, timeout=timeout
            )
        except httpx2.HTTPError as error:
            raise CallError("unreachable", self.url) from error
        with suppress(ValueError):
            if response.is_success and isinstance(found := response.json(), dict):
                return response.status_code, found
        return response.status_code, {}

    async def post(self, route: str, body: Json) -> Json:
        """For a route that the server must have. Raises `CallError`."""
        with self._as_faults():
            async with asyncio.timeout(self.silence):
                response = await self._http.post(f"{self.url}/{route}", json=body)
        with self._as_protocol(response.text, response):
            data: Json = json.loads(response.text)
            if not response.is_success or any(_errors(data)):
                raise self._failure(next(_errors(data), data), response)
        return data

    async def complete(
        self, body: Json, received: Received, max_tokens: int, keep_alive: bool = False
    ) -> None:
        """Time runs out on silence alone, so a slow machine may take as long as it needs."""
        with self._as_faults():
            async with (
                asyncio.timeout(self.silence) as deadline,
                self._http.stream("POST", f"{self.url}/chat/completions", json=body) as response,
            ):
                received.is_answered = response.is_success
                kind = response.headers.get("content-type", "")
                if not response.is_success or "event-stream" not in kind:
                    await response.aread()
                    self._take(response.text, response, received)
                    return
                events = aiter(httpx2.EventSource(response))
                await self._read_events(events, response, received, deadline, max_tokens)
                if keep_alive:
                    deadline.reschedule(None)
                    await _drain(events)

    @contextmanager
    def _as_faults(self) -> Iterator[None]:
        try:
            yield
        except TimeoutError as error:
            raise CallError("silence", f"{self.silence:g} s") from error
        except (httpx2.ConnectError, httpx2.ConnectTimeout) as error:
            raise CallError("unreachable", self.url) from error
        except httpx2.HTTPError as error:
            raise CallError("server_error", type(error).__name__) from error

    @contextmanager
    def _as_protocol(self, text: str, response: httpx2.Response) -> Iterator[None]:
        try:
            yield
        except (ValueError, TypeError, AttributeError, KeyError) as error:
            # Not JSON of the protocol: a proxy's page, say. Only a failure's own text is repeated.
            said = "not a model's reply" if response.is_success else re.sub("<[^>]*>", " ", text)
            raise self._failure(said, response) from error

    async def _read_events(
        self,
        events: AsyncIterator[httpx2.ServerSentEvent],
        response: httpx2.Response,
        received: Received,
        deadline: asyncio.Timeout,
        max_tokens: int,
    ) -> None:
        checked = 0
        async for event in events:
            if event.data.strip() == "[DONE]":
                return
            if not event.data.strip():
                continue
            deadline.reschedule(asyncio.get_running_loop().time() + self.silence)
            self._take(event.data, response, received)
            length = sum(map(len, received.written))
            if length > RUNAWAY * max_tokens:
                raise CallError("cut_off")
            if length >= checked + LOOP_CHECK_EVERY:
                checked = length
                # Hanging up stops the server, which would loop on for minutes.
                if any(map(is_looping, {*received.written, without_reasoning(received.content)})):
                    raise CallError("loop")
        if received.finish_reason is None:
            raise CallError("server_error", "the stream broke off")

    def _take(self, text: str, response: httpx2.Response, received: Received) -> None:
        """One event of a stream, or a whole reply."""
        received.raw.append(text)
        with self._as_protocol(text, response):
            data = json.loads(text)
            is_reply = "choices" in data or "usage" in data
            if not response.is_success or not is_reply or any(_errors(data)):
                raise self._failure(next(_errors(data), data), response)
            _add(data, received)

    def _failure(self, error: Any, response: httpx2.Response) -> CallError:  # noqa: ANN401
        fields = error if isinstance(error, dict) else {"message": error}
        message = str(fields.get("message") or fields.get("detail") or response.reason_phrase)
        # OpenRouter says only "Provider returned error", and puts the provider's words here.
        metadata = fields["metadata"] if isinstance(fields.get("metadata"), dict) else {}
        if metadata.get("raw"):
            message += f": {metadata['raw']}"
        status = response.status_code
        if response.is_success:  # an error inside HTTP 200 carries its own status, if any
            status = (
                int(code) if re.fullmatch(r"[45]\d\d", code := str(fields.get("code"))) else 500
            )
        wait = _retry_after(response.headers.get("retry-after"))
        if wait is None and status == 429:
            wait = _until_reset(metadata)
        # Moderation refuses one text, and the server goes on taking others.
        is_flagged = "flagged_input" in metadata
        fault = "rejected" if is_flagged else _fault(status, json.dumps(fields), wait is not None)
        return CallError(fault, f"{status}: {self.redacted(message)[:LONGEST_DETAIL]}", wait)


async def _drain(events: AsyncIterator[httpx2.ServerSentEvent]) -> None:
    """Only a connection whose response was read to its end is used again."""
    with suppress(TimeoutError, httpx2.HTTPError):
        async with asyncio.timeout(LINGER):
            async for _ in events:
                pass


def _errors(data: Json) -> Iterator[Any]:
    for holder in (data, *(data.get("choices") or ())):
        if holder.get("error"):
            yield holder["error"]
        elif holder.get("finish_reason") in ("error", "abort"):
            yield "generation stopped with an error"


def _add(data: Json, received: Received) -> None:
    received.model = data.get("model") or received.model
    if usage := data.get("usage"):
        received.usage = {name: count for name, count in usage.items() if isinstance(count, int)}
    for choice in (data.get("choices") or ())[:1]:
        part = choice.get("delta") or choice.get("message") or {}
        content = part.get("content") or ""
        if isinstance(content, list):
            content = "".join(one["text"] for one in content if one.get("type") == "text")
        received.content += content.encode(errors="replace").decode()
        received.reasoning += part.get("reasoning") or part.get("reasoning_content") or ""
        received.finish_reason = choice.get("finish_reason") or received.finish_reason
        for token in (choice.get("logprobs") or {}).get("content") or ():
            rivals = [token, *(token.get("top_logprobs") or ())]
            known = {one["token"]: one["logprob"] for one in rivals if one["logprob"] is not None}
            received.odds.append((token["token"], known))
        cited = (one.get("url_citation") or {} for one in part.get("annotations") or ())
        received.links += [str(one["url"]) for one in cited if "url" in one]
        for at, call in enumerate(part.get("tool_calls") or ()):
            whole = received.tool_calls.setdefault(call.get("index", at), {"arguments": ""})
            function = call.get("function") or {}
            whole["id"] = call.get("id") or whole.get("id", f"call_{len(received.tool_calls)}")
            whole["name"] = function.get("name") or whole.get("name", "")
            whole["arguments"] += function.get("arguments") or ""


def _fault(status: int, error: str, has_retry_after: bool) -> Fault:
    if status == 429 and "insufficient_quota" in error:
        return "denied"
    if status == 429 or (status == 402 and has_retry_after):
        return "rate_limit"
    if status == 413 or OVERFLOW.search(error):  # its status differs from version to version
        return "overflow"
    if status in (401, 402, 403, 404) or 300 <= status < 400:
        return "denied"
    return "server_error" if status >= 500 or status in (408, 409) else "rejected"


def _retry_after(header: str | None) -> float | None:
    """Given in seconds, or as a date."""
    with suppress(ValueError, TypeError):
        return max(float(header or ""), 0)
    with suppress(ValueError, TypeError):
        return max(parsedate_to_datetime(header or "").timestamp() - time.time(), 0)
    return None


def _until_reset(metadata: Json) -> float | None:
    """OpenRouter's free models send no Retry-After, only the millisecond when the limit lifts."""
    with suppress(ValueError, TypeError, LookupError):
        return max(float(metadata["headers"]["X-RateLimit-Reset"]) / 1000 - time.time(), 0)
    return None
