from datetime import date

import pytest

import itogi

NATIVE = """\
[Анна Петровна 00:05] Добрый день, начнём с отчёта.
[Павел 75:02] Итог такой: всё  готово, [почти] всё.
[Анна Петровна 1:15:30] Спасибо, ещё вопросы есть?
"""


def turns(path):
    return [(one.speaker, one.start, one.text) for one in itogi.read(path).segments]


def test_native_lines_become_segments_with_their_text_unchanged(saved):
    assert turns(saved(NATIVE)) == [
        ("Анна Петровна", 5, "Добрый день, начнём с отчёта."),
        ("Павел", 4502, "Итог такой: всё  готово, [почти] всё."),
        ("Анна Петровна", 4530, "Спасибо, ещё вопросы есть?"),
    ]


@pytest.mark.parametrize(
    "content",
    [
        NATIVE.encode("utf-8-sig"),
        NATIVE.encode("utf-16"),
        NATIVE.encode("cp1251"),
        NATIVE.replace("\n", "\r\n\r\n"),
        NATIVE.replace("\n", "\r"),
        "Совещание по отчёту\n\n" + NATIVE,
        NATIVE.replace("начнём с", "начнём\n   с"),
        NATIVE.replace("Анна Петровна 1", "АННА\u00a0ПЕТРОВНА 1"),
        NATIVE.replace("й", "и\u0306"),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(saved, content):
    assert turns(saved(content, "saved.VTT")) == turns(saved(NATIVE))


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Ship it 👩‍🔧 ✅", "utf-8"),
        ("Call 斗卑亨瓜", "utf-8"),
        ("We’ll meet at the café", "cp1252"),
    ],
)
def test_a_few_odd_characters_do_not_change_the_encoding(saved, text, encoding):
    assert turns(saved(f"Ann: {text}".encode(encoding))) == [("Ann", None, text)]


def test_labelled_lines(saved):
    path = saved("Title: Weekly\nAnn: Hello.\nMy point is this: go.\n[00:05:32] Bob Lee: Note: no.")
    assert turns(path) == [
        ("Ann", None, "Hello. My point is this: go."),
        ("Bob Lee", 332, "Note: no."),
    ]
    assert itogi.read(path).title == "Weekly"


def test_prose_has_a_segment_for_each_line(saved):
    assert turns(saved("We met at 10:30 today.\nAll went well.")) == [
        (None, None, "We met at 10:30 today."),
        (None, None, "All went well."),
    ]


def test_webvtt(saved):
    content = """WEBVTT

NOTE made by
some tool

abc/1-0
0:0:3.490 --> 0:0:5.000 align:start
<v Ann Lee>Q&amp;A is
<i>next</i></v>

00:06.000 --> 00:07.000
<v Bob>Forty.</v> <v Ann Lee>No.
7.5 --> 9.0
NOTE the number

42
"""
    assert turns(saved(content)) == [
        ("Ann Lee", 3.49, "Q&A is next"),
        ("Bob", 6, "Forty."),
        ("Ann Lee", 6, "No."),
        (None, 7.5, "NOTE the number 42"),
    ]


def test_srt_names_only_a_turns_first_cue(saved):
    cues = ["Ann: We sold", "1500", "Bob: 10:30 Meeting: fine"]
    content = "".join(
        f"{at + 1}\n00:00:0{at},500 --> 00:00:0{at + 1},000\n{cue}\n" for at, cue in enumerate(cues)
    )
    assert turns(saved(content)) == [
        ("Ann", 0.5, "We sold"),
        ("Ann", 1.5, "1500"),
        ("Bob", 2.5, "10:30 Meeting: fine"),
    ]


def test_a_cue_with_a_broken_time_keeps_its_speech_and_is_reported(saved):
    path = saved("1\n00:00:01,000 --> 00:00:02,000\nAnn: Hi.\n\n2\n00:00:0x,000 -> ?\nBob: Bye.")
    assert turns(path) == [("Ann", 1, "Hi."), ("Bob", None, "Bye.")]
    assert itogi.read(path).problems == ("line 6: the time cannot be read",)


@pytest.mark.parametrize(
    ("name", "content", "day"),
    [
        ("2026-04-14 standup.txt", NATIVE, date(2026, 4, 14)),
        ("2026-04-20.txt", "Дата: 14.04.2026\n" + NATIVE, date(2026, 4, 14)),
        ("a.txt", "Ольга: Итак, сегодня 14 апреля 2026 года.", date(2026, 4, 14)),
        ("a.txt", "Ольга: Договор истекает 14 апреля 2026 года.", None),
        ("a.txt", "Ольга: Сегодня обсудим релиз 14 апреля 2026 года.", None),
    ],
)
def test_the_meetings_date_comes_from_the_file_or_its_name(saved, name, content, day):
    assert itogi.read(saved(content, name)).date == day


def test_russian_full_of_latin_terms_is_russian(saved):
    assert itogi.read(saved("Ира: Залей pull request в staging и deploy.")).language == "ru"


@pytest.mark.parametrize(
    "speakers",
    [
        ("suzy davies am", "barry hughes"),
        ("grad b", "grad a", "grad b"),
        ("ann", "project manager"),
    ],
)
def test_a_short_excerpt_keeps_its_lower_case_speakers(saved, speakers):
    text = "\n".join(f"{name}: That is the plan for the week." for name in speakers)
    assert [one.speaker for one in itogi.read(saved(text)).segments] == list(speakers)
