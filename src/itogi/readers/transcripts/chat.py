"""Zoom's chat, as the cloud and as each version of the app save it."""

import re

from itogi.language.dates import stated_date
from itogi.readers.layout import Layout, Turn, seconds
from itogi.readers.transcripts.text import Text, assemble

TIME = r"(?:(?P<day>\d{4}-\d\d-\d\d) )?(?P<clock>\d\d?:\d\d:\d\d)"
CLOUD = re.compile(rf"{TIME}\t(?P<name>[^\t]{{1,100}}):(?:\t|$)(?P<text>.*)")
SAVED = re.compile(
    rf"{TIME}\s{{1,9}}(?:From|От)\s{{1,9}}(?P<name>\S.{{0,99}}?)"
    r"(?: {1,9}(?:[Tt]o|[Кк]ому|для):? {1,9}(?P<to>\S.{0,99}?))? ?:(?:\s+|$)(?P<text>.*)"
)
PRIVATE = re.compile(r"\((?:direct message|privately|private|лично|личное|частн|прямое)", re.I)


def read_chat(text: Text) -> Layout | None:
    matches = [SAVED.fullmatch(line) or CLOUD.fullmatch(line) for line in text.spoken]
    messages = list(filter(None, matches))
    if not text.is_laid_out_by(matches):
        return None
    layout = assemble(
        _message(found) if found else line for found, line in zip(matches, text.spoken, strict=True)
    )
    layout.is_wall_clock = messages[0].re is SAVED
    layout.date = stated_date(messages[0]["day"]) if messages[0]["day"] else None
    if private := sum(turn.is_private for turn in layout.turns):
        layout.notes.append(f"private messages stay out of the minutes: {private}")
    return layout


def _message(found: re.Match[str]) -> Turn:
    is_private = bool(PRIVATE.search(found.groupdict().get("to") or ""))
    return Turn(found["name"], seconds(found["clock"]), [found["text"]], is_private=is_private)
