from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from itogi.language.dates import find_times, resolve, stated_date
from itogi.language.words import detect_language, split_words

TUESDAY = date(2026, 4, 14)


def times(text):
    words = split_words(text)
    return [
        (text[words[one.place[0]].start : words[one.place[-1]].end], resolve(one, TUESDAY))
        for one in find_times(words, detect_language(text))
    ]


@pytest.mark.parametrize(
    ("phrase", "day"),
    [
        ("сегодня до вечера", "2026-04-14"),
        ("до конца дня", "2026-04-14"),
        ("до обеда", "2026-04-14"),
        ("завтра до обеда", "2026-04-15"),
        ("послезавтра", "2026-04-16"),
        ("к среде", "2026-04-15"),
        ("к понедельнику", "2026-04-20"),
        ("во вторник", "2026-04-21"),
        ("в следующую пятницу", "2026-04-24"),
        ("на следующей неделе в среду", "2026-04-22"),
        ("в четверг, двадцать третьего", "2026-04-23"),
        ("к двадцать шестому мая", "2026-05-26"),
        ("до 5 июня", "2026-06-05"),
        ("до 20-го", "2026-04-20"),
        ("к десятому", "2026-05-10"),
        ("до 15.01", "2027-01-15"),
        ("через две недели", "2026-04-28"),
        ("в течение трёх дней", "2026-04-17"),
        ("до конца месяца", "2026-04-30"),
        ("к концу мая", "2026-05-31"),
        ("до конца недели", None),
        ("на следующей неделе", None),
        ("через пару дней", None),
        ("в июне", None),
        ("по четвергам", None),
        ("до 31 апреля", None),
        ("вчера", None),
        ("в прошлую пятницу", None),
    ],
)
def test_russian_phrases_are_kept_whole_and_dated(phrase, day):
    assert times(f"Сделаю {phrase} обязательно") == [(phrase, day and date.fromisoformat(day))]


@pytest.mark.parametrize(
    ("phrase", "day"),
    [
        ("by Friday", "2026-04-17"),
        ("tomorrow morning", "2026-04-15"),
        ("this afternoon", "2026-04-14"),
        ("by end of day", "2026-04-14"),
        ("by end of day Thursday", "2026-04-16"),
        ("by Tuesday next week", "2026-04-21"),
        ("by the twenty-first", "2026-04-21"),
        ("by May 3rd", "2026-05-03"),
        ("on the 3rd of May", "2026-05-03"),
        ("in two weeks", "2026-04-28"),
        ("by the end of the month", "2026-04-30"),
        ("next week", None),
        ("in a couple of days", None),
        ("last Friday", None),
    ],
)
def test_english_phrases_are_kept_whole_and_dated(phrase, day):
    assert times(f"I'll send it {phrase} to you") == [(phrase, day and date.fromisoformat(day))]


@pytest.mark.parametrize(
    "text",
    ["Донесу до второго этажа", "Второе, закупки", "You may read the first draft", "Три сервера"],
)
def test_other_numbers_are_not_dates(text):
    assert times(text) == []


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("standup_2026-04-14", TUESDAY),
        ("GMT20260414-090000_Recording", TUESDAY),
        ("Планёрка 14.04.2026", TUESDAY),
        ("Совещание 14 апреля 2026 года", TUESDAY),
        ("Date: April 14, 2026", TUESDAY),
        ("4/14/2026", TUESDAY),
        ("03/04/2026", None),
        ("14 апреля", None),
        ("2026-13-40", None),
    ],
)
def test_a_stated_date_needs_its_year_and_one_reading(text, day):
    assert stated_date(text) == day


VOCABULARY = "к до через конца следующей недели среду мая 31 0 99999999 31.02 второго года , дня"


@given(st.lists(st.sampled_from(VOCABULARY.split()), min_size=1, max_size=7))
def test_no_deadline_lies_far_in_the_past(words):
    for _, day in times(" ".join(["сделаю", *words])):
        assert day is None or (day - TUESDAY).days >= -31
