"""What a feature hands to a prose strategy, and what it gets back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from itogi.llm.faults import CallError
from itogi.llm.messages import Question, Reply
from itogi.llm.prompts import Prompts
from itogi.llm.tier import Tier
from itogi.strategies.chunks import Chunk
from itogi.strategies.notes import Notes, Outline
from itogi.strategies.splitting import Gap

ProseStrategy = Literal["stuff", "map-reduce", "refine"]
# Notes with no line in them are believed of a text shorter than this.
SMALL_TALK_WORDS = 500


@dataclass(frozen=True)
class Brief:
    """`prompts` holds `notes`, `merge` and `refine`. `values` go whole into every one of them.

    `is_narrow` says that the notes are on one subject, of which a long text may say nothing.
    """

    prompts: Prompts
    outline: Outline
    tier: Tier
    values: Mapping[str, object] = field(default_factory=dict)
    is_narrow: bool = False

    def notes_on(self, chunk: Chunk, is_whole: bool) -> Question[Notes]:
        def read(reply: Reply) -> Notes:
            notes = self.outline.parse(reply.text)
            if chunk.words > SMALL_TALK_WORDS and not any(notes.values()) and not self.is_narrow:
                raise CallError("empty")
            return notes

        messages = self.prompts.render("notes", turns=chunk.turns, **self.values)
        limit = self.tier.reduce_tokens if is_whole else self.tier.map_tokens
        return Question("notes", messages, read, limit, grammar=self.outline.grammar(chunk.words))


@dataclass(frozen=True)
class Written:
    """`strategy` is the one that ran. `unmerged` is why parts' notes stand side by side."""

    strategy: ProseStrategy
    notes: Notes
    gaps: tuple[Gap, ...] = ()
    unmerged: CallError | None = None
    steps: int | None = None
    unchanged_steps: int | None = None
