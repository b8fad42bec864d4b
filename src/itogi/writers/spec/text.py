"""A specification as Markdown, HTML or CSV."""

from collections.abc import Sequence

from itogi.domain.document import Document
from itogi.writers import captions as say
from itogi.writers.markdown import escaped
from itogi.writers.page import page_maker
from itogi.writers.spec.layout import Block, Paragraph, blocks_of
from itogi.writers.spec.marks import MARK, ORIGINS
from itogi.writers.table import as_csv

OPENINGS = {"heading": "## {}", "sheet": "---\n\n## {}", "caption": "**{}**", "warning": "> {}"}
COLUMNS = (
    "Позиция;Код ОКПД2;Количество;Ед. изм.;Характеристика;Значение;Ед. изм.;Источник;Обоснование"
)


def as_markdown(document: Document, clean: bool) -> str:
    body = (one for one in blocks_of(document, clean)[3:])
    return "\n\n".join([f"# {_escaped(say.title(document))}", *map(_markdown, body)]) + "\n"


def _escaped(text: str) -> str:
    """Our own marks cannot start a link, and read better bare."""
    text = escaped(text)
    for mark in set(MARK.findall(text.replace("\\[", "[").replace("\\]", "]"))):
        bare = mark[1:-1] if mark.startswith("[") else mark
        text = text.replace(f"\\[{bare}\\]", f"**[{bare}]**")
    return text


def _markdown(block: Block) -> str:
    if isinstance(block, Paragraph):
        text = escaped(block.text) if block.style == "caption" else _escaped(block.text)
        return OPENINGS.get(block.style, "{}").format(
            text.replace("\\.", ".", block.style != "note")
        )
    width = len(block.header)

    def line(cells: Sequence[str]) -> str:
        texts = ["", f"*{escaped(cells[0])}*"] if len(cells) == 1 else list(map(_escaped, cells))
        return f"| {' | '.join([*texts, *[''] * (width - len(texts))])} |"

    return "\n".join([line(block.header), "|" + "---|" * width, *map(line, block.rows)])


def as_page(document: Document, clean: bool) -> str:
    return (
        page_maker()
        .get_template("spec.html.jinja")
        .render(title=say.title(document), blocks=blocks_of(document, clean), parts=MARK.split)
    )


def as_table(document: Document) -> str:
    assert document.spec
    rows = [COLUMNS.split(";")]
    rows += [[f"⚠ {warning}"] for warning in filter(None, [say.warning(document)])]
    for one in document.spec.positions:
        own = [one.name, one.okpd2.text, one.quantity.text, one.unit.text]
        rows += [
            [*own, row.name, row.value.text, row.unit, ORIGINS[row.value.origin], row.comment]
            for row in one.rows
        ] or [own]
    return as_csv(rows)
