"""What every way of reading works with, and its notes of what went wrong."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from itogi.domain.document import Item
from itogi.domain.source import Language, Source
from itogi.grounding.record import Record
from itogi.llm.faults import CallError
from itogi.llm.gateway import Gateway
from itogi.llm.messages import Question, T
from itogi.llm.prompts import Prompts
from itogi.llm.tier import Tier
from itogi.minutes.ledger import Ledger
from itogi.strategies.splitting import Gap

# What a failure cost: a stretch left to `lite`, two mentions never compared, notes never merged.
Loss = Literal["unread", "unsettled", "unmerged"]


@dataclass
class Desk:
    """`ledger` is what `lite` made of the meeting, and stands in wherever the model fails.

    With `is_raw`, the model's verdicts and words stand unchecked, so that it can be measured.
    """

    source: Source
    ledger: Ledger
    record: Record
    gateway: Gateway
    prompts: Prompts
    tier: Tier
    losses: list[tuple[Loss, Gap]] = field(default_factory=list)
    ungrounded: int = 0
    is_raw: bool = False

    @property
    def language(self) -> Language:
        return self.source.language

    async def ask(self, question: Question[T], about: Sequence[int], loss: Loss) -> T | None:
        """None, and a note of the loss, if the model fails. `about` are the sentences concerned."""
        try:
            return await self.gateway.ask(question)
        except CallError as error:
            for number in about:
                pieces = self.record.lines[number].sentence.pieces
                segments = range(pieces[0].segment.id, pieces[-1].segment.id + 1)
                self.losses.append((loss, Gap(segments, error)))
            return None

    def passage(self, numbers: Iterable[int]) -> list[str]:
        return self.record.turns(numbers)

    def lite_items(self, segments: range) -> list[Item]:
        """Those that quote the segments."""
        items = self.ledger.items
        return [item for item in items if any(one.segment in segments for one in item.evidence)]
