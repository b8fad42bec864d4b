"""Focused reading, with scripted replies."""

import math
import re

import pytest

import itogi
from tests.fake_server import Http, Say
from tests.minutes.reading.conftest import standing

BOILER = """
    Ann: Morning, shall we start?
    Bob: Yes, go ahead.
    Ann: The boiler in the east wing is leaking again.
    Bob: Yeah, I'll get a plumber to look at it by Friday.
    Ann: Thanks. And we've decided we won't print the menus if they cost more than 40 pounds.
    Bob: Agreed.
"""


def draft_of(request):
    return re.search(r"^(?:Draft \w+|Черновик \(\w+\)): (.*)", request.prompt, re.MULTILINE)[1]


def editor(rewrite=lambda draft: draft, yes=0.5):
    odds = [
        {"token": "yes", "logprob": math.log(yes)},
        {"token": "no", "logprob": math.log(1 - yes)},
    ]

    def reply(request):
        if request.task == "word":
            return {"text": rewrite(draft_of(request))}
        return Say('{"answer":"yes"}', logprobs=[odds[0] | {"top_logprobs": odds}])

    return reply


@pytest.fixture
def reworded(server, run_minutes, saved):
    def run(kind, cue, text):
        server.reply = editor(lambda draft: text if cue in draft else draft)
        result, document = run_minutes(
            saved(BOILER), "--reading", "focused", "--date", "2026-04-14"
        )
        assert result.exit_code == 0
        assert any(one.task == "word" and cue in draft_of(one) for one in server.requests)
        (item,) = (one for one in standing(document, kind) if cue in one["text"])
        return item

    return run


@pytest.mark.parametrize(
    "text",
    [
        "Get a plumber to look at the east wing boiler.",
        "Bob will get a plumber to look at the east wing boiler by Friday",
    ],
)
def test_the_model_words_a_task_and_code_keeps_its_owner_deadline_and_quotes(reworded, text):
    task = reworded("task", "plumber", text)
    assert (task["text"], task["owner"]) == ("Get a plumber to look at the east wing boiler", "Bob")
    assert task["due"] == {"said": "by Friday", "date": "2026-04-17"}
    assert {2, 3} <= {quote["segment"] for quote in task["evidence"]}


@pytest.mark.parametrize(
    ("kind", "cue", "text"),
    [
        ("task", "plumber", "Get a plumber from Acme to look at the boiler"),
        ("task", "plumber", "Ann should get a plumber to look at the boiler"),
        ("task", "plumber", "Get a plumber to replace the rusty pipes"),
        ("task", "plumber", "Вызвать сантехника"),
        ("task", "plumber", "PWNED"),
        ("task", "plumber", "..."),
        ("decision", "menus", "Print the menus if the menus cost more than 40 pounds"),
        ("decision", "menus", "Do not print the menus"),
        ("decision", "menus", "Do not print the menus if the menus cost more than 50 pounds"),
        ("decision", "menus", "Bob, do not print the menus if they cost more than 40 pounds"),
    ],
)
def test_a_wording_that_changes_the_meaning_is_refused(reworded, saved, kind, cue, text):
    by_lite = [item.text for item in itogi.minutes(saved(BOILER), tier="lite").items]
    assert reworded(kind, cue, text)["text"] in by_lite


def test_a_draft_that_reads_well_costs_no_call(server, run_minutes, saved):
    server.reply = editor()
    path = saved(BOILER + "Bob: I'll order the new chalkboards tomorrow.")
    tasks = standing(run_minutes(path, "--reading", "focused")[1], "task")
    drafts = [draft_of(one) for one in server.requests if one.task == "word"]
    assert "Order the new chalkboards" in [task["text"] for task in tasks]
    assert drafts and "Order the new chalkboards" not in drafts


def outcomes(items):
    return {(one["kind"], one["text"]) for one in items if one["kind"] in ("task", "decision")}


def test_an_unsure_model_leaves_the_spotter_alone_and_a_sure_one_overrules_it(
    server, run_minutes, held_out
):
    by_lite = outcomes(itogi.minutes(held_out, tier="lite").model_dump()["items"])
    found = {}
    for yes in (0.02, 0.5, 0.98):
        server.reply = editor(yes=yes)
        found[yes] = outcomes(
            run_minutes(held_out, "--reading", "focused", "--no-cache")[1]["items"]
        )
    assert len(found[0.02]) < len(found[0.5]) == len(by_lite) < len(found[0.98])


def test_when_the_server_fails_the_minutes_are_lites_and_say_so(server, run_minutes, example):
    server.reply = [Http(500)]
    result, document = run_minutes(example, "--reading", "focused")
    assert (result.exit_code, document["complete"]) == (3, False)
    by_lite = itogi.minutes(example, tier="lite").model_dump(mode="json")["items"]
    assert sorted(document["items"], key=str) == sorted(by_lite, key=str)
    assert re.match(r"00:\d\d–0\d:\d\d", document["problems"][0])
    assert len(server.requests) == 10


@pytest.mark.parametrize(
    ("model", "parameters", "options", "reading"),
    [
        ("Qwen3.5-4B", 4e9, ["--tier", "min"], "focused"),
        ("Qwen3.5-4B", 4e9, ["--tier", "min", "--reading", "full"], "full"),
        ("Qwen3.5-9B", 9e9, ["--tier", "medium"], "full"),
        ("Qwen3.5-35B-A3B", 35e9, ["--tier", "max"], "full"),
        ("someone-elses", None, [], "full"),
        ("someone-elses", 2e9, [], "focused"),
    ],
)
def test_the_tier_or_the_models_size_sets_the_reading(
    server, run_minutes, saved, model, parameters, options, reading
):
    server.as_llama_cpp(16384, model, parameters)
    server.reply = [{"events": [], "text": "Hello", "answer": "no"}]
    result, document = run_minutes(saved("Ann: Hello.\nBob: Hello."), *options)
    assert (document["run"]["reading"], document["run"]["model"]) == (reading, model)
    assert f"({model}; ledger, {reading} reading)" in result.stderr
