"""PDF, page by page. A page with no text of its own is read as a scan."""

import re
import threading
from collections.abc import Iterator
from contextlib import closing

import pypdfium2 as pdfium
from pypdfium2 import raw

from itogi.readers.documents.outline import Outline
from itogi.readers.documents.scans import OCR_SIDE, Reading, Scanner, check_pages
from itogi.readers.files import Input
from itogi.readers.layout import Layout
from itogi.readers.problems import Problem

# A scanner or a signing tool may stamp a few lines of real text on a picture of a page.
STAMP_CHARACTERS, SCAN_SHARE = 300, 0.4
# What a font with no map to Unicode yields: control, private-use and Latin-1 accented characters.
GARBLED = re.compile("[\0-\x08\x0e-\x1f\u00c0-\u00ff\ue000-\uf8ff\ufffd]")
SOFT_HYPHEN = re.compile("[\x02\u00ad\ufffe](?:\r?\n)?")
OPENS_PARAGRAPH = re.compile(r"[A-ZА-ЯЁ•–—-]|\d[\d.]{0,12}[.)] |\w\) ")
FULL_LINE = 0.75
# An article's heading may fill its line, and has no full stop.
ARTICLE, FIRST_PART = re.compile(r"(?:Статья|Article) \d"), re.compile(r"1\. [A-ZА-ЯЁ]")

_pdfium = threading.Lock()  # PDFium is not thread-safe


def read_pdf(given: Input, scanner: Scanner) -> Layout:
    outline = Outline()
    with _pdfium, closing(_opened(given)) as pdf:
        check_pages(len(pdf), given)
        for number in range(1, len(pdf) + 1):
            try:
                with closing(pdf[number - 1]) as page:
                    paragraphs, trouble = _read_page(page, scanner, number, len(pdf))
            except (pdfium.PdfiumError, ValueError):
                paragraphs, trouble = [], "damaged"
            outline.add_page(paragraphs, trouble and Problem(trouble, "page", number), number)
        scanner.progress("Scanning", len(pdf), len(pdf))
    return outline.titled()


def _read_page(page: pdfium.PdfPage, scanner: Scanner, number: int, count: int) -> Reading:
    text = SOFT_HYPHEN.sub("", page.get_textpage().get_text_range())
    is_garbled = 3 * len(GARBLED.findall(text)) > len(text)
    own = [] if is_garbled else list(_paragraphs(text))
    if not is_garbled and not _is_scan(page, text):
        return own, None
    scanner.progress("Scanning", number - 1, count)
    scale = OCR_SIDE / max(*page.get_size(), 1)
    seen, trouble = scanner.read(page.render(scale, grayscale=True).to_pil())
    return (own or seen) if trouble else (seen or own), trouble


def _opened(given: Input) -> pdfium.PdfDocument:
    try:
        return pdfium.PdfDocument(given.file.read())
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise given.encrypted() from error
        raise given.damaged("PDF", "its structure cannot be read") from error


def _is_scan(page: pdfium.PdfPage, text: str) -> bool:
    if not text.strip():
        return bool(raw.FPDFPage_CountObjects(page))
    if len(text) > STAMP_CHARACTERS:
        return False
    width, height = page.get_size()
    boxes = (one.get_bounds() for one in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return bool(covered > SCAN_SHARE * width * height)


def _paragraphs(text: str) -> Iterator[str]:
    """A PDF has only lines. A paragraph ends at a short or finished one, before a fresh start."""
    lines = [" ".join(line.split()) for line in text.splitlines() if line.strip()]
    width = max(map(len, lines), default=0)
    start = 0
    for at, line in enumerate(lines, 1):
        may_end = line.endswith((".", ":", ";", "?", "!")) or len(line) < FULL_LINE * width
        may_end |= bool(
            ARTICLE.match(lines[start]) and FIRST_PART.match("".join(lines[at : at + 1]))
        )
        if at == len(lines) or (may_end and OPENS_PARAGRAPH.match(lines[at])):
            yield "\n".join(lines[start:at])
            start = at
