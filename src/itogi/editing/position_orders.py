"""An instruction about what is bought and how many, read by rule."""

import re
from decimal import Decimal

from itogi.domain import edits
from itogi.editing.lookup import roots
from itogi.editing.orders import (
    ADD,
    PRONOUN,
    REASON,
    REMOVE,
    has,
    match,
    unquoted,
)
from itogi.editing.spec_names import FILLER, PARAMETERS, POSITION, SpecNames, amounts_in
from itogi.language.words import split_words
from itogi.okpd2.query import head_of
from itogi.specs.reading.lines import plain_number


def position_order(names: SpecNames, step: str) -> edits.Edit | None:
    item, rest = names.item(step)
    refused = r"(?:больше )?не (?:нуж\w+|надо|покупаем|бер[её]м)"
    if item and match(rf"{REMOVE}(?: из (?:закупки|тз|задания|списка))?|{refused}", rest):
        return edits.DropPosition(item=item)
    swap = match(r"(?:замени|поменяй|поменя|смени)\w* (.+?) на (.+)", step) or match(
        r"вместо (?:\d+ )?(\S+)(?: [—–-]|,|:)?(?: (?:купи|бер[её]м|возьм|нуж"
        r"|закуп|закаж|будут|постав)\w*)? (.+)",
        step,
    )
    if swap:
        item, left = names.item(swap[1])
        is_bare = not roots(left) - {
            root for one in names.spec.positions for root in roots(one.name)
        }
        is_named = (item and is_bare) or PRONOUN.fullmatch(swap[1])
        if (
            is_named and head_of(split_words(swap[2])) and not names.item(swap[2])[0] == item != ""
        ) or (is_named and not re.search(r"\d", swap[2]) and not amounts_in(swap[2])):
            return edits.SwapItem(name=unquoted(swap[2]), item=names.or_last(item))
    found = match(
        rf"(?:{ADD}|(?:заодно )?(?:до|за)?купи\w*) (?:в (?:закупку|тз"
        rf"|задание) )?(?:ещ[её] )?(?:{POSITION}:? )?(.+)",
        step,
    )
    if found and not item and not any(has(one, step) for one in PARAMETERS.values()):
        return edits.AddPosition(name=unquoted(found[1]))
    return None


def count_order(names: SpecNames, step: str) -> edits.Edit | None:
    item, rest = names.item(REASON.sub("", step))
    amounts = [one for one in amounts_in(rest) if one[1].before not in ("не", "вместо", "с", "со")]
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
        root for one in names.spec.positions for root in roots(one.name)
    }:
        return None
    item, value = (
        names.or_last(item),
        "-" * bool(re.search(r"(?:^| )-\d", rest)) + line.said(amount.place),
    )
    value = re.sub(r"^до ", "", value)
    is_more = has(ADD, step) or (amount.before == "на" and has(r"увелич\w+|больше", step))
    is_fewer = has(REMOVE, step) or (
        amount.before == "на" and has(r"уменьш\w+|сократ\w+|меньше", step)
    )
    if is_more or is_fewer:
        own = [one for one in names.spec.positions if item in (one.name, "")]
        if len(own) != 1 or not own[0].quantity.text:
            return None
        now = Decimal(own[0].quantity.text.replace(" ", "").replace(",", "."))
        value = plain_number(now + amount.value if is_more else now - amount.value)
    return edits.SetParameter(name="quantity", value=value, item=item)
