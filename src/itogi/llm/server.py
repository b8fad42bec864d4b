"""One tier's server: its quirks, its budget, and the checks on what it sends back."""

import asyncio
import hashlib
import json
import re
from dataclasses import dataclass, field

from itogi.llm.client import Client, Received
from itogi.llm.discovery import Served, discover, is_same_model
from itogi.llm.faults import CallError
from itogi.llm.messages import Json, Question, Reply, T, ToolCall, on_the_wire
from itogi.llm.replies import is_looping, json_inside, without_reasoning
from itogi.llm.tier import Role, ServerKind, Tier
from itogi.llm.tokens import estimated_tokens, text_tokens

AT_ONCE_HOSTED, AT_ONCE_LOCAL = 12, 1
NO_THINKING = {"chat_template_kwargs": {"enable_thinking": False}}
# Penalises a long run of words that the reply itself has just used, and so no name or figure.
AGAINST_LOOPS = {"dry_multiplier": 0.8, "dry_allowed_length": 4, "dry_penalty_last_n": 512}
QUIRKS: dict[ServerKind, Json] = {
    # Progress events show that a long prompt is being read, and not that the server has hung.
    "llama.cpp": NO_THINKING | {"return_progress": True},
    "vllm": NO_THINKING,
    "ollama": {"reasoning_effort": "none"},
    # Left on, it drops the middle of a prompt that is too long.
    "openrouter": {"plugins": [{"id": "context-compression", "enabled": False}]},
}
WEB_SEARCH: dict[ServerKind, Json] = {"openrouter": {"tools": [{"type": "openrouter:web_search"}]}}
# A server that rejects one of these by name is asked again without it.
DISPENSABLE = {
    "temperature": "temperature",
    "stream_options": "stream_options",
    "chat_template_kwargs": "chat_template_kwargs",
    "reasoning_effort": "reasoning_effort|think",
    "response_format": "response_format|json_schema",
    "grammar": "grammar",
    "logprobs": "logprobs",
    "top_logprobs": "logprobs",
    "max_tokens": "max_completion_tokens",
}
# A server that read under this share of our estimate has cut the prompt. It never cuts it to
# fewer tokens than the second figure, so a smaller count is only careless accounting.
LEAST_READ, SMALLEST_CUT = 0.45, 500
UNFINISHED = ("length", "model_length", "content_filter")


@dataclass
class Server:
    """It learns which fields to leave out, and which models reason however they are asked."""

    tier: Tier
    client: Client
    models: dict[Role, Served]
    slots: asyncio.Semaphore
    dropped: set[str] = field(default_factory=set)
    reasoners: set[str] = field(default_factory=set)

    @classmethod
    async def connect(cls, tier: Tier, client: Client) -> "Server":
        models = await discover(client, tier)
        at_once = tier.concurrency or (AT_ONCE_LOCAL if client.is_local else AT_ONCE_HOSTED)
        return cls(tier, client, models, asyncio.Semaphore(at_once))

    def key(self, question: Question[T]) -> str:
        settings = [
            self.tier.temperature,
            self.tier.extra_body,
            question.max_tokens,
            question.grammar,
        ]
        return digest([self.models[question.role].identity, settings, on_the_wire(question)])

    async def room(self, question: Question[T]) -> int:
        """The tokens left for the reply. Raises `CallError` if they are too few."""
        context = self.models[question.role].context
        left = context - await self._prompt_tokens(question)
        # In a small context a shorter reply will do: if it is cut off, the work is split.
        if left < min(question.max_tokens, context // 3):
            raise CallError("overflow", f"{context - left} + {question.max_tokens} > {context}")
        return left

    async def _prompt_tokens(self, question: Question[T]) -> int:
        served, estimate = self.models[question.role], estimated_tokens(question.messages)
        if question.tools:
            estimate += text_tokens(json.dumps(on_the_wire(question)["tools"]))
        is_tight = 3 * estimate + question.max_tokens > served.context
        if (
            served.kind != "llama.cpp"
            or not is_tight
            or any(one.images for one in question.messages)
        ):
            return estimate
        client, model = self.client, {"model": served.id}
        try:
            body = on_the_wire(question) | NO_THINKING | model
            _, applied = await client.probe(f"{client.root}/apply-template", body)
            body = {"content": applied.get("prompt", ""), "add_special": True} | model
            _, counted = await client.probe(f"{client.root}/tokenize", body)
        except CallError:
            return estimate  # the request itself will meet the fault, and be tried again
        return len(counted.get("tokens") or ()) if applied and counted else estimate

    def body(self, question: Question[T], max_tokens: int, temperature: float) -> Json:
        served = self.models[question.role]
        body = {
            "model": served.id,
            **on_the_wire(question),
            "temperature": temperature,
            "max_tokens": max_tokens,
            "stream": True,
            "stream_options": {"include_usage": True},
            **QUIRKS.get(served.kind, {}),
        }
        if served.kind == "llama.cpp" and question.grammar:
            body |= {"grammar": question.grammar} | AGAINST_LOOPS
        if question.wants_web_search:
            body |= WEB_SEARCH.get(served.kind, {"web_search_options": {}})
        if served.kind == "openai" or "max_tokens" in self.dropped:
            body["max_completion_tokens"] = body.pop("max_tokens")
        kept = {name: value for name, value in body.items() if name not in self.dropped}
        return kept | self.tier.extra_body

    def learn_from(self, error: CallError, body: Json) -> bool:
        """Whether the error names a field of the request that can be left out from now on."""
        named = {
            name
            for name, signs in DISPENSABLE.items()
            if name in body.keys() - self.tier.extra_body.keys() and re.search(signs, error.detail)
        }
        if error.fault == "rejected":
            self.dropped |= named
        return error.fault == "rejected" and bool(named)

    def check_whole(self, question: Question[T], received: Received) -> None:
        """Raise `CallError` unless our model read all of the prompt and finished its reply."""
        served = self.models[question.role]
        # llama.cpp answers to any name, so a restart with another model would pass unseen.
        answered = received.model if served.kind == "llama.cpp" else None
        if answered and answered != served.id and not is_same_model(served.name, answered):
            raise CallError("wrong_model", answered)
        read = received.usage.get("prompt_tokens", 0)
        sent = sum(text_tokens(message.text) for message in question.messages)
        if SMALLEST_CUT <= read < LEAST_READ * sent or _is_ollamas_cut(served, read):
            raise CallError("overflow", f"the server read {read} tokens of about {sent}")
        if is_looping(without_reasoning(received.content)):
            raise CallError("loop")
        if received.finish_reason in UNFINISHED:
            raise CallError("cut_off")


def _is_ollamas_cut(served: Served, read: int) -> bool:
    """A prompt that overflows was underestimated, so only the size that it is cut to tells.

    That is half of the context plus half of the 4 or 5 tokens kept; in old versions, all of it.
    """
    half, whole = served.context // 2, served.context
    return served.kind == "ollama" and read in (half + 2, half + 3, whole - 1, whole)


def parse(question: Question[T], received: Received, repairs: list[str]) -> Reply:
    """The reply free of its wrapping. Each repair is named in `repairs`."""
    text = without_reasoning(received.content)
    if text != received.content.strip():
        repairs.append("removed reasoning")
    try:
        calls = tuple(
            ToolCall.model_validate(call | {"arguments": json.loads(call["arguments"] or "{}")})
            for call in received.tool_calls.values()
        )
    except ValueError as error:
        raise CallError("unparsable") from error
    if {call.name for call in calls} - {tool.name for tool in question.tools}:
        raise CallError("unparsable")
    if not text and not calls:
        raise CallError("empty")
    if question.schema and not calls:
        if not (text.startswith("{") and text.endswith("}")):
            repairs.append("took the JSON out of its wrapping")
        text = json_inside(text)
    return Reply(
        text=text, tool_calls=calls, odds=tuple(received.odds), links=tuple(received.links)
    )


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()
