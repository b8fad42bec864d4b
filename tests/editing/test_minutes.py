import datetime
import json
import re
import sqlite3
from contextlib import closing

import pytest
from typer.testing import CliRunner

import itogi
from itogi import edits
from itogi.app.documents import open_documents, opened_document
from itogi.app.models import Models
from itogi.cli import app
from itogi.domain.edits import FOR_MINUTES, FOR_SPECS
from itogi.store.tables import metadata


def item(key, text, owner=None, kind="task"):
    quote = itogi.Evidence(segment=len(text), speaker="Павел", start=1, quote=f"Павел: {text}")
    return itogi.Item(id=key, kind=kind, text=text, owner=owner, evidence=(quote,))


MINUTES = itogi.Document(
    language="ru",
    date=datetime.date(2026, 3, 10),
    participants=("Нина", "Павел"),
    items=(
        item("t1", "Вызвать мастера по печам", "Павел"),
        item("t2", "Обновить ценники", "Нина"),
        item("t3", "Напечатать ценники"),
        item("q1", "Нужна ли декларация?", kind="question"),
    ),
)


@pytest.fixture
def key():
    return itogi.keep(MINUTES)


@pytest.mark.parametrize(
    ("instruction", "line"),
    [
        (
            "передай задачу про мастера Нине",
            "+ t1 Задача: Вызвать мастера по печам. Исполнитель: Нина.",
        ),
        ("назначь t3 на Олега", "Исполнитель: Олег."),
        ("перенеси мастера на пятницу", "(13.03.2026)"),
        ("срок т2 — 20 марта", "Срок: 20 марта (20.03.2026)"),
        ("set the deadline of t2 to 2026-04-01", "(01.04.2026)"),
        ("объедини t2 и t3", "- t3 "),
        ("закрой вопрос про декларацию", "[ответ получен]"),
        ("t1 is done", "+ t1 Задача: Вызвать мастера по печам. Исполнитель: Павел. [сделано]"),
        (
            "добавь задачу Павлу: купить муку до пятницы",
            "+ t4 Задача: Купить муку. Исполнитель: Павел. Срок: до пятницы",
        ),
        ("добавь решение: печём меньше", "+ d1 Решение: Печём меньше."),
        *(
            (f"добавь задачу {words}", f"+ t4 Задача: {text}. Исполнитель: {owner}. Срок: до пятн")
            for words, text, owner in [
                ("купить муку, Павел, до пятницы", "Купить муку", "Павел"),
                ("купить муку, до пятницы, Олег Петров", "Купить муку", "Олег Петров"),
                ("купить муку — Павел — до пятницы", "Купить муку", "Павел"),
                ("купить муку (Павел, до пятницы)", "Купить муку", "Павел"),
                ("купить муку, отвечает Павел, срок до пятницы", "Купить муку", "Павел"),
                ("позвонить Нине, Павел, до пятницы", "Позвонить Нине", "Павел"),
                ("Павлу позвонить Нине до пятницы", "Позвонить Нине", "Павел"),
                ("пригласить Нину, Павла до пятницы", "Пригласить Нину, Павла", "не назначен"),
            ]
        ),
        ("add task buy flour, Oleg, by Friday", "Buy flour. Исполнитель: Oleg."),
        ("удали t3", "- t3 "),
        (
            "поручи Павлу проверить склад к четвергу",
            "+ t4 Задача: Проверить склад. Исполнитель: Павел.",
        ),
        ("назначь ответственным за мастера Ивана Петрова", "Исполнитель: Иван Петров."),
        ("замени Нину на Нину Смирнову", "+ Участники: Нина Смирнова, Павел"),
        ("переформулируй t3: Заказать ценники", "+ t3 Задача: Заказать ценники."),
        ("переименуй Павла в Петра", "+ Участники: Нина, Пётр"),
        ("передай t1 Нине и закрой q1", "[ответ получен]"),
    ],
)
def test_an_instruction(key, instruction, line):
    outcome = itogi.edit(key, instruction)
    assert line in outcome.diff
    for form in ("md", "html", "csv", "ics", "docx"):
        assert itogi.render(outcome.document, form)
    assert itogi.edit(key, "undo").document == MINUTES


@pytest.mark.parametrize(
    "instruction",
    [
        "закрой ценники",
        "удали t9",
        "t1 делают Павел и Нина",
        "передай q1 Нине",
        "объедини t1 и t2",
        "срок t1 30 февраля",
        "отмени",
        "ну что-нибудь",
    ],
)
def test_in_doubt_it_asks(key, instruction):
    outcome = itogi.edit(key, instruction)
    assert (outcome.status, outcome.document, outcome.version) == ("unclear", MINUTES, 1)


def test_a_renamed_speaker_keeps_their_quotes_and_a_merge_keeps_both(key):
    itogi.apply(key, edits.MergeItems(item="t2", other="t3"))
    document = itogi.apply(key, edits.RenameSpeaker(speaker="Павел", name="Нина")).document
    assert document.participants == ("Нина",)
    assert [(one.speaker, one.quote) for one in document.items[1].evidence] == [
        ("Нина", "Павел: Обновить ценники"),
        ("Нина", "Павел: Напечатать ценники"),
    ]


def test_undo_walks_back_and_loses_no_version(key):
    for step in ("удали t1", "удали t2", "undo", "удали t3", "undo", "undo"):
        outcome = itogi.edit(key, step)
    assert (outcome.document, outcome.message) == (MINUTES, "Отменено: удали t1")
    assert [len(itogi.load(key, one.number).items) for one in itogi.history(key)] == [
        4,
        3,
        2,
        3,
        2,
        3,
        4,
    ]


def test_a_json_file_is_edited_in_place_or_into_a_copy(cli, tmp_path):
    path, copy = tmp_path / "minutes.json", tmp_path / "copy.json"
    itogi.save(MINUTES, path)
    cli("edit", path, "удали t1", "-o", copy)
    assert [len(itogi.load(one).items) for one in (path, copy)] == [4, 3]
    copy.write_text(copy.read_text("utf-8").replace("Обновить", "Сменить"), "utf-8")
    cli("doc", "close-item", copy, "--item", "t2")
    cli("doc", "undo", copy)
    assert (itogi.load(copy).items[0].text, itogi.load(copy).items[0].status) == (
        "Сменить ценники",
        "open",
    )
    assert json.loads(cli("edit", path, "удали t2", "--format", "json").stdout) == json.loads(
        path.read_bytes()
    )


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("{", "not a document"),
        ('{"format_version": 2}', "newer"),
        ('{"format_version": 1}', "language"),
    ],
)
def test_a_file_that_is_not_ours_is_refused_untouched(cli, saved, content, cause):
    path = saved(content, "minutes.json")
    result = cli("edit", path, "удали t1")
    assert (result.exit_code, cause in result.stderr, path.read_text()) == (2, True, content)


def test_a_chat_goes_on_after_a_question(key):
    result = CliRunner().invoke(
        app, ["edit", key], input="закрой ценники\nt3\nпередай её Нине\nexit\nудали t1\n"
    )
    last = itogi.load(key).items[2]
    assert (result.exit_code, last.status, last.owner, len(itogi.history(key))) == (
        0,
        "done",
        "Нина",
        3,
    )


def test_every_tool_is_a_command_and_an_api_call(cli, key):
    for tool in (*FOR_MINUTES, *FOR_SPECS):
        assert getattr(edits, tool.__name__) is tool
        assert cli("doc", tool.tool().replace("_", "-"), "--help").exit_code == 0
    assert (
        "Исполнитель: Нина"
        in cli("doc", "set-owner", key, "--item", "t1", "--owner", "Нина").stdout
    )
    assert cli("doc", "swap-item", key, "--name", "стол").exit_code == 2


def test_two_editors_at_once_get_a_conflict(key):
    with Models() as models, open_documents(models) as store:
        late = opened_document(store, key)
        itogi.edit(key, "удали t1")
        with pytest.raises(itogi.ItogiError, match="someone else"):
            late.save(MINUTES, "late")
    assert len(itogi.load(key).items) == 3


def test_deleting_leaves_no_text_in_the_store(cli, key, home):
    itogi.edit(key, "закрой задачу про мастера")
    assert key in cli("doc", "list").stdout
    cli("doc", "delete", key)
    assert "мастера".encode() not in (home / "itogi.sqlite").read_bytes()


def test_a_store_from_before_documents_opens_with_its_calls(home, server, saved, stored):
    server.reply = ["- Текст."]
    itogi.digest(saved("Текст. Ещё текст."), base_url=server.url)
    calls = stored()
    with closing(sqlite3.connect(home / "itogi.sqlite")) as database:
        drops = "".join(f"DROP TABLE {name};" for name in metadata.tables.keys() - {"calls"})
        database.executescript(f"{drops} UPDATE alembic_version SET version_num = '0001'")
    assert itogi.load(itogi.keep(MINUTES)) == MINUTES
    assert stored() == calls != []


@pytest.mark.parametrize("language", ["ru", "en"])
def test_the_help_for_a_digest_gives_orders_that_work_on_it(language):
    points = tuple(item(f"p{at}", "Мост " * at, kind="point") for at in (1, 2, 3))
    digest = itogi.Document(genre="digest", language=language, items=points)
    examples = re.findall("[«“](.+?)[»”]", itogi.edit(itogi.keep(digest), "ммм").message)
    assert len(examples) == 4
    for example in examples:
        assert itogi.edit(itogi.keep(digest), example).status == "changed"
