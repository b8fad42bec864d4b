"""CSV and other tables with columns for the speaker, the time and the text."""

import csv
import datetime
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from itogi.language.dates import stated_date
from itogi.language.words import fold
from itogi.readers.layout import CLOCK, Layout, Turn, day_of, moment, seconds
from itogi.readers.problems import Problem
from itogi.readers.transcripts.text import MAX_HEADER_LINES, Text, assemble

DELIMITERS = ",;\t|"
SPEAKER = re.compile(
    r"(?:speaker|participant|user)(?: name| id| label)?|name|author|from|who|person"
    r"|(?:имя )?(?:спикер|участник)а?|говорящий|имя|автор|кто|докладчик|выступающий|фио"
)
TIME = re.compile(
    r"(?:start|begin|time|offset)(?: ?(?:time|stamp|code|ms|s|sec|seconds))*|date ?time"
    r"|время(?: начала)?|начало|тайм ?код|дата и время"
)
TEXT = re.compile(
    r"text|transcript(?:ion)?|utterance|message|content|speech|sentence|dialogue"
    r"|текст(?: реплики)?|реплика|сообщение|фраза|речь|расшифровка"
)
NUMBER = re.compile(r"\d{1,12}(?:[.,]\d{1,20})?")
TIME_OF_DAY = re.compile(rf"(?:(.{{6,20}}?)[, T]{{1,2}})?({CLOCK}) ?([AP]M)?", re.IGNORECASE)
MAX_HEADER_ROW = 1000

csv.field_size_limit(2**30)  # a turn may be as long as its file


@dataclass(frozen=True)
class Columns:
    delimiter: str
    count: int
    speaker: int | None
    time: int | None
    text: int
    seconds_a_unit: float = 1


def read_table(text: Text) -> Layout | None:
    filled = [at for at, line in enumerate(text.lines) if line.strip(DELIMITERS)]
    for top in filled[:MAX_HEADER_LINES]:
        if columns := _named_columns(text.raw[top]):
            first = top + 1
            break
    else:
        top = first = filled[0] if filled else 0
        columns = _guessed_columns([text.raw[at] for at in filled[:MAX_HEADER_LINES]])
    below = [text.raw[at] for at in filled if at >= first]
    if not columns or (
        text.is_from_document and not all(columns.delimiter in one for one in below)
    ):
        return None
    titles = (line.strip(f'{DELIMITERS}" ') for line in text.lines[:top])
    entries: list[Turn | str] = [one for one in titles if one and not one.startswith("sep=")]
    problems: list[Problem] = []
    for number, cells in _rows(text.raw, first, columns.delimiter, problems):
        entries += _entries(cells, columns, number, problems)
    layout = assemble(entries)
    layout.problems, layout.date = problems, day_of(layout.turns)
    return layout


def _cells(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])


def _named_columns(line: str) -> Columns | None:
    for delimiter in DELIMITERS if len(line) <= MAX_HEADER_ROW else ():
        heads = [" ".join(re.findall(r"[^\W_]+", fold(cell))) for cell in _cells(line, delimiter)]
        speaker, time, text = (
            next((at for at, head in enumerate(heads) if kind.fullmatch(head)), None)
            for kind in (SPEAKER, TIME, TEXT)
        )
        if text is not None and (speaker is not None or time is not None):
            is_whispers = delimiter == "\t" and heads == ["start", "end", "text"]
            is_in_ms = is_whispers or (time is not None and heads[time].endswith("ms"))
            return Columns(delimiter, len(heads), speaker, time, text, 0.001 if is_in_ms else 1)
    return None


def _guessed_columns(lines: Sequence[str]) -> Columns | None:
    """With no header row: a time and a name, in either order, then the text."""
    for delimiter in DELIMITERS if len(lines) > 1 else ():
        rows = [_cells(line, delimiter) for line in lines]
        for time in (0, 1):
            if all(len(row) > 2 and re.fullmatch(CLOCK, row[time].strip()) for row in rows):
                if any(re.match(r"\d{3}\b|\d+:", row[1 - time]) for row in rows):
                    break  # milliseconds, or an end time
                return Columns(delimiter, 3, 1 - time, time, 2)
    return None


def _rows(
    lines: Sequence[str], first: int, delimiter: str, problems: list[Problem]
) -> list[tuple[int, list[str]]]:
    """Each row with its line number. One open quote must not swallow the rows below it."""
    reader = csv.reader(
        (f"{line}\n" for line in lines[first:]),
        delimiter=delimiter,
        skipinitialspace=True,
        strict=True,
    )
    rows, done = [], first
    try:
        for cells in reader:
            rows.append((done + 1, cells))
            done = first + reader.line_num
    except csv.Error:
        for number, line in enumerate(lines[done:], done + 1):
            try:
                cells = next(csv.reader([line], delimiter=delimiter, strict=True), [])
            except csv.Error:
                cells = line.split(delimiter)
                problems += [Problem("row", "line", number)] * (line.count('"') % 2)
            rows.append((number, cells))
    return rows


def _entries(
    cells: list[str], columns: Columns, number: int, problems: list[Problem]
) -> Iterator[Turn | str]:
    def cell(at: int | None) -> str:
        return cells[at].strip() if at is not None and at < len(cells) else ""

    if not "".join(cells).strip("-: \t"):
        return
    if len(cells) <= columns.text:
        yield f"{columns.delimiter} ".join(cells)
        return
    # Cells too many are the text's own commas, unquoted.
    spill = slice(columns.text, columns.text + max(len(cells) - columns.count, 0) + 1)
    cells[spill] = [f"{columns.delimiter} ".join(filter(None, cells[spill]))]
    said = " ".join(cell(columns.text).split())
    speaker, time = cell(columns.speaker).removesuffix(":"), cell(columns.time)
    start = _start(time, columns.seconds_a_unit)
    if time and start is None:
        if TEXT.fullmatch(fold(said)):
            return  # the header again, where two files were joined
        problems.append(Problem("time", "line", number))
    if said:
        yield Turn(speaker or None, start, [said]) if speaker or time else said


def _start(time: str, seconds_a_unit: float) -> float | None:
    if NUMBER.fullmatch(time):
        return round(seconds(time) * seconds_a_unit, 3)
    with suppress(ValueError):
        return moment(datetime.datetime.fromisoformat(time))
    if not (found := TIME_OF_DAY.fullmatch(time.strip("[]"))):
        return None
    day, clock, half = found.groups()
    start = seconds(f"{clock}:00" if (day or half) and re.fullmatch(r"\d+:\d+", clock) else clock)
    if half:
        start = start % (12 * 3600) + 12 * 3600 * (half.upper() == "PM")
    date = stated_date(day) if day else None
    return start + moment(datetime.datetime(date.year, date.month, date.day)) if date else start
