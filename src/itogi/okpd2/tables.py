"""The reference tables, from files as people save them. Columns are told by what they hold."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Literal

from itogi.domain.errors import InputError
from itogi.language.words import CYRILLIC, fold
from itogi.readers.files import Input, read_text
from itogi.readers.sheets import Cells, read_rows

TableName = Literal["table", "pairs", "notes", "characteristics", "units", "standards"]
Rows = list[Cells]

CODE = re.compile(r"\d\d(?:\.\d(?:\d(?:\.\d(?:\d(?:\.\d{1,3})?)?)?)?)?")
# A КТРУ position is an ОКПД2 code with a serial number.
FILED_CODE = re.compile(r"\d\d\.\d\d(?:\.\d\d?(?:\.\d{3}(?:-\d{5,8})?)?)?")
UNIT_CODE = re.compile(r"\d{1,4}")
STANDARD = re.compile(
    r"ГОСТ(?:\s?Р)?(?:\s(?:ИСО|ISO|МЭК|IEC|EN|ЕН)(?:/[А-ЯA-Z]{2,3})?)?\s?"
    r"\d[\d.]*(?:[-–—‑]\d[\d.]*)*(?<!\.)",
    re.IGNORECASE,
)
WITHDRAWN = re.compile(
    r"не\s?действ|отмен[её]н|замен[её]н|утратил|прекращен|приостановлен|withdrawn|replaced", re.I
)
IN_FORCE = re.compile(r"\bдейству(?:ет|ющий)\b|in force", re.IGNORECASE)
SPOILED = re.compile(r"\d{4}-\d\d-\d\d|\d\d\.\d\d\.(?:19|20)\d\d|\d\d\.[а-я]{3}")
# A classifier names each code once, give or take a few editions of one.
MOST_REPEATED = 0.1


def read_table(name: TableName, given: Input) -> Rows:
    """`[code, text]` rows; characteristics add a value and an item, standards a status."""
    reader, wanted = READERS[name]
    if not (rows := list(reader(given))):
        raise InputError(f"{given} has no {wanted}", "See docs/specifications.md for its columns")
    return rows


def designation(text: str) -> str:
    """One spelling for a standard's number."""
    text = re.sub(r"[–—‑]", "-", " ".join(text.upper().split()))
    return re.sub(r"(?<=[А-ЯA-Z])(?=\d)|(?<=ГОСТ)(?=Р)", " ", text)


def _column(rows: Sequence[Cells], weigh: Callable[[str], float], taken: int = -1) -> int:
    weights: Counter[int] = Counter()
    for row in rows[:5000]:
        weights.update({at: int(weigh(cell)) for at, cell in enumerate(row) if at != taken})
    return max(weights, key=weights.__getitem__, default=0)


def _coded(rows: Sequence[Cells], code: re.Pattern[str]) -> Iterator[Cells]:
    """The column with the most codes, and the one with the most different Russian text."""
    # A column of row numbers looks like codes too, but has no dots.
    codes = _column(rows, lambda cell: bool(code.fullmatch(cell)) * len(cell))
    seen: set[str] = set()

    def news(cell: str) -> int:
        is_new = cell not in seen
        seen.add(cell)
        return is_new * min(len(CYRILLIC.findall(cell)), 60)

    header = [fold(cell) for cell in rows[0]] if rows else []
    named = (at for at, cell in enumerate(header) if re.match("наименов|назван|name|title", cell))
    is_header = not any(map(code.fullmatch, header))
    texts = next(named, None) if is_header else None
    texts = _column(rows, news, codes) if texts in (None, codes) else texts
    assert texts is not None
    for row in rows if texts != codes else ():
        if max(codes, texts) < len(row) and code.fullmatch(row[codes]) and row[texts]:
            yield [row[codes], row[texts]]


def _unspoiled(given: Input) -> Rows:
    rows = read_rows(given)
    column = _column(rows, lambda cell: bool(CODE.fullmatch(cell)) * len(cell))
    cells = [row[column] for row in rows if column < len(row)]
    spoiled = [cell for cell in cells if SPOILED.fullmatch(cell)]
    if spoiled and any(map(CODE.fullmatch, cells)):
        raise InputError(
            f"A spreadsheet turned {len(spoiled)} codes in {given} into dates ({spoiled[0]})",
            "Import the original again, with the codes' column as text",
        )
    return rows


def _classifier(given: Input) -> Iterator[Cells]:
    rows = list(_coded(_unspoiled(given), CODE))
    titles = {row[0]: row[1] for row in rows}
    if len(rows) - len(titles) > MOST_REPEATED * len(rows):
        raise InputError(
            f"{given} repeats its codes, so it is not the classifier",
            "Load past purchases with --pairs",
        )
    if 2 * sum(title.startswith("Эта группировка") for title in titles.values()) > len(titles):
        raise InputError(f"{given} holds the classifier's notes", "Load it with --notes")
    if any(code.count(".") > 1 for code in titles):
        yield from map(list, titles.items())


def _pairs(given: Input) -> Iterator[Cells]:
    rows = ((code.partition("-")[0], name) for code, name in _coded(_unspoiled(given), FILED_CODE))
    return map(list, dict.fromkeys(rows))


def _notes(given: Input) -> Iterator[Cells]:
    return _coded(_unspoiled(given), CODE)


def _units(given: Input) -> Iterator[Cells]:
    for code, names in _coded(read_rows(given), UNIT_CODE):
        yield from ([code.zfill(3), name.strip("^ ")] for name in names.split(";"))


def _characteristics(given: Input) -> Iterator[Cells]:
    """JSON lines, or a table with a row for each characteristic. A row is kept for each use."""
    is_json = given.kind == "text" and given.file.read(64).lstrip(b"\xef\xbb\xbf\xff\xfe \r\n")
    given.file.seek(0)
    if not (is_json and is_json.startswith(b"{")):
        for code, name in _coded(_unspoiled(given), FILED_CODE):
            yield [code.partition("-")[0], name, "", ""]
        return
    for number, line in enumerate(read_text(given).split("\n"), 1):
        try:
            one = json.loads(line) if line.strip() else {"characteristics": []}
            for name, value in one["characteristics"]:
                code, item = str(one["okpd2"]).strip(), str(one.get("name", ""))
                yield [code, " ".join(name.split()), str(value), item]
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise InputError(
                f"Line {number} of {given} is not an item with okpd2 and characteristics",
                "See docs/specifications.md for its form",
            ) from error


def _standards(given: Input) -> Iterator[Cells]:
    rows = read_rows(given)
    numbers = _column(rows, lambda cell: bool(STANDARD.fullmatch(cell)))
    states = _column(rows, lambda cell: len(cell) < 60 and bool(status_in(cell)), numbers)
    for row in rows:
        if numbers < len(row) and STANDARD.fullmatch(row[numbers]):
            state = row[states] if states < len(row) and status_in(row[states]) else ""
            others = [cell for at, cell in enumerate(row) if at != numbers and cell != state]
            yield [designation(row[numbers]), max(others, key=len, default=""), state]


def status_in(text: str) -> Literal["in force", "withdrawn"] | None:
    return "withdrawn" if WITHDRAWN.search(text) else "in force" if IN_FORCE.search(text) else None


READERS: dict[TableName, tuple[Callable[[Input], Iterator[Cells]], str]] = {
    "table": (_classifier, "ОКПД2 codes with titles"),
    "pairs": (_pairs, "names with ОКПД2 codes"),
    "notes": (_notes, "ОКПД2 codes with notes"),
    "characteristics": (_characteristics, "characteristics with ОКПД2 codes"),
    "units": (_units, "units with ОКЕИ codes"),
    "standards": (_standards, "standards"),
}
