"""A `Layout` into a `Source`: names, offsets, the title and the date."""

import logging
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from pathlib import Path

from itogi.domain.errors import InputError
from itogi.domain.source import Language, Person, Segment, Source, Team
from itogi.language.dates import opens_with_time, stated_date
from itogi.language.words import detect_language
from itogi.readers.files import STANDARD_INPUT, printable
from itogi.readers.layout import Layout
from itogi.readers.problems import describe
from itogi.readers.team import spellings
from itogi.readers.transcripts.text import MAX_HEADER_LINE

TITLE_LABEL = re.compile(r"^(?:тема|название|title|subject|topic):\s*", re.IGNORECASE)
# A field, a list's heading, a bare date or duration, or Телемост's disclaimer.
NOT_A_TITLE = re.compile(
    r"[^\W\d]+:|(?:attendees|участники|summary keywords|speakers)$|встреча проходила"
    r"|(?:[\W\d]|\b(?:г|года?|[hms]|[ap]m)\b)*$"
    r"|(?:\d\d? )?\w+\.?(?: \d\d?,)? 20\d\d\b[^\W\d]?[\W\d]*(?:[ap]m|года)?$",
    re.IGNORECASE,
)
TODAY_IS = re.compile(r"\b(?:сегодня(?: у нас)?|today is|it's)\s([^?!]{8,70})", re.IGNORECASE)
OPENING_SEGMENTS, OPENING_CHARACTERS = 10, 2000
# Times that begin this late are times of day, whatever the layout.
WALL_CLOCK, DAY = 4 * 3600, 24 * 3600
QUOTED = r"[\"«“„].{0,500}?[\"»”“]"
CHAT_MARK = re.compile(
    rf"(?:Reacted to|Отреагировал\S* на) {QUOTED} (?:with|с помощью|с) \S{{1,20}}$"
    rf"|Removed an? \S{{1,20}} (?:reaction )?from {QUOTED}$"
    rf"|(?:Replying to|Ответ на|В ответ на) (?:[\"«“].{{0,40}}?(?:\.\.\.|…)[\"»”]|{QUOTED})"
    r"(?:\s+|$)"
)

log = logging.getLogger(__name__)


def source_of(
    layout: Layout, path: Path, language: Language | None, renamed: Mapping[str, str], team: Team
) -> Source:
    is_piped = path == STANDARD_INPUT
    name = "standard input" if is_piped else printable(path.absolute().name)
    for note in layout.notes:
        log.warning("%s: %s", name, note)
    names = spellings((turn.speaker for turn in layout.turns if turn.speaker), renamed, team)
    segments = tuple(_segments(layout, names, name))
    if not any(segment.text for segment in segments):
        if unread := "; ".join(describe(layout.problems, "en")):
            lacks = {one.trouble for one in layout.problems} & {"no_ocr", "no_language"}
            raise InputError(
                f"Nothing in {name} could be read ({unread})",
                "Install tesseract with its rus and eng data, or give --vision"
                if lacks
                else "Give a better copy, or --vision for a scan",
            )
        raise InputError(f"{name} is empty: it holds no speech", "Check that the export finished")
    language = language or detect_language(" ".join(segment.text for segment in segments))
    stem = "" if is_piped else name if path.is_dir() else Path(name).stem
    header = [line for line in layout.header if len(line) <= MAX_HEADER_LINE]
    titles = (TITLE_LABEL.sub("", line) for line in header)
    title = next((one for one in titles if not NOT_A_TITLE.match(one)), stem)
    posts = [Person(name=names[label], role=role) for label, role in layout.roles.items()]
    return Source(
        language=language,
        title=" ".join((layout.title or title).split())[:MAX_HEADER_LINE] or None,
        date=layout.date or _meeting_date(header, segments, stem, layout.is_document),
        problems=tuple(describe(layout.problems, language)),
        segments=segments,
        team=team.model_copy(update={"people": (*posts, *team.people)}),
    )


def _segments(layout: Layout, names: Mapping[str, str], file: str) -> Iterator[Segment]:
    for number, (turn, start) in enumerate(zip(layout.turns, _offsets(layout), strict=True)):
        text = unicodedata.normalize("NFC", " ".join(filter(None, [turn.label, *turn.lines])))
        mark = CHAT_MARK.match(text) if turn.speaker else None
        yield Segment(
            id=number,
            speaker=names.get(turn.speaker or "") or None,
            start=start,
            text=text,
            speech_from=len(text) if turn.is_private else mark.end() if mark else 0,
            source=file if layout.is_document or turn.page else None,
            page=turn.page,
            heading=turn.heading,
        )


def _offsets(layout: Layout) -> Iterator[float | None]:
    starts = [turn.start for turn in layout.turns]
    first = last = next((start for start in starts if start is not None), 0)
    if not layout.is_wall_clock and first < WALL_CLOCK:
        yield from starts
        return
    days = 0
    for start in starts:
        if start is not None:
            days += last < DAY and last - start > DAY / 2  # past midnight
            last = start
        yield None if start is None else round(max(start + days * DAY - first, 0), 3)


def _meeting_date(
    header: list[str], segments: Sequence[Segment], stem: str, is_document: bool
) -> date | None:
    said = [
        found[1]
        for segment in segments[:OPENING_SEGMENTS]
        for found in TODAY_IS.finditer(segment.text[:OPENING_CHARACTERS])
        if opens_with_time(found[1])
    ]
    if is_document:  # its title lines, which are no sentences
        header = [
            one.text for one in segments[:3] if re.fullmatch(r".{0,80}(?:\w|\bг\.)", one.text)
        ]
    dated_lines = [line for line in header if re.match("дата|date", line, re.IGNORECASE)]
    return next(filter(None, map(stated_date, [*dated_lines, *header, stem, *said])), None)
