"""What is asked of a model and what it replies, and their form on the wire."""

import base64
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Literal, TypeVar

from itogi.domain.source import Frozen
from itogi.llm.tier import Role

T = TypeVar("T")
Json = dict[str, Any]


class Image(Frozen):
    media_type: str
    data: bytes


class Tool(Frozen):
    """`parameters` is a JSON schema."""

    name: str
    description: str
    parameters: Json


class ToolCall(Frozen):
    id: str
    name: str
    arguments: Json


class Message(Frozen):
    """A `tool` message answers the call that `tool_call_id` names."""

    role: Literal["system", "user", "assistant", "tool"]
    text: str = ""
    images: tuple[Image, ...] = ()
    tool_calls: tuple[ToolCall, ...] = ()
    tool_call_id: str | None = None


class Reply(Frozen):
    """Free of reasoning. For a question with a schema, `text` is one JSON value.

    `odds` has, if they were asked for and given, each token with its rivals' log-probabilities.
    `links` are the pages that the provider's web search cited.
    """

    text: str
    tool_calls: tuple[ToolCall, ...] = ()
    odds: tuple[tuple[str, dict[str, float]], ...] = ()
    links: tuple[str, ...] = ()


@dataclass(frozen=True)
class Question(Generic[T]):
    """`read` turns the reply into the answer.

    It raises `CallError` or pydantic's `ValidationError` for a reply that cannot be used, which is
    then never served from the cache. With `can_split`, such a failure goes straight back to the
    caller, who has a better remedy than asking again: asking about less. `grammar` is GBNF for
    a reply that is not JSON, and binds it on llama.cpp alone.
    """

    task: str
    messages: Sequence[Message]
    read: Callable[[Reply], T]
    max_tokens: int
    schema: Json | None = None
    grammar: str | None = None
    tools: Sequence[Tool] = ()
    role: Role = "main"
    can_split: bool = False
    wants_odds: bool = False
    wants_web_search: bool = False


def object_schema(**properties: Json) -> Json:
    """Flat and strict: the one form that every server's constrained decoding accepts."""
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def on_the_wire(question: Question[T]) -> Json:
    """The part of a request that is the same for every server."""
    body: Json = {"messages": list(map(_message, question.messages))}
    if question.schema:
        body["response_format"] = {
            "type": "json_schema",
            "json_schema": {"name": question.task, "strict": True, "schema": question.schema},
        }
    if question.wants_odds:
        body |= {"logprobs": True, "top_logprobs": 5}
    if question.tools:
        body["tools"] = [
            {"type": "function", "function": tool.model_dump()} for tool in question.tools
        ]
    return body


def _message(message: Message) -> Json:
    wire: Json = {"role": message.role, "content": message.text}
    if message.images:
        wire["content"] = [{"type": "text", "text": message.text}, *map(_image, message.images)]
    if message.tool_calls:
        wire["tool_calls"] = [
            {
                "id": call.id,
                "type": "function",
                "function": {"name": call.name, "arguments": json.dumps(call.arguments)},
            }
            for call in message.tool_calls
        ]
    if message.tool_call_id:
        wire["tool_call_id"] = message.tool_call_id
    return wire


def _image(image: Image) -> Json:
    url = f"data:{image.media_type};base64,{base64.b64encode(image.data).decode()}"
    return {"type": "image_url", "image_url": {"url": url}}
