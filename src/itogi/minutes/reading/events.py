"""Something that a passage does to an item, with the item as that passage leaves it."""

from dataclasses import dataclass

from itogi.domain.document import Item
from itogi.grounding.record import Record, Text


@dataclass(frozen=True, eq=False)
class Event:
    """`sentences` are those that state it, in their order.

    A `follow_up` claims to change or end an item raised before. Events with one `reader` come
    from one reply, or all from `lite`: whoever listed them has already told them apart.
    """

    item: Item
    text: Text
    sentences: tuple[int, ...]
    is_follow_up: bool = False
    reader: int | None = None


def event_of(item: Item, record: Record) -> Event:
    """An item of `lite`'s, which is already in its final state."""
    return Event(item, record.text(item.text), tuple(sorted(record.quoted(item.evidence))))
