"""Full reading: the model lists the events of every chunk."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from itogi.llm.faults import CallError
from itogi.llm.messages import Question, Reply
from itogi.minutes.reading.desk import Desk
from itogi.minutes.reading.events import Event, event_of
from itogi.minutes.reading.listed import SCHEMA, Listing, as_listed, grounded
from itogi.strategies.chunks import Chunk, chunks_of, turns_of
from itogi.strategies.splitting import Gap, read_chunks

# A reply has skipped part of its chunk if so many of the spotter's surest items come in a row
# before its first event or after its last.
SKIPPED, SURE = 3, 0.8


async def read_in_full(desk: Desk) -> list[Event]:
    turns, tier = turns_of(desk.source.segments), desk.tier
    chunks = chunks_of(turns, tier.chunk_minutes, tier.chunk_characters)
    parts, gaps = await read_chunks(desk.gateway, chunks, partial(_question, desk))
    desk.losses += [("unread", gap) for gap in gaps]
    desk.ungrounded += sum(part.value[1] for part in parts)
    events = [
        replace(event, reader=reader)
        for reader, part in enumerate(parts)
        for event in part.value[0]
    ]
    return [*events, *_from_lite(desk, gaps)]


def _question(desk: Desk, chunk: Chunk) -> Question[tuple[list[Event], int]]:
    """Its answer is the events, and how many failed their grounding in whole or in part."""

    def read(reply: Reply) -> tuple[list[Event], int]:
        listed = Listing.model_validate_json(reply.text).events
        if desk.is_raw:
            return [as_listed(one, chunk, desk) for one in listed], 0
        checked = [grounded(one, chunk, desk) for one in listed]
        events = [event for event, _ in checked if event]
        if 2 * len(events) < len(listed):
            raise CallError("ungrounded")
        if _skips(desk, chunk, events):
            raise CallError("cut_off" if events else "empty")
        return events, sum(not is_sound for _, is_sound in checked)

    messages = desk.prompts.render("events", lead_in=chunk.lead_in, turns=chunk.turns)
    return Question("events", messages, read, desk.tier.events_tokens, SCHEMA)


def _skips(desk: Desk, chunk: Chunk, events: list[Event]) -> bool:
    """A valid, finished list can still cover half of the chunk. The spotter is the witness."""
    inside = set(desk.record.in_segments(chunk.segments))
    sure = [
        thread.lead.number
        for thread, item in desk.ledger.kept.items()
        if thread.lead.number in inside
        and desk.ledger.chances[thread] > SURE
        and item.kind != "fact"
    ]
    cited = desk.record.around(number for event in events for number in event.sentences)
    if not cited:
        return bool(sure)
    early, late = sum(one < min(cited) for one in sure), sum(one > max(cited) for one in sure)
    return max(early, late) >= SKIPPED


def _from_lite(desk: Desk, gaps: list[Gap]) -> Iterator[Event]:
    """An item that began before the gap is a follow-up to what the model found there."""
    unread = {number for gap in gaps for number in desk.record.in_segments(gap.segments)}
    for item in dict.fromkeys(item for gap in gaps for item in desk.lite_items(gap.segments)):
        event = event_of(item, desk.record)
        inside = tuple(number for number in event.sentences if number in unread) or event.sentences
        yield replace(event, sentences=inside, is_follow_up=inside[0] > event.sentences[0])
