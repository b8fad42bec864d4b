"""A document as lines, and the difference between two versions."""

from difflib import SequenceMatcher
from itertools import takewhile

from itogi.domain.document import Document, Item
from itogi.writers import captions as say
from itogi.writers.spec.layout import REVIEW, blocks_of, chapter_blocks, lines_of


def document_lines(document: Document) -> list[str]:
    if document.spec:
        return list(takewhile(REVIEW.__ne__, lines_of(blocks_of(document))))
    people = f"{say.captions(document.language)['participants']}: {say.people(document)}"
    return [people] * bool(document.participants) + [_line(one, document) for one in document.items]


def _line(item: Item, document: Document) -> str:
    words = say.captions(document.language)
    parts = [f"{item.id} {words[item.kind]}: {say.sentence(item)}"]
    parts += [f"{words['owner']}: {item.owner or words['nobody']}."] * (item.kind == "task")
    parts += [f"{words['due']}: {say.due(item, document.language)}."] * bool(item.due)
    parts += [f"[{words[item.status]}]"] * (item.status != "open")
    parts += [f"({say.source(item, document.language, document.genre)})"] if item.evidence else []
    return say.plain(" ".join(parts))


def diff_of(before: Document, after: Document) -> str:
    """Lines that were only renumbered are left out."""
    old, new = document_lines(before), document_lines(after)
    was, now = ([line.lstrip("0123456789. |") for line in lines] for lines in (old, new))
    lines = []
    for how, start, stop, first, last in SequenceMatcher(None, was, now, False).get_opcodes():
        if how != "equal":
            lines += [f"- {one}" for one in old[start:stop]] + [
                f"+ {one}" for one in new[first:last]
            ]
    return "\n".join(lines)


def affected_chapters(before: Document, after: Document) -> list[str]:
    if not before.spec or not after.spec:
        return []
    old = [list(chapter_blocks(before.spec, one, 0)) for one in before.spec.chapters]
    return [
        f"{number}. {one.title}"
        for number, one in enumerate(after.spec.chapters, 1)
        if list(chapter_blocks(after.spec, one, 0)) not in old
    ]
