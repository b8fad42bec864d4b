"""WebVTT and SRT.

Cues are cut at their timing lines here, because webvtt-py silently skips a cue with a loose time
(`3.480`) or a blank line inside. The library reads each cue's markup.
"""

import html
import re
from collections.abc import Sequence
from itertools import pairwise

from webvtt import Caption

from itogi.readers.layout import Layout, Turn, seconds, split_labels

TIME = r"\d{1,4}(?::\d\d?){0,2}(?:[.,]\d+)?"
TIMING = re.compile(rf"({TIME})\s*-->\s*{TIME}(?:\s.*)?")
BROKEN_TIMING = re.compile(r"[^-]{0,20}\d:\d[^-]{0,20}(?:--?>|→).{0,30}|\d[\d:.,]*:\d[\d:.,]*")
METADATA = re.compile(r"(?:NOTE|STYLE|REGION)(?:\s|$)")


def read_subtitles(lines: Sequence[str]) -> Layout | None:
    lines = [line.strip() for line in lines]
    timings = {at: found for at, line in enumerate(lines) if (found := TIMING.fullmatch(line))}
    is_declared = next(filter(None, lines), "").startswith("WEBVTT")
    if not is_declared and not any(":" in found[1] for found in timings.values()):
        return None
    turns: list[Turn] = []
    header, problems = [], []
    is_metadata = False
    for at, line in enumerate(lines):
        follows_blank = at == 0 or not lines[at - 1]
        is_metadata = bool(line) and (is_metadata or (follows_blank and bool(METADATA.match(line))))
        if at in timings:
            turns.append(Turn(None, seconds(timings[at][1]), []))
            is_metadata = False
        elif not line or _is_cue_id(lines, at, at + 1 in timings):
            continue
        elif (follows_blank or lines[at - 1].isdigit()) and BROKEN_TIMING.fullmatch(line):
            turns.append(Turn(None, None, []))
            problems.append(f"line {at + 1}: the cue's time cannot be read")
        elif not turns:
            header.append(
                re.sub(
                    r"^(?:WEBVTT|NOTE)[\s-]*|^(?:Kind|Language|Style):.*|.*[{}#].*|^STYLE", "", line
                )
            )
        elif not is_metadata:
            turns[-1].lines.append(line)
    return Layout(_with_speakers(turns), list(filter(None, header)), problems)


def _is_cue_id(lines: Sequence[str], at: int, precedes_timing: bool) -> bool:
    """A number straight after a timing line is speech; before one, it is an id."""
    is_first_of_cue = at > 0 and "-->" in lines[at - 1]
    follows_blank = at == 0 or not lines[at - 1]
    if precedes_timing:
        return follows_blank or (lines[at].isdigit() and not is_first_of_cue)
    upcoming = next(filter(None, lines[at + 1 : at + 3]), "")
    return follows_blank and lines[at].isdigit() and bool(BROKEN_TIMING.fullmatch(upcoming))


def _with_speakers(cues: list[Turn]) -> list[Turn]:
    voices = [
        (cue.start, Caption(text=part.strip()))
        for cue in cues
        for part in re.split(r"(?=<v[ .])", " ".join(cue.lines))
        if part.strip()
    ]
    texts = [html.unescape(caption.text).strip() for _, caption in voices]
    has_voices = any(caption.voice for _, caption in voices)
    labels = [(None, text) for text in texts] if has_voices else split_labels(texts)
    # Zoom names every cue, so a bare one is someone unknown; SRT names only a turn's first cue.
    named = [speaker for speaker, _ in labels if speaker]
    repeats = sum(one == other for one, other in pairwise(named))
    carries_over = 5 * repeats < len(named)
    turns: list[Turn] = []
    for (start, caption), (label, text) in zip(voices, labels, strict=True):
        previous = turns[-1].speaker if turns and carries_over else None
        if text or label:
            turns.append(Turn(caption.voice or label or previous, start, [text]))
    return turns
