"""What is peculiar to each tool. `test_properties` has the plain case of every layout."""

import json
from datetime import date

import pytest

import itogi
from itogi.language.off_record import on_the_record
from tests.readers.layouts import LAYOUTS
from tests.readers.test_transcripts import turns

TURNS = [("Анна", 0, "Начнём с отчёта."), ("Павел", 65, "Он готов."), ("Анна", 90, "Спасибо.")]


def test_real_exports_give_their_speakers_words_and_ending(shared_data, subtests):
    folder = shared_data / "exports"
    for name, expected in json.loads((folder / "expected.json").read_bytes()).items():
        with subtests.test(name):
            source = itogi.read(folder / name)
            words = " ".join(one.text for one in source.segments).split()
            assert sorted(source.speakers) == sorted(expected["speakers"])
            assert len(words) == pytest.approx(expected["words"], rel=0.02)
            assert expected["phrase_near_end"] in " ".join(words[-150:])
            assert not source.problems


def test_a_real_verbatim_record(shared_data):
    source = itogi.read(shared_data / "duma" / "5014.txt")
    assert source.date == date(2018, 10, 17)
    assert source.speakers[:3] == ("Председательствующий", "Савастьянова О. В.", "Иванов С. В.")
    assert "Результат" not in source.speakers


def test_a_verbatim_record_keeps_posts_apart_from_speech(saved):
    path = saved(
        "Председательствующий. Слово докладчику.\nРезультат: принято\n"
        "Орлова А.Б., глава комитета им. М. Горького. Добрый день.\n"
        "Сомов В. Г. сказал иное.\nОрлова А. Б. Закончила.\nИз зала. Громче!"
    )
    assert turns(path) == [
        ("Председательствующий", None, "Слово докладчику. Результат: принято"),
        ("Орлова А. Б.", None, "Добрый день. Сомов В. Г. сказал иное."),
        ("Орлова А. Б.", None, "Закончила."),
        ("Из зала", None, "Громче!"),
    ]
    assert itogi.read(path).team.people[0].role == "глава комитета им. М. Горького"


@pytest.mark.parametrize(
    ("name", "title"),
    [
        ("teams_docx", "Weekly-20260414_100000-Meeting Recording"),
        ("meet", "Weekly (2026-04-14 16:03 GMT+1)"),
        ("gemini", "Weekly"),
        ("telemost", "meeting"),
        ("telegram", "meeting"),
    ],
)
def test_the_header_gives_the_title_and_date(saved, name, title):
    source = itogi.read(saved(LAYOUTS[name].write(TURNS)))
    assert (source.title, source.date) == (title, date(2026, 4, 14))


@pytest.mark.parametrize("name", [name for name in LAYOUTS if "docx" not in name])
def test_no_break_spaces_and_windows_1251_change_nothing(saved, name):
    clean = LAYOUTS[name].write(TURNS)
    spaced = clean if clean.startswith("{") else clean.replace(" ", "\u00a0")
    read = [
        (who, at, text.split()) for who, at, text in turns(saved(spaced.encode("cp1251", "ignore")))
    ]
    assert read == [(who, at, text.split()) for who, at, text in turns(saved(clean))]


@pytest.mark.parametrize(
    "name", ["plain", "stamped", "zoom_cloud", "zoom_captions", "zoom_chat", "otter", "srt", "sbv"]
)
@pytest.mark.parametrize(
    "title", ["Планёрка отдела", "# Weekly Sync: 14 April 2026", "Итоги: 14.04.2026"]
)
def test_a_title_above_the_text_is_not_speech(saved, name, title):
    clean = LAYOUTS[name].write(TURNS)
    assert turns(saved(f"{title}\n\n{clean}")) == turns(saved(clean))


def test_speech_above_the_first_turn_is_reported_with_its_number(saved, caplog):
    itogi.read(saved("Weekly\n\nI will send the report tomorrow.\nAnn: Good.\nBob: Yes."))
    assert "line 3 stands above the first turn" in caplog.text


def test_names_as_zoom_allows_them(saved):
    names = ["[EF] Tim", "Lee, Ann (she/her)", "alan xu", "+1 555***0100", "Jan van Dijk | Acme"]
    content = LAYOUTS["zoom_cloud"].write([(name, at, "Hello.") for at, name in enumerate(names)])
    assert list(itogi.read(saved(content)).speakers) == names


def test_a_wrapped_line_that_has_a_colon_names_nobody(saved):
    assert turns(
        saved("Анна: Я предлагаю\nследующее: всё отложить.\nПавел: В\n10:30 Meeting: да.")
    ) == [
        ("Анна", None, "Я предлагаю следующее: всё отложить."),
        ("Павел", None, "В 10:30 Meeting: да."),
    ]


def test_reactions_replies_and_private_messages_are_read_but_not_minuted(saved):
    source = itogi.read(
        saved(
            '09:21:08 From Ann to Everyone:\n\tReacted to "I will ship i..." with 👍\n'
            '09:21:10 From Bob to Everyone:\n\tReplying to "I will ship i..."\n\t\n\tThanks\n'
            "09:22:00 From Bob to Ann(Direct Message):\n\tI am leaving in May\n"
        )
    )
    assert source.segments[0].text == 'Reacted to "I will ship i..." with 👍'
    assert [one.text for one in on_the_record(source)[0].segments] == ["", "Thanks", ""]


def test_subtitles_that_merely_repeat_keep_every_word(saved):
    content = LAYOUTS["sbv"].write([("", at, "Да.") for at in range(4)])
    assert [text for _, _, text in turns(saved(content))] == ["Да."] * 4


def test_angle_brackets_in_a_cue_are_speech(saved):
    text = "If a <b and c> d, <script> runs"
    assert turns(saved(f"1\n00:00:01,000 --> 00:00:02,000\n<i>{text}</i>")) == [(None, 1, text)]


def test_whisper_with_gaps_and_invented_phrases(saved, caplog):
    segments = [
        {"start": None, "text": " Начнём.", "speaker": None},
        {"start": 30, "text": " Продолжение следует..."},
        {"start": 60, "text": "Редактор субтитров А.Семкин Корректор А.Егорова"},
        {"text": "Продолжение следует в пятницу."},
    ]
    assert turns(saved(json.dumps({"segments": segments}))) == [
        (None, None, "Начнём."),
        (None, None, "Продолжение следует в пятницу."),
    ]
    assert "invents on silence" in caplog.text


def test_a_chat_of_several_days_has_no_date(saved):
    content = LAYOUTS["telegram"].write([("Анна", 0, "Завтра."), ("Павел", 200_000, "Завтра.")])
    assert itogi.read(saved(content)).date is None


@pytest.mark.parametrize(
    "content",
    [
        'sep=;\nПланёрка;;\n;;\nИмя;Время;Текст\nАнна;0:00;"Да,\nначнём."\n;;\nПавел;65,0;Готово.',
        "Speaker,Start,Text\nАнна,00:00,Да, начнём.\nПавел,01:05,Готово.",
        '0:00,Анна,"Да, начнём."\n1:05,Павел,Готово.',
        "time\tname\ttext\n14.04.2026 10:00\tАнна\tДа, начнём.\n"
        "2026-04-14T10:01:05\tПавел\tГотово.",
        "| Кто | Время | Текст |\n|---|---|---|\n"
        "| Анна | 0:00 | Да, начнём. |\n| Павел | 1:05 | Готово. |",
    ],
)
def test_tables_as_people_save_them(saved, content):
    assert turns(saved(content)) == [("Анна", 0, "Да, начнём."), ("Павел", 65, "Готово.")]


def test_a_bad_row_is_named_and_loses_no_speech(saved):
    source = itogi.read(saved('speaker,time,text\nAnn,soon,Hello.\nBob,0:05,"Open\nAnn,0:09,Bye.'))
    assert [one.text for one in source.segments] == ["Hello.", '"Open', "Bye."]
    assert sorted(one.partition(":")[0] for one in source.problems) == ["line 2", "line 3"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("[" * 100_000, "over the limit of 200 levels"),
        ('{"segments": [{"text": "Hi"', "damaged JSON"),
        ('{"segments": [7]}', "damaged export"),
        ('{"format_version": 1, "items": []}', "not a transcript"),
        ('{"chats": {"list": []}}', "whole Telegram account"),
    ],
)
def test_other_json_is_refused_by_name(saved, content, cause):
    with pytest.raises(itogi.InputError, match=cause):
        itogi.read(saved(content))


@pytest.mark.parametrize(
    ("name", "wrapping"),
    [
        ("kontur", "```json\n{}\n```\n"),
        ("kontur", "// exported today\n{}"),
        ("comma_table", "```csv\n{}```"),
        ("native", "\x1b[32m{}\x1b[0m"),
    ],
)
def test_what_a_chat_or_terminal_adds_is_not_speech(saved, name, wrapping):
    clean = LAYOUTS[name].write(TURNS)
    assert turns(saved(wrapping.format(clean))) == turns(saved(clean))
