"""A chat model as the judge. It reads the whole source, or the passages that bear on the claim."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Literal

import numpy as np

from itogi.checking.cues import reason
from itogi.checking.embedded import inquire, parts_of
from itogi.checking.inquiry import Inquiry
from itogi.checking.layout import Entry
from itogi.checking.witness import Witness
from itogi.domain.check import Verdict
from itogi.domain.source import Frozen
from itogi.language.words import fold_phrase
from itogi.llm.faults import CallError
from itogi.llm.gateway import Gateway
from itogi.llm.messages import Question, object_schema
from itogi.llm.prompts import Prompts

PROMPTS = Path(__file__).with_name("prompts")
SCHEMA = object_schema(
    quote={"type": "string"},
    reason={"type": "string"},
    verdict={"type": "string", "enum": ["supported", "unsupported"]},
)
VERDICT_TOKENS = 300
# A source up to the first size goes whole, and a server reads it once for all of its claims.
WHOLE_TOKENS, PASSAGE_TOKENS, CONTEXT_SHARE = 3000, 1200, 0.4
SHORTEST_QUOTE = 12
CUT = "[…]"


class _Reply(Frozen):
    quote: str = ""
    reason: str = ""
    verdict: Literal["supported", "unsupported"]


@dataclass(frozen=True)
class ModelJudge:
    witness: Witness
    gateway: Gateway
    prompts: Prompts
    context: int

    async def judge(self, entry: Entry) -> Verdict:
        witness, inquiry = self.witness, inquire(entry, self.witness)
        shown = self._relevant(inquiry)
        messages = self.prompts.render(
            "claim", lines=self._lines(shown), claim=entry, date=witness.today
        )
        question = Question(
            "claim",
            messages,
            lambda reply: _Reply.model_validate_json(reply.text),
            VERDICT_TOKENS,
            SCHEMA,
        )
        try:
            answer = await self.gateway.ask(question)
        except CallError as error:
            why = reason("unreadable", witness.language, fault=error.told(witness.language))
            return Verdict(line=entry.line, text=entry.whole, supported=None, reason=why)
        is_supported = answer.verdict == "supported"
        # The model points and code quotes, so that no quote is made up.
        quoted = self._quoted(answer.quote, shown) or (inquiry.stating if is_supported else [])
        plain = reason("supported" if is_supported else "subject", witness.language)
        return Verdict(
            line=entry.line,
            text=entry.whole,
            supported=is_supported,
            reason=" ".join(answer.reason.split()) or plain,
            evidence=witness.record.quotes(quoted, inquiry.claim.subject),
        )

    def _relevant(self, inquiry: Inquiry) -> list[int]:
        lines, limit = self.witness.lines, CONTEXT_SHARE * self.context
        sizes = self.witness.tokens
        if sum(sizes) <= min(WHOLE_TOKENS, limit):
            return list(range(len(lines)))
        pointed = [at for part in parts_of(inquiry) for at in part.sentences]
        nearest = map(int, np.argsort(-inquiry.found.nearness, kind="stable"))
        room, chosen = min(PASSAGE_TOKENS, limit), []
        for number in dict.fromkeys([*inquiry.stating, *pointed, *nearest]):
            if (room := room - sizes[number]) < 0:
                break
            chosen.append(number)
        return sorted(chosen)

    def _lines(self, numbers: Sequence[int]) -> list[str]:
        lines = []
        for _, run in groupby(enumerate(numbers), key=lambda pair: pair[1] - pair[0]):
            lines += [*self.witness.record.turns(number for _, number in run), CUT]
        return lines[:-1]

    def _quoted(self, quote: str, numbers: Sequence[int]) -> list[int]:
        wanted = fold_phrase(quote).strip(' ."«»“”')
        texts = {at: fold_phrase(self.witness.lines[at].sentence.text) for at in numbers}
        return [
            at
            for at, text in texts.items()
            if min(len(wanted), len(text)) >= SHORTEST_QUOTE
            and (wanted in text or text.rstrip(".") in wanted)
        ]
