"""Digests through a scripted model."""

import json

import pytest

import itogi
from tests.fake_server import Http
from tests.texts import BEES, BRIDGE, copying, survey, texts_of

pytestmark = pytest.mark.usefixtures("encoder")


@pytest.fixture
def digest(server):
    server.reply = copying
    return lambda *places, **options: itogi.digest(*places, base_url=server.url, **options)


@pytest.mark.parametrize(("paragraphs", "strategy"), [(3, "stuff"), (60, "map-reduce")])
def test_auto_stuffs_only_what_fits_comfortably_and_says_why(
    digest, server, saved, paragraphs, strategy
):
    server.as_llama_cpp(context=6000)
    run = digest(saved(survey(paragraphs))).run
    assert run.strategy == strategy
    assert "3000 tokens" in run.why


@pytest.mark.parametrize("strategy", ["stuff", "map-reduce", "refine"])
def test_focus_and_rules_go_whole_into_every_call(digest, server, saved, tmp_path, strategy):
    focus, rules = "Who ordered {{ what }}, and how many?", "Name the district.\nNever round."
    saved(survey(), "survey.txt")
    saved(BEES, "bees.txt")
    digest(tmp_path, strategy=strategy, focus=focus, rules=rules)
    assert len(server.requests) >= 3
    for request in server.requests:
        assert focus in request.body["messages"][0]["content"]
        assert rules in request.body["messages"][0]["content"]


def test_refine_counts_the_steps_that_changed_nothing(digest, server, saved):
    server.reply = [copying(type("Asked", (), {"prompt": f"<text>{survey(1)}"})), "—\nRemove: —"]
    run = digest(saved(survey()), strategy="refine").run
    assert run.steps == len(server.requests) > 2
    assert run.unchanged_steps == run.steps - 1


def test_a_line_that_the_text_does_not_bear_out_is_marked(digest, server, saved):
    server.reply = [
        "- Repairs to the bridge will cost 4.2 million pounds.\n"
        "- Repairs to the bridge will take ninety months.\n"
        "- The mayor resigned over a scandal about penguins."
    ]
    made = digest(saved(BRIDGE))
    assert [item.supported for item in made.items] == [True, False, False]
    assert "4.2 million" in made.items[0].evidence[0].quote
    assert itogi.render(made).count("⚠") == 2


def test_an_unchanged_file_costs_no_call(digest, server, saved, tmp_path):
    saved(BRIDGE, "bridge.txt")
    saved(BEES, "bees.txt")
    assert digest(tmp_path).run.calls == 3
    saved(BEES.replace("six", "eight"), "bees.txt")
    again = digest(tmp_path)
    assert (again.run.calls, again.run.cached_calls) == (2, 1)
    assert "eight beehives" in texts_of(again)


def test_a_file_that_the_merge_drops_is_put_back(digest, server, saved, tmp_path):
    saved(BRIDGE, "bridge.txt")
    saved(BEES, "bees.txt")
    server.reply = lambda request: copying(request).splitlines()[0]
    assert all(one.is_cited for one in digest(tmp_path).sources)


def test_a_failed_stretch_is_named_and_extracted_and_a_rerun_does_only_that(digest, server, saved):
    path = saved(survey())
    server.reply = lambda one: Http(400, "No") if "district 159" in one.prompt else copying(one)
    made = digest(path, strategy="map-reduce")
    assert not made.complete
    assert max(item.evidence[0].segment for item in made.items) > 50
    server.reply = copying
    again = digest(path, strategy="map-reduce")
    assert (again.complete, again.run.calls) == (True, 2)


@pytest.mark.parametrize("strategy", ["stuff", "map-reduce", "refine"])
def test_an_estimate_spends_nothing_and_foretells_the_calls(
    digest, server, saved, cli, configure, strategy
):
    configure("[prices.fake]\nprompt = 1\ncompletion = 2")
    path, options = saved(survey()), ["--base-url", server.url, "--strategy", strategy]
    told = json.loads(cli("digest", path, "--estimate", "--format", "json", *options).stdout)
    assert not server.requests
    assert told["cost"] == pytest.approx(
        (told["prompt_tokens"] + 2 * told["completion_tokens"]) / 1e6
    )
    assert told["prompt_tokens"] > len(survey().split())
    calls = digest(path, strategy=strategy).run.calls
    assert told["calls"] - (strategy == "refine") <= calls <= told["calls"]
    if strategy != "refine":
        assert (
            f"0, and {calls} from the cache" in cli("digest", path, "--estimate", *options).stdout
        )


def test_a_digest_of_the_opening_alone_gets_a_warning(server, saved, caplog):
    server.reply = ["- The harbour in district 100 ordered 500 new ropes."]
    itogi.digest(saved(survey()), base_url=server.url)
    assert "No line cites these fifths of the text: 2, 3, 4, 5." in caplog.text
