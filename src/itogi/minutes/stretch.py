"""Cut the lead-in and the tail from a sentence without changing what it says."""

from collections.abc import Sequence
from itertools import combinations, pairwise

import numpy as np

from itogi.domain.source import Language
from itogi.encoder.model import Floats
from itogi.language.numerals import find_numbers
from itogi.language.polarity import conditions, is_negation
from itogi.language.words import Word, is_content

CLAUSE_ENDS = frozenset(",;:—–.?!…") | {"..."}
# Unpunctuated English breaks at these too.
CLAUSE_STARTS = frozenset(["so", "but", "because", "cause"])
# A clause that opens with one of these says nothing without the clause before it.
DEPENDENT = frozenset(["который", "чем", "which", "whether"])
# A word is kept when its chance is over this share of the best word's.
KEEP = 0.45
SUBJECT_PULL = 2.5
MIN_NAMING, MAX_LEAD = 2, 14


def stretch(words: Sequence[Word], chances: Floats, subject: Floats, language: Language) -> range:
    """The run of whole clauses that best fits the words' chances of belonging to the statement.

    A word likely to name the `subject` pulls its clause in.
    """
    borders = sorted(
        {0, len(words)}
        | {at + 1 for at, word in enumerate(words) if word.text in CLAUSE_ENDS}
        | {at for at, word in enumerate(words) if word.form in CLAUSE_STARTS}
    )
    weights = np.array([0.1 if word.is_mark else 1 + is_content(word, language) for word in words])
    worth = weights * (chances - KEEP * chances.max()) + SUBJECT_PULL * np.maximum(
        subject - 0.25, 0
    )
    gains = np.concatenate([[0], np.cumsum(worth)])
    start, stop = max(combinations(borders, 2), key=lambda pair: gains[pair[1]] - gains[pair[0]])

    clauses = [range(*pair) for pair in pairwise(borders)]
    for clause in reversed(clauses):
        if clause.stop == start and _governs(words, clause, start, language):
            start = clause.start
    # «Миллион за штуку» names nothing; the clause before it may.
    counted = {at for number in find_numbers(words, language) for at in number.place}
    naming = [
        at for at, word in enumerate(words) if is_content(word, language) and at not in counted
    ]
    for clause in reversed(clauses):
        is_thin = sum(start <= at < stop for at in naming) < MIN_NAMING
        if (
            clause.stop <= start
            and is_thin
            and not set(naming).isdisjoint(clause)
            and start - clause.start <= MAX_LEAD
        ):
            start = clause.start
    limiting = {found.start for found in conditions(words, language)}
    for clause in clauses:
        # «..., и если он заболеет, всё встанет» opens a new thought and limits nothing before it.
        opens_another = clause.start >= stop and words[clause.start].form in ("и", "а", "and")
        if limiting.intersection(clause) and not opens_another:
            start, stop = min(start, clause.start), max(stop, clause.stop)
    while stop - start > 1 and words[stop - 1].text in CLAUSE_ENDS:
        stop -= 1
    return range(start, stop)


def _governs(words: Sequence[Word], clause: range, start: int, language: Language) -> bool:
    """Whether what follows hangs on this clause, as after «не факт, что» or "I don't think"."""
    if any(word.lemma in DEPENDENT or word.form in DEPENDENT for word in words[start : start + 2]):
        return True
    is_negated = any(is_negation(words[at], language) for at in clause[:-2])
    return is_negated and words[start].form in ("что", "чтобы", "чтоб", "будто", "that")
