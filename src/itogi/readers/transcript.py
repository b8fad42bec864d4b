"""Recognise a transcript's layout by its content and make a `Source` of it."""

import re
from collections import Counter
from datetime import date
from pathlib import Path

from itogi.domain.errors import InputError
from itogi.domain.source import Language, Segment, Source
from itogi.language.dates import opens_with_time, stated_date
from itogi.language.words import detect_language, fold
from itogi.readers.files import read_text
from itogi.readers.layout import Layout
from itogi.readers.subtitles import read_subtitles
from itogi.readers.turns import read_labelled, read_native

TITLE_LABEL = re.compile(r"^(?:#+|(?:тема|название|title|subject|topic):)\s*", re.IGNORECASE)
OTHER_LABEL = re.compile(r"[^\W\d]+:")
TODAY_IS = re.compile(r"\b(?:сегодня(?: у нас)?|today is|it's)\s([^?!]{8,70})", re.IGNORECASE)
OPENING_SEGMENTS = 10


def read_transcript(path: Path, language: Language | None = None) -> Source:
    lines = re.split(r"\r\n|\r|\n", read_text(path))
    layout = read_subtitles(lines) or read_native(lines) or read_labelled(lines)
    segments = _segments(layout)
    if not any(segment.text for segment in segments):
        raise InputError(f"{path} is empty: it holds no speech", "Check that the export finished")
    titles = [TITLE_LABEL.sub("", line) for line in layout.header]
    return Source(
        language=language or detect_language(" ".join(segment.text for segment in segments)),
        title=next((title for title in titles if not OTHER_LABEL.match(title)), path.stem),
        date=_meeting_date(layout.header, segments, path),
        problems=tuple(layout.problems),
        segments=segments,
    )


def _segments(layout: Layout) -> tuple[Segment, ...]:
    names = [" ".join((turn.speaker or "").split()) for turn in layout.turns]
    # One person typed in several letter cases gets one spelling: a capitalised one if there is.
    counts = Counter(names)
    ranked = sorted(counts, key=lambda name: (name.istitle(), counts[name]))
    spelling = {fold(name): name for name in ranked}
    return tuple(
        Segment(
            id=number,
            speaker=spelling[fold(name)] or None,
            start=turn.start,
            text=" ".join(filter(None, turn.lines)),
        )
        for number, (name, turn) in enumerate(zip(names, layout.turns, strict=True))
    )


def _meeting_date(header: list[str], segments: tuple[Segment, ...], path: Path) -> date | None:
    said = [
        found[1]
        for segment in segments[:OPENING_SEGMENTS]
        for found in TODAY_IS.finditer(segment.text)
        if opens_with_time(found[1])
    ]
    dated_lines = [line for line in header if re.match("дата|date", line, re.IGNORECASE)]
    return next(filter(None, map(stated_date, [*dated_lines, *header, path.stem, *said])), None)
