"""Transcripts with a turn to a line: `[Name MM:SS] text`, or `Name: text`."""

import re
from collections.abc import Sequence

from itogi.readers.layout import CLOCK, Layout, Turn, seconds, split_labels

NATIVE = re.compile(rf"\[(?P<name>[^\[\]]{{1,80}}?),?\s+(?P<clock>{CLOCK})\s?\]:?\s*(?P<text>.*)")
STAMP = re.compile(rf"[\[(]({CLOCK})[\])]\s*(.*)")
MAX_HEADER_LINES = 12
MAX_HEADER_LINE = 200


def read_native(lines: Sequence[str]) -> Layout | None:
    spoken = [line.strip() for line in lines if line.strip()]
    matches = [NATIVE.fullmatch(line) for line in spoken]
    labelled = sum(speaker is not None for speaker, _ in split_labels(spoken))
    if 2 * sum(map(bool, matches)) <= labelled:
        return None
    return _assemble(
        [
            Turn(found["name"], seconds(found["clock"]), [found["text"]]) if found else line
            for line, found in zip(spoken, matches, strict=True)
        ]
    )


def read_labelled(lines: Sequence[str]) -> Layout:
    """`Name: text`, perhaps after a time. With no labels, each line is a segment."""
    spoken = [line.strip() for line in lines if line.strip()]
    stamps = [STAMP.fullmatch(line) for line in spoken]
    rests = [found[2] if found else line for line, found in zip(spoken, stamps, strict=True)]
    labels = split_labels(rests)
    turns = [
        Turn(speaker, seconds(stamp[1]) if stamp else None, [text])
        for stamp, (speaker, text) in zip(stamps, labels, strict=True)
    ]
    if 10 * sum(turn.speaker is not None for turn in turns) < len(turns):
        return Layout(
            [Turn(None, turn.start, [rest]) for turn, rest in zip(turns, rests, strict=True)]
        )
    return _assemble(
        [turn if turn.speaker or turn.start is not None else turn.lines[0] for turn in turns]
    )


def _assemble(entries: Sequence[Turn | str]) -> Layout:
    """A bare line continues the turn above it; a few short ones at the top are the header."""
    turns: list[Turn] = []
    header: list[str] = []
    for entry in entries:
        if isinstance(entry, Turn):
            turns.append(entry)
        elif turns:
            turns[-1].lines.append(entry)
        elif len(header) < MAX_HEADER_LINES and len(entry) <= MAX_HEADER_LINE:
            header.append(entry)
        else:
            turns.append(Turn(None, None, [entry]))
    return Layout(turns, header)
