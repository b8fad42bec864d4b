"""The one chunker. Cuts depend only on what came before, so a longer text keeps its old chunks."""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from itogi.domain.source import Segment

# One speaker's segments are joined up to the first size, which saves a label on each; a segment
# over the second is cut, so that no turn is too long to read alone.
JOINED_CHARACTERS, MOST_CHARACTERS = 400, 1200
LEAD_IN_TURNS = 2


@dataclass(frozen=True)
class Turn:
    """A line of a prompt. `segments` are those that it was made from."""

    segments: range
    speaker: str | None
    start: float | None
    text: str

    @property
    def number(self) -> int:
        return self.segments.start

    @property
    def line(self) -> str:
        return f"{self.speaker}: {self.text}" if self.speaker else self.text


@dataclass(frozen=True)
class Chunk:
    """`lead_in` is the end of the chunk before, for a reply whose question was asked there."""

    turns: tuple[Turn, ...]
    lead_in: tuple[Turn, ...] = ()

    @property
    def segments(self) -> range:
        return range(self.turns[0].segments.start, self.turns[-1].segments.stop)

    @property
    def words(self) -> int:
        return sum(len(turn.text.split()) for turn in self.turns)

    def halves(self) -> tuple["Chunk", ...]:
        """Empty for a single turn."""
        if len(self.turns) < 2:
            return ()
        ends = list(accumulate(len(turn.text) for turn in self.turns))
        cut = 1 + min(range(len(ends) - 1), key=lambda at: abs(2 * ends[at] - ends[-1]))
        first, second = self.turns[:cut], self.turns[cut:]
        return Chunk(first, self.lead_in), Chunk(second, _lead_in(first))


def turns_of(segments: Sequence[Segment]) -> tuple[Turn, ...]:
    turns: list[Turn] = []
    for turn in _pieces(segments):
        last = turns[-1] if turns else None
        if (
            last
            and last.speaker == turn.speaker
            and len(last.text) + len(turn.text) < JOINED_CHARACTERS
        ):
            span = range(last.segments.start, turn.segments.stop)
            turns[-1] = replace(last, segments=span, text=f"{last.text} {turn.text}")
        else:
            turns.append(turn)
    return tuple(turns)


def chunks_of(turns: Sequence[Turn], minutes: float, characters: int) -> list[Chunk]:
    """By time where there is one, else by length."""
    is_timed = 2 * sum(turn.start is not None for turn in turns) > len(turns)
    groups: list[list[Turn]] = []
    opened, length = None, 0
    for turn in turns:
        # Time runs backwards where two recordings were joined.
        elapsed = 0 if opened is None or turn.start is None else abs(turn.start - opened)
        is_full = elapsed >= 60 * minutes if is_timed else length + len(turn.text) > characters
        if is_full or not groups:
            groups.append([])
            opened, length = None, 0
        groups[-1].append(turn)
        opened, length = turn.start if opened is None else opened, length + len(turn.text)
    return [
        Chunk(tuple(group), _lead_in(before))
        for before, group in zip([[], *groups], groups, strict=False)
    ]


def _pieces(segments: Sequence[Segment]) -> Iterator[Turn]:
    for segment in segments:
        for text in textwrap.wrap(" ".join(segment.text.split()), MOST_CHARACTERS):
            yield Turn(range(segment.id, segment.id + 1), segment.speaker, segment.start, text)


def _lead_in(turns: Sequence[Turn]) -> tuple[Turn, ...]:
    recent = turns[-LEAD_IN_TURNS:]
    return tuple(recent) if all(len(turn.text) <= JOINED_CHARACTERS for turn in recent) else ()
