"""What every reader returns."""

import datetime
from dataclasses import dataclass, field

from itogi.readers.problems import Problem

CLOCK = r"\d{1,4}:\d\d?(?::\d\d?)?(?:[.,]\d{1,3})?"


@dataclass
class Turn:
    """A turn, cue or paragraph. A private one was written to one person, not to the meeting.

    `label` is a list's number or bullet, kept apart so that it hides no speaker's name.
    """

    speaker: str | None
    start: float | None
    lines: list[str]
    page: int | None = None
    heading: str | None = None
    is_private: bool = False
    label: str = ""


@dataclass
class Layout:
    """`header` holds the lines above the talk, and `notes` what the user should hear of.

    With `is_wall_clock`, times are times of day. A document has paragraphs in place of turns.
    """

    turns: list[Turn]
    header: list[str] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    title: str | None = None
    date: datetime.date | None = None
    roles: dict[str, str] = field(default_factory=dict)
    is_wall_clock: bool = False
    is_document: bool = False


def seconds(clock: str) -> float:
    parts = reversed(clock.replace(",", ".").split(":"))
    return round(sum(float(part) * 60.0**place for place, part in enumerate(parts)), 3)


def moment(when: datetime.datetime) -> float:
    """A wall-clock time that keeps its day."""
    return (when.replace(tzinfo=None) - datetime.datetime.min).total_seconds()


def day_of(turns: list[Turn]) -> datetime.date | None:
    """The day of the `moment`s, if they are one sitting: over a week, «завтра» has no one date."""
    moments = [turn.start for turn in turns if turn.start is not None]
    if not moments or max(moments) - min(moments) > 12 * 3600 or min(moments) < 24 * 3600:
        return None
    return datetime.date.fromordinal(1 + int(min(moments) // (24 * 3600)))
