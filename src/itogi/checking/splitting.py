"""Cut a summary's entries into single claims, by rule, so that every judge counts the same ones."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import razdel

from itogi.checking.cues import is_cue
from itogi.checking.layout import Entry
from itogi.grounding.record import Record
from itogi.language.polarity import conditions
from itogi.language.talk import Line
from itogi.language.words import Word, content_stems

LEAST_STEMS = 2
LONGEST_CLAIM = 1000
# razdel leaves lower-case text whole.
LOWER_CASE_BREAK = re.compile(r"(?<=[a-z]{4}[.?!]) (?=[a-z])|; ")
CLAUSE_OPENERS = ("the", "they", "we", "he", "she", "it", "there")


def split_claims(entries: Iterable[Entry], record: Record) -> Iterator[Entry]:
    """A task stays whole with its owner and deadline, which mean nothing apart from it."""
    for entry in entries:
        if entry.kind in ("participants", "date") or entry.owner or entry.due:
            yield replace(entry, text=entry.text[:LONGEST_CLAIM])
            continue
        for sentence in _sentences(entry.text, record):
            for text in _clauses(record.analysed(sentence), record):
                yield replace(entry, text=text)


def _sentences(text: str, record: Record) -> Iterator[str]:
    """One that names too little to be checked alone ("By Friday.") stays with the one before."""
    kept: list[str] = []
    for found in razdel.sentenize(text):
        for part in LOWER_CASE_BREAK.split(found.text):
            is_open = bool(kept) and kept[-1].count("(") > kept[-1].count(")")
            if kept and (is_open or min(_naming(part, record), _naming(kept[-1], record)) < 2):
                kept[-1] += f" {part}"
            else:
                kept.append(part)
    for sentence in kept:
        yield from (
            sentence[at : at + LONGEST_CLAIM] for at in range(0, len(sentence), LONGEST_CLAIM)
        )


def _naming(text: str, record: Record) -> int:
    language = record.talk.language
    line = record.analysed(text[:200])
    words = (one for one in line.sentence.words if not is_cue(one, "frames", language))
    return len(line.stems & content_stems(words, language))


def _clauses(line: Line, record: Record) -> Iterator[str]:
    words, text, language = line.sentence.words, line.sentence.text, record.talk.language
    named = {name.place.start: name.place.stop for name in line.names if not name.is_absent}
    start = 0
    # A condition or a question covers all that follows it.
    is_one = any(conditions(words, language)) or text.endswith("?")
    for at in range(0 if is_one else len(words) - 1):
        sides = words[start:at], words[at + 1 :]
        if (
            is_cue(words[at], "joiners", language)
            and min(len(content_stems(side, language)) for side in sides) > LEAST_STEMS
            and at not in named.values()
            and _opens_clause(words, at, named.get(at + 1))
        ):
            yield text[words[start].start : words[at].start].rstrip(", ")
            start = at + 1
    if words:
        yield text[words[start].start :]


def _opens_clause(words: Sequence[Word], at: int, name_end: int | None) -> bool:
    """What follows the joiner has a subject of its own."""
    if name_end is not None:
        return any(not word.is_mark for word in words[name_end : name_end + 1]) and (
            "nomn" in words[at + 1].tags or not words[at + 1].tags
        )
    if words[at - 1].text != ",":
        return False
    if words[at].tags:
        rest = words[at + 1 :]
        return "nomn" in rest[0].tags and "NOUN" in rest[0].tags
    return words[at + 1].form in CLAUSE_OPENERS
