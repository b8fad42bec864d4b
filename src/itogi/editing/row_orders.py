"""An instruction about an item's characteristics, read by rule."""

import re

from itogi.domain import edits
from itogi.editing.orders import (
    ADD,
    REASON,
    REMOVE,
    RENAME,
    SET,
    has,
    match,
    unquoted,
)
from itogi.editing.spec_names import FILLER, POSITION, ROW, SpecNames, amounts_in
from itogi.editing.values import value_in
from itogi.language.words import split_words


def row_order(names: SpecNames, step: str) -> edits.Edit | None:
    item, rest = names.item(step)
    if found := match(r"(?:замени|поменяй|исправь)\w* (\d.*?) на (\d.*)", rest):
        old = value_in(found[1])
        owning = [
            (one.name, row.name)
            for one in names.spec.positions
            for row in one.rows
            if item in ("", one.name) and (row.value.text, row.unit) == old
        ]
        if len(owning) == 1:
            return edits.EditCell(item=owning[0][0], row=owning[0][1], value=found[2])
    found = match(rf"{RENAME} (?:{ROW} )?(«.+?»|.+?) (?:(?:в|на) (.+)|(«.+»))", step)
    if found:
        item, row = names.item(found[1])
        return edits.RenameRow(
            row=unquoted(row) or found[1], name=unquoted(found[2] or found[3]), item=item
        )
    if (found := match(rf"{REMOVE} ({ROW} )?(?:(?:про|об?|с) )?(.+)", rest)) and (
        found[1] or names.is_row(found[2])
    ):
        row = unquoted(found[2])
        return edits.RemoveRow(row=row, item=names.or_last(item) if row.isdigit() else item)
    group: edits.Group = "additional" if has(r"дополнительн\w+", rest) else "main"
    kind = r"(?:(?:в )?(?:дополнительн|основн|нов)\w+ )?"
    found = match(rf"{ADD} {kind}{ROW}:? (?:про )?(.+)", rest) or match(
        rf"{ADD} (\D+(?::| [—–-]) .+)", rest
    )
    if (found and not has(POSITION, step)) or (found and has(ROW, step)):
        name, value = _split(found[1])
        return edits.AddRow(
            name=name or value,
            value=value if name else "",
            group=group,
            item=names.or_last(item),
        )
    moved = r"(?:в )?(?:дополнительн|основн)\w+(?: \w+)?(?: со значением (.+))?"
    found = match(rf"{SET} (?:{ROW} )?(.+?) {moved}", rest)
    if found := found or match(rf"(?:{ROW} )?(.+?) (?:{SET}|[—–-]) {moved}", rest):
        row, value = unquoted(found[1]), unquoted(found[2])
        return edits.UpdateRow(row=row, value=value, group=group, item=item)
    noted = (
        rf"(?:оставь\w*|{ADD}|{SET}) (?:комментарий"
        rf"|обоснование) (?:к|для) (?:{ROW} )?(.+?): (.+)"
    )
    if found := match(noted, step):
        item, row = names.item(found[1])
        return edits.EditCell(row=unquoted(row), value=found[2], column="comment", item=item)
    return None


def cell_order(names: SpecNames, step: str) -> edits.Edit | None:
    reason = REASON.search(step)
    item, rest = names.item(step[: reason.start()] if reason else step)
    number = re.search(r"(?i)\bстрок\w (\d+)\b", rest)
    row, value = _split(rest.replace(number[0], "строка", 1) if number else rest)
    row = " ".join(re.sub(rf"(?i)\b(?:{FILLER})\b", " ", row).split())
    if (
        not number
        and not names.is_row(row)
        and names.is_row(rest)
        and len(amounts := amounts_in(rest)) == 1
    ):
        line, amount = amounts[0]  # «поставь 64 ядра»
        counted = line.said(range(amount.place.stop, len(line.words)))
        row, value = f"количество {counted}" if counted else "", line.said(amount.place)
    is_order = any(one.tags & {"VERB", "INFN"} for one in split_words(value))
    is_order = is_order or bool(has(r"название|это|пусть|(?:дополнительн|основн)\w+", value))
    if not value or (is_order and f"«{value}»" not in step) or not (number or names.is_row(row)):
        return None
    item, comment = (
        names.or_last(item) if number else item,
        unquoted(reason[1]) if reason else "",
    )
    return edits.EditCell(
        row=number[1] if number else unquoted(row), value=value, comment=comment, item=item
    )


def _split(text: str) -> tuple[str, str]:
    """A row's name, and its value."""
    text = re.sub(r"(?i) (?:с|со) \d\S*(?: \S+)? (?:до|на) ", ": ", text)
    found = match(r"(.*?«.+?»|.+?)(?: ?[:=]| [—–-]| со значением) (.+)", text) or match(
        r"(.*?«.+?») (?:на )?(.+)", text
    )
    found = found or match(r"((?:увелич|уменьш|подним|снизь|сократ)\w* .+?) до (.+)", text)
    found = (
        found or match(rf"({SET} .+?) на (.+)", text) or match(rf"(.+? {SET}) (?:на )?(.+)", text)
    )
    if found:
        return unquoted(found[1]), unquoted(found[2])
    for line, amount in amounts_in(text)[:1]:
        start = text.find(line.text) + line.words[amount.place.start].start
        return unquoted(text[:start]), unquoted(text[start:])
    name, _, value = text.rpartition(" ")
    is_quality = any(one.tags & {"ADJF"} or one.form.isascii() for one in split_words(value))
    return (unquoted(name), value) if name and is_quality else ("", unquoted(text))
