import json

import pytest

from tests.texts import copying, survey

pytestmark = pytest.mark.usefixtures("encoder")


def outcomes(result):
    return {one["strategy"]: one for one in json.loads(result.stdout)}


def test_lite_keeps_every_needle_and_ask_finds_it(saved, cli):
    found = outcomes(cli("bench", "needles", saved(survey()), "--format", "json"))
    assert {name: one["counts"] for name, one in found.items()} == {
        "extract": [1] * 7,
        "ask": [1] * 7,
    }


def test_a_model_that_notes_only_the_start_is_shown_up(saved, cli, server):
    server.reply = copying
    options = ["--base-url", server.url, "--strategies", "stuff,map-reduce", "--format", "json"]
    found = outcomes(cli("bench", "coverage", saved(survey(100)), *options))
    assert found["stuff"]["counts"] == [1, 0, 0, 0, 0]
    assert sum(map(bool, found["map-reduce"]["counts"])) >= 4
    server.reply = lambda one: {"answer": []} if one.task == "reply" else copying(one)
    found = outcomes(cli("bench", "needles", saved(survey()), *options))
    assert found["stuff"]["counts"] == found["ask"]["counts"] == [0] * 7
