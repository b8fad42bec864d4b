"""A specification as a list of blocks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from itogi.domain.document import Document
from itogi.domain.evidence import Evidence
from itogi.domain.spec import Chapter, Position, Specification, Value
from itogi.writers import captions as say
from itogi.writers.spec.marks import NAMES, ORIGINS, PROPOSED, UNVERIFIED, amount, marked

Style = Literal[
    "corner", "title", "warning", "heading", "clause", "caption", "signature", "note", "sheet"
]
TITLE, REVIEW = "Техническое задание", "Лист проверки черновика"
LEGEND = (
    "Этот лист не входит в задание: удалите его перед публикацией. «Задано» — взято из исходного "
    "текста или введено вами. «Предложено» — подобрано программой, проверьте. «Заполнить» — "
    "сведений нет. Общие условия взяты из шаблона."
)
NO_CLASSIFIER = "Код ОКПД2 не подобран. Если классификатор не загружен: itogi okpd2 load."
GROUPS = {True: "Основные характеристики", False: "Дополнительные характеристики"}
STATES = {"in force": "действует", "withdrawn": "не действует", "unverified": UNVERIFIED}


@dataclass(frozen=True)
class Paragraph:
    style: Style
    text: str


@dataclass(frozen=True)
class Table:
    """`widths` are shares. A row of one cell spans the table."""

    header: Sequence[str]
    widths: Sequence[float]
    rows: Sequence[Sequence[str]]


Block = Paragraph | Table


def blocks_of(document: Document, clean: bool = False) -> list[Block]:
    """`clean` leaves out where the values came from. What is still open always shows."""
    spec = document.spec
    assert spec
    blocks: list[Block] = [
        Paragraph("corner", "Приложение № ___ к извещению о закупке"),
        Paragraph("title", TITLE),
        Paragraph("title", (document.title or "").removeprefix(TITLE)),
    ]
    if warning := say.warning(document):
        blocks.append(Paragraph("warning", warning))
    for number, chapter in enumerate(spec.chapters, 1):
        blocks += chapter_blocks(spec, chapter, number, clean)
    blocks.append(
        Paragraph("signature", "Ответственный за закупку: ______________ / ______________ /")
    )
    blocks += () if clean else _review(spec)
    return [_plain(one, clean) for one in blocks]


def chapter_blocks(
    spec: Specification, chapter: Chapter, number: int, clean: bool = False
) -> Iterator[Block]:
    yield Paragraph("heading", f"{number}. {chapter.title}")
    for at, clause in enumerate(chapter.clauses, 1):
        mark = f" {PROPOSED}" * (clause.origin == "proposed")
        yield Paragraph("clause", f"{number}.{at}. {clause.text}{mark}")
    if chapter.table == "positions":
        header = ["№ п/п", "Наименование", "Код ОКПД2", "Ед. изм.", "Количество"]
        rows = [[str(at), *_position(one)] for at, one in enumerate(spec.positions, 1)]
        yield Table(header, [1.2, 4.6, 6.2, 2.4, 2.6], rows)
    elif chapter.table == "characteristics":
        for at, position in enumerate(spec.positions, 1):
            name = " — ".join(filter(None, [position.name, amount(position)]))
            yield Paragraph("caption", f"Позиция {at}. {name}")
            yield _characteristics(position, clean)
    elif chapter.table == "standards":
        standing = (one for one in spec.standards if one.status != "withdrawn")
        rows = [
            [str(at), one.number, one.title or "—", STATES[one.status]]
            for at, one in enumerate(standing, 1)
        ]
        yield Table(["№ п/п", "Обозначение", "Наименование", "Статус"], [1.2, 4.3, 8.5, 3], rows)


def _position(one: Position) -> list[str]:
    code = marked(one.okpd2) + (f" {one.okpd2_title}" if one.okpd2_title else "")
    unit = one.unit.text + (f" (ОКЕИ {one.okei})" if one.okei else "")
    is_uncounted = one.subject != "goods" and not one.quantity.text
    return [one.name, code, unit or marked(one.unit), "—" if is_uncounted else marked(one.quantity)]


def _characteristics(position: Position, clean: bool) -> Table:
    columns = [
        ("№ п/п", 1.2),
        ("Характеристика", 5.6),
        ("Требуемое значение", 5),
        ("Ед. изм.", 1.8),
    ]
    has_comments = any(row.comment for row in position.rows)
    columns += [("Обоснование", 4)] * has_comments + [("Источник", 2.6)] * (not clean)
    rows: list[list[str]] = []
    for at, row in enumerate(position.rows):
        if not at or row.is_main != position.rows[at - 1].is_main:
            rows.append([GROUPS[row.is_main]])
        cells = [str(at + 1), row.name, row.value.text or marked(row.value), row.unit or "—"]
        origin = PROPOSED if row.value.origin == "proposed" else ORIGINS[row.value.origin]
        rows.append(cells + [row.comment or "—"] * has_comments + [origin] * (not clean))
    return Table([name for name, _ in columns], [width for _, width in columns], rows)


def _review(spec: Specification) -> Iterator[Block]:
    yield from (Paragraph("sheet", REVIEW), Paragraph("note", LEGEND))
    rows = []
    for one in spec.positions:
        quantity = one.quantity.model_copy(update={"text": one.quantity.text and amount(one)})
        if one.subject != "goods" and not quantity.text:
            quantity = Value(text="без количества", origin="stated", evidence=one.evidence)
        rows.append(_sourced(one.name, quantity))
    rows += (_sourced(name.capitalize(), spec.value(key)) for key, name in NAMES.items())
    for one in spec.positions:
        quoted = (row for row in one.rows if row.value.evidence)
        rows += (_sourced(f"{one.name}: {row.name.lower()}", row.value, row.unit) for row in quoted)
    yield Table(["Параметр", "Значение", "Источник", "Цитата"], [4.4, 4.2, 2.4, 6], rows)
    for one in spec.positions:
        if others := "; ".join(f"{code.code} {code.title}" for code in one.other_codes):
            yield Paragraph("note", f"Другие возможные коды для позиции «{one.name}»: {others}.")
    if any(not one.okpd2.text and not one.other_codes for one in spec.positions):
        yield Paragraph("note", NO_CLASSIFIER)
    for standard in spec.standards:
        yield Paragraph("note", f"{standard.number}: {STATES[standard.status]} ({standard.basis}).")
    if spec.unused:
        unused = "; ".join(f"«{one}»" for one in spec.unused)
        yield Paragraph("note", f"Из заявки не вошло в задание: {unused}.")


def _sourced(name: str, value: Value, unit: str = "") -> list[str]:
    quotes = "; ".join(map(_quoted, value.evidence))
    return [name, f"{value.text} {unit}".strip() or "—", ORIGINS[value.origin], quotes or "—"]


def _quoted(one: Evidence) -> str:
    is_placed = one.speaker or one.page or one.start is not None
    return f"«{one.quote}»" + (f" ({say.citation(one, 'ru')})" if is_placed else "")


def _plain(block: Block, clean: bool) -> Block:
    def tidy(text: str) -> str:
        return say.plain(text.replace(f" {PROPOSED}", "") if clean else text)

    if isinstance(block, Paragraph):
        return replace(block, text=tidy(block.text))
    return replace(block, rows=[list(map(tidy, row)) for row in block.rows])


def lines_of(blocks: Sequence[Block]) -> Iterator[str]:
    """As `itogi read` gives a DOCX file: a paragraph or a row to a line."""
    for block in blocks:
        if isinstance(block, Paragraph):
            yield block.text
        else:
            yield from map(" | ".join, [block.header, *block.rows])
