"""Minutes as Markdown."""

import re

from itogi.domain.document import Document, Item
from itogi.domain.source import Language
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
        blocks.append(f"> **{captions['incomplete']}:** {escaped('; '.join(document.problems))}")
    if header:
        blocks += _header(document)
    for name in say.SECTIONS:
        lines = [_line(item, document.language) for item in say.section(document, name)]
        blocks += [f"## {captions[name]}", "\n".join(lines) or "—"]
    return "\n\n".join(blocks) + "\n"


def _header(document: Document) -> list[str]:
    captions = say.captions(document.language)
    blocks = [f"# {escaped(say.title(document))}"]
    if document.date:
        blocks.append(f"**{captions['date']}:** {say.day(document.date, document.language)}")
    if document.participants:
        blocks.append(f"**{captions['participants']}:** {escaped(say.people(document))}")
    return blocks


def _line(item: Item, language: Language) -> str:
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
    if not item.supported:
        parts.append(f"**⚠ {captions['unsupported']}.**")
    if item.evidence:
        parts.append(f"({escaped(say.source(item, language))})")
    return "- " + " ".join(parts)
