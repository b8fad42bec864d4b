"""Transcripts that give the speaker a line of their own, with the speech below it."""

import re
from collections.abc import Sequence

from itogi.readers.layout import CLOCK, Layout, Turn, seconds
from itogi.readers.transcripts.labels import is_capitalised, is_field
from itogi.readers.transcripts.text import Text, assemble, unmarked

MAX_HEAD = 120
HEAD = re.compile(rf"(?:(?P<name>.*?\S)(?P<gap>\s+))?(?P<clock>{CLOCK})")
NOT_A_NAME = re.compile(r"\d[.:/]\d|\b20\d\d\b|[•:?!]|,$")
TEAMS_NOTICE = re.compile(
    r"(?!(?:I|We|Я|Мы) )(.{0,80}?) ?(?:(?:started|stopped) transcription"
    r"|(?:начал|запустил|остановил|завершил)(?:а|\(а\))? (?:транскри\w+|расшифровку))"
)
TELEMOST_NAME = re.compile(r"([^\[:][^:]{0,99}):")
TELEMOST_LINE = re.compile(rf"\[({CLOCK})\]\s*(.*)")


def read_headed(text: Text) -> Layout | None:
    """Teams and Otter (`Name   0:04`), and Zoom's saved captions (`[Name] 10:26:47`)."""
    found = [
        HEAD.fullmatch(unmarked(line)) if len(line) <= MAX_HEAD else None for line in text.spoken
    ]
    heads = _heads(found)
    count = sum(map(bool, heads))
    is_named = any(head and head.speaker for head in heads)
    # A timetable has a time on every line, and Google Meet a bare one among labelled lines.
    is_other = 3 * count > 2 * len(heads) or (not is_named and 2 * text.labelled >= count)
    if is_other or not text.is_laid_out_by(heads):
        return None
    layout = assemble(
        head or line for head, line in zip(heads, text.spoken, strict=True) if not _is_notice(line)
    )
    layout.turns = [turn for turn in layout.turns if turn.lines]
    layout.is_wall_clock = any(one and _is_caption(one) for one in found)
    return layout


def _is_caption(head: re.Match[str]) -> bool:
    name = head["name"] or ""
    return name.startswith("[") and name.endswith("]") and head["clock"].count(":") == 2


def _heads(found: Sequence[re.Match[str] | None]) -> list[Turn | None]:
    """Speech can end in a time too, so a name one space from it must be known or likely."""
    named = [one for one in found if one and one["name"] and not NOT_A_NAME.search(one["name"])]
    names = {one["name"] for one in named if one["gap"] != " " or _is_caption(one)}
    if not names and len(named) > 1:
        names = {one["name"] for one in named if is_capitalised(one["name"])}
    names = {name for name in names if not is_field(name)}
    heads: list[Turn | None] = []
    for one in found:
        if one and (one["name"] in names or not one["name"]):
            name = one["name"][1:-1] if _is_caption(one) else one["name"]
            heads.append(Turn(name, seconds(one["clock"]), []))
        else:
            heads.append(None)
    # A bare time straight under a name, or last in the file, is what was said.
    return [
        head
        if head and (head.speaker or not (at + 1 == len(heads) or (at and heads[at - 1])))
        else None
        for at, head in enumerate(heads)
    ]


def _is_notice(line: str) -> bool:
    found = TEAMS_NOTICE.fullmatch(unmarked(line)) if len(line) <= MAX_HEAD else None
    return bool(found and is_capitalised(found[1]))


def read_telemost(text: Text) -> Layout | None:
    """`Имя (голос 1):`, then lines of `[00:00:07] текст`."""
    stamps = [TELEMOST_LINE.fullmatch(line) for line in text.spoken]
    names = [
        TELEMOST_NAME.fullmatch(line) if stamp_below else None
        for line, stamp_below in zip(text.spoken, [*stamps[1:], None], strict=False)
    ]
    first = next((at for at, stamp in enumerate(stamps) if stamp), 0)
    if not first or not (opening := names[first - 1]) or is_field(opening[1]):
        return None
    entries: list[Turn | str] = []
    speaker = None
    for line, name, stamp in zip(text.spoken, names, stamps, strict=True):
        # The end of a wrapped sentence may have a colon too, but is seldom so short.
        if name and (is_capitalised(name[1]) or "(" in name[1] or " " not in name[1]):
            speaker = unmarked(name[1])
        else:
            entries.append(Turn(speaker, seconds(stamp[1]), [stamp[2]]) if stamp else line)
    return assemble(entries)
