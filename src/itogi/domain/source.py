"""What a reader makes of a file."""

import datetime
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

Language = Literal["ru", "en"]

# Stands in a segment's text where words were taken out. No sentence or quote crosses it.
GAP = "\u2029"


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True)


def is_absent(value: object) -> bool:
    return not value


class Located(Frozen):
    """Where in a document a text stands. JSON leaves out whichever is not known."""

    source: str | None = Field(default=None, exclude_if=is_absent)
    page: int | None = Field(default=None, exclude_if=is_absent)
    heading: str | None = Field(default=None, exclude_if=is_absent)


class Segment(Located):
    """One line, cue, turn or paragraph; `start` is in seconds.

    The text before `speech_from` was not said to the meeting: it is a chat's reaction, the opening
    of a reply, or a private message.
    """

    id: int
    speaker: str | None = None
    start: float | None = None
    text: str
    speech_from: int = Field(default=0, exclude_if=is_absent)


class Person(Frozen):
    name: str
    nicknames: tuple[str, ...] = ()
    role: str | None = None


class Term(Frozen):
    """`said` has the ways in which it is spoken or misheard."""

    term: str
    said: tuple[str, ...] = ()
    meaning: str | None = None


class Team(Frozen):
    people: tuple[Person, ...] = ()
    glossary: tuple[Term, ...] = ()


class Source(Frozen):
    """`problems` names the parts of the file that could not be read."""

    language: Language
    title: str | None = None
    date: datetime.date | None = None
    problems: tuple[str, ...] = ()
    segments: tuple[Segment, ...]
    team: Team = Field(default=Team(), exclude=True)

    @property
    def speakers(self) -> tuple[str, ...]:
        """In order of first appearance."""
        return tuple(dict.fromkeys(part.speaker for part in self.segments if part.speaker))
