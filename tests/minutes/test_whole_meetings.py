import json
import subprocess
import sys

import pytest

import itogi
from benchmarks.quality import write_all
from itogi.minutes import spot
from training.datasets import HELD_OUT, written_meetings

pytestmark = pytest.mark.usefixtures("encoder")


@pytest.mark.parametrize("language", ["ru", "en"])
def test_every_part_of_a_long_meeting_has_its_points_and_tasks(saved, language):
    held_out = [one for one in written_meetings() if one.domain in HELD_OUT]
    meetings = [one for one in held_out if one.name.startswith(language)][::2][:6]
    turns = [(part, turn) for part, one in enumerate(meetings) for turn in one.turns]
    document = itogi.minutes(saved("\n".join(f"{turn.speaker}: {turn.text}" for _, turn in turns)))
    for kind in ("point", "task"):
        parts = {turns[one.evidence[0].segment][0] for one in document.items if one.kind == kind}
        assert parts == set(range(6))


def test_reading_in_blocks_changes_nothing(example, monkeypatch):
    whole = itogi.render(itogi.minutes(example))
    monkeypatch.setattr(spot, "BLOCK", 15)
    assert itogi.render(itogi.minutes(example)) == whole


def test_the_weights_still_fit_the_code(shared_data, tmp_path):
    """A floor under the published figures: a trait changed without retraining falls through it."""
    labelled = shared_data / "meetings-ru"
    write_all(labelled, tmp_path)
    scorer = shared_data.parent / "tools" / "score-minutes"
    score = json.loads(subprocess.check_output([sys.executable, scorer, labelled, tmp_path]))
    assert score["task"]["f1"] >= 0.75
    assert min(score[kind]["f1"] for kind in ("decision", "question", "fact")) >= 0.6
    assert score["owner_right"] >= 0.85
    assert score["due_right"] >= 0.85
    assert score["quoted_verbatim"] == 1
