"""The table of layouts. The first reader that knows the text has it."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise

from itogi.readers.layout import CLOCK, Layout
from itogi.readers.problems import ranges
from itogi.readers.transcripts.chat import read_chat
from itogi.readers.transcripts.headed import read_headed, read_telemost
from itogi.readers.transcripts.meet import read_meet
from itogi.readers.transcripts.subtitles import read_subtitles
from itogi.readers.transcripts.table import read_table
from itogi.readers.transcripts.text import ATTENDEES, ODD_SPACES, Text, unmarked
from itogi.readers.transcripts.turns import read_labelled, read_native
from itogi.readers.transcripts.verbatim import read_verbatim

LAYOUTS: tuple[Callable[[Text], Layout | None], ...] = (
    read_subtitles,
    read_chat,
    read_table,
    read_native,
    read_telemost,
    read_headed,
    read_meet,
    read_verbatim,
    read_labelled,
)
# What the tools add to a transcript in their own name.
FURNITURE = re.compile(
    r"[\s#*_\\]{0,12}(?:Transcribed by \S*otter\.ai|This editable transcript was computer generated"
    rf"|(?:Meeting|Transcription) ended after {CLOCK}|Эта редактируемая (?:расшифровка|стенограмма)"
    rf"|(?:Встреча|Расшифровка|Стенограмма) (?:завершена|завершилась|закончилась) через {CLOCK})"
    r".{0,200}"
)
SENTENCE = re.compile(r"(?:\S+ ){3}.*[^\W\d]{2}[.?!…]|.*[?!]")


def read_transcript(lines: Sequence[str], is_from_document: bool = False) -> Layout | None:
    """None for text that is no transcript."""
    own = ["" if FURNITURE.fullmatch(ODD_SPACES.sub(" ", line)) else line for line in lines]
    text = Text(own, is_from_document)
    layout = next(filter(None, (read(text) for read in LAYOUTS)), None)
    if layout:
        layout.notes += _doubts_about(layout.header, text)
        layout.header = list(map(unmarked, layout.header))
    return layout


def _doubts_about(header: Sequence[str], text: Text) -> list[str]:
    """Speech with no label above the first turn looks like a title, so the user is told."""
    doubtful = {
        " ".join(line.split())
        for before, line in pairwise(["", *header])
        if not (ATTENDEES.match(line) or ATTENDEES.fullmatch(before))
        and not re.search(r"\b20\d\d\b", line)
        and (len(line.split()) > 12 or SENTENCE.fullmatch(line[:300]))
    }
    if not doubtful:
        return []
    numbers = {" ".join(line.split()): at + 1 for at, line in reversed(list(enumerate(text.lines)))}
    places = ", ".join(ranges(numbers.get(line, 1) for line in doubtful))
    return [f"line {places} stands above the first turn, and was taken as a heading, not as speech"]
