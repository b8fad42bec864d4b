"""HTTP to one server: a streamed completion, and the errors that servers report in many ways."""

import asyncio
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any

import httpx2

from itogi.llm.faults import CallError, Fault
from itogi.llm.messages import Json
from itogi.llm.replies import is_looping
from itogi.llm.tier import Tier, is_local, shown

SILENCE_HOSTED, SILENCE_LOCAL, CONNECT_TIMEOUT, PROBE_TIMEOUT = 60.0, 600.0, 10.0, 30.0
OVERFLOW = re.compile(
    r"exceed_context_size|context[_ ](length|size|window)|maximum context|prompt is too long"
    r"|too many tokens",
    re.IGNORECASE,
)
LOOP_CHECK_EVERY = 200
# Past this many characters for each token allowed, the server is ignoring the limit.
RUNAWAY = 40
LONGEST_DETAIL = 300


@dataclass
class Received:
    """Filled as the reply arrives, so that what came before a fault is kept."""

    raw: list[str] = field(default_factory=list)
    content: str = ""
    reasoning_length: int = 0
    tool_calls: dict[int, dict[str, str]] = field(default_factory=dict)
    odds: list[tuple[str, dict[str, float]]] = field(default_factory=list)
    links: list[str] = field(default_factory=list)
    finish_reason: str | None = None
    model: str | None = None
    usage: Json = field(default_factory=dict)
    is_answered: bool = False


class Client:
    def __init__(self, tier: Tier, base_url: str) -> None:
        self.url = shown(base_url)
        self.is_local = is_local(base_url)
        self.silence = tier.silence_timeout or (SILENCE_LOCAL if self.is_local else SILENCE_HOSTED)
        address = httpx2.URL(base_url)
        key = tier.api_key.get_secret_value() if tier.api_key else ""
        secrets = (key, address.password, *address.params.values())
        self._secrets = [secret for secret in secrets if len(secret) > 7]
        self._http = httpx2.AsyncClient(
            headers={"Authorization": f"Bearer {key}"} if key else None,
            auth=(address.username, address.password) if address.username else None,
            params=address.params,
            timeout=httpx2.Timeout(None, connect=CONNECT_TIMEOUT),
            # A proxy set for the internet must not get what is meant for a server of one's own.
            mounts={f"all://{address.netloc.decode()}": None} if self.is_local else None,
        )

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
        self, url: str, body: Json | None = None, timeout: float = PROBE_TIMEOUT
    ) -> tuple[int, Json]:
        """The status, and the JSON object if there is one: most servers lack most such routes."""
        try:
            response = await self._http.request(
                "POST" if body else "GET", url, json=body, timeout=timeout
            )
        except httpx2.HTTPError as error:
            raise CallError("unreachable", self.url) from error
        with suppress(ValueError):
            if response.is_success and isinstance(found := response.json(), dict):
                return response.status_code, found
        return response.status_code, {}

    async def complete(self, body: Json, received: Received, max_tokens: int) -> None:
        """Time runs out on silence alone, so a slow machine may take as long as it needs."""
        try:
            async with (
                asyncio.timeout(self.silence) as deadline,
                self._http.stream("POST", f"{self.url}/chat/completions", json=body) as response,
            ):
                received.is_answered = response.is_success
                if response.is_success and "event-stream" in response.headers.get(
                    "content-type", ""
                ):
                    await self._read_events(response, received, deadline, max_tokens)
                else:
                    await response.aread()
                    self._take(response.text, response, received)
        except TimeoutError as error:
            raise CallError("silence", f"{self.silence:g} s") from error
        except (httpx2.ConnectError, httpx2.ConnectTimeout) as error:
            raise CallError("unreachable", self.url) from error
        except httpx2.HTTPError as error:
            raise CallError("server_error", type(error).__name__) from error

    async def _read_events(
        self,
        response: httpx2.Response,
        received: Received,
        deadline: asyncio.Timeout,
        max_tokens: int,
    ) -> None:
        checked = 0
        async for event in httpx2.EventSource(response):
            if event.data.strip() == "[DONE]":
                return
            if not event.data.strip():
                continue
            deadline.reschedule(asyncio.get_running_loop().time() + self.silence)
            self._take(event.data, response, received)
            if len(received.content) + received.reasoning_length > RUNAWAY * max_tokens:
                raise CallError("cut_off")
            if len(received.content) >= checked + LOOP_CHECK_EVERY:
                checked = len(received.content)
                # Hanging up stops the server, which would loop on for minutes.
                if is_looping(received.content):
                    raise CallError("loop")
        if received.finish_reason is None:
            raise CallError("server_error", "the stream broke off")

    def _take(self, text: str, response: httpx2.Response, received: Received) -> None:
        """One event of a stream, or a whole reply."""
        received.raw.append(text)
        try:
            data = json.loads(text)
            if not response.is_success or "choices" not in data or any(_errors(data)):
                if response.is_success and not any(_errors(data)) and "usage" in data:
                    received.usage = dict(data["usage"])
                    return
                raise self._failure(next(_errors(data), data), response)
            _add(data, received)
        except (ValueError, TypeError, AttributeError, KeyError) as error:
            # Not JSON of the protocol: a proxy's page, say. Only a failure's own text is repeated.
            said = "not a chat completion" if response.is_success else re.sub("<[^>]*>", " ", text)
            raise self._failure(said, response) from error

    def _failure(self, error: Any, response: httpx2.Response) -> CallError:  # noqa: ANN401
        fields = error if isinstance(error, dict) else {"message": error}
        message = str(fields.get("message") or fields.get("detail") or response.reason_phrase)
        status = response.status_code
        if response.is_success:  # an error inside HTTP 200 carries its own status, if any
            status = (
                int(code) if re.fullmatch(r"[45]\d\d", code := str(fields.get("code"))) else 500
            )
        wait = _retry_after(response.headers.get("retry-after"))
        fault = _fault(status, json.dumps(fields), wait is not None)
        return CallError(fault, f"{status}: {self.redacted(message)[:LONGEST_DETAIL]}", wait)


def _errors(data: Json) -> Iterator[Any]:
    for holder in (data, *(data.get("choices") or ())):
        if holder.get("error"):
            yield holder["error"]
        elif holder.get("finish_reason") in ("error", "abort"):
            yield "generation stopped with an error"


def _add(data: Json, received: Received) -> None:
    received.model = data.get("model") or received.model
    received.usage = dict(data.get("usage") or received.usage)
    for choice in (data["choices"] or ())[:1]:
        part = choice.get("delta") or choice.get("message") or {}
        content = part.get("content") or ""
        if isinstance(content, list):
            content = "".join(one["text"] for one in content if one.get("type") == "text")
        received.content += content.encode(errors="replace").decode()
        received.reasoning_length += len(
            part.get("reasoning") or part.get("reasoning_content") or ""
        )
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
        return max((parsedate_to_datetime(header or "") - datetime.now(UTC)).total_seconds(), 0)
    return None
