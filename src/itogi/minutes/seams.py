"""Where a Russian sentence falls into parts that each say something whole.

Elsewhere a comma only sets off a piece of one thought: a cut there loses its subject or its end.
"""

from collections.abc import Sequence

from itogi.language.lexicon import listed
from itogi.language.words import Word, is_content
from itogi.minutes.clauses import COMPLEMENTS, PREDICATES, says

# Such a predicate needs no subject beside it.
SELF_SUFFICIENT = frozenset(["1per", "2per", "PRED"])


def is_seam(words: Sequence[Word], clauses: Sequence[range], at: int) -> bool:
    """Whether the sentence may be cut before clause `at`."""
    parts = [words[clause.start : clause.stop] for clause in clauses]
    before = [part for part in parts[:at] if _names(part)]
    after = [part for part in parts[at:] if _names(part)]
    if not before or not after:
        return True
    mark, first = parts[at - 1][-1], parts[at][0]
    if mark.text in ":;" or first.form in listed("turns", "ru"):
        return True
    if first.form in COMPLEMENTS:
        return _is_reported(parts[at - 1]) and any(map(says, after))
    is_dependent = _is_dependent(after[0])
    return not is_dependent and _is_whole(after[0]) and _is_finished(before)


def _names(part: Sequence[Word]) -> bool:
    said = " ".join(word.form for word in part if not word.is_mark)
    return said.removeprefix("и ") not in listed("remarks", "ru") and any(
        is_content(word, "ru")
        and word.lemma not in listed("audiences", "ru")
        and not word.tags & {"Name", "Patr", "Prnt"}
        for word in part
    )


def _is_dependent(part: Sequence[Word]) -> bool:
    return any(word.lemma in listed("subordinators", "ru") for word in part[:3])


def _is_whole(part: Sequence[Word]) -> bool:
    has_subject = any("nomn" in word.tags and word.tags & {"NOUN", "NPRO"} for word in part)
    return says(part) and (has_subject or any(word.tags & SELF_SUFFICIENT for word in part))


def _is_reported(part: Sequence[Word]) -> bool:
    """«Хочу сказать, что», and not «ссылка на законы, что создаёт»."""
    spoken = [word for word in part if not word.is_mark]
    return not spoken or bool(spoken[-1].tags & PREDICATES) or not _names(part)


def _is_finished(parts: Sequence[Sequence[Word]]) -> bool:
    main = [part for part in parts if not _is_dependent(part)]
    return says(parts[-1]) and any(map(says, main))
