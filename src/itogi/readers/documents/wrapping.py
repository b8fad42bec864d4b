"""Paragraphs out of plain text whose lines were broken at a margin."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

NARROWEST, WIDEST = 35, 135
# With the next word, a wrapped line would reach this share of the margin. It is well under 1
# because text copied from a page was set in letters of unequal width.
FULL = 0.8
# The share of full lines that must stop in mid-sentence.
BROKEN = 0.3
OPENS_ITEM = re.compile(r"(?:[-*+•–—]|\d{1,3}(?:\.\d{1,3})*[.)]|\d{1,2}(?:\.\d{1,2})+|\w\))\s")
FINISHED = re.compile(r"[.!?…:;][\"»”)]*$")


def unwrapped(lines: Sequence[str]) -> Iterator[list[str]]:
    """Each paragraph's lines. In a text that was not wrapped, every line is a paragraph."""
    bare = [" ".join(line.split()) for line in lines]
    margin = _margin(bare)
    paragraph: list[str] = []
    for at, line in enumerate(bare):
        is_indented = bool(at) and _indent(lines[at]) > _indent(lines[at - 1])
        if paragraph and not (line and _runs_on(bare[at - 1], line, is_indented, margin or 0)):
            yield paragraph
            paragraph = []
        if line and margin:
            paragraph.append(line)
        elif line:
            yield [lines[at].strip()]
    yield from filter(None, [paragraph])


def _margin(lines: Sequence[str]) -> int | None:
    """A list or unpunctuated speech has even lines too, but no sentences that run across them."""
    lengths = sorted(len(line) for line in lines if line)
    margin = lengths[len(lengths) * 9 // 10] if lengths else 0
    full = [pair for pair in pairwise(lines) if pair[1] and _is_full(*pair, margin)]
    broken = sum(
        after[0].islower() and not FINISHED.search(line) and not OPENS_ITEM.match(after)
        for line, after in full
    )
    has_sentences = any(re.search(r"\w{4}[\"»”)]?[.!?](?: |$)", line) for line in lines)
    is_wrapped = has_sentences and broken >= max(BROKEN * len(full), 1)
    return margin if is_wrapped and NARROWEST <= margin <= WIDEST else None


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _is_full(line: str, after: str, margin: int) -> bool:
    return bool(line) and len(line) + 1 + len(after.split()[0]) >= FULL * margin


def _runs_on(line: str, after: str, is_indented: bool, margin: int) -> bool:
    if " | " in line or " | " in after:
        return False
    is_full, is_finished = _is_full(line, after, margin), bool(FINISHED.search(line))
    if OPENS_ITEM.match(after):
        # A dash or a figure may fall at a line's start in mid-sentence.
        is_item = (
            is_finished or OPENS_ITEM.match(line) or not re.match(r"[–—]|[\d.]+ [a-zа-я]", after)
        )
        return is_full and not is_item
    if is_finished:
        return is_full and not is_indented
    return is_full or (after[0].islower() and 2 * len(line) > margin)
