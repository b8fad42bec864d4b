"""A last look for the answer to each question that is still open, however much later it came."""

from collections.abc import Sequence

from itogi.domain.document import Item
from itogi.grounding.record import ABOUT
from itogi.llm.verdicts import is_convincing, yes_or_no
from itogi.minutes.reading.desk import Desk

MOST_TRIED = 2
# Whoever read the passage took it for no answer, so the model must be sure.
PRIOR = 0.1
LEAST_SHARED = 2


async def close_answered(desk: Desk, items: Sequence[Item]) -> list[Item]:
    asked = [item for item in items if item.kind == "question" and item.status == "open"]
    found = await desk.gateway.each("Seeking answers", (_answered(desk, item) for item in asked))
    closed = dict(zip(asked, found, strict=True))
    return [closed.get(item, item) for item in items]


async def _answered(desk: Desk, item: Item) -> Item:
    record, text = desk.record, desk.record.text(item.text)
    quoted, fit = record.quoted(item.evidence), record.fit(text)
    later = [
        number
        for number in range(max(quoted) + 1, len(record.lines))
        if fit[number] >= ABOUT
        and len(text.stems & record.lines[number].stems) >= min(LEAST_SHARED, len(text.stems))
    ]
    for number in sorted(later, key=lambda number: -fit[number])[:MOST_TRIED]:
        passage = range(number, min(number + 3, len(record.lines)))
        messages = desk.prompts.render(
            "pair",
            kind="question",
            status="answered",
            earlier={"text": item.text, "lines": desk.passage(quoted[:1])},
            later={"text": None, "lines": desk.passage(passage)},
        )
        verdict = await desk.ask(yes_or_no("pair", messages), [number], "unsettled")
        if verdict is not None and is_convincing(verdict, PRIOR):
            evidence = (*item.evidence, *record.quotes(passage, text))
            return item.model_copy(update={"status": "answered", "evidence": evidence})
    return item
