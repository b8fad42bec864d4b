import asyncio
import json
import math
import threading

import pytest

from itogi.domain.errors import ModelError
from itogi.llm.client import Client
from itogi.llm.messages import Image, Message, Tool, ToolCall, object_schema
from itogi.llm.tier import Tier
from itogi.llm.verdicts import is_convincing, yes_or_no
from tests.asking import ask, question, with_gateway
from tests.fake_server import Handler, Http, Say

SCHEMA = object_schema(city={"type": "string"})


@pytest.mark.parametrize("is_streamed", [True, False])
def test_text_comes_back_whole_with_its_tokens(server, is_streamed):
    text = "Длинный ответ, который приходит по частям. " * 2 + "Конец."
    server.reply = [Say(text, is_streamed=is_streamed)]
    answer, run = with_gateway(server, lambda gateway: gateway.ask(question()))
    assert answer == text
    assert (run.model, run.calls, run.prompt_tokens, run.completion_tokens) == ("fake", 1, 100, 10)
    body = server.requests[0].body
    assert (body["temperature"], body["max_tokens"], body["stream"]) == (0.2, 100, True)


def test_a_schema_goes_in_the_nested_form_and_wrapping_is_a_recorded_repair(server, stored):
    server.reply = ['Sure!\n```json\n{"city": "Тверь"}\n```']
    assert json.loads(ask(server, question(schema=SCHEMA))) == {"city": "Тверь"}
    assert server.requests[0].body["response_format"]["json_schema"]["schema"] == SCHEMA
    assert stored()[0]["repairs"] == ["took the JSON out of its wrapping"]


def test_a_tool_is_called_and_its_result_goes_back(server):
    tool = Tool(name="weather", description="The weather.", parameters=SCHEMA)
    pieces = [
        {"index": 0, "id": "c1", "function": {"name": "weather", "arguments": '{"ci'}},
        {"index": 0, "function": {"arguments": 'ty": "Tver"}'}},
    ]
    server.reply = [Say(delta={"tool_calls": pieces}, finish="tool_calls"), "Cold."]
    calls = ask(server, question(tools=[tool], read=lambda reply: reply.tool_calls))
    assert calls == (ToolCall(id="c1", name="weather", arguments={"city": "Tver"}),)
    talk = [
        Message(role="assistant", tool_calls=calls),
        Message(role="tool", text="-5", tool_call_id="c1"),
    ]
    assert ask(server, question(messages=talk, tools=[tool])) == "Cold."
    called, result = server.requests[1].body["messages"]
    assert called["tool_calls"][0]["function"]["arguments"] == '{"city": "Tver"}'
    assert result == {"role": "tool", "content": "-5", "tool_call_id": "c1"}
    assert server.requests[1].body["tools"][0]["function"]["name"] == "weather"


def test_an_image_goes_as_a_data_url(server):
    image = Image(media_type="image/png", data=b"\x89PNG")
    ask(server, question(messages=[Message(role="user", text="Read it", images=[image])]))
    assert server.requests[0].prompt[1]["image_url"]["url"] == "data:image/png;base64,iVBORw=="


def test_each_role_has_its_model_and_defaults_to_the_main_one(server, configure):
    server.routes["/v1/models"] = {"data": [{"id": "big"}, {"id": "little"}]}
    configure(f'[endpoint]\nbase_url = "{server.url}"\nmodel = "big"\nsmall_model = "little"')
    for role in ("main", "small", "agent"):
        ask(None, question(role, role=role))
    assert [request.body["model"] for request in server.requests] == ["big", "little", "big"]


@pytest.mark.parametrize(("is_local", "limit"), [(True, 1), (False, 12)])
def test_calls_at_once_are_limited(server, monkeypatch, is_local, limit):
    monkeypatch.setattr("itogi.llm.client.is_local", lambda url: is_local)
    together = threading.Barrier(limit, timeout=20)

    def reply(request):
        together.wait()
        return Say(request.prompt, pause=0.005)

    server.reply = reply
    texts = [f"Question {number}" for number in range(24)]
    answers, _ = with_gateway(
        server, lambda gateway: gateway.each("", (gateway.ask(question(one)) for one in texts))
    )
    assert (answers, server.most_at_once) == (texts, limit)


@pytest.mark.parametrize(
    "content",
    [
        "<think>secret</think>\nThe answer.",
        "secret\n</think>\n\nThe answer.",
        "<THINKING>secret</THINKING>The answer.",
        "[THINK]secret[/THINK]The answer.",
        "The answer.<think>secret",
        "<|channel|>analysis<|message|>secret<|end|><|channel|>final<|message|>The answer.",
    ],
)
def test_reasoning_never_reaches_the_answer(server, stored, content):
    server.reply = [Say(content, delta={"reasoning_content": "secret"})]
    assert ask(server) == "The answer."
    assert stored()[0]["repairs"] == ["removed reasoning"]


@pytest.mark.parametrize(
    ("error", "gone", "added"),
    [
        ("Unsupported value: 'temperature' does not support 0.2", "temperature", None),
        ("Use 'max_completion_tokens' instead", "max_tokens", "max_completion_tokens"),
        ("response_format type is unavailable", "response_format", None),
    ],
)
def test_a_field_that_the_server_rejects_is_left_out(server, stored, error, gone, added):
    refusal = Http(400, {"error": {"message": error}})
    server.reply = lambda request: refusal if gone in request.body else {"city": "Tver"}
    assert "Tver" in ask(server, question(schema=SCHEMA))
    assert added is None or server.requests[-1].body[added] == 100
    assert stored()[-1]["repairs"] == [f"sent without {gone}"]


def test_a_field_that_openrouters_provider_rejects_is_left_out(server):
    error = {"message": "Provider returned error", "metadata": {"raw": "logprobs: not supported"}}
    refusal = Http(400, {"error": error})
    server.reply = lambda request: refusal if "logprobs" in request.body else "Fine."
    assert ask(server, question(wants_odds=True)) == "Fine."


def test_counts_that_are_not_numbers_are_estimated(server):
    server.reply = [Say("Hello.", usage={"prompt_tokens": "many", "completion_tokens": None})]
    assert with_gateway(server, lambda gateway: gateway.ask(question()))[1].prompt_tokens == 9


@pytest.mark.parametrize(("is_llama_cpp", "expected"), [(False, 1), (True, 5)])
def test_a_hosted_servers_connection_is_kept_unless_it_would_hang_up(
    server, monkeypatch, is_llama_cpp, expected
):
    monkeypatch.setattr("itogi.llm.client.is_local", lambda url: False)
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setattr(Handler, "protocol_version", "HTTP/1.1")
    accepted, accept = [], server.process_request
    server.process_request = lambda *given: accepted.append(given) or accept(*given)
    if is_llama_cpp:
        server.as_llama_cpp(16384)
    said = json.dumps({"choices": [{"delta": {"content": "Hello."}, "finish_reason": "stop"}]})
    stream = f"data: {said}\n\ndata: [DONE]\n\n"
    server.reply = [Http(200, stream, {"Content-Type": "text/event-stream"})]

    async def work(gateway):
        return [await gateway.ask(question(str(number))) for number in range(5)]

    assert with_gateway(server, work)[0] == ["Hello."] * 5
    assert len(accepted) == expected


def test_a_whole_reply_is_taken_though_its_stream_never_ends(server, monkeypatch):
    monkeypatch.setattr("itogi.llm.client.is_local", lambda url: False)
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setattr(Handler, "protocol_version", "HTTP/1.1")
    assert ask(server) == "Hello."
    assert len(server.requests) == 1


def test_a_verdict_counts_for_as_much_as_the_model_is_sure(server):
    def chance(text, yes):
        odds = [
            {"token": "yes", "logprob": math.log(yes)},
            {"token": "no", "logprob": math.log(1 - yes)},
        ]
        server.reply = [Say('{"answer":"yes"}', logprobs=[odds[0] | {"top_logprobs": odds}])]
        return ask(server, yes_or_no("real", [Message(role="user", text=text)]))

    assert chance("Unsure?", 0.55) == pytest.approx(0.55)
    assert not is_convincing(chance("Unsure?", 0.55), prior=0.2)
    assert is_convincing(chance("Sure?", 0.95), prior=0.2)


def test_a_verdict_has_room_for_a_code_fence(server):
    server.reply = lambda request: Say(
        '```json\n{"answer": "no"}\n```', "stop" if request.body["max_tokens"] > 30 else "length"
    )
    ask(server, yes_or_no("real", [Message(role="user", text="Is it?")]))
    assert len(server.requests) == 1


def test_the_gateway_serves_a_caller_that_has_an_event_loop(server):
    async def in_a_notebook():
        return ask(server)

    assert asyncio.run(in_a_notebook()) == "Hello."


def test_a_proxy_never_gets_what_is_meant_for_a_local_server(server, new_server, monkeypatch):
    proxy = new_server()
    for name in ("HTTP_PROXY", "http_proxy", "ALL_PROXY"):
        monkeypatch.setenv(name, proxy.url.removesuffix("/v1"))
    for name in ("NO_PROXY", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
    assert ask(server) == "Hello."
    assert not proxy.requests and not proxy.others


def test_an_unusable_proxy_is_named_and_matters_to_hosted_servers_only(server, monkeypatch):
    monkeypatch.setenv("all_proxy", server.root.replace("http", "socks"))
    for name in ("NO_PROXY", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
    assert ask(server) == "Hello."
    with pytest.raises(ModelError, match="proxy"):
        Client(Tier(name="hosted"), "https://llm.invalid/v1")
