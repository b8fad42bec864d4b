"""Fold linked events, in time order, into the items as the meeting left them."""

from collections.abc import Iterator, Mapping, Sequence

from itogi.domain.document import Item
from itogi.grounding.record import Record
from itogi.minutes.reading.events import Event
from itogi.minutes.reading.pairs import says_more

# Of an item's own quotes, so many stay ahead of those that a later event adds.
QUOTES_AHEAD = 3


def fold(events: Sequence[Event], links: Mapping[Event, Event], record: Record) -> list[Item]:
    histories: dict[Event, list[Event]] = {}
    for event in events:
        histories[event] = histories[links[event]] if event in links else []
        histories[event].append(event)
    firsts = [event for event in events if event not in links]
    return [item for first in firsts for item in _items(histories[first], links, record)]


def _items(
    history: Sequence[Event], links: Mapping[Event, Event], record: Record
) -> Iterator[Item]:
    """One item; or several, where one decision or figure gave way to another."""
    stated, item = history[0], history[0].item
    for event in history[1:]:
        later = event.item
        if later.status == "superseded" and history.index(links[event]) < history.index(stated):
            continue  # what it reverses has already given way
        is_statement = item.kind in ("decision", "fact") and later.status == "open"
        if is_statement and (
            item.status != "open" or event.is_follow_up or not _repeats(event, stated, record)
        ):
            yield item.model_copy(update={"status": "superseded"})
            stated, item = event, later
            continue
        # Nobody asks again what was answered, unless the answer did not settle it.
        evidence = [*item.evidence[:QUOTES_AHEAD], *later.evidence, *item.evidence[QUOTES_AHEAD:]]
        item = item.model_copy(
            update={
                "status": later.status,
                "owner": later.owner or item.owner,
                "due": later.due or item.due,
                "tentative": item.tentative and later.tentative,
                "evidence": tuple(dict.fromkeys(evidence)),
            }
        )
    yield item


def _repeats(later: Event, earlier: Event, record: Record) -> bool:
    """A recap is often the poorer wording, so the first one is kept."""
    is_same_figure = later.item.kind == "fact" and bool(later.text.line.numbers)
    is_within = later.text.stems <= earlier.text.stems
    return (is_same_figure or is_within) and not says_more(later, earlier, record)
