"""The labelled meetings, and the side of each split on which they fall."""

import json
import random
import re
import zlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from itogi.app.use_cases import read
from itogi.domain.source import Segment, Source
from training.markup import Mark, Meeting, Outcome, Turn, parse_meeting

CORPUS = Path(__file__).with_name("corpus")
# These only give the reported figures. Reading them, or their errors, would spoil that.
UNTOUCHED = Path(__file__).with_name("untouched")
FOLDS = 5
# No stage trains on these domains, in either language; they show whether the learning carries over.
HELD_OUT = frozenset(
    "restaurant law-firm gamedev vet-clinic seaport dairy city-hall newsroom warehouse farm".split()
)
PAUSE = re.compile(r"([,.?]) (\w)")
LOST_MARKS, STRAY_STOPS = {",": 0.8, ".": 0.35, "?": 0.2}, 0.04
KINDS = {"t": "task", "d": "decision", "q": "question", "f": "fact", "p": "point", "x": "aside"}


def written_meetings(folder: Path = CORPUS) -> list[Meeting]:
    return [parse_meeting(path) for path in sorted(folder.glob("*/*.txt"))]


def ami_meetings(folder: Path) -> Iterator[Meeting]:
    """AMI marks whole segments and no acts. The four meetings of a team form one domain."""
    for path in sorted(folder.glob("*.txt")):
        turns = tuple(Turn(one.speaker or "", one.text) for one in read(path).segments)
        marks, outcomes = [], {}
        for number, label in enumerate(json.loads(path.with_suffix(".json").read_bytes())["items"]):
            item = f"{'q' if label['kind'] == 'problem' else label['kind'][0]}{number}"
            marks += [Mark(item, "", at, 0, len(turns[at].text)) for at in label["segments"]]
            outcomes[item] = Outcome("open", label["text"])
        yield Meeting(f"en-{path.stem}", path.stem[:6], None, turns, tuple(marks), outcomes)


def is_ami(meeting: Meeting) -> bool:
    return meeting.day is None


def without_speakers(meeting: Meeting) -> Meeting:
    """As subtitles with no names would give it."""
    return replace(meeting, turns=tuple(replace(turn, speaker="") for turn in meeting.turns))


def as_recognised(meeting: Meeting) -> Meeting:
    """As a poor recogniser would give it: few commas, and full stops lost or misplaced.

    One character stands for one, so that the marks hold.
    """
    chance = random.Random(meeting.name).random

    def misheard(found: re.Match[str]) -> str:
        mark, letter = found[1], found[2]
        if mark == "," and chance() < STRAY_STOPS:
            return f". {letter.upper()}"
        if chance() >= LOST_MARKS[mark]:
            return found[0]
        return f"  {letter if mark == ',' or letter == 'I' else letter.lower()}"

    turns = (replace(turn, text=PAUSE.sub(misheard, turn.text)) for turn in meeting.turns)
    return replace(meeting, name=f"{meeting.name}-recognised", turns=tuple(turns))


def fold_of(meeting: Meeting) -> int:
    return zlib.crc32(meeting.domain.encode()) % FOLDS


def as_source(meeting: Meeting) -> Source:
    segments = tuple(
        Segment(id=number, speaker=turn.speaker or None, text=turn.text)
        for number, turn in enumerate(meeting.turns)
    )
    language = "ru" if meeting.name.startswith("ru") else "en"
    return Source(language=language, date=meeting.day, segments=segments)
