"""How a text shows that a value was only proposed, or is still to fill in."""

import re

from itogi.domain.spec import Origin, Parameter, Position, Value

NAMES: dict[Parameter, str] = {
    "customer": "заказчик",
    "deadline": "срок",
    "address": "адрес",
    "budget": "бюджет",
    "warranty": "гарантийный срок",
}
ORIGINS: dict[Origin, str] = {"stated": "задано", "proposed": "предложено", "open": "заполнить"}
PROPOSED, UNVERIFIED = "[предложено]", "требует проверки"
MARK = re.compile(rf"(\[заполнить[^\]]*\]|{re.escape(PROPOSED)}|{UNVERIFIED})")


def marked(value: Value, name: str = "") -> str:
    if not value.text:
        return f"[заполнить: {name}]" if name else "[заполнить]"
    return f"{value.text} {PROPOSED}" if value.origin == "proposed" else value.text


def amount(position: Position) -> str:
    """A service need not be counted."""
    if not position.quantity.text:
        return marked(position.quantity, "количество") if position.subject == "goods" else ""
    return f"{position.quantity.text} {position.unit.text}".strip()
