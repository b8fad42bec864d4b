"""Any input into a `Layout`, by its content. Each kind's libraries load only when it is met."""

import io
import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from itogi.domain.progress import Progress
from itogi.domain.source import Source, Team
from itogi.readers.documents.markup import HTML, MARKDOWN, read_html, read_markdown, read_prose
from itogi.readers.files import STANDARD_INPUT, Input, opened, read_text
from itogi.readers.layout import Layout
from itogi.readers.recordings.tracks import Hear, read_tracks
from itogi.readers.source import source_of
from itogi.readers.transcripts.json_exports import read_json
from itogi.readers.transcripts.recognise import read_transcript

MIXED_TRACK = (
    "one mixed track has no speaker names, so a task gets an owner only where one is named; "
    "a folder with a track for each speaker has them"
)
# What a chat or a terminal leaves around copied text: a code fence, and colour codes.
WRAPPING = re.compile(r"\A```\w*(?=\r?\n)|(?<=\n)```\s{0,9}\Z|\x1b\[[\d;]{0,20}m")
# How far below the last turn's line the next turn's is looked for.
PAGE_SEARCH = 200


@dataclass(frozen=True)
class Aids:
    """What readers cannot do alone: `hear` a recording, and `see` a page with a vision model."""

    hear: Hear
    see: Callable[[bytes], str] | None
    progress: Progress


def read_layout(path: Path, aids: Aids) -> Layout:
    if path != STANDARD_INPUT and os.path.isdir(path):  # noqa: PTH112  Path.is_dir can raise
        layout = read_tracks(path, aids.hear)
    else:
        with opened(path) as given:
            if given.kind == "text":
                return _read_text(given)
            if given.kind != "recording":
                return _as_transcript_if_it_is(_read_document(given, aids))
            layout = aids.hear(given, False)
    if layout.turns and not any(turn.speaker for turn in layout.turns):
        layout.notes.append(MIXED_TRACK)
    return layout


def source_in(text: str) -> Source:
    """Of text that is in no file."""
    path = Path("text")
    layout = _read_text(Input(path, io.BytesIO(text.encode(errors="replace")), "text"))
    return source_of(layout, path, None, {}, Team())


def _read_text(given: Input) -> Layout:
    text = WRAPPING.sub("", read_text(given))
    if layout := read_json(text, given):
        return layout
    if HTML.match(text):
        return _as_transcript_if_it_is(read_html(text))
    lines = re.split(r"\r\n|\r|\n", text)
    text = "\n".join(lines)
    # Under one heading, a transcript is still a transcript.
    marks = len(MARKDOWN.findall(text))
    if layout := read_transcript(lines, is_from_document=marks > 1):
        return layout
    return read_markdown(text) if marks else read_prose(lines)


def _read_document(given: Input, aids: Aids) -> Layout:
    from itogi.readers.documents.scans import Scanner, read_image

    scanner = Scanner(aids.see, aids.progress)
    if given.kind == "pdf":
        from itogi.readers.documents.pdf import read_pdf

        return read_pdf(given, scanner)
    if given.kind == "office":
        from itogi.readers.documents.word import read_word

        return read_word(given, scanner)
    return read_image(given, scanner)


def _as_transcript_if_it_is(document: Layout) -> Layout:
    lines = [(line, turn.page) for turn in document.turns for line in turn.lines]
    layout = read_transcript([line for line, _ in lines], is_from_document=True)
    if layout is None:
        return document
    layout.problems[:0] = document.problems
    at = 0
    for turn in layout.turns if any(page for _, page in lines) else ():
        opening, below = next(filter(None, turn.lines), ""), lines[at : at + PAGE_SEARCH]
        step = next((step for step, (line, _) in enumerate(below) if opening in line), None)
        at += step or 0
        turn.page = lines[min(at, len(lines) - 1)][1]
        at += step is not None
    return layout
