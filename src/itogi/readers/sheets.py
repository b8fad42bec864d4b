"""Rows of a table saved as TSV, CSV or XLSX."""

import csv
import datetime
import io
import zipfile
from collections.abc import Iterator

from itogi.domain.errors import InputError, first_words
from itogi.readers.files import OLD_OFFICE, Input, read_text

MOST_ROWS, MOST_COLUMNS, MAX_UNPACKED_MEGABYTES = 200_000, 50, 300
DELIMITERS = "\t;,"

Cells = list[str]


def read_rows(given: Input) -> list[Cells]:
    """Without empty rows, and with each cell on one line."""
    if given.kind not in ("text", "office"):
        raise InputError(f"{given} is not a table", "Save it as CSV, TSV or XLSX")
    rows = []
    for number, row in enumerate(_workbook(given) if given.kind == "office" else _delimited(given)):
        if number >= MOST_ROWS:
            raise InputError(f"{given} is over the limit of {MOST_ROWS:,} rows", "Split it")
        if any(cells := [" ".join(cell.split()) for cell in row]):
            rows.append(cells)
    return rows


def _delimited(given: Input) -> Iterator[Cells]:
    text = read_text(given)
    lines = [line for line in text.splitlines()[:200] if line.strip()]
    # Russian titles are full of commas, so a tab or semicolon in most lines goes before them.
    delimiter = next(
        (one for one in DELIMITERS if 1.25 * sum(one in line for line in lines) > len(lines)), None
    ) or max(DELIMITERS, key=lambda one: sum(one in line for line in lines))
    try:
        yield from csv.reader(io.StringIO(text, newline=None), delimiter=delimiter)
    except csv.Error as error:
        raise given.damaged("table", error) from error


def _workbook(given: Input) -> Iterator[Cells]:
    import openpyxl

    if given.file.read(len(OLD_OFFICE)) == OLD_OFFICE:
        raise InputError(f"{given} is an old or encrypted Excel file", "Save it as plain XLSX")
    try:
        with zipfile.ZipFile(given.file) as package:
            size = sum(part.file_size for part in package.infolist())
        if size > MAX_UNPACKED_MEGABYTES * 2**20:
            raise InputError(
                f"{given} unpacks to over the limit of {MAX_UNPACKED_MEGABYTES} MB", "Split it"
            )
        for sheet in openpyxl.load_workbook(given.file, read_only=True, data_only=True).worksheets:
            sheet.reset_dimensions()  # many programs declare them wrongly
            for row in sheet.iter_rows(max_col=MOST_COLUMNS, values_only=True):
                if any(cell is not None for cell in row):
                    yield list(map(_cell, row))
    except InputError:
        raise
    except Exception as error:  # The ZIP and XML layers share no base class.
        raise InputError(
            f"{given} is not a readable XLSX file ({first_words(error)})", "Save it as XLSX or CSV"
        ) from error


def _cell(value: object) -> str:
    if isinstance(value, datetime.datetime):
        return value.date().isoformat()
    return "" if value is None else str(value)
