"""Google Meet: labelled lines under a "Transcript" heading, with Gemini's own notes above it."""

import re

from itogi.readers.layout import Layout
from itogi.readers.transcripts.labels import split_labels
from itogi.readers.transcripts.text import MAX_HEADER_LINE, Text, unmarked
from itogi.readers.transcripts.turns import read_labelled

HEADING = re.compile(r"(?:\W{0,4}|(.*) [-–—] )(?:Transcript|Стенограмма|Расшифровка|Транскрипция)")
NOTES = re.compile(
    r"\W{0,4}(?:Notes|Summary|Details|Suggested next steps|Заметки|Примечания|Сводка|Подробности)"
)


def read_meet(text: Text) -> Layout | None:
    short = [unmarked(line) if len(line) <= MAX_HEADER_LINE else "…" for line in text.lines]
    headings = [at for at, line in enumerate(short) if HEADING.fullmatch(line)]
    if not headings:
        return None
    # The word may stand in the notes too, as a link; the talk starts after the last one.
    start = headings[-1]
    above = [line for line in short[:start] if line]
    has_notes = any(map(NOTES.fullmatch, above))
    is_talk_above = len(above) > 5 or any(speaker for speaker, _ in split_labels(above))
    layout = (
        read_labelled(Text(text.lines[start + 1 :])) if has_notes or not is_talk_above else None
    )
    if layout is None:
        return None
    titles = (found[1] for at in headings if (found := HEADING.fullmatch(short[at])))
    layout.title = next(filter(None, titles), None)
    if has_notes:
        layout.notes.append(f"lines 1–{start} are notes above the transcript, and were passed over")
        above = [line for line in above[:3] + above[-2:] if re.search(r"\b20\d\d\b", line)]
    layout.header[:0] = [*above, *filter(None, [layout.title])]
    return layout
