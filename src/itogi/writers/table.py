"""Items as CSV for Russian Excel: semicolons, a byte-order mark, and dates as DD.MM.YYYY."""

import csv
import io
import re
from collections.abc import Iterable

from itogi.domain.document import Document, Item
from itogi.writers import captions as say

COLUMNS = "number kind status text owner due due_date speaker place quote note".split()
FORMULA = "[=+@＝＋＠－-]"


def inert_cell(text: str) -> str:
    """No formula can start in it, even where a spreadsheet splits the row at commas."""
    text = re.sub(rf'([,;])(?="*{FORMULA})', r"\1 ", say.plain(text))
    return f"'{text}" if re.match(rf'["\s\u200b]*{FORMULA}', text) else text


def as_csv(rows: Iterable[Iterable[str]]) -> str:
    output = io.StringIO()
    csv.writer(output, delimiter=";").writerows(map(inert_cell, row) for row in rows)
    return f"\ufeff{output.getvalue()}"


def write_table(document: Document) -> str:
    captions = say.captions(document.language)
    rows = [[captions[name] for name in COLUMNS]]
    if warning := say.warning(document):
        rows.append(["", "⚠", "", warning, *[""] * (len(COLUMNS) - 4)])
    rows += (
        _row(item, document)
        for is_open in (True, False)
        for name in say.SECTIONS
        for item in say.section(document, name, is_open)
    )
    return as_csv(rows)


def _row(item: Item, document: Document) -> list[str]:
    language = document.language
    captions, first = say.captions(language), next(iter(item.evidence), None)
    place = say.place(first.segment, first, language, document.genre) if first else ""
    if first and document.genre != "minutes":
        place = f"{first.source}, {place}"
    return [
        item.id,
        captions[item.kind],
        captions[item.status],
        item.text,
        item.owner or "",
        item.due.said if item.due else "",
        say.day(item.due.date, language) if item.due and item.due.date else "",
        (first and first.speaker) or "",
        re.sub(r"^\d\d:\d\d$", r"0:\g<0>", place),  # Excel reads 04:21 as four hours
        first.quote if first else "",
        say.doubts(item, language, document.genre),
    ]
