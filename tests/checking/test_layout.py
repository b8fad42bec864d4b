import pytest

import itogi
from itogi.checking.layout import parse_summary

TASK = ("Rotate the logs", "task", "Dan", "by Friday")


def entries(text):
    return [
        (one.text.rstrip("."), one.kind, one.owner or one.lead, one.due)
        for one in parse_summary(text).entries
    ]


@pytest.mark.parametrize(
    "text",
    [
        "- **Task:** Rotate the logs. Owner: **Dan**. Due: by Friday. (Ann, 04:12)",
        "1) Rotate the logs (Owner: Dan, Deadline: by Friday)",
        "- [ ] Rotate the logs — assignee: Dan; due: by Friday",
        "## Action items\n* Rotate the logs\n  - Owner: Dan\n  - Due: by Friday",
        "| # | Task | Owner | Due |\n|---|---|---|---|\n| 1 | Rotate the logs | Dan | by Friday |",
        "Next steps:\r\n\r\nDan:\r\n• Rotate the logs. Due: by Friday",
        "**Action Items**\n### Dan\n- Rotate [the logs](https://example.org). Due: by Friday",
        "Задача: Rotate the logs. Исполнитель: Dan. Срок: by Friday. (Анна, 1:04:12)",
    ],
)
def test_a_task_reads_the_same_in_any_layout(text):
    assert entries(text) == [TASK]


@pytest.mark.parametrize(
    "line",
    [
        "Release at the agreed hour (22:00 on Friday)",
        "The price is fixed. (Dan disagreed)",
        "Revenue: 40 thousand",
        "No one wants the night shift",
    ],
)
def test_what_is_neither_markup_nor_a_citation_stays(line):
    assert entries(line) == [(line, None, None, None)]


def test_lines_count_from_zero_with_blank_ones():
    assert [one.line for one in parse_summary("# Title\n\nOne thing.\n\n\n- Two.").entries] == [
        2,
        5,
    ]


def test_our_own_minutes_read_back_as_their_items(encoder, example):
    document = itogi.minutes(example)
    summary = parse_summary(itogi.render(document, header=True))
    assert summary.sections == ["points", "outcomes", "questions", "facts"]
    assert {(one.kind, one.text.rstrip("."), one.owner) for one in summary.body} == {
        (one.kind, one.text.rstrip("."), one.owner)
        for one in document.items
        if one.status == "open"
    }


@pytest.mark.parametrize("unit", ["(", "[", "* ", "Owner: ", "a | ", "> ", "- ", "(a, 1"])
def test_a_line_of_marks_is_one_entry_at_most(unit):
    assert len(parse_summary(unit * 20_000 + "x").entries) <= 1
