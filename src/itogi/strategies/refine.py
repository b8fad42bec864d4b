"""`refine`: one draft, amended by each chunk in turn.

A model that rewrites a draft forgets its early topics. Here it only adds lines and strikes them
out by number, and code keeps the draft.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from itogi.llm.faults import CallError
from itogi.llm.gateway import Gateway
from itogi.llm.messages import Question, Reply
from itogi.llm.tokens import text_tokens
from itogi.strategies.brief import Brief, Written
from itogi.strategies.chunks import Chunk, Turn, chunks_of
from itogi.strategies.notes import Notes
from itogi.strategies.splitting import SPLITS_FOR_BAD_REPLIES, Gap, should_split

STRIKE = re.compile(r"^\W*(?:remove|удалить)\W*?[:\n]([^\n]*)$", re.IGNORECASE | re.MULTILINE)
STRIKE_RULE = '("Remove: " | "Удалить: ") ("—" | [0-9]+ (", " [0-9]+)*)'
NUMBERED = re.compile(r"^(\W*)\[\d+\] ", re.MULTILINE)
# The most of the context that the draft may take in a prompt.
DRAFT_SHARE = 0.2

Line = tuple[str, str]  # its section and its text


async def refine(gateway: Gateway, brief: Brief, turns: Sequence[Turn]) -> Written:
    context = (await gateway.open()).models["main"].context
    draft = _Draft(gateway, brief, min(brief.tier.reduce_tokens, int(DRAFT_SHARE * context)))
    chunks = chunks_of(turns, brief.tier.chunk_minutes, brief.tier.chunk_characters)
    for done, chunk in enumerate(chunks):
        gateway.report("Reading", done, len(chunks))
        await draft.amend(chunk)
    gateway.report("Reading", len(chunks), len(chunks))
    notes = brief.outline.joined({section: (text,)} for section, text in draft.lines)
    return Written("refine", notes, tuple(draft.gaps), None, draft.steps, draft.unchanged_steps)


@dataclass
class _Draft:
    gateway: Gateway
    brief: Brief
    shown_tokens: int
    lines: list[Line] = field(default_factory=list)
    gaps: list[Gap] = field(default_factory=list)
    steps: int = 0
    unchanged_steps: int = 0

    async def amend(self, chunk: Chunk, splits: int = SPLITS_FOR_BAD_REPLIES) -> None:
        question = replace(self._question(chunk), can_split=bool(chunk.halves() and splits > 0))
        try:
            added, struck = await self.gateway.ask(question)
        except CallError as error:
            if not should_split(self.gateway, chunk, error, splits):
                self.gaps.append(Gap(chunk.segments, error))
                return
            for half in chunk.halves():
                await self.amend(half, splits - (error.fault != "overflow"))
            return
        kept = [line for line in self.lines if line not in struck]
        new = [(section, text) for section, texts in added.items() for text in texts]
        before, self.lines = self.lines, list(dict.fromkeys([*kept, *new]))
        self.steps += 1
        self.unchanged_steps += set(before) == set(self.lines)

    def _shown(self) -> list[Line]:
        """What fits the bound: first the lines that later text may change, newest first."""
        lasting, room, shown = self.brief.outline.lasting, self.shown_tokens, set[Line]()
        newest_first = self.lines[::-1]
        for line in sorted(newest_first, key=lambda line: line[0] not in lasting):
            room -= text_tokens(line[1]) + 5
            if room >= 0:
                shown.add(line)
        return [line for line in self.lines if line in shown]

    def _question(self, chunk: Chunk) -> Question[tuple[Notes, set[Line]]]:
        brief, outline, shown = self.brief, self.brief.outline, self._shown()
        if not self.lines:
            first = brief.notes_on(chunk, is_whole=False)
            return Question(
                first.task,
                first.messages,
                lambda reply: (first.read(reply), set()),
                first.max_tokens,
                grammar=first.grammar,
            )

        def read(reply: Reply) -> tuple[Notes, set[Line]]:
            strikes = STRIKE.findall(reply.text)
            numbers = set(map(int, re.findall(r"\d{1,6}", " ".join(strikes))))
            rest = NUMBERED.sub(r"\1", STRIKE.sub("", reply.text))
            struck = {line for number, line in enumerate(shown, 1) if number in numbers}
            return outline.parse(rest, least_headings=0 if strikes else 1), struck

        numbered = outline.joined(
            {section: (f"[{number}] {text}",)} for number, (section, text) in enumerate(shown, 1)
        )
        messages = brief.prompts.render(
            "refine", draft=outline.write(numbered), turns=chunk.turns, **brief.values
        )
        grammar = outline.grammar(chunk.words, last_line=STRIKE_RULE)
        return Question("refine", messages, read, brief.tier.map_tokens, grammar=grammar)
