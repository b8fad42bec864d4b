"""Tell a speaker's name from speech that has a colon in it."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from itogi.language.lexicon import listed
from itogi.language.names import NAME_PARTS
from itogi.language.words import CYRILLIC, fold, fold_phrase, parses

PHONE = r"\+?\d[\d*() -]{6,20}\d"
LABEL = re.compile(
    rf"\*{{0,2}}((?:[\[(][^\[\]():]{{1,30}}[\])]\s?)?[^\W\d_][^:?!*]{{0,79}}?|{PHONE})"
    r"\s?\*{0,2}:\*{0,2}(?:\s+|$|(?=[^\W\d]))(.*)"
)
BRACKETED = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
PARTICLES = {"van", "von", "de", "der", "den", "da", "di", "du", "del", "la", "al", "bin", "of"}
SPEAKER_WORDS = {"спикер", "участник", "говорящий", "голос", "ведущий", "ведущая", "собеседник"}
MOST_WORDS = 5


def split_labels(lines: Sequence[str]) -> list[tuple[str | None, str]]:
    """Each line's `Name: ` label, if it has one, and the rest.

    Speech has colons too («Итог такой: ...»), so a label must look like a name or recur.
    """
    matches = [LABEL.fullmatch(line) for line in lines]
    counts = Counter(fold_phrase(found[1]) for found in matches if found)
    # Where nearly every line is labelled, as in Zoom, even a label such as "alan xu" is a name.
    is_all_labelled = len(lines) >= 2 and 10 * counts.total() >= 9 * len(lines)
    return [
        (found[1], found[2])
        if found and _is_name(found[1], counts[fold_phrase(found[1])], before, is_all_labelled)
        else (None, line)
        for before, line, found in zip([".", *lines], lines, matches, strict=False)
    ]


def _is_name(label: str, count: int, line_before: str, is_all_labelled: bool) -> bool:
    words = _words(label)
    is_job = is_all_labelled and bool(words) and fold(words[-1]) in listed("jobs", "en")
    if is_field(label) or (count == 1 and words and is_field(words[0]) and not is_job):
        return False
    if is_capitalised(label):
        return len(words) <= MOST_WORDS or count > 1
    # The end of "grad a" or "ann lee am" is an initial or a title, and no word.
    has_suffix = is_all_labelled and len(words) > 1 and len(words[-1]) <= 2 and label.isascii()
    stop = listed("stop", "ru") | listed("stop", "en")
    is_wordy = any(fold(word) in stop for word in words[: len(words) - has_suffix])
    if count > 1:
        return len(words) <= MOST_WORDS and (count > 2 or not is_wordy)
    if len(words) == 1:  # or it is the rest of a wrapped sentence
        return is_all_labelled or line_before.endswith((".", "?", "!", "…"))
    return is_all_labelled and len(words) <= 3 and not is_wordy


def _words(label: str) -> list[str]:
    return re.findall(r"\w[\w'.-]*", BRACKETED.sub("", label))


def is_field(label: str) -> bool:
    """A word such as "Date" or «Итого», which labels a line and is nobody's name."""
    key = fold_phrase(label)
    return key in listed("not_speakers", "ru") or key in listed("not_speakers", "en")


def is_capitalised(label: str) -> bool:
    return all(not word[0].islower() or word in PARTICLES for word in _words(label))


def may_be_person(label: str) -> bool:
    """Russian morphology tells «Ирина» from «Количество». In English, any label may be one."""
    if not CYRILLIC.search(label):
        return True
    for word in (fold(word).strip(".") for word in _words(label)):
        readings = parses(word)
        is_name = any(NAME_PARTS & one.tag.grammemes for one in readings)
        if is_name or not readings[0].is_known or word in SPEAKER_WORDS | listed("jobs", "ru"):
            return True
    return False


def carried_over(speakers: Sequence[str | None]) -> list[str | None]:
    """Zoom names every cue, so a bare one is someone unknown; SRT names only a turn's first."""
    named = list(filter(None, speakers))
    if 5 * sum(one == other for one, other in pairwise(named)) >= len(named):
        return list(speakers)
    filled: list[str | None] = []
    for speaker in speakers:
        filled.append(speaker or (filled[-1] if filled else None))
    return filled
