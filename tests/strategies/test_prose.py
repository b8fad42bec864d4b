"""The strategies, with a scripted model that notes down every marker it is shown."""

import re

import pytest

from itogi import Segment
from itogi.llm.prompts import Prompts
from itogi.llm.tier import Tier
from itogi.minutes.reading.pipeline import PROMPTS
from itogi.strategies.brief import Brief
from itogi.strategies.notes import Outline
from itogi.strategies.prose import write_prose
from tests.asking import with_gateway
from tests.fake_server import Http, Say

OUTLINE = Outline({"points": "Key points", "questions": "Open questions"}, lasting=("questions",))


def markers(text):
    return re.findall(r"topic\d+", text)


def notes(points=(), questions=()):
    return OUTLINE.write({"points": tuple(points), "questions": tuple(questions)})


def is_merge(request):
    return "<notes part" in request.prompt


def faithful(request):
    talk = request.prompt.rpartition("<talk>")[2]
    return notes(markers(talk))


def written(server, strategy, topics):
    """A topic every ten minutes."""
    segments = [
        Segment(id=at, speaker=f"S{at % 2}", start=600 * at, text=f"topic{at} " + "word " * 60)
        for at in range(topics)
    ]
    brief = Brief(Prompts([PROMPTS], "en"), OUTLINE, Tier(name="test"))
    return with_gateway(server, lambda gateway: write_prose(strategy, gateway, brief, segments))[0]


def every(topics):
    return tuple(f"topic{at}" for at in range(topics))


@pytest.mark.parametrize(
    ("strategy", "topics", "limits"),
    [
        ("stuff", 6, [1536]),
        ("map-reduce", 2, [1024]),
        ("map-reduce", 6, [1024, 1024, 1024, 1536]),
        ("refine", 6, [1024, 1024, 1024]),
    ],
)
def test_every_topic_comes_through_in_the_expected_calls(server, strategy, topics, limits):
    server.reply = faithful
    result = written(server, strategy, topics)
    assert (result.strategy, result.notes["points"], result.gaps) == (strategy, every(topics), ())
    assert [request.body["max_tokens"] for request in server.requests] == limits


@pytest.mark.parametrize("strategy", ["stuff", "map-reduce", "refine"])
def test_nothing_is_cut_to_fit_a_small_context(server, strategy):
    server.as_llama_cpp(context=520)
    server.reply = faithful
    result = written(server, strategy, 40)
    assert (result.notes["points"], result.gaps, result.unmerged) == (every(40), (), None)
    assert result.strategy == strategy.replace("stuff", "map-reduce")


def test_the_reduce_goes_hierarchical_when_it_would_overflow(server):
    too_long = Http(400, {"error": {"type": "exceed_context_size_error"}})
    server.reply = lambda one: too_long if one.prompt.count("<notes part") > 3 else faithful(one)
    result = written(server, "map-reduce", 16)
    assert (result.notes["points"], result.unmerged) == (every(16), None)
    assert [len(markers(one.prompt)) for one in server.requests if is_merge(one)][-1] == 16


def test_a_reduce_too_long_to_write_is_done_by_section(server):
    def reply(request):
        if is_merge(request) and "## Open questions" in request.prompt:
            return Say("## Key points\n- topic0", finish="length")
        return faithful(request)

    server.reply = reply
    result = written(server, "map-reduce", 6)
    assert (result.notes["points"], result.unmerged) == (every(6), None)


def test_a_failed_reduce_keeps_the_notes_and_says_so(server):
    server.reply = lambda one: Http(500) if is_merge(one) else faithful(one)
    result = written(server, "map-reduce", 6)
    assert (result.notes["points"], result.unmerged.fault) == (every(6), "server_error")


@pytest.mark.parametrize("strategy", ["map-reduce", "refine"])
def test_a_part_that_fails_is_a_gap_and_the_rest_is_kept(server, strategy):
    server.reply = lambda one: "" if "topic3 word" in one.prompt else faithful(one)
    result = written(server, strategy, 6)
    assert [gap.segments for gap in result.gaps] == [range(3, 4)]
    assert result.notes["points"] == tuple(one for one in every(6) if one != "topic3")


def test_refine_loses_a_line_only_when_it_is_struck_out(server):
    server.reply = [
        notes(["Early topic"], ["Who pays?", "When?"]),
        "Remove: —",
        notes(["The client pays"]) + "\n\n**Remove:** 2",
    ]
    result = written(server, "refine", 6)
    assert result.notes == {"points": ("Early topic", "The client pays"), "questions": ("When?",)}
    assert "- [2] Who pays?" in server.requests[2].prompt


def test_refines_prompt_is_bounded_and_keeps_showing_what_may_change(server):
    server.as_llama_cpp(context=1500)

    def reply(request):
        first = markers(request.prompt.rpartition("<talk>")[2])[0]
        points = [f"{first} has a long remark number {number}" for number in range(8)]
        return notes(points, ["Who pays?"] * (first == "topic0"))

    server.reply = reply
    result = written(server, "refine", 40)
    assert len(result.notes["points"]) == 160
    assert len(server.requests[-1].prompt) < 1.1 * len(server.requests[5].prompt)
    assert "Who pays?" in server.requests[-1].prompt
