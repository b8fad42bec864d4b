import csv
import io
import re
from datetime import date

import docx
import pytest
from icalendar import Calendar
from lxml import html

import itogi
from itogi import Document, Due, Evidence, Item, Participant, Segment, Source, Term, Timeline

SAID = Evidence(segment=30, speaker="Денис", start=261.0, quote="тогда на мне")
FRIDAY = Due(said="К пятнице", date=date(2026, 4, 17))
MINUTES = Document(
    language="ru",
    title="Стендап",
    date=date(2026, 4, 14),
    participants=("Марина", "Денис"),
    items=(
        Item(
            id="t1",
            kind="task",
            text="Настроить ротацию",
            owner="Денис",
            due=FRIDAY,
            evidence=[SAID],
        ),
        Item(id="t2", kind="task", text="Обновить инструкцию", evidence=[SAID]),
        Item(
            id="t3",
            kind="task",
            status="cancelled",
            text="Купить диск",
            due=FRIDAY,
            evidence=[SAID],
        ),
        Item(id="q1", kind="question", status="answered", text="Когда ретро?", evidence=[SAID]),
        Item(id="f1", kind="fact", text="Логов 40 ГБ", supported=False, evidence=[]),
    ),
    timeline=Timeline(unit="seconds", length=522, speakers={"Денис": [(261, 522)]}),
)
HOSTILE = [
    '"><script>alert(1)</script><img src=x onerror=alert(1)>',
    "=HYPERLINK(1)",
    " \t@SUM(1),+cmd|' /C calc'!A0;-2+3",
    "x\r\nEND:VEVENT\r\nBEGIN:VEVENT\\NATTENDEE:mailto:a@b",
    "{{ 7 * 7 }} [a](javascript:x) \x00\x0b\u202e</w:t>",
]


def saying(text):
    """A document with the text wherever words of the transcript can get."""
    evidence = [
        Evidence(segment=0, speaker=text, start=None, quote=text, heading=text, source=text)
    ]
    due = Due(said=text, date=date(2026, 4, 17))
    return Document(
        language="en",
        title=text,
        complete=False,
        problems=[text],
        participants=[text],
        introductions=[Participant(name=text, role=text)],
        items=[Item(id=text, kind="task", text=text, owner=text, due=due, evidence=evidence)],
        glossary=[Term(term=text, meaning=text)],
        timeline=Timeline(unit="segments", length=1, speakers={text: [(0, 1)]}),
    )


def shape(page):
    return [(one.tag, sorted(one.attrib)) for one in html.fromstring(page).iter()]


def test_html_shows_quotes_on_a_click_and_folds_what_is_closed():
    text = itogi.render(MINUTES, "html")
    page = html.fromstring(text)
    assert page.findtext(".//h1") == "Стендап"
    task = page.xpath("//section/details[contains(., 'Настроить ротацию')]")[0]
    assert task.findtext(".//blockquote/p") == "тогда на мне" and "open" not in task.attrib
    folded = [one.text for one in page.xpath("//*[@class='fold']//*[@class='text']")]
    assert folded == ["Купить диск.", "Когда ретро?"]
    assert page.xpath("//*[@class='lane']/i/@style") == ["left:50.0%;width:50.0%"]
    mark = page.xpath("//*[contains(@class, 'marks')]/a")[0]
    assert (
        mark.get("style") == "left:50.0%"
        and task.get_element_by_id(mark.get("href")[1:]) is not None
    )
    assert not re.search(r"<script|<link|src=|url\(|https?:", text)


def test_html_holds_the_transcript_only_on_request(encoder, example, cli):
    aside = itogi.read(example).segments[0].text
    assert aside not in cli("minutes", example, "--format", "html").stdout
    assert aside in cli("minutes", example, "--format", "html", "--with-transcript").stdout
    assert cli("minutes", example, "--with-transcript").exit_code == 2


@pytest.mark.parametrize("text", HOSTILE)
def test_words_add_nothing_to_html(text):
    def page(words):
        transcript = Source(language="en", segments=[Segment(id=0, speaker=words, text=words)])
        return itogi.render(saying(words), "html", transcript=transcript)

    assert shape(page(text)) == shape(page("Plain"))


def test_docx_has_a_header_and_a_table_of_tasks():
    written = docx.Document(io.BytesIO(itogi.render(MINUTES, "docx")))
    texts = [one.text for one in written.paragraphs]
    assert texts[:4] == ["ИТОГИ ВСТРЕЧИ", "Стендап", "Дата: 14.04.2026", "Участники: Марина, Денис"]
    assert "4.1\tЛогов 40 ГБ. [Не подтверждено записью]" in texts
    assert "2.1\t«тогда на мне» (Денис, 04:21)" in texts
    assert [[cell.text for cell in row.cells] for row in written.tables[0].rows] == [
        ["№", "Задача", "Исполнитель", "Срок"],
        ["2.1", "Настроить ротацию. (Денис, 04:21)", "Денис", "к пятнице (17.04.2026)"],
        ["2.2", "Обновить инструкцию. (Денис, 04:21)", "не назначен", "—"],
    ]


@pytest.mark.parametrize("text", HOSTILE)
def test_words_add_nothing_to_docx(text):
    def tags(words):
        written = docx.Document(io.BytesIO(itogi.render(saying(words), "docx")))
        assert written.paragraphs[2].text.startswith("These minutes are incomplete")
        return [one.tag for one in written.element.iter()]

    assert tags(text) == tags("Plain")


def test_the_calendar_has_the_open_dated_tasks(caplog):
    text = itogi.render(MINUTES, "ics")
    (event,) = Calendar.from_ical(text).events
    assert (event["summary"], event.start, event.end) == (
        "Настроить ротацию (Денис)",
        date(2026, 4, 17),
        date(2026, 4, 18),
    )
    assert "тогда на мне" in event["description"] and "dtstamp" in event
    assert event["uid"] == Calendar.from_ical(itogi.render(MINUTES, "ics")).events[0]["uid"]
    assert all(len(line.encode()) <= 75 and "\n" not in line for line in text.split("\r\n"))
    assert "1 of 2 tasks" in caplog.text


@pytest.mark.parametrize("text", HOSTILE)
def test_words_add_nothing_to_a_calendar(text):
    hostile, harmless = (
        Calendar.from_ical(itogi.render(saying(words), "ics")) for words in (text, "Plain")
    )
    assert [sorted(one) for one in hostile.walk()] == [sorted(one) for one in harmless.walk()]
    assert "\n" not in hostile.events[0]["summary"]
    assert not re.search("<[a-z/]", hostile.events[0]["description"])


def test_csv_is_as_russian_excel_wants_it(tmp_path):
    itogi.save(MINUTES, tmp_path / "items.CSV")
    lines = (tmp_path / "items.CSV").read_bytes().decode().split("\r\n")
    assert lines[0].startswith("\ufeff№;Тип;Статус;Текст;Исполнитель;Срок;")
    assert lines[1] == (
        "t1;Задача;в силе;Настроить ротацию;Денис;К пятнице;17.04.2026;Денис;0:04:21;тогда на мне;"
    )
    assert lines[4].startswith("t3;Задача;отменено;")


@pytest.mark.parametrize("delimiter", ";,")
@pytest.mark.parametrize("text", HOSTILE)
def test_words_make_no_formula(text, delimiter):
    rows = list(csv.reader(io.StringIO(itogi.render(saying(text), "csv")), delimiter=delimiter))
    assert len(rows) == 3
    assert not [cell for row in rows for cell in row if re.match("[=+@\t\r-]", cell)]


def test_a_template_gives_a_teams_own_layout(saved):
    template = saved(
        "Протокол от {{ date }}\n{% for task in tasks %}\n"
        "{{ loop.index }}. {{ task.text }} — {{ task.owner or '?' }} {{ task.due_date }}\n"
        "{% endfor %}".encode("cp1251"),
        "ours.txt.j2",
    )
    assert itogi.render(MINUTES, template=template) == (
        "Протокол от 14.04.2026\n1. Настроить ротацию — Денис 2026-04-17\n"
        "2. Обновить инструкцию — ? \n"
    )


@pytest.mark.parametrize("name", ["ours.html.jinja", "ours.j2", "ours.md"])
@pytest.mark.parametrize("text", HOSTILE)
def test_words_add_nothing_to_a_template(saved, name, text):
    template = saved('<p title="{{ title }}">{{ tasks[0].text | safe }} {{ warning }}</p>', name)
    page = itogi.render(saying(text), template=template)
    assert shape(page) == [("p", ["title"])] and "49" not in page


def test_a_template_cannot_hide_a_failure_or_let_markdown_through(saved):
    text = itogi.render(saying("[a](b)"), template=saved("# {{ title }}", "ours.md"))
    assert text == "These minutes are incomplete: \\[a\\](b)\n\n# \\[a\\](b)"


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("\n{% if %}", "line 2, is not valid Jinja"),
        ("\n\n{{ taks }}", "line 3 failed .'taks' is undefined"),
        ("{{ title.__class__.__mro__ }}", "unsafe"),
        ("{{ cycler.__init__.__globals__.os }}", "unsafe"),
        ("{% include 'other.txt' %}", "no loader"),
    ],
)
def test_a_bad_template_is_named(saved, source, cause):
    with pytest.raises(itogi.InputError, match=cause):
        itogi.render(MINUTES, template=saved(source))


@pytest.mark.parametrize(
    ("format", "opening"),
    [("html", b"<!doctype"), ("docx", b"PK"), ("ics", b"BEGIN:"), ("csv", b"\xef\xbb\xbf")],
)
def test_the_command_writes_each_format(encoder, cli, example, tmp_path, format, opening):
    target = tmp_path / f"minutes.{format}"
    assert cli("minutes", example, "-o", target).exit_code == 0
    assert target.read_bytes().startswith(opening)
    assert cli("minutes", example, "--format", format).stdout_bytes.startswith(opening)
    assert cli("minutes", example, example, "--format", format).exit_code == 2
