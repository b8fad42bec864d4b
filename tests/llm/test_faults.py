import asyncio
import json
import time
from contextlib import suppress

import pytest

from itogi.llm.faults import CallError
from itogi.llm.messages import object_schema
from itogi.llm.replies import is_looping
from tests.asking import ask, question, with_gateway
from tests.fake_server import Http, Say

LOOP = "- The team will review the budget.\n" * 400
LOOPING_CALL = {"function": {"name": "find", "arguments": '{"text": "' + "again " * 99}}
OVERFLOW = "This model's maximum context length is 4096 tokens"


@pytest.fixture
def waits(monkeypatch):
    monkeypatch.delenv("ITOGI_DEFAULTS__BACKOFF")
    asked, sleep = [], asyncio.sleep

    async def note(seconds):
        asked.append(seconds)
        await sleep(0)

    monkeypatch.setattr("itogi.llm.caller.asyncio.sleep", note)
    return asked


@pytest.mark.parametrize(
    ("reply", "fault", "tries", "stage"),
    [
        (Http(500, {"error": {"message": "boom"}}), "server_error", 5, "sent"),
        (Http(502, "<html><h1>Bad gateway</h1></html>"), "server_error", 5, "sent"),
        (Http(429, {"error": "slow down"}), "rate_limit", 5, "sent"),
        (Http(429, {"error": {"code": "insufficient_quota"}}), "denied", 1, "sent"),
        (Http(402, {"error": {"message": "no credit"}}), "denied", 1, "sent"),
        (Http(402, {"error": {}}, {"Retry-After": 0}), "rate_limit", 5, "sent"),
        (Http(429, {"error": {}}, {"Retry-After": 86400}), "rate_limit", 1, "sent"),
        (Http(401, {"error": {"message": "bad key"}}), "denied", 1, "sent"),
        (Http(307, "", {"Location": "/elsewhere"}), "denied", 1, "sent"),
        (Http(400, {"error": {"message": "no"}}), "rejected", 1, "sent"),
        (Http(400, {"object": "error", "message": OVERFLOW}), "overflow", 1, "sent"),
        (Http(400, {"error": {"message": OVERFLOW}}), "overflow", 1, "sent"),
        (Http(500, {"error": {"type": "exceed_context_size_error"}}), "overflow", 1, "sent"),
        (Http(400, {"message": "longer than the maximum model length"}), "overflow", 1, "sent"),
        (Http(403, {"error": {"metadata": {"flagged_input": "Hi"}}}), "rejected", 1, "sent"),
        (Http(200, {"error": {"code": 502, "message": "upstream"}}), "server_error", 5, "answered"),
        (Http(200, {"error": {"code": 429}}), "rate_limit", 5, "answered"),
        (Http(200, "<html>Sign in to the Wi-Fi</html>"), "server_error", 5, "answered"),
        (Http(200, {"choices": ["?"]}), "server_error", 5, "answered"),
        (Say("Half of a", ending={"message": "upstream"}), "server_error", 5, "answered"),
        (Say("Half of a", finish="error"), "server_error", 5, "answered"),
        (Say("Half of a", ending="killed"), "server_error", 5, "answered"),
        (Say("Half of a", finish="length"), "cut_off", 2, "answered"),
        (Say("Half of a", finish="content_filter"), "cut_off", 2, "answered"),
        (Say("Half of a", finish="model_length"), "cut_off", 2, "answered"),
        (Say(delta={"reasoning": LOOP[:1000]}, finish="length"), "loop", 2, "answered"),
        (Say(delta={"tool_calls": [LOOPING_CALL]}, finish="length"), "loop", 2, "answered"),
        (Say(LOOP), "loop", 2, "answered"),
        (Say(" \n"), "empty", 2, "finished"),
        (Say("<think>Hmm.</think>"), "empty", 2, "finished"),
        (Say("I am sorry, I cannot help."), "unparsable", 2, "finished"),
        (Say('{"city": "Tv'), "unparsable", 2, "finished"),
    ],
)
def test_each_fault_is_named_tried_again_as_it_deserves_and_logged(
    server, stored, reply, fault, tries, stage
):
    server.reply = [reply]
    with pytest.raises(CallError) as raised:
        ask(server, question(schema=object_schema(city={"type": "string"})))
    assert (raised.value.fault, len(server.requests)) == (fault, tries)
    assert [(row["fault"], row["stage"]) for row in stored()] == [(fault, stage)] * tries


def test_waits_double_and_honour_retry_after(server, waits):
    busy = Http(503, {"error": "busy"})
    server.reply = [busy, busy, Http(429, {"error": {}}, {"Retry-After": 30}), busy, "At last."]
    assert ask(server) == "At last."
    assert waits == [1, 2, 30, 8]


@pytest.mark.parametrize(("seconds", "expected"), [(50, [pytest.approx(50, abs=10)]), (9000, [])])
def test_openrouters_limit_is_waited_out_for_a_minute_and_not_a_day(
    server, waits, seconds, expected
):
    def limited(request):
        headers = {"X-RateLimit-Reset": str(int(time.time() + seconds) * 1000)}
        return "At last." if waits else Http(429, {"error": {"metadata": {"headers": headers}}})

    server.reply = limited
    with suppress(CallError):
        ask(server)
    assert waits == expected


def test_time_runs_out_on_silence_and_not_on_slowness(server, configure):
    configure("[defaults]\nsilence_timeout = 1\ntries = 1")
    slow = " ".join(f"word{number}" for number in range(150))
    server.reply = [Say(slow, pause=0.05), Say("Then nothing but keep-alives", ending="silent")]
    assert ask(server) == slow
    with pytest.raises(CallError, match="silent"):
        ask(server, question("Again"))


def test_a_loop_is_broken_off_early(server, stored):
    server.reply = [Say(LOOP), "Fine."]
    assert ask(server, question(max_tokens=5000)) == "Fine."
    assert stored()[0]["raw_reply"].count("delta") < 20
    assert server.requests[1].body["temperature"] > server.requests[0].body["temperature"]


def test_a_model_that_spent_its_budget_on_reasoning_gets_more(server):
    spent = Say(delta={"reasoning": "Let me think"}, finish="length")
    server.reply = lambda request: spent if request.body["max_tokens"] < 2000 else "Done."
    assert ask(server, question(can_split=True)) == "Done."


def test_a_model_that_always_reasons_gets_room_from_the_first_try_after_that(server):
    spent = Say(delta={"reasoning": "Let me think"}, finish="length")
    server.reply = lambda request: spent if request.body["max_tokens"] < 2000 else "Done."

    async def work(gateway):
        for number in range(5):
            await gateway.ask(question(str(number)))

    assert with_gateway(server, work)[1].calls == 6
    assert with_gateway(server, work)[1].calls == 0


@pytest.mark.parametrize(
    ("reply", "is_llama_cpp", "budgets"),
    [
        (Say(delta={"reasoning": "Hmm"}, finish="length"), True, [100, 4196, 4296]),
        (Say(finish="length"), False, [100, 4196, 4296]),
        (Say(finish="length"), True, [100, 200]),
        (Say("\n" * 100, finish="length"), False, [100, 200]),
    ],
)
def test_room_to_reason_is_given_once_and_only_for_reasoning(server, reply, is_llama_cpp, budgets):
    if is_llama_cpp:
        server.as_llama_cpp(16384)
    server.reply = [reply]
    with pytest.raises(CallError, match="cut off"):
        ask(server)
    assert [request.body["max_tokens"] for request in server.requests] == budgets


def test_a_loop_in_json_is_broken_off_after_reasoning_too(server, stored):
    events = [event(number, "Call them") for number in range(300)]
    server.reply = [Say(f"<think>So.</think>{json.dumps({'events': events})}"), "Fine."]
    assert ask(server, question(max_tokens=5000)) == "Fine."
    assert stored()[0]["raw_reply"].count("delta") < 30


def test_a_dead_server_is_given_up_on_at_once_for_the_rest_of_the_run(server):
    async def work(gateway):
        server.kill()
        for number in range(10):
            with suppress(CallError):
                await gateway.ask(question(str(number)))

    assert with_gateway(server, work)[1].calls == 5


def test_a_hopeless_model_is_given_up_on(server):
    server.reply = [""]

    async def work(gateway):
        for number in range(50):
            with suppress(CallError):
                await gateway.ask(question(str(number)))

    assert with_gateway(server, work)[1].calls == 16


@pytest.fixture
def chain(server, new_server, configure):
    spare = new_server("spare-model")
    spare.reply = ["From the spare."]
    configure(
        f'[endpoint]\nbase_url = "{server.url}"\nfallbacks = ["spare"]\n'
        f'[tiers.spare]\nbase_url = "{spare.url}"'
    )
    return spare


def test_a_fallback_is_recorded_and_untouched_until_needed(server, chain):
    server.reply = ["From the first.", Http(500)]

    async def work(gateway):
        first = await gateway.ask(question("One"))
        assert not chain.others
        return [first, await gateway.ask(question("Two"))]

    answers, run = with_gateway(None, work)
    assert (answers, run.model) == (["From the first.", "From the spare."], "fake")
    (fallback,) = run.fallbacks
    assert (fallback.tier, fallback.model, fallback.answers) == ("spare", "spare-model", 1)
    assert fallback.reason == "the model server failed"


def test_a_model_that_answered_nothing_gets_no_credit(server, chain):
    server.kill()
    _, run = with_gateway(None, lambda gateway: gateway.ask(question()))
    assert (run.tier, run.model) == ("spare", "spare-model")
    assert "cannot be reached" in run.fallbacks[0].reason


def event(number, text):
    return {"lines": [number], "type": "task", "text": text, "owner": "Anna Smith", "due": ""}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("".join(f"{number}. Review the budget again\n" for number in range(9)), True),
        ("It was " + "very, " * 60, True),
        ("- The first of two lines\n- The second of two lines\n" * 5, True),
        (json.dumps({"events": [event(number, "Call them") for number in range(6)]}), True),
        ('{"text": "' + " " * 300, True),
        (json.dumps({"lines": list(range(70))})[:-2], True),
        (json.dumps({"lines": list(range(70))}), False),
        (json.dumps({"events": [event(1, "Call the plumber about the boiler")] * 3}), True),
        (json.dumps({"events": [event(1, "Call the plumber about the boiler")] * 2}), False),
        ("".join(f"- What is the price for part {number}?\n" for number in range(12)), True),
        (json.dumps({"events": [event(1, f"Call firm {n}") for n in range(30)]}, indent=2), False),
        ("".join(f"- Quarter {number}: revenue {number}0\n" for number in range(20)), False),
        ("## One\n\n—\n\n## Two\n\n—\n\n## Three\n\n—\n\n## Four\n\n—", False),
        ("| a | b |\n|" + "-" * 70 + "|" + "-" * 70, False),
    ],
)
def test_loops_are_told_from_lists(text, expected):
    assert is_looping(text) is expected
