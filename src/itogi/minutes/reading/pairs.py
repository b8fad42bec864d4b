"""Which events are about one item. Code settles the plain cases, and the model the doubtful."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from itogi.grounding.record import Record
from itogi.language.polarity import negations
from itogi.llm.verdicts import is_convincing, yes_or_no
from itogi.minutes.reading.desk import Desk
from itogi.minutes.reading.events import Event

# Likeness from which two events are surely one item, and from which the model is asked: for a
# follow-up, which says that it has a forerunner; for events listed apart; and listed together.
SURE, SURE_FOLLOW_UP = 0.92, 0.8
DOUBTFUL_FOLLOW_UP, DOUBTFUL, DOUBTFUL_IN_ONE_REPLY = 0.25, 0.45, 0.62
# A follow-up this few sentences after an item may be about it in quite other words.
ADJACENT = 6
MOST_RIVALS = 3
QUOTES_READ = 3


@dataclass(frozen=True)
class Pair:
    earlier: Event
    later: Event
    likeness: float


async def link_events(desk: Desk, events: Sequence[Event]) -> dict[Event, Event]:
    """For each event that repeats, changes or ends an earlier one in the list, that one."""
    rivals = {event: _rivals(event, events[:at], desk.record) for at, event in enumerate(events)}
    links = {
        event: pairs[0].earlier for event, pairs in rivals.items() if _is_plain(pairs, desk.record)
    }
    doubtful = {event: pairs for event, pairs in rivals.items() if pairs and event not in links}
    found = await desk.gateway.each(
        "Comparing", (_settle(desk, pairs) for pairs in doubtful.values())
    )
    return links | {
        event: earlier for event, earlier in zip(doubtful, found, strict=True) if earlier
    }


def likeness(one: Event, other: Event, record: Record) -> float:
    shared = record.weight(one.text.stems & other.text.stems)
    least = min(record.weight(one.text.stems), record.weight(other.text.stems))
    return (shared / max(least, 1.2) + float(one.text.vector @ other.text.vector)) / 2


def _rivals(event: Event, before: Sequence[Event], record: Record) -> list[Pair]:
    pairs = sorted(_pairs(event, before, record), key=lambda pair: -pair.likeness)
    return pairs[:MOST_RIVALS]


def _pairs(event: Event, before: Sequence[Event], record: Record) -> Iterator[Pair]:
    item = event.item
    for earlier in reversed(before):
        if earlier.item.kind != item.kind:
            continue
        is_by_lite = event.reader is None and earlier.reader is None
        # `lite` has already followed each of its items to its end.
        if is_by_lite and (item.status, earlier.item.status) != ("open", "open"):
            continue
        alike = 1.0 if item.text == earlier.item.text else likeness(earlier, event, record)
        if (
            event.reader is None
            and not is_by_lite
            and set(earlier.sentences) & set(record.quoted(item.evidence))
        ):
            alike = max(alike, SURE_FOLLOW_UP)
        if item.kind == "point":
            least = SURE
        elif event.is_follow_up:
            is_adjacent = event.sentences[0] - earlier.sentences[-1] <= ADJACENT
            least = 0 if is_adjacent else DOUBTFUL_FOLLOW_UP
            if (
                item.status == "superseded"
                and earlier.sentences[0] == event.sentences[0]
                and (alike < SURE or says_more(earlier, event, record))
            ):
                continue  # the decision that does the reversing
        elif earlier.reader == event.reader:
            least = SURE if item.kind == "fact" else DOUBTFUL_IN_ONE_REPLY
        else:
            least = DOUBTFUL
        if alike >= least:
            yield Pair(earlier, event, alike)


def _is_plain(pairs: Sequence[Pair], record: Record) -> bool:
    if not pairs:
        return False
    earlier, later, alike = pairs[0].earlier, pairs[0].later, pairs[0].likeness
    if later.is_follow_up:
        # Its rivals must be far behind, or other mentions of the same item.
        return alike >= SURE_FOLLOW_UP and all(
            pair.likeness < alike - 0.15
            or (
                likeness(pair.earlier, earlier, record) >= SURE
                and not _differ(pair.earlier, earlier, record)
            )
            for pair in pairs[1:]
        )
    is_one_place = bool(set(earlier.sentences) & set(later.sentences))
    return alike >= SURE and (
        later.item.kind == "point"
        or not _differ(earlier, later, record)
        or (is_one_place and earlier.item.text == later.item.text)
    )


def _differ(one: Event, other: Event, record: Record) -> bool:
    owners = {one.item.owner, other.item.owner} - {None}
    return (
        len(owners) > 1
        or one.text.stems != other.text.stems
        or says_more(one, other, record)
        or says_more(other, one, record)
    )


def says_more(later: Event, earlier: Event, record: Record) -> bool:
    """Whether the later has a figure, a day or a negation that makes it no mere repeat."""

    def marks(event: Event) -> set[object]:
        line = event.text.line
        days = {
            (atom.letter, atom.value)
            for time in line.times
            for atom in time.atoms
            if atom.letter in "wmr"
        }
        return {number.value for number in line.numbers} | days

    def denies(event: Event) -> bool:
        return any(True for _ in negations(event.text.line.sentence.words, record.talk.language))

    return not marks(later) <= marks(earlier) or denies(later) != denies(earlier)


async def _settle(desk: Desk, pairs: Sequence[Pair]) -> Event | None:
    """The likeliest rival that the model takes. If the model fails, likeness alone decides."""
    for pair in pairs:
        later, earlier = pair.later, pair.earlier
        messages = desk.prompts.render(
            "pair",
            kind=later.item.kind,
            status=later.item.status,
            earlier=_shown(earlier, desk),
            later=_shown(later, desk),
        )
        verdict = await desk.ask(yes_or_no("pair", messages), later.sentences[:1], "unsettled")
        if verdict is None:
            return (
                earlier if later.is_follow_up and pair.likeness >= DOUBTFUL_IN_ONE_REPLY else None
            )
        prior = 0.5 if later.is_follow_up else 0.15 if earlier.reader == later.reader else 0.35
        if is_convincing(verdict, prior):
            return earlier
    return None


def _shown(event: Event, desk: Desk) -> Mapping[str, object]:
    return {"text": event.item.text, "lines": desk.passage(event.sentences[:QUOTES_READ])}
