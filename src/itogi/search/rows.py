"""A table's rows as lines that can be read without the table."""

import re
from collections import Counter
from collections.abc import Sequence

from itogi.domain.source import Segment

ORDINAL = re.compile(r"\d{1,3}(?:\.\d{1,3})*[.)]?")
NUMBER_COLUMN = re.compile(r"(?:№|#|n|no\.?)?(?: ?п/п| ?пп)?", re.IGNORECASE)
NOTHING = re.compile(r"[xх—–_*-]*", re.IGNORECASE)
FIGURE = re.compile(r"[\d\s.,%:+-]+")
# A value needs no label under these, and a form's columns for the other party tell nothing.
PLAIN_COLUMN = re.compile(r"значени|характеристик|описани|\bvalue|description", re.IGNORECASE)
ASIDE_COLUMN = re.compile(r"обосновани|предложени\w+ участник|инструкци", re.IGNORECASE)
# A remark that stands in so many rows is about none of them.
REPEATED, REMARK_WORDS = 4, 3
LONGEST_GROUP = 60

Table = list[tuple[Segment, list[str]]]


def cells_of(text: str) -> list[str]:
    """Empty for text that is no row."""
    cells = re.split(r"(?<= )\|(?= )", f" {text} ")
    return [" ".join(cell.split()) for cell in cells] if len(cells) > 1 else []


def tables_in(segments: Sequence[Segment]) -> list[Table]:
    tables: list[Table] = []
    last = -3
    for at, segment in enumerate(segments):
        if cells := [] if segment.speaker else cells_of(segment.text):
            # A row of merged cells, which names a group, is read as a short paragraph.
            is_group = (
                at - last == 2
                and len(segments[at - 1].text) <= LONGEST_GROUP
                and len(cells) == len(tables[-1][-1][1])
                and not is_header(cells)
            )
            if at - last > 1 and not is_group:
                tables.append([])
            tables[-1].append((segment, cells))
            last = at
    # Prose may hold a bar too.
    return [one for one in tables if len(one) > 1 or not one[0][0].text.endswith(".")]


def is_header(cells: Sequence[str]) -> bool:
    """Of a table's first row."""
    return not any(re.search(r"\d{2}|^\d", cell) for cell in cells) and max(map(len, cells)) < 100


def row_lines(segments: Sequence[Segment]) -> dict[int, str]:
    """By segment: «Количество: 4». A header has an empty line, as has a row with no value."""
    lines: dict[int, str] = {}
    for table in tables_in(segments):
        header = table[0][1] if len(table) > 1 and is_header(table[0][1]) else []
        counts = Counter(cell for _, cells in table for cell in cells[2:])
        remarks = {
            cell
            for cell, count in counts.items()
            if count >= REPEATED
            and len(cell.split()) >= REMARK_WORDS
            and not re.search(r"\d", cell)
        }
        for segment, cells in table:
            lines[segment.id] = "" if cells is header else _line(cells, header, remarks)
    return lines


def _line(cells: Sequence[str], header: Sequence[str], remarks: set[str]) -> str:
    # With cells merged, only the last is sure to stand under its own column's name.
    names = header if len(header) == len(cells) else [""] * len(cells) + list(header[-1:])
    pairs = list(zip(names[-len(cells) :], cells, strict=True))
    if NUMBER_COLUMN.fullmatch(pairs[0][0]) and ORDINAL.fullmatch(cells[0]) and len(cells) > 2:
        del pairs[0]
    told = [
        (name, cell)
        for name, cell in pairs
        if not (NOTHING.fullmatch(cell) or cell in remarks or ASIDE_COLUMN.search(name))
    ]
    if len(told) < 2 and (not told or len(header) > 2):  # a field left for others to fill in
        return ""
    values = [
        f"{name[0].lower() if name[1:2].islower() else name[0]}{name[1:]} — {cell}"
        if name and FIGURE.fullmatch(cell) and not PLAIN_COLUMN.search(name)
        else cell
        for name, cell in told[1:]
    ]
    values = [re.sub(r"[.;]?\s*•\s*", "; ", one).strip("; ") for one in values]
    first = re.sub(r"(?<=\w{4})\.$|:$", "", told[0][1])
    return f"{first}{'; ' if ': ' in first else ': '}{'; '.join(values)}" if values else first
