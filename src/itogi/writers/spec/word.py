"""A specification as DOCX, in the manner of those that buyers publish."""

from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_COLOR_INDEX
from docx.shared import Cm

from itogi.domain.document import Document
from itogi.writers import captions as say
from itogi.writers.spec.layout import Paragraph, Table, blocks_of
from itogi.writers.spec.marks import MARK, PROPOSED
from itogi.writers.word_parts import RED, Part, add_row, add_table, as_bytes, new_file

STYLES = (
    ("Normal", 12, 0, 4),
    ("Title", 14, 0, 2),
    ("Heading 1", 12, 12, 4),
    ("Corner", 11, 0, 18),
    ("Clause", 12, 0, 3),
    ("Table title", 12, 10, 4),
    ("Cell", 10, 2, 2),
    ("Note", 10, 6, 4),
)
NAMES = {
    "corner": "Corner",
    "title": "Title",
    "warning": "Normal",
    "heading": "Heading 1",
    "sheet": "Heading 1",
    "clause": "Clause",
    "caption": "Table title",
    "signature": "Table title",
    "note": "Note",
}


def as_word(document: Document, clean: bool) -> bytes:
    file = new_file(say.title(document), "ru", STYLES)
    file.styles["Corner"].paragraph_format.alignment = WD_ALIGN_PARAGRAPH.RIGHT
    clause = file.styles["Clause"].paragraph_format
    clause.alignment, clause.first_line_indent = WD_ALIGN_PARAGRAPH.JUSTIFY, Cm(1.25)
    for block in blocks_of(document, clean):
        if isinstance(block, Paragraph):
            _paragraph(file, block)
        else:
            _table(file, block)
    return as_bytes(file)


def _paragraph(file: Part, block: Paragraph) -> None:
    paragraph = file.add_paragraph(style=NAMES[block.style])
    _write(paragraph, block.text)
    paragraph.paragraph_format.page_break_before = block.style == "sheet" or None
    paragraph.paragraph_format.keep_with_next = block.style == "caption" or None
    if block.style == "signature":
        paragraph.paragraph_format.space_before = Cm(1)
    for run in paragraph.runs if block.style in ("warning", "caption") else ():
        run.bold = True
        run.font.color.rgb = RED if block.style == "warning" else None


def _table(file: Part, block: Table) -> None:
    table = add_table(file, block.header, block.widths)
    for texts in block.rows:
        cells = add_row(table, [""] * len(block.header)).cells
        if len(texts) == 1:
            paragraph = cells[0].merge(cells[-1]).paragraphs[0]
            paragraph.add_run(texts[0]).italic = True
            paragraph.paragraph_format.keep_with_next = True
            continue
        for cell, text in zip(cells, texts, strict=True):
            _write(cell.paragraphs[0], text)


def _write(paragraph: Part, text: str) -> None:
    for at, part in enumerate(MARK.split(text)):
        if part:
            colour = WD_COLOR_INDEX.GRAY_25 if part == PROPOSED else WD_COLOR_INDEX.YELLOW
            paragraph.add_run(part).font.highlight_color = colour if at % 2 else None
