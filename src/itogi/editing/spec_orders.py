"""An instruction about a specification's items and parameters, read by rule."""

import re
from dataclasses import dataclass
from decimal import Decimal
from typing import cast

from itogi.domain import edits
from itogi.domain.spec import Parameter, Specification
from itogi.editing.chapter_orders import chapter_order
from itogi.editing.lookup import best_matches, roots
from itogi.editing.orders import (
    ADD,
    PRONOUN,
    REASON,
    REMOVE,
    RENAME,
    SET,
    VERB,
    has,
    match,
    unquoted,
)
from itogi.editing.values import value_in
from itogi.language.words import split_words
from itogi.okpd2.query import head_of
from itogi.specs.reading.lines import Amount, Line, lines_of, plain_number, typed_source

ROW = r"(?:характеристик\w|строк\w|параметр\w?|показател\w|требовани\w)"
POSITION = r"(?:позици\w+|товар\w?)"
PARAMETERS = {
    "okpd2": r"(?:код )?окпд ?2?|код",
    "warranty": r"гаранти\w+(?: срок)?|срок гарантии",
    "address": (
        r"адрес\w?(?: \w+ки)?|место \w+ки|(?:доставк[ау]|везти"
        r"|привезти)(?= (?:на|в|по) [^\d])"
    ),
    "budget": (
        r"бюджет\w?|нмцк?|лимит|(?:начальн\w+ "
        r"|максимальн\w+ )*цен[ау](?: контракта)?|сумм[ау]"
    ),
    "deadline": r"(?:срок\w?|дат[ау]|дедлайн)(?! (?:годн|служб|действ))(?: (?:\w+ки|исполнения))?"
    r"|[дп]оставк[ау]",
    "customer": r"заказчик\w?",
    "unit": r"единиц[ау] измерения",
}
SHIFT = (
    r"увелич\w+|уменьш\w+|сократ\w+|подним\w+|снизь\w*|продл\w+|добав\w+(?= .* на \d)|больше|меньше"
)
FILLER = (
    rf"{VERB}|теперь|будет|нужн[оыа]|надо|значение|нов\w+|долж\w+"
    rf"|быть|{ROW}|{POSITION}|для|у|в|к|из"
)


@dataclass(frozen=True)
class SpecOrders:
    """`last` is the item that the dialogue was last about."""

    spec: Specification
    last: str | None

    def read(self, step: str) -> edits.Edit | None:
        rules = (self._row, self._position, self._parameter, self._cell, self._count)
        found = (rule(step) for rule in rules)
        return chapter_order(self.spec, step) or next(filter(None, found), None)

    def _item(self, text: str) -> tuple[str, str]:
        """The item that the text names, and the text without it."""
        lead = r"(?:\b(?:для|у|к|в|из|по) )?"
        if found := re.search(rf"{lead}\b{POSITION} (?:№ ?)?(\d+)\b", text, re.IGNORECASE):
            return found[1], text.replace(found[0], "", 1).strip()
        heads = {
            head.root[:5] for one in self.spec.positions if (head := head_of(split_words(one.name)))
        }
        word = next((one for one in split_words(text) if one.root[:5] in heads), None)
        if not word:
            return "", text
        names = [one.name for one in self.spec.positions if word.root[:5] in roots(one.name)]
        shared = [len(roots(name) & roots(text)) for name in names]
        name = names[shared.index(max(shared))] if shared.count(max(shared)) == 1 else word.text
        before = re.sub(rf"(?i){lead}(?:{POSITION} )?«?$", "", text[: word.start])
        return name, " ".join(f"{before} {text[word.end :].removeprefix('»')}".split())

    def _or_last(self, item: str) -> str:
        return (
            item
            or (self.last if self.last in [one.name for one in self.spec.positions] else "")
            or ""
        )

    def _is_row(self, text: str) -> bool:
        names = [row.name for one in self.spec.positions for row in one.rows]
        return bool(roots(text) - roots("количество число") and best_matches(text, names))

    def _row(self, step: str) -> edits.Edit | None:
        item, rest = self._item(step)
        if found := match(r"(?:замени|поменяй|исправь)\w* (\d.*?) на (\d.*)", rest):
            old = value_in(found[1])
            owning = [
                (one.name, row.name)
                for one in self.spec.positions
                for row in one.rows
                if item in ("", one.name) and (row.value.text, row.unit) == old
            ]
            if len(owning) == 1:
                return edits.EditCell(item=owning[0][0], row=owning[0][1], value=found[2])
        found = match(rf"{RENAME} (?:{ROW} )?(«.+?»|.+?) (?:(?:в|на) (.+)|(«.+»))", step)
        if found:
            item, row = self._item(found[1])
            return edits.RenameRow(
                row=unquoted(row) or found[1], name=unquoted(found[2] or found[3]), item=item
            )
        if (found := match(rf"{REMOVE} ({ROW} )?(?:(?:про|об?|с) )?(.+)", rest)) and (
            found[1] or self._is_row(found[2])
        ):
            row = unquoted(found[2])
            return edits.RemoveRow(row=row, item=self._or_last(item) if row.isdigit() else item)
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
                item=self._or_last(item),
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
            item, row = self._item(found[1])
            return edits.EditCell(row=unquoted(row), value=found[2], column="comment", item=item)
        return None

    def _position(self, step: str) -> edits.Edit | None:
        item, rest = self._item(step)
        refused = r"(?:больше )?не (?:нуж\w+|надо|покупаем|бер[её]м)"
        if item and match(rf"{REMOVE}(?: из (?:закупки|тз|задания|списка))?|{refused}", rest):
            return edits.DropPosition(item=item)
        swap = match(r"(?:замени|поменяй|поменя|смени)\w* (.+?) на (.+)", step) or match(
            r"вместо (?:\d+ )?(\S+)(?: [—–-]|,|:)?(?: (?:купи|бер[её]м|возьм|нуж"
            r"|закуп|закаж|будут|постав)\w*)? (.+)",
            step,
        )
        if swap:
            item, left = self._item(swap[1])
            is_bare = not roots(left) - {
                root for one in self.spec.positions for root in roots(one.name)
            }
            is_named = (item and is_bare) or PRONOUN.fullmatch(swap[1])
            if (
                is_named
                and head_of(split_words(swap[2]))
                and not self._item(swap[2])[0] == item != ""
            ) or (is_named and not re.search(r"\d", swap[2]) and not _amounts(swap[2])):
                return edits.SwapItem(name=unquoted(swap[2]), item=self._or_last(item))
        found = match(
            rf"(?:{ADD}|(?:заодно )?(?:до|за)?купи\w*) (?:в (?:закупку|тз"
            rf"|задание) )?(?:ещ[её] )?(?:{POSITION}:? )?(.+)",
            step,
        )
        if found and not item and not any(has(one, step) for one in PARAMETERS.values()):
            return edits.AddPosition(name=unquoted(found[1]))
        return None

    def _parameter(self, step: str) -> edits.Edit | None:
        cues = (
            (found.start(), -found.end(), name)
            for name, one in PARAMETERS.items()
            if (found := has(one, step))
        )
        start, end, name = min(cues, default=(0, 0, ""))
        if (
            not name
            or len(re.sub(rf"(?i)\b(?:{FILLER})\b", "", self._item(step[:start])[1]).split()) > 0
        ):
            return None
        item, value = self._item(step[-end:]) if name in ("okpd2", "unit") else ("", step[-end:])
        value = re.sub(
            rf"(?i)^(?:[\s,:=—–]|- |\b(?:{SET}|теперь|будет|перен[ео]с\w+|на"
            r"|по адресу|это|долж\w+|быть|составляет)\b)+",
            "",
            value,
        )
        value = (
            re.sub(r"(?i)^(?:с|не) .+?,? (?:на|до|а) ", "", value) if name != "customer" else value
        )
        value = re.sub(r"^улиц[уе]", "улица", unquoted(REASON.sub("", value)))
        is_for_one = name == "warranty" and len(self.spec.positions) > 1 and self._item(step)[0]
        if not value or is_for_one or _is_partial(name, step[:start], step[-end:]):
            return None
        item = (
            self._or_last(item or self._item(step[:start])[0]) if name in ("okpd2", "unit") else ""
        )
        return edits.SetParameter(name=cast(Parameter, name), value=value, item=item)

    def _cell(self, step: str) -> edits.Edit | None:
        reason = REASON.search(step)
        item, rest = self._item(step[: reason.start()] if reason else step)
        number = re.search(r"(?i)\bстрок\w (\d+)\b", rest)
        row, value = _split(rest.replace(number[0], "строка", 1) if number else rest)
        row = " ".join(re.sub(rf"(?i)\b(?:{FILLER})\b", " ", row).split())
        if (
            not number
            and not self._is_row(row)
            and self._is_row(rest)
            and len(amounts := _amounts(rest)) == 1
        ):
            line, amount = amounts[0]  # «поставь 64 ядра»
            counted = line.said(range(amount.place.stop, len(line.words)))
            row, value = f"количество {counted}" if counted else "", line.said(amount.place)
        is_order = any(one.tags & {"VERB", "INFN"} for one in split_words(value))
        is_order = is_order or bool(has(r"название|это|пусть|(?:дополнительн|основн)\w+", value))
        if (
            not value
            or (is_order and f"«{value}»" not in step)
            or not (number or self._is_row(row))
        ):
            return None
        item, comment = (
            self._or_last(item) if number else item,
            unquoted(reason[1]) if reason else "",
        )
        return edits.EditCell(
            row=number[1] if number else unquoted(row), value=value, comment=comment, item=item
        )

    def _count(self, step: str) -> edits.Edit | None:
        item, rest = self._item(REASON.sub("", step))
        amounts = [
            one for one in _amounts(rest) if one[1].before not in ("не", "вместо", "с", "со")
        ]
        if len(amounts) != 1:
            return None
        line, amount = amounts[0]
        if has(r"раз[а]?|процент\w*|вдвое|втрое", step) or "%" in step:
            return None
        numbers = {at for one in line.amounts for at in one.place}
        others = " ".join(one.text for at, one in enumerate(line.words) if at not in numbers)
        usual = (
            r"количеств\w|числ[оа]|кол-во|больше|меньше|бер[её]м|возьм\w+"
            r"|купи\w*|всего|достаточно|хватит"
        )
        if roots(re.sub(rf"(?i)\b(?:{FILLER}|{usual})\b", "", others)) - {
            root for one in self.spec.positions for root in roots(one.name)
        }:
            return None
        item, value = (
            self._or_last(item),
            "-" * bool(re.search(r"(?:^| )-\d", rest)) + line.said(amount.place),
        )
        value = re.sub(r"^до ", "", value)
        is_more = has(ADD, step) or (amount.before == "на" and has(r"увелич\w+|больше", step))
        is_fewer = has(REMOVE, step) or (
            amount.before == "на" and has(r"уменьш\w+|сократ\w+|меньше", step)
        )
        if is_more or is_fewer:
            own = [one for one in self.spec.positions if item in (one.name, "")]
            if len(own) != 1 or not own[0].quantity.text:
                return None
            now = Decimal(own[0].quantity.text.replace(" ", "").replace(",", "."))
            value = plain_number(now + amount.value if is_more else now - amount.value)
        return edits.SetParameter(name="quantity", value=value, item=item)


def _is_partial(name: str, before: str, after: str) -> bool:
    """«Увеличь на 100 тысяч» or «поменяй дом» gives no whole value."""
    is_shift = has(SHIFT, f"{before} {after}") and not has("до|не (?:больше|меньше)", after)
    is_period = has(r"на (?:\w+ )?(?:недел|дн|день|месяц)\w*", after) and name == "deadline"
    is_part = name == "address" and (has("в", before) or has(r"(?:дом|корпус|офис|этаж) на", after))
    return bool(
        is_shift or (is_period and has(r"перен\w+|сдвин\w+", f"{before} {after}")) or is_part
    )


def _amounts(text: str) -> list[tuple[Line, Amount]]:
    return [(line, one) for line in lines_of(typed_source(text)) for one in line.amounts]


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
    for line, amount in _amounts(text)[:1]:
        start = text.find(line.text) + line.words[amount.place.start].start
        return unquoted(text[:start]), unquoted(text[start:])
    name, _, value = text.rpartition(" ")
    is_quality = any(one.tags & {"ADJF"} or one.form.isascii() for one in split_words(value))
    return (unquoted(name), value) if name and is_quality else ("", unquoted(text))
