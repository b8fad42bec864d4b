"""Wrapped lines, list numbers, titles and headings."""

import textwrap

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

import itogi
from tests.readers.papers import pdf_of
from tests.readers.test_documents import saved_docx

PARAGRAPHS = [
    "1. Арендатор вносит плату за склад каждый месяц, не позднее десятого числа, на счёт компании"
    " Северный Терминал. Плата включает охрану, свет и уборку двора зимой:",
    "а) за первый год аренды плата не меняется, даже если вырастут тарифы на свет и воду;",
    "б) со второго года она растёт.",
    "2. Склад возвращают пустым и чистым, вместе с ключами от ворот и от щитовой комнаты.",
]
LEVELS = [("decimal", "%1."), ("decimal", "%1.%2."), ("russianLower", "%3)"), ("upperRoman", "%4")]


def texts(path):
    return [one.text for one in itogi.read(path).segments]


@pytest.mark.parametrize("width", [50, 60, 72, 80])
@pytest.mark.parametrize("between", ["\n", "\n\n"])
def test_wrapped_lines_are_joined(saved, width, between):
    assert texts(saved(between.join(textwrap.fill(one, width) for one in PARAGRAPHS))) == PARAGRAPHS


@pytest.mark.parametrize(
    "lines",
    [
        PARAGRAPHS,
        [f"кресло офисное с подлокотниками и подголовником, {at} шт." for at in range(2, 8)],
        ["ну вот мы и решили что склад будем снимать на год вперёд"] * 5,
    ],
)
def test_lines_that_were_not_wrapped_stay_apart(saved, lines):
    assert texts(saved("\n".join(lines))) == lines


def test_a_wrapped_figure_starts_no_markdown_list(saved):
    path = saved("# Hall\n\nThe seats number\n120. All are red.\n\n1. one\n2. two")
    assert texts(path)[1:] == ["The seats number 120. All are red.", "1. one", "2. two"]


def listed(*paragraphs):
    """Each is its list, level and text. List 91 restarts list 90, and 92 has bullets."""
    document, w = docx.Document(), nsdecls("w")

    def scheme(key, levels):
        return f'<w:abstractNum {w} w:abstractNumId="{key}">{"".join(levels)}</w:abstractNum>'

    def level(at, form, text):
        return (
            f'<w:lvl w:ilvl="{at}"><w:start w:val="1"/><w:numFmt w:val="{form}"/>'
            f'<w:lvlText w:val="{text}"/></w:lvl>'
        )

    restart = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="7"/></w:lvlOverride>'
    for xml in (
        scheme(90, (level(at, *one) for at, one in enumerate(LEVELS))),
        scheme(92, [level(0, "bullet", "\uf0b7")]),
        *(
            f'<w:num {w} w:numId="{key}"><w:abstractNumId w:val="{of}"/>{more}</w:num>'
            for key, of, more in [(90, 90, ""), (91, 90, restart), (92, 92, "")]
        ),
    ):
        document.part.numbering_part.element.append(parse_xml(xml))
    for key, depth, text in paragraphs:
        xml = f'<w:numPr {w}><w:ilvl w:val="{depth}"/><w:numId w:val="{key}"/></w:numPr>'
        document.add_paragraph(text)._p.get_or_add_pPr().append(parse_xml(xml))
    return document


def test_list_numbers_read_as_word_draws_them(saved):
    places = [(90, 0), (90, 1), (90, 2), (90, 2), (92, 0), (90, 1), (90, 2), *[(90, 3)] * 4]
    places += [(90, 0), (91, 0), (91, 1), (91, 0), (0, 0), (90, 50), (90, "x" * 9)]
    document = listed(*((*place, "стол") for place in places))
    labels = [one.split()[0] for one in texts(saved(saved_docx(document)))]
    assert " ".join(labels) == "1. 1.1. а) б) • 1.2. а) I II III IV 2. 7. 7.1. 8. стол стол 9."


def test_a_style_numbers_paragraphs_and_cells(saved):
    document = docx.Document()
    for row, name in zip(document.add_table(2, 2).rows, ["Стол", "Стул"], strict=True):
        row.cells[0].paragraphs[0].style, row.cells[1].text = "List Number", name
    assert texts(saved(saved_docx(document))) == ["1. | Стол", "2. | Стул"]


def test_a_numbered_transcript_keeps_its_speakers(saved):
    turns = ["Нина: Когда привезут муку?", "Павел: Завтра утром привезут."] * 3
    document = listed(*((90, 0, one) for one in turns))
    assert itogi.read(saved(saved_docx(document))).speakers == ("Нина", "Павел")


def test_lint_names_the_clause(saved):
    document = listed((90, 0, "Требования."), (90, 1, "Нужен принтер Canon для приёмной."))
    document.paragraphs[0].runs[0].bold = True
    (finding,) = itogi.lint(saved(saved_docx(document))).findings
    assert finding.place == "1. Требования, п. 1.1"


def test_a_cover_gives_the_title_and_heads_nothing(saved):
    document = docx.Document()
    for line in ("Приложение № 2", "ДОГОВОР", "на аренду склада", "Тверь, 2024"):
        document.add_paragraph().add_run(line).bold = line[0].isupper()
    document.add_paragraph("Склад сдаётся на один год целиком.")
    source = itogi.read(saved(saved_docx(document)))
    assert (source.title, source.segments[-1].heading) == ("ДОГОВОР на аренду склада", "ДОГОВОР")


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("Статья 5. Тишина\nНочью шуметь нельзя.", "Статья 5. Тишина"),
        ("Supply Agreement\nThe mill sells flour.", "Supply Agreement"),
        ("Договор подписан\nСчёт оплачен", "note"),
        ("Send the report\nCall the mill", "note"),
        ("# Usage\n\n```\nrun it now\n```", "Usage"),
    ],
)
def test_titles(saved, text, title):
    assert itogi.read(saved(text, "note.txt")).title == title


def test_a_long_heading_in_a_pdf_ends_before_its_first_part(saved):
    lines = ["Article 5. Of noise at night in the yards and streets", "1. None is allowed."]
    assert texts(saved(pdf_of(lines))) == lines
