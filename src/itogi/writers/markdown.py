"""A document as Markdown."""

import re

from itogi.domain.document import Document, Item
from itogi.writers import captions as say

# An underscore inside a word (eth_call) starts no emphasis, so it is left readable.
MARKUP = re.compile(r"[\\`*\[\]<>~|]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|^[#+=-]|#$")
LIST_NUMBER = re.compile(r"^(\d+)([.)])(?=\s)")


def escaped(text: str) -> str:
    """What people said stays text: it cannot start a link, a tag, a list or a heading."""
    return LIST_NUMBER.sub(r"\1\\\2", MARKUP.sub(r"\\\g<0>", say.plain(text)))


def write_markdown(document: Document, header: bool = False) -> str:
    captions = say.captions(document.language)
    blocks = []
    if not document.complete:
        blocks.append(f"> **{say.incomplete(document)}:** {escaped('; '.join(document.problems))}")
    if has_header := header or say.is_titled(document):
        blocks += _header(document)
    if focus := say.focus(document):
        blocks.append(f"**{captions['focus']}:** {escaped(focus)}")
    for heading, items, _ in say.sections(document):
        lines = [_line(item, document) for item in items]
        blocks += [f"## {escaped(heading)}", "\n".join(lines) or say.nothing(document)]
    appendices = say.appendices(document)
    if has_header and say.is_crowded(document):
        appendices.append((captions["participants"], say.roster(document)))
    for heading, lines in appendices:
        blocks += [f"## {heading}", "\n".join(f"- {escaped(line)}" for line in lines)]
    return "\n\n".join(blocks) + "\n"


def _header(document: Document) -> list[str]:
    captions = say.captions(document.language)
    blocks = [f"# {escaped(say.title(document))}"]
    if document.date:
        blocks.append(f"**{captions['date']}:** {say.day(document.date, document.language)}")
    if not say.is_crowded(document) and (people := say.people(document)):
        blocks.append(f"**{captions['participants']}:** {escaped(people)}")
    return blocks


def _line(item: Item, document: Document) -> str:
    language, genre = document.language, document.genre
    captions = say.captions(language)
    parts = [escaped(say.sentence(item))]
    if item.kind in ("decision", "task"):
        doubt = f" ({captions['tentative']})" * item.tentative
        parts.insert(0, f"**{captions[item.kind]}{doubt}:**")
    if item.kind == "task":
        owner = f"**{escaped(item.owner)}**" if item.owner else captions["nobody"]
        parts.append(f"{captions['owner']}: {owner}.")
    if item.due:
        parts.append(f"{captions['due']}: {escaped(say.due(item, language))}.")
    if item.status != "open" or (item.kind == "question" and genre != "minutes"):
        parts.append(f"**{captions['status']}: {captions[item.status]}.**")
    if not item.supported:
        parts.append(f"**⚠ {say.unsupported(language, genre)}.**")
    if item.evidence:
        parts.append(f"({escaped(say.source(item, language, genre))})")
    return "- " + " ".join(parts)
