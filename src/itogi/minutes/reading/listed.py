"""Ground an event that a model listed: cut its quotes, and check its words, owner and deadline."""

from collections.abc import Sequence
from itertools import chain
from typing import Annotated, Literal, get_args

from pydantic import Field

from itogi.domain.document import Due, Item, Kind, Status
from itogi.domain.source import Frozen
from itogi.grounding.record import MOST_QUOTES, Record, Text
from itogi.grounding.support import drops_a_denial
from itogi.language.polarity import negations
from itogi.language.words import detect_language
from itogi.llm.messages import object_schema
from itogi.minutes.reading.desk import Desk
from itogi.minutes.reading.events import Event
from itogi.minutes.reading.fields import find_deadline, find_owner, is_blank
from itogi.minutes.threads import Thread
from itogi.strategies.chunks import Chunk

EventType = Literal[
    "point",
    "task",
    "task_changed",
    "task_done",
    "task_cancelled",
    "decision",
    "decision_reversed",
    "question",
    "answer",
    "fact",
    "fact_corrected",
]
# The kind of item that an event is about, and the state that it leaves it in.
MEANINGS: dict[EventType, tuple[Kind, Status]] = {
    "point": ("point", "open"),
    "task": ("task", "open"),
    "task_changed": ("task", "open"),
    "task_done": ("task", "done"),
    "task_cancelled": ("task", "cancelled"),
    "decision": ("decision", "open"),
    "decision_reversed": ("decision", "superseded"),
    "question": ("question", "open"),
    "answer": ("question", "answered"),
    "fact": ("fact", "open"),
    "fact_corrected": ("fact", "open"),
}
SCHEMA = object_schema(
    events={
        "type": "array",
        "items": object_schema(
            lines={"type": "array", "items": {"type": "integer"}},
            type={"type": "string", "enum": list(get_args(EventType))},
            text={"type": "string"},
            owner={"type": "string"},
            due={"type": "string"},
        ),
    }
)
# The model's own pointing is evidence too, so cited lines need to fit less than lines we find.
CITED_FIT = 0.2
LONGEST_TEXT = 1000


class Listed(Frozen):
    lines: tuple[int, ...]
    type: EventType
    text: Annotated[str, Field(max_length=LONGEST_TEXT)]
    owner: str | None = None
    due: str | None = None


class Listing(Frozen):
    events: tuple[Listed, ...]


def grounded(listed: Listed, chunk: Chunk, desk: Desk) -> tuple[Event | None, bool]:
    """No event if nothing in the chunk is about it; and whether all of it passed."""
    record, (kind, status) = desk.record, MEANINGS[listed.type]
    wording = " ".join(listed.text.split()).rstrip(".")
    if is_blank(wording):
        return None, False
    text = record.text(wording)
    stating, cited = _locate(listed, text, chunk, desk)
    if not stating:
        return None, False
    proof, unproved = record.prove(record.claims(text), record.filled_out(stating, text))
    item = Item(id="", kind=kind, status=status, text=wording, evidence=record.quotes(proof, text))
    is_sound = not unproved and _keeps_the_sense(item, text, proof, record)
    if not is_sound:
        own = _in_their_own_words(kind, text, stating, desk)
        item = item.model_copy(update={"text": own.text, "evidence": own.evidence})
    owner = find_owner(listed.owner, cited, record) if kind == "task" else None
    deadline = find_deadline(listed.due, cited, desk) if kind == "task" else None
    if kind == "task":
        is_sound &= bool(owner or is_blank(listed.owner)) and bool(deadline or is_blank(listed.due))
    settling = [*stating, *(found[1] for found in (owner, deadline) if found)]
    item = item.model_copy(
        update={
            "owner": owner[0] if owner else None,
            "due": deadline[0] if deadline else None,
            "evidence": tuple(dict.fromkeys([*item.evidence, *record.quotes(settling, text)])),
        }
    )
    # Even a wording that failed says best which task is meant; a figure must be the true one.
    meant = text if kind == "task" else record.text(item.text)
    return Event(item, meant, tuple(sorted(stating)), listed.type != kind), is_sound


def as_listed(listed: Listed, chunk: Chunk, desk: Desk) -> Event:
    """Unchecked. An event that nothing is about is placed at the sentence most like it."""
    record, (kind, status) = desk.record, MEANINGS[listed.type]
    text = record.text(listed.text)
    stating = _locate(listed, text, chunk, desk)[0] or [int(record.fit(text).argmax())]
    item = Item(
        id="",
        kind=kind,
        status=status,
        text=listed.text,
        owner=None if is_blank(listed.owner) else listed.owner,
        due=None if is_blank(listed.due) else Due(said=str(listed.due)),
        evidence=record.quotes(stating, text),
    )
    return Event(item, text, tuple(sorted(stating)), listed.type != kind)


def _locate(listed: Listed, text: Text, chunk: Chunk, desk: Desk) -> tuple[list[int], list[int]]:
    """The best sentence of each turn cited, and all of their sentences, the best first.

    Models miscount lines, so when the cited ones are about something else, we search the chunk.
    """
    record, turns, fit = desk.record, [*chunk.lead_in, *chunk.turns], desk.record.fit(text)
    spots, kind = desk.ledger.scribe.spots, MEANINGS[listed.type][0]
    cited = [
        record.in_segments(turn.segments)
        for turn in turns
        if any(line in turn.segments for line in listed.lines)
    ]
    tops = {max(some, key=lambda one: fit[one] + 0.1 * spots[one][kind]) for some in cited if some}
    best = sorted(tops, key=lambda number: (-fit[number], number))[:MOST_QUOTES]
    found = record.find(text, record.in_segments(range(turns[0].number, chunk.segments.stop)))
    # What ends or changes an item may not name it: «Я это уже сделал».
    is_taken_on_trust = bool(best) and listed.type != kind
    shares_words = any(text.stems & record.lines[number].stems for number in best)
    is_paraphrase = bool(best) and fit[best[0]] >= max([CITED_FIT, *(fit[found[:1]] - 0.3)])
    if is_taken_on_trust or is_paraphrase or (shares_words and fit[best[0]] >= CITED_FIT):
        return best, list(dict.fromkeys([*best, *chain.from_iterable(cited)]))
    return found, found


def _keeps_the_sense(item: Item, text: Text, proof: Sequence[int], record: Record) -> bool:
    language = record.talk.language
    if detect_language(item.text) != language and not text.stems <= record.talk.rarity.keys():
        return False
    # A question, and anything that is being undone, rightly names what was denied.
    if item.status != "open" or item.kind == "question":
        return True
    # A task mends what does not work, so only its own verb can be turned round.
    words = text.line.sentence.words
    if item.kind == "task" and not any(True for _ in negations(words, language)):
        words = words[:1]
    said = [record.lines[number].sentence.words for number in proof]
    return not drops_a_denial(words, said, language)


def _in_their_own_words(kind: Kind, text: Text, sentences: Sequence[int], desk: Desk) -> Item:
    ledger = desk.ledger
    spots = [ledger.scribe.spots[number] for number in sentences]
    if kind == "point":
        return ledger.scribe.point_at(spots[0])
    # One sentence of a recap may belong to several items.
    known = (
        item
        for thread, item in ledger.kept.items()
        if thread.kind == kind
        and spots[0] in thread.presence
        and text.stems & desk.record.analysed(item.text).stems
    )
    return next(known, None) or ledger.entry(Thread(kind, dict.fromkeys(spots, 1.0)))
