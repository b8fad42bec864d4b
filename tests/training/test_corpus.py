from datetime import date

import pytest

from training.datasets import HELD_OUT, written_meetings
from training.export import labels
from training.markup import parse_meeting

MEETING = """date: 2026-03-10
Лида: Ну, {t1.commit|<к четвергу> закажу плёнку}.
Игорь: ~Ура.
---
t1 open | Заказать плёнку | плёнк | Лида | 2026-03-12
"""


def test_marks_come_off_the_text_and_become_labels(saved):
    meeting = parse_meeting(saved(MEETING, "plant-1.txt"))
    assert [turn.text for turn in meeting.turns] == ["Ну, к четвергу закажу плёнку.", "Ура."]
    (task,) = labels(meeting)["items"]
    assert (task["due_said"], task["due"], task["keys"]) == (
        "к четвергу",
        date(2026, 3, 12),
        ("пленк",),
    )


@pytest.mark.parametrize(
    ("right", "wrong"), [("commit", "promise"), ("}", ""), ("t1 open", "t2 open")]
)
def test_faulty_markup_is_refused(saved, right, wrong):
    with pytest.raises(ValueError, match=r"unknown label|broken|not both"):
        parse_meeting(saved(MEETING.replace(right, wrong), "plant-1.txt"))


def test_the_whole_corpus_parses_and_has_its_held_out_domains():
    assert {meeting.domain for meeting in written_meetings()} > HELD_OUT
