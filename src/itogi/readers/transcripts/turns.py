"""Transcripts with a turn to a line: `[Name MM:SS] text`, `Name: text`, `19:20:21 text`."""

import re
from collections import Counter
from collections.abc import Sequence

from itogi.language.dates import stated_date
from itogi.language.words import fold
from itogi.readers.layout import CLOCK, Layout, Turn, seconds
from itogi.readers.transcripts.labels import PHONE, carried_over, may_be_person, split_labels
from itogi.readers.transcripts.text import MAX_HEADER_LINE, Text, assemble, unmarked

NATIVE = re.compile(
    rf"\[(?P<name>[^\[\]]{{1,80}}?),?\s{{1,9}}(?P<clock>{CLOCK})\s?\]:?\s*(?P<text>.*)"
)
NAMED = re.compile(rf".*[^\W\d_].*|{PHONE}")
DAY = r"(?:\d{1,4}[-./]\d\d?[-./]\d{1,4}[, T]{1,2})?"
SPAN = rf"{DAY}({CLOCK})(?: ?(?:-->|[-–—]) ?{CLOCK})?"
BRACKETED = re.compile(rf"[\[(]{SPAN}[\])]:?\s*(?:[-–—] )?(.*)")
BARE = re.compile(rf"{SPAN}(?:\s+(?:[-–—|] )?|$)(.*)")
AFTER_NAME = re.compile(rf"([^\[\]:]{{1,60}}?) ?[\[(]({CLOCK})[\])](\**)(?::|$)(.*)")
TITLE_LINES = 4

Stamped = tuple[float | None, str]


def read_native(text: Text) -> Layout | None:
    spoken = [line.strip() for line in text.raw if line.strip()]  # its text stays unchanged
    matches = [NATIVE.fullmatch(line) for line in spoken]
    turns = [
        Turn(found["name"], seconds(found["clock"]), [found["text"]])
        if found and NAMED.fullmatch(found["name"])
        else None
        for found in matches
    ]
    if not text.is_laid_out_by(turns):
        return None
    return assemble(turn or line for turn, line in zip(turns, spoken, strict=True))


def read_labelled(text: Text) -> Layout | None:
    """A name, a time, or both. A time alone on its line is that of the turns below it."""
    stamped = _stamped(text.spoken)
    said = [(start, rest) for start, rest in stamped if rest]
    labels = _without_title(split_labels([rest for _, rest in said]))
    if not _is_dialogue([speaker for speaker, _ in labels], text.is_from_document):
        timed = [start is not None for start, _ in stamped]
        if 10 * sum(timed) < len(timed) or not text.is_laid_out_by(timed):
            return None
        labels = [(None, rest) for _, rest in said]
    entries: list[Turn | str] = []
    marker = 0.0 if len(said) < len(stamped) else None
    is_after_marker, upcoming = False, iter(labels)
    for start, rest in stamped:
        if not rest:
            marker, is_after_marker = start, True
            continue
        speaker, words = next(upcoming)
        if speaker or start is not None or is_after_marker:
            entries.append(Turn(speaker, marker if start is None else start, [words]))
        else:
            entries.append(words)
        is_after_marker = False
    layout = assemble(entries)
    speakers = carried_over([turn.speaker for turn in layout.turns])
    for turn, speaker in zip(layout.turns, speakers, strict=True):
        turn.speaker = speaker
    return layout


def _stamped(lines: Sequence[str]) -> list[Stamped]:
    bare = [BARE.fullmatch(unmarked(line) if line[0] in "#*" else line) for line in lines]
    count = sum(bool(found and found[2]) for found in bare)
    unstamped = [line for line, found in zip(lines, bare, strict=True) if not found]
    labelled = sum(speaker is not None for speaker, _ in split_labels(unstamped))
    # "10:30 Meeting: ..." is speech, unless the file's turns begin that way.
    are_stamps = count > max(1, labelled) and 10 * count >= len(lines)
    stamped: list[Stamped] = []
    for line, plain in zip(lines, bare, strict=True):
        is_marker = plain and not plain[2] and plain[1].count(":") == 2
        is_stamp = (
            plain and plain[2] and (are_stamps or (plain[1].count(":") == 2 and not labelled))
        )
        if found := BRACKETED.fullmatch(line) or (plain if is_marker or is_stamp else None):
            stamped.append((seconds(found[1]), found[2]))
        elif (found := AFTER_NAME.fullmatch(line)) and split_labels([f"{found[1]}:"])[0][0]:
            stamped.append((seconds(found[2]), f"{found[1]}{found[3]}:{found[4]}"))
        else:
            stamped.append((None, line))
    return stamped


def _without_title(labels: list[tuple[str | None, str]]) -> list[tuple[str | None, str]]:
    """A first line such as "Weekly Sync: 14 April 2026" names no speaker."""
    if len(labels) < 2:
        return labels
    (name, rest), *others = labels
    is_lone = name and all(speaker != name for speaker, _ in others)
    if is_lone and len(rest) < MAX_HEADER_LINE and rest[-1:].isalnum() and stated_date(rest):
        return [(None, f"{name}: {rest}"), *others]
    return labels


def _is_dialogue(speakers: Sequence[str | None], is_from_document: bool) -> bool:
    """Prose and forms have labels too, but few, or late, or not of people."""
    counts = Counter(fold(speaker) for speaker in speakers if speaker)
    if not counts:
        return False
    share = counts.total() / len(speakers)
    take_turns = len(counts) > 1 and counts.total() >= 2 * len(counts)
    if not is_from_document and (share >= 0.5 or (take_turns and share >= 0.1)):
        return True
    usual = counts.most_common(20)
    are_people = 2 * sum(n for name, n in usual if may_be_person(name)) > sum(n for _, n in usual)
    opens_so = any(speakers[: TITLE_LINES if len(counts) > 1 else 1]) and share >= 0.1
    return are_people and (share >= 0.5 or opens_so or (take_turns and share >= 0.03))
