"""Minutes that a model writes as prose. Code finds each line's evidence, and mends nothing."""

import re
from collections.abc import Iterator

from itogi.domain.document import Due, Item, Kind
from itogi.minutes.ledger import in_order
from itogi.minutes.reading.desk import Desk
from itogi.minutes.reading.fields import find_deadline, find_owner, is_blank
from itogi.strategies.brief import Brief, ProseStrategy
from itogi.strategies.notes import Outline
from itogi.strategies.prose import write_prose
from itogi.strategies.splitting import Gap
from itogi.writers.captions import SECTIONS, captions

LABEL = re.compile(
    r"^(?:(?P<task>task|action|задача)|decision|решение|решено)(?: \d+)?\s*[:—-]\s*", re.I
)
FIELD = re.compile(
    r"[\s.,;(—–-]*\b(?:(?P<owner>owner|assignee|исполнитель|ответственн\w+)|due|deadline|срок)\s*:\s*",
    re.IGNORECASE,
)
LONGEST_LINE = 2000


async def read_as_prose(desk: Desk, strategy: ProseStrategy) -> tuple[list[Item], ProseStrategy]:
    """The items, and the strategy that ran."""
    words = captions(desk.language)
    outline = Outline(
        headings={section: words[section] for section in SECTIONS},
        lasting=("outcomes", "questions"),
        selective=("points",),
        labels={"outcomes": tuple(f"{words[kind]}: " for kind in SECTIONS["outcomes"])},
    )
    brief = Brief(desk.prompts, outline, desk.tier)
    written = await write_prose(strategy, desk.gateway, brief, desk.source.segments)
    desk.losses += [("unread", gap) for gap in written.gaps]
    if written.unmerged:
        desk.losses.append(("unmerged", Gap(range(len(desk.source.segments)), written.unmerged)))
    items = [
        _checked(line, SECTIONS[section], desk)
        for section, lines in written.notes.items()
        for line in lines
    ]
    desk.ungrounded += sum(not item.supported for item in items)
    unread = (
        item
        for gap in written.gaps
        for item in desk.lite_items(gap.segments)
        if item.evidence[0].segment in gap.segments
    )
    return [*items, *in_order(dict.fromkeys(unread))], written.strategy


def _checked(line: str, kinds: tuple[Kind, ...], desk: Desk) -> Item:
    record = desk.record
    label = LABEL.match(line) if "task" in kinds else None
    wording, fields = line[label.end() :] if label else line, {}
    if "task" in kinds and not (label and not label["task"]):
        wording, fields = FIELD.split(wording)[0] or wording, dict(_fields(wording))
    text = record.text(wording[:LONGEST_LINE].rstrip(". ") or line)
    stating = record.find(text)
    kind = kinds[0]
    if len(kinds) > 1 and (label or fields):
        kind = "task" if fields or (label and label["task"]) else "decision"
    elif len(kinds) > 1 and stating:
        kind = max(kinds, key=desk.ledger.scribe.spots[stating[0]].__getitem__)
    named, said = fields.get("owner"), fields.get("due")
    proof, is_supported, owner, deadline = stating, False, None, None
    if stating:
        proof, unproved = record.prove(record.claims(text), stating)
        owner, deadline = find_owner(named, stating, record), find_deadline(said, stating, desk)
        is_supported = not unproved and bool(owner or not named) and bool(deadline or not said)
        proof = [*proof, *(found[1] for found in (owner, deadline) if found)]
    return Item(
        id="",
        kind=kind,
        text=wording.rstrip(". ") or line,
        owner=owner[0] if owner and not desk.is_raw else named or None,
        due=Due(said=said, date=deadline[0].date if deadline else None) if said else None,
        supported=is_supported or desk.is_raw,
        evidence=record.quotes(proof, text),
    )


def _fields(line: str) -> Iterator[tuple[str, str]]:
    """A blank field is still a sign of a task, so it is kept, as an empty string."""
    found = list(FIELD.finditer(line))
    for field, following in zip(found, [*found[1:], None], strict=False):
        value = line[field.end() : following.start() if following else None].strip(" .,;)")
        yield "owner" if field["owner"] else "due", "" if is_blank(value) else value
