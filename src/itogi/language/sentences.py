"""Sentences, rejoined where cues or interruptions broke them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

import razdel

from itogi.domain.document import Evidence
from itogi.domain.source import GAP, Language, Segment
from itogi.language.tallies import TALLY
from itogi.language.words import Word, split_words

# Unpunctuated speech is cut here, so that no sentence outgrows the encoder.
MAX_CHARACTERS = 360
# Written Russian has long sentences, whose halves say nothing alone.
MAX_PUNCTUATED, CHARACTERS_TO_A_COMMA = 640, 130
# Past this length a recogniser has run several English thoughts together.
RUN_ON, SHORTEST_THOUGHT = 200, 60
SUBJECT = r"(?:I|we|you|it|there|this|they|the|he|she|if|what|yeah|now|basically)\b"
NEW_THOUGHT = re.compile(rf"(?<! and)(?<! or) (?=(?:and so|so|but),? {SUBJECT})")
# Where to cut what is too long, best first.
JOINTS = [
    re.compile(pattern)
    for pattern in (
        "; ",
        rf" (?=(?:and|because)(?: then)? {SUBJECT}|(?:а|но|поэтому|то есть|потому что|и вот) )",
        ", (?!котор|which|что|чем)",
        " ",
    )
]
# How many other pieces (a listener's "yeah") may stand inside one sentence.
MAX_INTERRUPTIONS = 2
SHORTEST_QUOTE, QUOTE_MARGIN = 4, 30
# One character for one, so that offsets hold.
PLAIN = str.maketrans("\u00a0\u202f\u2009\t’", "    '")
FINISHED = re.compile(r"(?<!\.\.)[.?!][\"»”')]*$")
# «Я закажу плитку, а ты вызови мастера» is two sentences, unless a condition covers both.
SECOND_DOER = re.compile(
    r"(?:^|(?<=[.?!] ))(?![^.?!]{0,200}\b(?:[Ее]сли|[Ii]f|unless)\b)([^.?!]{20,200}?\w, )"
    r"(?=(?:а (?:я|ты|вы|[А-Я][а-яё]+)|and (?:I'll|you|[A-Z][a-z]+(?:,| will)))[ ,][^.?!]{15})"
)
ENGLISH_BREAK = re.compile(
    r"(?<!\bMr)(?<!\bMs)(?<!\bDr)(?<!\bSt)(?<!\bMrs)(?<!\b[A-Z])[.?!…][\"”')]*\s+(?=[\"“(]?[A-Z\d])"
)


@dataclass(frozen=True, slots=True)
class Piece:
    segment: Segment
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.segment.text[self.start : self.end]


@dataclass(frozen=True, slots=True)
class Sentence:
    """`text` is the pieces joined by spaces; `turn` counts the changes of speaker before it."""

    text: str
    pieces: tuple[Piece, ...]
    words: tuple[Word, ...]
    turn: int

    @property
    def speaker(self) -> str | None:
        return self.pieces[0].segment.speaker

    def locate(self, start: int, end: int) -> Iterator[Piece]:
        """Where a stretch of `text` lies in the segments."""
        offset = 0
        for piece in self.pieces:
            length = piece.end - piece.start
            first, last = max(start - offset, 0), min(end - offset, length)
            if first < last:
                yield Piece(piece.segment, piece.start + first, piece.start + last)
            offset += length + 1


def quote(piece: Piece) -> Evidence:
    segment = piece.segment
    if len(piece.text) < SHORTEST_QUOTE:  # a bare «Да.» cannot be found again; add its neighbours
        text = f"{segment.text}{GAP}"
        first, last = text.rfind(GAP, 0, piece.start) + 1, text.index(GAP, piece.end)
        start = text.rfind(" ", first, max(piece.start - QUOTE_MARGIN, 0)) + 1
        end = text.find(" ", piece.end + QUOTE_MARGIN, last)
        piece = Piece(segment, start or first, end if end > 0 else last)
    return Evidence(
        segment=segment.id,
        speaker=segment.speaker,
        start=segment.start,
        quote=piece.text,
        source=segment.source,
        page=segment.page,
        heading=segment.heading,
    )


def split_sentences(segments: Sequence[Segment], language: Language) -> list[Sentence]:
    groups: list[list[Piece]] = []
    for segment in segments:
        for number, piece in enumerate(_pieces(segment, language)):
            unfinished = None if number else _unfinished(groups, piece)
            if unfinished:
                unfinished.append(piece)
            else:
                groups.append([piece])
    sentences: list[Sentence] = []
    turn = 0
    for pieces in groups:
        turn += bool(sentences) and sentences[-1].speaker != pieces[0].segment.speaker
        text = " ".join(piece.text for piece in pieces).translate(PLAIN)
        sentences.append(Sentence(text, tuple(pieces), split_words(text), turn))
    return sentences


def numbers_by_turn(sentences: Sequence[Sentence]) -> list[list[int]]:
    return [list(turn) for _, turn in groupby(range(len(sentences)), lambda at: sentences[at].turn)]


def _pieces(segment: Segment, language: Language) -> Iterator[Piece]:
    text = segment.text.translate(PLAIN)
    if language == "ru":
        starts = [sentence.start for sentence in razdel.sentenize(text)]
    else:
        starts = [0, *(found.end() for found in ENGLISH_BREAK.finditer(text))]
    starts += (found.end(1) for found in SECOND_DOER.finditer(text))
    starts += (found.end() for found in re.finditer(GAP, text))
    borders = set(starts)
    for tally in TALLY.finditer(text):
        borders.difference_update(range(*tally.span()))
        borders.update(tally.span())
    for start, end in pairwise(sorted({*borders, len(text)})):
        while start < end:
            cut = _cut(text, start, end, language)
            if stretch := text[start:cut].strip():
                first = text.index(stretch, start)
                yield Piece(segment, first, first + len(stretch))
            start = cut


def _cut(text: str, start: int, end: int, language: Language) -> int:
    """Where the first sentence of a stretch ends, if no full stop comes before `end`."""
    length = end - start
    if language == "en" and length > RUN_ON:
        last = min(end - SHORTEST_THOUGHT // 2, start + MAX_CHARACTERS)
        if thought := NEW_THOUGHT.search(text, start + SHORTEST_THOUGHT, last):
            return thought.end()
    is_written = (
        language == "ru"
        and length <= MAX_PUNCTUATED
        and text.count(",", start, end) >= length // CHARACTERS_TO_A_COMMA
    )
    if length <= MAX_CHARACTERS or is_written:
        return end
    low, high = start + MAX_CHARACTERS // 3, start + MAX_CHARACTERS * 3 // 4
    cuts = ([found.end() for found in joint.finditer(text, low, high)] for joint in JOINTS)
    return next((some[-1] for some in cuts if some), high)


def _unfinished(groups: list[list[Piece]], piece: Piece) -> list[Piece] | None:
    """The speaker's last sentence, if `piece` carries it on."""
    for group in reversed(groups[-MAX_INTERRUPTIONS - 1 :]):
        if group[0].segment.speaker == piece.segment.speaker:
            length = sum(len(part.text) + 1 for part in group) + len(piece.text)
            fits = length <= MAX_CHARACTERS * 2 // 3
            return group if fits and _carries_on(group[-1].text, piece.text) else None
        if len(group[0].text.split()) > 3:
            break
    return None


def _carries_on(before: str, after: str) -> bool:
    if FINISHED.search(before):
        return False
    is_trailing_off = before.endswith(("…", "...", "-", "—"))
    is_first_person = bool(re.match(r"I\b", after)) and not is_trailing_off
    return after[0].islower() or before.endswith(",") or is_first_person
