"""What a reader makes of a file."""

import datetime
from typing import Literal

from pydantic import BaseModel, ConfigDict

Language = Literal["ru", "en"]


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True)


class Segment(Frozen):
    """One line, cue or turn; `start` is in seconds."""

    id: int
    speaker: str | None = None
    start: float | None = None
    text: str


class Source(Frozen):
    """`problems` names the parts of the file that could not be read."""

    language: Language
    title: str | None = None
    date: datetime.date | None = None
    problems: tuple[str, ...] = ()
    segments: tuple[Segment, ...]

    @property
    def speakers(self) -> tuple[str, ...]:
        """In order of first appearance."""
        return tuple(dict.fromkeys(part.speaker for part in self.segments if part.speaker))
