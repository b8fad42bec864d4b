"""An item's code, unit and table of characteristics, with no model."""

import re
import tomllib
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from itogi.domain.spec import Code, Level, Position, Row, Value, proposed
from itogi.language.words import content_stems, fold_phrase, split_words
from itogi.okpd2.classifier import CATEGORY
from itogi.okpd2.finder import Finder
from itogi.okpd2.query import query_of
from itogi.okpd2.tables import Rows, TableName
from itogi.specs.vocabulary import unit_named

CANDIDATES, LEAST_SCORE, RIVAL = 5, 0.4, 0.75
MAIN_ROWS, PAST_ROWS, LEAST_PAST_USES = 5, 8, 2
# These name a maker or a product, or say nothing.
NO_CHARACTERISTIC = re.compile(
    r"описани|модел|серия|бренд|марка|производител[ья]|изготовител"
    r"|стран[аы] |артикул|товарн\w+ знак"
    r"|вид\w* (?:товар|продукц)|^виды |тип продукции|дополнительные|гарант"
    r"|гост|\bкод|окпд|наименование|цена|поставщ",
    re.IGNORECASE,
)
NUMBER = re.compile(r"\d[\d ]*(?:[.,]\d+)?")
LESS_IS_BETTER = re.compile(r"масса|вес|шум|потребля|погрешн|время (?:отклика|реакции|приб)", re.I)
EXACT = re.compile(
    r"размер|ширин|высот|глубин|длин|диаметр|напряжен|температур|фасовк|человек", re.I
)


@dataclass(frozen=True)
class Catalogues:
    """What the user loaded. Each is read when it is first needed."""

    finder: Callable[[], Finder | None]
    rows: Callable[[TableName], Rows]

    def candidates(self, position: Position) -> list[Code]:
        opening = {"goods": "", "services": "услуги по ", "works": "работы по "}[position.subject]
        finder = self.finder()
        return finder.find(opening + position.name, CANDIDATES) if finder else []

    def okei(self, unit: str) -> str | None:
        known = unit_named(unit)
        name = "Условная единица" if unit == "усл. ед." else known.okei_name if known else unit
        wanted = fold_phrase(name)
        return next((code for code, one in self.rows("units") if fold_phrase(one) == wanted), None)


def with_code(position: Position, chosen: Code | None, candidates: Sequence[Code]) -> Position:
    close = (one for one in candidates if one.score >= RIVAL * candidates[0].score)
    others = (Level(code=one.code, title=one.title) for one in close if one is not chosen)
    return position.model_copy(
        update={
            "okpd2": proposed(chosen.code) if chosen else Value(),
            "okpd2_title": chosen.title if chosen else None,
            "other_codes": tuple(others),
        }
    )


def likeliest(candidates: Sequence[Code]) -> Code | None:
    return candidates[0] if candidates and candidates[0].score >= LEAST_SCORE else None


def with_rows(position: Position, catalogues: Catalogues, has_ranges: bool) -> Position:
    """What was stated, then rows to fill in: those of past purchases, and the usual ones."""
    own = [bounded(one) if has_ranges else one for one in position.rows if one.value.text]
    past = _past_rows(position, catalogues.rows("characteristics"))
    usual = _usual_rows(position)
    if any(one.unit for one in usual):  # they are for this very thing, and beat other things' rows
        past = past if any(one.is_main for one in past) else []
    rows = merged(own, [*past, *usual] if position.okpd2.text else usual if not own else [])
    okei = catalogues.okei(position.unit.text)
    return position.model_copy(update={"rows": rows, "okei": okei})


def merged(rows: Iterable[Row], more: Iterable[Row]) -> tuple[Row, ...]:
    """A value fills the open row of its name. Main rows go first."""
    kept = list(rows)
    for row in more:
        at = next((at for at, one in enumerate(kept) if is_same_row(one.name, row.name)), None)
        if at is None:
            kept.append(row)
        elif not kept[at].value.text and row.value.text:
            kept[at] = row.model_copy(update={"name": kept[at].name, "is_main": kept[at].is_main})
    return tuple(sorted(kept, key=lambda one: not one.is_main))


def is_same_row(first: str, second: str) -> bool:
    """«Диагональ» is «Диагональ экрана», while «Объём памяти» is not «Объём накопителя»."""
    own, other = (
        content_stems(split_words(re.sub(r"(?i)^вес\b", "масса", name)), "ru")
        for name in (first, second)
    )
    return own <= other or other <= own if own and other else first.lower() == second.lower()


def bounded(row: Row) -> Row:
    """A bound lets more bidders in than one exact figure does."""
    if not NUMBER.fullmatch(row.value.text) or EXACT.search(row.name):
        return row
    bound = "не более" if LESS_IS_BETTER.search(row.name) else "не менее"
    value = row.value.model_copy(update={"text": f"{bound} {row.value.text}"})
    return row.model_copy(update={"value": value})


@cache
def _usual() -> dict[str, list[str]]:
    return tomllib.loads(Path(__file__).with_name("usual_rows.toml").read_text("utf-8"))


def _usual_rows(position: Position) -> list[Row]:
    prefixes = (one for one in _usual() if position.okpd2.text.startswith(one))
    rows = []
    for entry in _usual()[max(prefixes, key=len, default=position.subject)]:
        name, _, unit = entry.removeprefix("+").partition(", ")
        rows.append(Row(name=name, unit=unit, is_main=not entry.startswith("+")))
    return rows


def _past_rows(position: Position, past: Rows) -> list[Row]:
    """Of the same thing in its category, else of anything under its very code."""
    code, head = position.okpd2.text, query_of(position.name).head
    near = [row for row in past if code and row[0].startswith(code[:CATEGORY])]
    near = [row for row in near if len(row[1]) < 80 and not NO_CHARACTERISTIC.search(row[1])]
    heads = {name: query_of(name).head for name in {row[3] for row in near}}
    same = [row for row in near if heads[row[3]] == head or (not row[3] and row[0] == code)]
    uses = [_past_row(row[1], row[2]) for row in same or near if same or row[0] == code]
    counts = Counter(name for name, _ in uses)
    least = min(LEAST_PAST_USES, max(counts.values(), default=0))
    names = [name for name, count in counts.most_common(PAST_ROWS) if count >= least]
    units = {name: Counter(unit for one, unit in uses if one == name) for name in names}
    return [
        Row(name=name, unit=units[name].most_common(1)[0][0], is_main=bool(same) and at < MAIN_ROWS)
        for at, name in enumerate(names[: PAST_ROWS if same else MAIN_ROWS])
    ]


def _past_row(name: str, value: str) -> tuple[str, str]:
    bare, _, ending = name.rpartition(", ")
    if bare and (unit := unit_named(ending)):
        return bare, unit.symbol
    unit = unit_named(NUMBER.sub("", value)) if NUMBER.match(value) else None
    return name, unit.symbol if unit else ""
