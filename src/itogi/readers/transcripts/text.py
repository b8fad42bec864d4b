"""A transcript's lines, and how they are gathered into turns."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property

from itogi.readers.layout import Layout, Turn
from itogi.readers.transcripts.labels import split_labels

MAX_HEADER_LINES, MAX_HEADER_LINE = 12, 200
ODD_SPACES = re.compile("[\u00a0\u202f\u2009]")
# A list of those invited can be any length.
ATTENDEES = re.compile(
    r"\W*(?:attendees|participants|invited|speakers|present|участники|присутствовали|приглашены)"
    r"[*_]*(?::|$)",
    re.IGNORECASE,
)


class Text:
    """`is_from_document`: it came from DOCX, PDF, HTML or Markdown, where labels are common."""

    def __init__(self, raw: Sequence[str], is_from_document: bool = False) -> None:
        self.raw = raw
        self.is_from_document = is_from_document
        self.lines = [ODD_SPACES.sub(" ", line).strip() for line in raw]
        self.spoken = list(filter(None, self.lines))

    @cached_property
    def labelled(self) -> int:
        return sum(speaker is not None for speaker, _ in split_labels(self.spoken))

    def is_laid_out_by(self, marks: Sequence[object]) -> bool:
        """Whether the lines that have a mark, one for each spoken line, are the file's turns."""
        count = sum(map(bool, marks))
        is_early = any(marks[: 3 * MAX_HEADER_LINES])
        return is_early and 50 * count >= len(marks) and 2 * count > self.labelled


def unmarked(line: str) -> str:
    """Without Markdown's heading signs, emphasis, escapes and anchors."""
    return re.sub(r"^#+ |\*\*|\\(?=\W)|\{#[^{}]*\}$", "", line).strip(" _*")


def assemble(entries: Iterable[Turn | str]) -> Layout:
    """A bare line continues the turn above it; a few short ones at the top are the header."""
    layout = Layout([])
    turns, header = layout.turns, layout.header
    for entry in entries:
        if isinstance(entry, Turn):
            turns.append(entry)
        elif turns:
            turns[-1].lines.append(entry)
        elif len(header) < MAX_HEADER_LINES and (
            len(entry) <= MAX_HEADER_LINE or any(map(ATTENDEES.match, [entry, *header[-1:]]))
        ):
            header.append(entry)
        else:
            turns.append(Turn(None, None, [entry]))
    return layout
