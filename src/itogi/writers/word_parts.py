"""What our DOCX files share: the page, the styles and tables."""

import datetime
import io
from collections.abc import Iterable, Sequence
from typing import Any

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Cm, Pt, RGBColor

FONT = "Times New Roman"
GREY, RED, BLACK = RGBColor(0x59, 0x59, 0x59), RGBColor(0xA0, 0x1C, 0x1C), RGBColor(0, 0, 0)
TEXT_WIDTH = 17

Part = Any  # python-docx's files, paragraphs, cells and styles


def new_file(title: str, language: str, styles: Iterable[tuple[str, int, int, int]]) -> Part:
    """Each style has its name, its size, and the space before and after it."""
    file = docx.Document()
    page = file.sections[0]
    page.page_width, page.page_height = Cm(21), Cm(29.7)
    page.left_margin, page.right_margin = Cm(2.5), Cm(1.5)
    page.top_margin = page.bottom_margin = Cm(2)
    for name, size, before, after in styles:
        if name not in file.styles:
            file.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH).base_style = file.styles["Normal"]
        _set_style(file.styles[name], size, before, after, language)
    heading = file.styles["Title"]
    heading.font.bold, heading.paragraph_format.alignment = True, WD_ALIGN_PARAGRAPH.CENTER
    for border in heading.element.xpath(".//w:pBdr"):
        border.getparent().remove(border)
    footer = page.footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
    footer._p.append(_element("fldSimple", instr="PAGE"))
    about = file.core_properties
    about.title, about.author, about.comments = title[:255], "", ""
    about.created = about.modified = datetime.datetime.now(datetime.UTC)
    return file


def as_bytes(file: Part) -> bytes:
    output = io.BytesIO()
    file.save(output)
    return output.getvalue()


def add_table(file: Part, header: Sequence[str], widths: Sequence[float]) -> Part:
    """As wide as the text, with a grey header that repeats on each page."""
    table = file.add_table(0, 0, "Table Grid")
    table.autofit = False
    for width in widths:
        table.add_column(Cm(TEXT_WIDTH * width / sum(widths)))
    heads = add_row(table, header)
    heads._tr.get_or_add_trPr().append(_element("tblHeader"))
    for cell in heads.cells:
        cell.paragraphs[0].runs[0].bold = True
        cell.paragraphs[0].paragraph_format.keep_with_next = True
        cell._tc.get_or_add_tcPr().append(_element("shd", val="clear", fill="EDEDED"))
    return table


def add_row(table: Part, texts: Sequence[str]) -> Part:
    row = table.add_row()
    row._tr.get_or_add_trPr().append(_element("cantSplit"))
    for cell, text in zip(row.cells, texts, strict=True):
        cell.paragraphs[0].style = "Cell"
        if text:
            cell.paragraphs[0].add_run(text)
    return row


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
