"""`stuff` and `map-reduce`: notes on the whole text, or on each chunk and then merged."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace

from itogi.llm.faults import CallError
from itogi.llm.gateway import Gateway
from itogi.llm.messages import Question, Reply
from itogi.strategies.brief import Brief, Written
from itogi.strategies.chunks import Chunk, Turn, chunks_of
from itogi.strategies.notes import Notes, Outline
from itogi.strategies.splitting import Gap, read_chunks

log = logging.getLogger(__name__)


async def stuff(gateway: Gateway, brief: Brief, turns: Sequence[Turn]) -> Written:
    """One call. A text too much for that goes to map-reduce, since nothing may be cut."""
    whole = Chunk(tuple(turns))
    question = replace(brief.notes_on(whole, is_whole=True), can_split=True)
    try:
        (notes,) = await gateway.each("Reading", [gateway.ask(question)])
    except CallError as error:
        if not error.wants_less_text:
            return Written("stuff", brief.outline.joined([]), (Gap(whole.segments, error),))
        log.warning("%s; using map-reduce in place of stuff", error.cause)
        return await map_reduce(gateway, brief, turns)
    return Written("stuff", notes)


async def map_reduce(gateway: Gateway, brief: Brief, turns: Sequence[Turn]) -> Written:
    chunks = chunks_of(turns, brief.tier.chunk_minutes, brief.tier.chunk_characters)
    parts, gaps = await read_chunks(
        gateway, chunks, lambda one: brief.notes_on(one, is_whole=False)
    )
    words = sum(chunk.words for chunk in chunks)
    notes, failure = await merged(gateway, brief, [part.value for part in parts], words)
    return Written("map-reduce", notes, tuple(gaps), failure)


async def merged(
    gateway: Gateway, brief: Brief, many: Sequence[Notes], words: int
) -> tuple[Notes, CallError | None]:
    """Notes on so many words as one; or side by side, with the reason."""
    merger = _Merger(gateway, brief, words)
    (notes,) = await gateway.each("Merging", [merger.merge(many, brief.outline)])
    return notes, merger.failure


@dataclass
class _Merger:
    gateway: Gateway
    brief: Brief
    words: int
    failure: CallError | None = None

    async def merge(self, many: Sequence[Notes], outline: Outline) -> Notes:
        """Too many notes are merged in halves first; too long a result, a section at a time."""
        many = [notes for notes in many if any(notes[section] for section in outline.headings)]
        if len(many) < 2:
            return outline.joined(many)
        has_sections = len(outline.headings) > 1
        try:
            return await self.gateway.ask(self._question(many, outline, can_split=has_sections))
        except CallError as error:
            if error.fault == "overflow" and len(many) > 2:
                halves = many[: len(many) // 2], many[len(many) // 2 :]
                return await self.merge(
                    [await self.merge(half, outline) for half in halves], outline
                )
            if error.wants_less_text and has_sections:
                sections = map(outline.only, outline.headings)
                return outline.joined([await self.merge(many, one) for one in sections])
            self.failure = error
            return outline.joined(many)

    def _question(
        self, many: Sequence[Notes], outline: Outline, can_split: bool
    ) -> Question[Notes]:
        def read(reply: Reply) -> Notes:
            notes = outline.parse(reply.text)
            # Merging may rightly empty a section whose lines a later part has closed.
            if not any(notes.values()) and outline == self.brief.outline:
                raise CallError("empty")
            return notes

        messages = self.brief.prompts.render(
            "merge",
            parts=list(map(outline.write, many)),
            headings=list(outline.headings.values()),
            **self.brief.values,
        )
        limit = self.brief.tier.reduce_tokens
        return Question(
            "merge", messages, read, limit, grammar=outline.grammar(self.words), can_split=can_split
        )
