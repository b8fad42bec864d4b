"""Cut the lead-in and the tail from a sentence without changing what it says."""

from collections.abc import Sequence
from itertools import combinations_with_replacement

import numpy as np

from itogi.domain.source import Language
from itogi.encoder.model import Floats
from itogi.language.numerals import find_numbers
from itogi.language.polarity import conditions
from itogi.language.words import PAUSES, Word, find_listed, is_content
from itogi.minutes.clauses import clauses_of, needs_next, needs_previous
from itogi.minutes.seams import is_seam

# A word is kept when its chance is over this share of the best word's.
KEEP = 0.45
SUBJECT_PULL = 2.5
MIN_NAMING, MAX_LEAD = 2, 14


def stretch(
    words: Sequence[Word], chances: Floats, subject: Floats, language: Language, whole: bool = False
) -> range:
    """The run of whole clauses that best fits the words' chances of belonging to the statement.

    A word likely to name the `subject` pulls its clause in.
    With `whole`, for all but tasks, Russian is cut only at seams.
    """
    clauses = clauses_of(words, language)
    weights = np.array([0.1 if word.is_mark else 1 + is_content(word, language) for word in words])
    worth = weights * (chances - KEEP * chances.max()) + SUBJECT_PULL * np.maximum(
        subject - 0.25, 0
    )
    gains = np.concatenate([[0], np.cumsum(worth)])
    first, last = max(
        combinations_with_replacement(range(len(clauses)), 2),
        key=lambda pair: gains[clauses[pair[1]].stop] - gains[clauses[pair[0]].start],
    )
    first = _naming_enough(words, clauses, first, last, language)
    if not whole and language == "en":
        last = _with_action(words, clauses, first, last)
    limiting = {found.start for found in conditions(words, language)}
    for at, clause in enumerate(clauses):
        # «..., и если он заболеет, всё встанет» opens a new thought and limits nothing before it.
        opens_another = at > last and words[clause.start].form in ("и", "а", "and", "so")
        if limiting.intersection(clause) and not opens_another:
            first, last = min(first, at), max(last, at)

    def is_joined(at: int) -> bool:
        return whole and language == "ru" and not is_seam(words, clauses, at)

    while first and (
        needs_previous(words, clauses[first - 1], clauses[first], language) or is_joined(first)
    ):
        first -= 1
    while last + 1 < len(clauses) and (
        needs_next(words, clauses[first : last + 1], clauses[last + 1], language)
        or is_joined(last + 1)
    ):
        last += 1
    start, stop = clauses[first].start, clauses[last].stop
    while stop - start > 1 and words[stop - 1].text in PAUSES:
        stop -= 1
    # Without its «напомню,» a «что» introduces nothing.
    is_orphan = start > 0 and _is_complement(words[start : start + 2]) and words[-1].text != "?"
    return range(
        start + (is_orphan and stop - start > 3 and words[start + 1].form != "касается"), stop
    )


def _with_action(words: Sequence[Word], clauses: Sequence[range], first: int, last: int) -> int:
    """The clause to end at. "The windows are filthy" is no task without "somebody should..."."""
    frames = (frame.start for frame in find_listed(words, "task_frames", "en"))
    frame = next((at for at in frames if at >= clauses[first].start), None)
    return last + (last + 1 < len(clauses) and frame in clauses[last + 1])


def _is_complement(opening: Sequence[Word]) -> bool:
    first, second = opening[0].form, opening[-1].form
    return first == "что" or (first == "that" and second in ("the", "this", "we", "they", "there"))


def _naming_enough(
    words: Sequence[Word], clauses: Sequence[range], first: int, last: int, language: Language
) -> int:
    """The clause to start from. «Миллион за штуку» names nothing; the clause before it may."""
    counted = {at for number in find_numbers(words, language) for at in number.place}
    naming = {at for at, word in enumerate(words) if is_content(word, language)} - counted
    for at in reversed(range(first)):
        start = clauses[first].start
        is_thin = len(naming.intersection(range(start, clauses[last].stop))) < MIN_NAMING
        if is_thin and not naming.isdisjoint(clauses[at]) and start - clauses[at].start <= MAX_LEAD:
            first = at
    return first
