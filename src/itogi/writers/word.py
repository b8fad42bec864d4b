"""A document as DOCX: numbered items, a table of tasks, and the quotes in an appendix."""

from collections.abc import Sequence

from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.shared import Cm, Pt

from itogi.domain.document import Document, Item
from itogi.writers import captions as say
from itogi.writers.word_parts import GREY, RED, Part, add_row, add_table, as_bytes, new_file

STYLES = (
    ("Normal", 12, 0, 4),
    ("Title", 18, 0, 12),
    ("Heading 1", 13, 14, 6),
    ("Heading 2", 12, 8, 4),
    ("Item", 12, 0, 4),
    ("Cell", 11, 2, 2),
    ("Evidence", 10, 0, 3),
)
TASK_COLUMNS = {"number": 1.3, "task": 8.7, "owner": 3.5, "due": 3.5}
INDENT = Cm(1.2)
MOST_QUOTES = 3


def write_word(document: Document) -> bytes:
    return _Writer(document).write()


class _Writer:
    def __init__(self, document: Document) -> None:
        self._document, self._language = document, document.language
        self._captions = say.captions(document.language)
        self._genre = document.genre
        self._file = new_file(say.title(document), document.language, STYLES)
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
        if say.is_crowded(self._document):
            self._file.add_heading(self._captions["participants"], 1)
            for number, person in enumerate(say.roster(self._document), 1):
                self._file.add_paragraph(f"{number}.\t{person}", "Item")
        if self._document.glossary:
            self._file.add_heading(self._captions["glossary"], 1)
        for term in self._document.glossary:
            self._field(term.term, f" — {say.plain(term.meaning or '')}")
        self._quotes()
        return as_bytes(self._file)

    def _set_up(self) -> None:
        for name in ("Item", "Evidence"):
            shape = self._file.styles[name].paragraph_format
            shape.left_indent, shape.first_line_indent = INDENT, -INDENT
            shape.tab_stops.add_tab_stop(INDENT)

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
        if people := say.header_people(document):
            self._field(f"{captions['participants']}:", f" {people}")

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
            run = paragraph.add_run(
                f" ({say.source_in_section(item, self._language, self._genre)})"
            )
            run.font.size, run.font.color.rgb = Pt(10), GREY

    def _tasks(self, tasks: Sequence[tuple[str, Item]]) -> None:
        header = [self._captions[name] for name in TASK_COLUMNS]
        table = add_table(self._file, header, list(TASK_COLUMNS.values()))
        for label, task in tasks:
            owner = say.plain(task.owner or self._captions["nobody"])
            row = add_row(table, [label, "", owner, say.due(task, self._language) or "—"])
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
