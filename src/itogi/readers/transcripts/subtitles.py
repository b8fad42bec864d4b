"""WebVTT, SRT, SBV, and older Teams documents with a time, a name and text to each cue.

Subtitle libraries silently skip a cue with a loose time (`3.480`) or a blank line inside, and take
all between `<` and `>` for markup, so the cues are cut here.
"""

import html
import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from itogi.readers.layout import Layout, Turn, seconds
from itogi.readers.problems import Problem
from itogi.readers.transcripts.labels import carried_over, is_capitalised, split_labels
from itogi.readers.transcripts.text import MAX_HEADER_LINES, Text, assemble

TIME = r"\d{1,4}(?::\d\d?){0,2}(?:[.,]\d{1,9})?"
SBV_TIME = r"\d{1,2}:\d\d:\d\d\.\d{1,3}"
TIMING = re.compile(rf"({TIME})\s*-->\s*{TIME}(?:\s.*)?|({SBV_TIME}),{SBV_TIME}")
BROKEN_TIMING = re.compile(
    r"[^-]{0,20}\d:\d[^-]{0,20}(?:--?>|→).{0,30}|\d\d?:\d\d:\d\d[.,][\d:.,]{1,20}"
)
CUE_ID = re.compile(r"\d{1,9}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}[\d/-]{0,20}", re.IGNORECASE)
BLOCK = re.compile(r"(?:NOTE|STYLE|REGION)(?:\s|$)")
PREAMBLE = re.compile(
    r"^WEBVTT[\s-]*|^(?:Kind|Language|Style|X-TIMESTAMP-MAP)\b.*|^::cue.*|^[}#]+$"
)
VOICE = re.compile(r"<v(?:\.[^\s<>]{1,50})?\s([^<>]{1,200})>")
MARKUP = re.compile(
    r"</?(?:[cibuv]|ruby|rt|lang)(?:\.[^\s<>]{1,99})?>|</?font\b[^<>]{0,99}>|<lang [\w-]{1,20}>"
    r"|<v\s*>|<\d[\d:.]{3,15}>|\{\\an\d\}",
    re.IGNORECASE,
)


def read_subtitles(text: Text) -> Layout | None:
    is_declared = any(line.startswith("WEBVTT") for line in text.spoken[:MAX_HEADER_LINES])
    opening = map(TIMING.fullmatch, text.spoken[: 3 * MAX_HEADER_LINES])
    if not is_declared and not any(found and ":" in found[0] for found in opening):
        return None
    layout, has_ids = _cues(text.lines, is_declared)
    cues = layout.turns
    if is_declared or has_ids or not _take_name_lines(cues):
        _unroll(cues)
        layout.turns = _with_speakers(cues)
    return layout


def _cues(lines: Sequence[str], is_declared: bool) -> tuple[Layout, bool]:
    """Blank lines may be missing between cues, or doubled inside them."""
    filled = [at for at, line in enumerate(lines) if line]
    starts: dict[int, float | None] = {}
    for at in filled:
        if found := TIMING.fullmatch(lines[at]):
            starts[at] = seconds(found[1] or found[2])
        elif BROKEN_TIMING.fullmatch(lines[at]) and not re.search(r"[^\W\d]{3}", lines[at]):
            starts[at] = None
    above = {before: at for before, at in pairwise(filled) if at in starts and before not in starts}
    numbered = {at for at in above if CUE_ID.fullmatch(lines[at])}
    has_ids = 2 * len(numbered) > len(starts) and min(starts) == above[min(numbered)]
    entries: list[Turn | str] = []
    is_block, is_in_empty_cue = False, False
    for at in filled:
        line, follows_blank = lines[at], at == 0 or not lines[at - 1]
        if follows_blank:
            is_block = is_declared and not is_in_empty_cue and bool(BLOCK.match(line))
        # A line of a cue that holds only a number is speech; so is "NOTE" as its first word.
        opens_cue = follows_blank and above.get(at) == at + 1 and not line.startswith("WEBVTT")
        is_id = (has_ids and at in numbered) or (opens_cue and (is_declared or at in numbered))
        is_in_empty_cue = at in starts
        if at in starts:
            entries.append(Turn(None, starts[at], []))
            is_block = False
        elif not is_id and not is_block:
            is_above_cues = not starts or at < next(iter(starts))
            entries += filter(None, [PREAMBLE.sub("", line) if is_above_cues else line])
    layout = assemble(entries)
    layout.problems = [Problem("time", "line", at + 1) for at in starts if starts[at] is None]
    return layout, has_ids


def _take_name_lines(cues: list[Turn]) -> bool:
    """Whether each cue's first line is its speaker, as in Teams before 2023."""
    firsts = Counter(cue.lines[0] for cue in cues if len(cue.lines) > 1)
    names = {
        name
        for name, count in firsts.items()
        if len(name) <= 80
        and not re.search(r"[<:?!]|\w{3}[.,]$|^[-–—]", name)
        and (is_capitalised(name) or count > 2)
    }
    if not names or 10 * sum(firsts[name] for name in names) < 7 * len(cues):
        return False
    for cue in cues:
        # Among names, a short first line in lower case is one too.
        if cue.lines and (cue.lines[0] in names or (cue.lines[1:] and cue.lines[0].count(" ") < 2)):
            cue.speaker = cue.lines.pop(0)
    cues[:] = [cue for cue in cues if cue.lines]
    return True


def _unroll(cues: list[Turn]) -> None:
    """YouTube's automatic captions open each cue with the line before. Others may just repeat."""
    plain = [[one for line in cue.lines if (one := MARKUP.sub("", line).split())] for cue in cues]
    repeats = [
        at + 1
        for at, (before, lines) in enumerate(pairwise(plain))
        if before and lines and before[-1] == lines[0]
    ]
    if 2 * len(repeats) >= len(cues) and any(len(plain[at]) > 1 for at in repeats):
        for at in repeats:
            cues[at].lines = [" ".join(words) for words in plain[at][1:]]


def _with_speakers(cues: list[Turn]) -> list[Turn]:
    voices: list[tuple[float | None, str | None, str]] = []
    for cue in cues:
        unvoiced, *parts = VOICE.split(" ".join(cue.lines))
        for voice, said in zip([None, *parts[::2]], [unvoiced, *parts[1::2]], strict=True):
            if words := html.unescape(MARKUP.sub("", said)).strip():
                voices.append((cue.start, voice and html.unescape(voice), words))
    labels = [(voice, words) for _, voice, words in voices]
    speakers = [voice for voice, _ in labels]
    if not any(speakers):
        labels = split_labels([words for _, words in labels])
        speakers = carried_over([speaker for speaker, _ in labels])
    return [
        Turn(speaker, start, [words])
        for (start, _, _), speaker, (_, words) in zip(voices, speakers, labels, strict=True)
        if words
    ]
