"""A document as DOCX: numbered items, a table of tasks, and the quotes in an appendix."""

import datetime
import io
from collections.abc import Sequence
from typing import Any

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Cm, Pt, RGBColor

from itogi.domain.document import Document, Item
from itogi.writers import captions as say

FONT = "Times New Roman"
GREY, RED, BLACK = RGBColor(0x59, 0x59, 0x59), RGBColor(0xA0, 0x1C, 0x1C), RGBColor(0, 0, 0)
TASK_COLUMNS = {"number": 1.3, "task": 8.7, "owner": 3.5, "due": 3.5}
INDENT = Cm(1.2)
MOST_QUOTES = 3

Part = Any  # python-docx's paragraphs, cells and styles


def write_word(document: Document) -> bytes:
    return _Writer(document).write()


class _Writer:
    def __init__(self, document: Document) -> None:
        self._document, self._language = document, document.language
        self._captions = say.captions(document.language)
        self._genre = document.genre
        self._file = docx.Document()
        self._numbered: list[tuple[str, Item]] = []

    def write(self) -> bytes:
        self._set_up()
        self._header()
        for number, (heading, items, _) in enumerate(say.sections(self._document), 1):
            self._file.add_heading(f"{number}. {heading}", 1)
            self._section(number, items)
        for heading, lines in say.appendices(self._document):
            self._file.add_heading(heading, 1)
            for line in lines:
                self._file.add_paragraph(line)
        if self._document.glossary:
            self._file.add_heading(self._captions["glossary"], 1)
        for term in self._document.glossary:
            self._field(term.term, f" — {say.plain(term.meaning or '')}")
        self._quotes()
        output = io.BytesIO()
        self._file.save(output)
        return output.getvalue()

    def _set_up(self) -> None:
        page, styles = self._file.sections[0], self._file.styles
        page.page_width, page.page_height = Cm(21), Cm(29.7)
        page.left_margin, page.right_margin = Cm(2.5), Cm(1.5)
        page.top_margin = page.bottom_margin = Cm(2)
        for name in ("Item", "Cell", "Evidence"):
            styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH).base_style = styles["Normal"]
        for name, size, before, after in (
            ("Normal", 12, 0, 4),
            ("Title", 18, 0, 12),
            ("Heading 1", 13, 14, 6),
            ("Heading 2", 12, 8, 4),
            ("Item", 12, 0, 4),
            ("Cell", 11, 2, 2),
            ("Evidence", 10, 0, 3),
        ):
            _set_style(styles[name], size, before, after, self._language)
        for name in ("Item", "Evidence"):
            styles[name].paragraph_format.left_indent = INDENT
            styles[name].paragraph_format.first_line_indent = -INDENT
            styles[name].paragraph_format.tab_stops.add_tab_stop(INDENT)
        title = styles["Title"]
        title.font.bold, title.paragraph_format.alignment = True, WD_ALIGN_PARAGRAPH.CENTER
        for border in title.element.xpath(".//w:pBdr"):
            border.getparent().remove(border)
        footer = page.footer.paragraphs[0]
        footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
        footer._p.append(_element("fldSimple", instr="PAGE"))
        about = self._file.core_properties
        about.title, about.author, about.comments = say.title(self._document)[:255], "", ""
        about.created = about.modified = datetime.datetime.now(datetime.UTC)

    def _header(self) -> None:
        document, captions = self._document, self._captions
        if document.title:  # which may be no more than a file's name
            self._file.add_paragraph(
                say.genre(document).upper()
            ).alignment = WD_ALIGN_PARAGRAPH.CENTER
        self._file.add_heading(say.title(document), 0)
        if warning := say.warning(document):
            run = self._file.add_paragraph().add_run(warning)
            run.bold, run.font.color.rgb = True, RED
        if focus := say.focus(document):
            self._field(f"{captions['focus']}:", f" {focus}")
        if document.date:
            self._field(f"{captions['date']}:", f" {say.day(document.date, self._language)}")
        if document.participants:
            self._field(f"{captions['participants']}:", f" {say.people(document)}")

    def _field(self, label: str, value: str) -> None:
        paragraph = self._file.add_paragraph()
        paragraph.add_run(say.plain(label)).bold = True
        paragraph.add_run(value)

    def _section(self, number: int, items: Sequence[Item]) -> None:
        items = sorted(items, key=lambda item: item.kind == "task")
        numbered = [(f"{number}.{at}", item) for at, item in enumerate(items, 1)]
        self._numbered += numbered
        if not items:
            self._file.add_paragraph(say.nothing(self._document))
        elif items[0].kind == "decision" and self._genre == "minutes":
            self._file.add_heading(self._captions["decisions"], 2)
        for label, item in numbered:
            if item.kind != "task":
                self._item(self._file.add_paragraph(f"{label}\t", "Item"), item)
        if tasks := [(label, item) for label, item in numbered if item.kind == "task"]:
            self._file.add_heading(self._captions["tasks"], 2)
            self._tasks(tasks)

    def _item(self, paragraph: Part, item: Item) -> None:
        paragraph.add_run(say.sentence(item))
        closed = self._captions[item.status] * (item.status != "open")
        if doubts := closed or say.doubts(item, self._language, self._genre):
            run = paragraph.add_run(f" [{doubts}]")
            run.italic, run.font.color.rgb = True, GREY if item.supported else RED
        if item.evidence:
            run = paragraph.add_run(f" ({say.source(item, self._language, self._genre)})")
            run.font.size, run.font.color.rgb = Pt(10), GREY

    def _tasks(self, tasks: Sequence[tuple[str, Item]]) -> None:
        table = self._file.add_table(0, 0, "Table Grid")
        table.autofit = False
        for width in TASK_COLUMNS.values():
            table.add_column(Cm(width))
        heads = _add_row(table, [self._captions[name] for name in TASK_COLUMNS])
        heads._tr.get_or_add_trPr().append(_element("tblHeader"))
        for cell in heads.cells:
            cell.paragraphs[0].runs[0].bold = True
            cell.paragraphs[0].paragraph_format.keep_with_next = True
            cell._tc.get_or_add_tcPr().append(_element("shd", val="clear", fill="EDEDED"))
        for label, task in tasks:
            owner = say.plain(task.owner or self._captions["nobody"])
            row = _add_row(table, [label, "", owner, say.due(task, self._language) or "—"])
            self._item(row.cells[1].paragraphs[0], task)

    def _quotes(self) -> None:
        if not any(item.evidence for _, item in self._numbered):
            return
        heading = self._file.add_heading(self._captions["quotes"], 1)
        heading.paragraph_format.page_break_before = True
        marks = "«»" if self._language == "ru" else "“”"
        for label, item in self._numbered:
            quotes = sorted(item.evidence[:MOST_QUOTES], key=lambda one: one.segment)
            for at, one in enumerate(quotes):
                text = f"{'' if at else label}\t{marks[0]}{say.plain(one.quote)}{marks[1]}"
                paragraph = self._file.add_paragraph(text, "Evidence")
                place = say.citation(one, self._language, self._genre)
                paragraph.add_run(f" ({place})").font.color.rgb = GREY


def _element(tag: str, **attributes: str) -> Part:
    return OxmlElement(f"w:{tag}", {qn(f"w:{name}"): value for name, value in attributes.items()})


def _set_style(style: Part, size: int, before: int, after: int, language: str) -> None:
    properties = style.element.get_or_add_rPr()
    properties.clear()  # the template's theme fonts would win over ours
    style.font.name, style.font.size, style.font.color.rgb = FONT, Pt(size), BLACK
    style.font.bold = style.name.startswith("Heading") or None
    properties.append(_element("lang", val="ru-RU" if language == "ru" else "en-GB"))
    spacing = style.paragraph_format
    spacing.space_before, spacing.space_after, spacing.line_spacing = Pt(before), Pt(after), 1.0


def _add_row(table: Part, texts: Sequence[str]) -> Part:
    row = table.add_row()
    row._tr.get_or_add_trPr().append(_element("cantSplit"))
    for cell, text in zip(row.cells, texts, strict=True):
        cell.paragraphs[0].style = "Cell"
        cell.paragraphs[0].add_run(text)
    return row
