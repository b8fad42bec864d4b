"""An instruction about a deadline, budget or other basic parameter, read by rule."""

import re
from typing import cast

from itogi.domain import edits
from itogi.domain.spec import Parameter
from itogi.editing.orders import (
    REASON,
    SET,
    has,
    unquoted,
)
from itogi.editing.spec_names import FILLER, PARAMETERS, SpecNames

SHIFT = (
    r"увелич\w+|уменьш\w+|сократ\w+|подним\w+|снизь\w*|продл\w+|добав\w+(?= .* на \d)|больше|меньше"
)


def parameter_order(names: SpecNames, step: str) -> edits.Edit | None:
    cues = (
        (found.start(), -found.end(), name)
        for name, one in PARAMETERS.items()
        if (found := has(one, step))
    )
    start, end, name = min(cues, default=(0, 0, ""))
    if (
        not name
        or len(re.sub(rf"(?i)\b(?:{FILLER})\b", "", names.item(step[:start])[1]).split()) > 0
    ):
        return None
    item, value = names.item(step[-end:]) if name in ("okpd2", "unit") else ("", step[-end:])
    value = re.sub(
        rf"(?i)^(?:[\s,:=—–]|- |\b(?:{SET}|теперь|будет|перен[ео]с\w+|на"
        r"|по адресу|это|долж\w+|быть|составляет)\b)+",
        "",
        value,
    )
    value = re.sub(r"(?i)^(?:с|не) .+?,? (?:на|до|а) ", "", value) if name != "customer" else value
    value = re.sub(r"^улиц[уе]", "улица", unquoted(REASON.sub("", value)))
    is_for_one = name == "warranty" and len(names.spec.positions) > 1 and names.item(step)[0]
    if not value or is_for_one or _is_partial(name, step[:start], step[-end:]):
        return None
    item = names.or_last(item or names.item(step[:start])[0]) if name in ("okpd2", "unit") else ""
    return edits.SetParameter(name=cast(Parameter, name), value=value, item=item)


def _is_partial(name: str, before: str, after: str) -> bool:
    """«Увеличь на 100 тысяч» or «поменяй дом» gives no whole value."""
    is_shift = has(SHIFT, f"{before} {after}") and not has("до|не (?:больше|меньше)", after)
    is_period = has(r"на (?:\w+ )?(?:недел|дн|день|месяц)\w*", after) and name == "deadline"
    is_part = name == "address" and (has("в", before) or has(r"(?:дом|корпус|офис|этаж) на", after))
    return bool(
        is_shift or (is_period and has(r"перен\w+|сдвин\w+", f"{before} {after}")) or is_part
    )
