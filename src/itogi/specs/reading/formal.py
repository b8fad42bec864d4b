"""A finished specification as a source. Its prose is about terms, so only its tables name items."""

import datetime
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from itogi.domain.evidence import Evidence
from itogi.domain.source import Segment, Source
from itogi.domain.spec import Position, Row, Subject, Value, proposed, stated
from itogi.language.sentences import Piece, quote
from itogi.language.words import fold, split_words
from itogi.search.rows import NOTHING, ORDINAL, cells_of, is_header, tables_in
from itogi.specs.reading.purchase import Purchase, read_purchase
from itogi.specs.vocabulary import is_brand, may_be_a_name

TITLE = re.compile(
    r"(?:техническое задание|спецификация)\b.{0,30}? на (поставку|оказание услуг|выполнение работ)"
    r" (.+)",
    re.IGNORECASE,
)
SUBJECTS: dict[str, Subject] = {"п": "goods", "о": "services", "в": "works"}
CLAUSE = re.compile(r"\d{1,2}(?:\.\d{1,2})+\.?\s+")
# A request may have such a title too, but not so many numbered clauses.
LEAST_CLAUSES = 8
TERM = re.compile(
    r"(?:заказчик:|(?:место|адрес|срок|период|окончание) (?:поставки|доставки|оказания|выполнения)"
    r"|начальная \(максимальная\) цена (?:контракта|договора))"
    r"|.{0,80}гаранти.{0,40}\d+ (?:мес|год|лет)"
)
COLUMNS = {
    "name": r"наименование|характеристика|параметр|показатель",
    "value": r"(?:требуемое )?значение|.*характеристики",
    "quantity": r"(?:количество|кол-во)(?:,.*)?$",
    "unit": r"ед(?:\.|иница) изм",
}
# Rows of the form that are no characteristics.
FORMALITY = re.compile(
    r"\bцена\b|\bндс\b|\bнпа\b|страна происх|реестров|^(?:место|период|срок) \w+ния"
)
BOUGHT = re.compile(r"услуг|работ\b|окпд")
COUNT = re.compile(r"\d[\d ]*(?:,\d+)?")


@dataclass
class _Item:
    name: str
    evidence: Evidence
    number: str = ""
    quantity: Value = field(default_factory=Value)
    unit: Value = field(default_factory=Value)
    rows: list[Row] = field(default_factory=list)

    def add(self, name: str, value: str, unit: str, evidence: Evidence) -> None:
        if re.match(COLUMNS["quantity"], fold(name)) and COUNT.fullmatch(value):
            self.quantity = stated(value, evidence)
        elif re.match(COLUMNS["unit"], fold(name)):
            self.unit = stated(value.lower(), evidence)
        elif name and value and not FORMALITY.search(fold(name)):
            text = re.sub(r"[.;]?\s*•\s*", "; ", value).strip("; ")
            self.rows.append(Row(name=name.rstrip(".:"), value=stated(text, evidence), unit=unit))

    def position(self, subject: Subject) -> Position:
        usual = proposed("шт." if subject == "goods" else "усл. ед.")
        return Position(
            name=self.name,
            subject=subject,
            evidence=(self.evidence,),
            quantity=self.quantity,
            unit=self.unit if self.unit.text else usual,
            rows=tuple(self.rows),
        )


def read_formal(source: Source, today: datetime.date | None) -> Purchase | None:
    """None for any other source. A typed text after the file has the last word."""
    title = TITLE.match(source.title or "")
    own = [one for one in source.segments if one.source]
    if (
        not title
        or source.speakers
        or sum(bool(CLAUSE.match(one.text)) for one in own) < LEAST_CLAUSES
    ):
        return None

    def read(segments: Sequence[Segment]) -> Purchase:
        return read_purchase(source.model_copy(update={"segments": tuple(segments)}), today)

    subject, items = SUBJECTS[title[1][0].lower()], _items(own, title[1].lower() == "поставку")
    named = read([one for one in own if title[2][:30] in " ".join(one.text.split())][:1]).positions
    if subject != "goods" and len(items) == 1 and named:  # its row names a topic, not the service
        items[0].rows.insert(0, Row(name="Предмет", value=stated(items[0].name, items[0].evidence)))
        items[0].name = named[0].name
    marks = [word.text for one in items for word in split_words(one.name) if is_brand(word)]
    for one in items:
        one.name = _unbranded(one.name)
    positions = [one.position(subject) for one in items] or [
        one.model_copy(update={"rows": (), "quantity": Value()}) for one in named[:1]
    ]
    terms = read([one for one in own if TERM.match(fold(CLAUSE.sub("", one.text, 1).lstrip("| ")))])
    typed = read([one for one in source.segments if not one.source])
    return Purchase(
        tuple(_with_typed(positions, typed.positions)),
        {**terms.parameters, **typed.parameters},
        withheld=(*marks, *typed.withheld),
        unused=typed.unused,
    )


def _with_typed(own: Sequence[Position], typed: Sequence[Position]) -> Iterator[Position]:
    left = {fold(one.name).split()[0]: one for one in typed}
    for one in own:
        if not (later := left.pop(fold(one.name).split()[0], None)):
            yield one
            continue
        rows = {row.name: row for row in (*one.rows, *later.rows)}
        quantity = later.quantity if later.quantity.text else one.quantity
        yield one.model_copy(update={"quantity": quantity, "rows": tuple(rows.values())})
    yield from left.values()


def _unbranded(name: str) -> str:
    marks = (one for one in split_words(name)[1:] if one.form.isascii() and may_be_a_name(one))
    end = next((one.start for one in marks), len(name))
    return name[:end].removesuffix(" или эквивалент").strip(' ,(«"') or name


def _items(segments: Sequence[Segment], has_goods: bool) -> list[_Item]:
    """An item is a row with a quantity, or one whose number the next rows' numbers extend."""
    items: list[_Item] = []
    above = {one.id: before.text for before, one in pairwise(segments)}
    for (first, header), *rows in tables_in(segments):
        columns = {
            name: at
            for at, cell in reversed(list(enumerate(header)))
            for name, pattern in COLUMNS.items()
            if re.match(pattern, fold(cell))
        }
        if not is_header(header) or "name" not in columns:
            continue
        caption = fold(above.get(first.id, ""))
        owner = max((one for one in items if fold(one.name) in caption), key=_length, default=None)
        # With services, a table of quantities is often the buyer's own equipment.
        is_list = "quantity" in columns and (has_goods or bool(BOUGHT.search(fold(first.text))))
        for at, (segment, cells) in enumerate(rows):
            got = {name: _cell(cells, place) for name, place in columns.items()}
            number = cells[0].rstrip(".") if ORDINAL.fullmatch(cells[0]) else ""
            following = cells_of(rows[at + 1][0].text)[0] if at + 1 < len(rows) else ""
            evidence = quote(Piece(segment, 0, len(segment.text)))
            is_part = items and items[-1].number and number.startswith(f"{items[-1].number}.")
            if target := items[-1] if is_part else None if is_list else owner:
                target.add(got["name"], got.get("value", ""), got.get("unit", ""), evidence)
            elif got["name"] and number and (is_list or following.startswith(f"{number}.")):
                items.append(_Item(got["name"], evidence, number))
                items[-1].add("количество", got.get("quantity", ""), "", evidence)
                items[-1].add("ед. изм.", got.get("unit", ""), "", evidence)
                if is_list:
                    items[-1].add("Описание", got.get("value", ""), "", evidence)
    return items


def _length(item: _Item) -> int:
    return len(item.name)


def _cell(cells: Sequence[str], at: int) -> str:
    text = (
        re.sub(r"\s*\[(?:заполнить|предложено)[^\]]*\]", "", cells[at]) if at < len(cells) else ""
    )
    return "" if NOTHING.fullmatch(text) else text
