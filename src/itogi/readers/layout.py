"""What the readers share: the shape of their result, clock times and speaker labels."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from itogi.language.lexicon import listed
from itogi.language.words import fold

CLOCK = r"\d{1,4}:\d\d?(?::\d\d?)?(?:[.,]\d{1,3})?"
LABEL = re.compile(r"\*{0,2}([^\W\d_][^:?!*]{0,59}?)\s?\*{0,2}:\*{0,2}(?:\s+|$|(?=[^\W\d]))(.*)")


@dataclass
class Turn:
    speaker: str | None
    start: float | None
    lines: list[str]


@dataclass(frozen=True)
class Layout:
    """`header` holds the lines above the talk."""

    turns: list[Turn]
    header: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def seconds(clock: str) -> float:
    parts = reversed(clock.replace(",", ".").split(":"))
    return round(sum(float(part) * 60.0**place for place, part in enumerate(parts)), 3)


def split_labels(lines: Sequence[str]) -> list[tuple[str | None, str]]:
    """Each line's `Name: ` label, if it has one, and the rest.

    Speech has colons too («Итог такой: ...»), so a label must look like a name or recur.
    """
    matches = [LABEL.fullmatch(line) for line in lines]
    counts = Counter(fold(found[1]) for found in matches if found)
    return [
        (found[1], found[2]) if found and _is_name(found[1], counts) else (None, line)
        for line, found in zip(lines, matches, strict=True)
    ]


def _is_name(label: str, counts: Counter[str]) -> bool:
    folded = fold(label)
    if folded in listed("not_speakers", "ru") | listed("not_speakers", "en"):
        return False
    words = re.findall(r"\w[\w'-]*", re.sub(r"\(.*?\)", "", label))
    is_capitalised = all(not word[0].islower() for word in words)
    return len(words) <= 5 and (is_capitalised or counts[folded] > 1 or len(words) == 1)
