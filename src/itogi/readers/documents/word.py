"""DOCX. The XML is walked here: python-docx passes over tracked changes, forms and text boxes."""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import Any

import docx
from docx.document import Document
from docx.opc.constants import CONTENT_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import qn
from docx.shared import Cm

from itogi.domain.errors import InputError
from itogi.readers.documents.numbering import BULLET, Numbering, Styles, value_of
from itogi.readers.documents.outline import Outline
from itogi.readers.documents.scans import Scanner, opened_picture, upright
from itogi.readers.files import OLD_OFFICE, Input
from itogi.readers.layout import Layout
from itogi.readers.problems import Problem

Element = Any

MAX_UNPACKED_MEGABYTES, MAX_XML_MEGABYTES, MAX_PARTS = 300, 50, 10_000
HEADING_STYLE = re.compile(r"heading|title|заголовок", re.IGNORECASE)
MAX_BOLD_HEADING = 120
CONTENTS_LINE = re.compile(r"\t\d+\s*$")
# A picture at least this high may be a scanned page; one in a file with little else, this.
PAGE_SIZED, LEGIBLE = Cm(18), Cm(3)
PARAGRAPH, ROW, CELL, TEXT = map(qn, ["w:p", "w:tr", "w:tc", "w:t"])
MARKS = {qn("w:tab"): "\t", qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:noBreakHyphen"): "-"}
UNSEEN = {
    *map(qn, ["w:pPr", "w:del", "w:moveFrom"]),
    "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback",
}
NOTES = ("/word/footnotes.xml", "/word/endnotes.xml")


def read_word(given: Input, scanner: Scanner) -> Layout:
    try:
        _check_package(given)
        document = docx.Document(given.file)
        parts = list(document.part.package.iter_parts())
        notes = [parse_xml(part.blob) for part in parts if part.partname in NOTES]
        styles = Styles(document.styles.element)
        lists = (
            parse_xml(part.blob)
            for part in parts
            if part.content_type == CONTENT_TYPE.WML_NUMBERING
        )
        numbering = Numbering(next(lists, None), styles)
        blocks = [block for root in (document.element, *notes) for block in _blocks(root)]
    except InputError:
        raise
    except Exception as error:  # The ZIP, zlib and XML layers share no base class.
        raise given.damaged("DOCX file", error) from error
    outline, pictures = Outline(), 0
    for block in blocks:
        if block.tag == ROW:
            outline.add_row([_cell(cell, numbering) for cell in _blocks(block, CELL)])
        else:
            text = "".join(_text(block))
            outline.add(text, _is_heading(block, text, styles), label=numbering.label(block))
        for data in _pictures(block, document, any_size=len(blocks) <= 3):
            pictures += 1
            try:
                with opened_picture(io.BytesIO(data), given) as picture:
                    paragraphs, trouble = scanner.read(upright(picture, given))
            except InputError:
                paragraphs, trouble = [], "illegible"
            outline.add_page(paragraphs, trouble and Problem(trouble, "picture", pictures))
    return outline.titled()


def _check_package(given: Input) -> None:
    if given.file.read(len(OLD_OFFICE)) == OLD_OFFICE:
        if "EncryptedPackage".encode("utf-16-le") in given.file.read():
            raise given.encrypted()
        raise InputError(f"{given} is in an old Office format (.doc, .xls)", "Save it as DOCX")
    with zipfile.ZipFile(given.file) as package:
        parts = package.infolist()
    if any(part.flag_bits & 1 for part in parts):
        raise given.encrypted()
    # zipfile never unpacks more than a part declares.
    xml = [part for part in parts if not part.filename.startswith(("word/media", "word/embed"))]
    for some, limit in ((parts, MAX_UNPACKED_MEGABYTES), (xml, MAX_XML_MEGABYTES)):
        if sum(part.file_size for part in some) > limit * 2**20:
            raise InputError(
                f"{given} unpacks to over the limit of {limit} MB", "Split it into parts"
            )
    if len(parts) > MAX_PARTS:
        raise InputError(f"{given} has over the limit of {MAX_PARTS} parts", "Split it")
    if not any(part.filename.startswith("word/") for part in parts):
        raise InputError(
            f"{given} is an archive, or an office file other than DOCX",
            "Unpack it, or save it as DOCX, PDF or CSV",
        )


def _blocks(parent: Element, *tags: str) -> Iterator[Element]:
    """The outermost paragraphs and table rows, in order."""
    for child in parent:
        if child.tag in (tags or (PARAGRAPH, ROW)):
            yield child
        elif child.tag not in UNSEEN:
            yield from _blocks(child, *tags)


def _text(parent: Element) -> Iterator[str]:
    for child in parent:
        if child.tag == TEXT:
            yield child.text or ""
        elif child.tag not in UNSEEN:
            yield MARKS.get(child.tag, "\n" * (child.tag == PARAGRAPH))
            yield from _text(child)


def _cell(cell: Element, numbering: Numbering) -> str:
    """A column of numbers is often a list of empty paragraphs."""
    paragraphs = ((numbering.label(one), "".join(_text(one))) for one in _blocks(cell, PARAGRAPH))
    return " ".join(f"{label} {text}" for label, text in paragraphs if text or label != BULLET)


def _is_heading(paragraph: Element, text: str, styles: Styles) -> bool:
    """By its style or, as many people make one, a short line all in bold."""
    names = [value_of(one, "w:name") or "" for one in styles.of(paragraph)]
    if names and HEADING_STYLE.match(names[0]):
        # A clause is often given a heading's style for the sake of its number.
        return len(text) <= MAX_BOLD_HEADING or not text.rstrip().endswith((".", ";", ":"))
    if len(text) > MAX_BOLD_HEADING or "\n" in text.strip() or CONTENTS_LINE.search(text):
        return False
    runs = [run for run in paragraph.iter(qn("w:r")) if "".join(_text(run)).strip()]
    usual = styles.setting(paragraph, "w:rPr", "w:b")
    bolds = (value_of(run, "w:rPr", "w:b") for run in runs)
    return all((usual if one is None else one) not in (None, "0", "false") for one in bolds)


def _pictures(block: Element, document: Document, any_size: bool) -> Iterator[bytes]:
    """Those that may be pages: the large ones, or any in a file that has little else."""
    least = LEGIBLE if any_size else PAGE_SIZED
    for drawing in block.iter(qn("w:drawing")):
        heights = (one.get("cy", "") for one in drawing.iter(qn("wp:extent")))
        if all(re.fullmatch("[0-9]{1,12}", one) and int(one) >= least for one in heights):
            for blip in drawing.iter(qn("a:blip")):
                if part := document.part.related_parts.get(blip.get(qn("r:embed"))):
                    yield part.blob
