"""Where a sentence may be cut, and which of its clauses cannot do without which."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from itogi.domain.source import Language
from itogi.language.lexicon import listed
from itogi.language.polarity import is_negation
from itogi.language.words import PAUSES, Word, find_listed

QUOTES = {"«": "»", "(": ")", '"': '"', "“": "”"}
LONGEST_QUOTED = 60
# A clause that opens with one of these says nothing without the clause before it.
DEPENDENT = frozenset(["который", "чем", "which", "whether"])
COMPLEMENTS = frozenset(["что", "чтобы", "чтоб", "будто", "that"])
# These point at the clause that follows: «за то, что», «о том, как».
POINTERS = frozenset(["то", "тот", "такой", "так", "настолько"])
PREDICATES = frozenset(["VERB", "PRTS", "ADJS", "PRED", "COMP", "INFN"])


def clauses_of(words: Sequence[Word], language: Language) -> list[range]:
    """Speech recognisers leave out most commas, so linking words end a clause too."""
    borders = {at + 1 for at, word in enumerate(words) if word.text in PAUSES}
    borders |= {place.start for place in find_listed(words, "clause_starts", language)}
    if language == "en":
        subjects = {at for at, word in enumerate(words) if word.form in listed("subjects", "en")}
        borders |= {at - 1 for at in subjects if at and words[at - 1].form == "and"}
        borders |= subjects & {place.stop for place in find_listed(words, "lead_ins", "en")}
    borders = {at for at in borders if at == len(words) or not _is_range(words, at - 1)}
    borders.difference_update(*_quoted(words))
    return [range(*pair) for pair in pairwise(sorted({0, len(words), *borders}))]


def _is_range(words: Sequence[Word], at: int) -> bool:
    """The dash of «40—70%»."""
    return (
        0 < at < len(words) - 1
        and all(words[near].end == words[near + 1].start for near in (at - 1, at))
        and words[at + 1].text[0].isdigit()
    )


def _quoted(words: Sequence[Word]) -> Iterator[range]:
    """The insides of titles and brackets."""
    opened: int | None = None
    for at, word in enumerate(words):
        if opened is not None and word.text == QUOTES[words[opened].text]:
            if at - opened <= LONGEST_QUOTED and words[opened - 1].text != ":":
                yield range(opened + 1, at + 1)
            opened = None
        elif opened is None and word.text in QUOTES:
            opened = at


def needs_previous(words: Sequence[Word], before: range, clause: range, language: Language) -> bool:
    """As after «не факт, что» or "I don't think", or where the clause only describes a noun."""
    opening = words[clause.start : clause.start + 2]
    if any(word.lemma in DEPENDENT or word.form in DEPENDENT for word in opening):
        return True
    first, last = opening[0], words[before.stop - 1]
    if last.text == "," and "PRTF" in first.tags and first.lemma not in ("дать", "указать"):
        return True
    if language == "ru" and last.text == "," and not _has_predicate(words, clause):
        return "GRND" in first.tags or first.form in ("или", "и")
    is_lead_in = first.form in listed("subjects", "en") and not last.is_mark
    is_negated = any(is_negation(words[at], language) for at in before[: -1 if is_lead_in else -2])
    if language == "ru" and first.form in ("чтобы", "чтоб"):
        return True
    return is_negated and (is_lead_in or first.form in COMPLEMENTS)


def needs_next(
    words: Sequence[Word], kept: Sequence[range], after: range, language: Language
) -> bool:
    """Whether the clauses kept break off: at «сказали», at «за то», or inside an "if"."""
    first, following = words[kept[0].start], words[after.start]
    opens_dependent = first.form in listed("dependent_openers", language)
    if opens_dependent and not any(_is_main(words, clause, language) for clause in kept[1:]):
        return words[kept[-1].stop - 1].text not in ".?!"
    spoken = [words[at] for at in kept[-1] if not words[at].is_mark]
    if language != "ru" or not spoken:
        return False
    if following.lemma in listed("subordinators", "ru"):
        is_reported = following.form in COMPLEMENTS and bool(spoken[-1].tags & PREDICATES)
        return is_reported or spoken[-1].lemma in POINTERS or spoken[-1].form in POINTERS
    return words[kept[-1].stop - 1].text in "—–:" and not any(
        says(words[clause.start : clause.stop]) for clause in kept
    )


def _is_main(words: Sequence[Word], clause: range, language: Language) -> bool:
    first = words[clause.start]
    if first.lemma in listed("subordinators", language) or first.form in ("и", "или", "and", "or"):
        return False
    return _has_predicate(words, clause) if language == "ru" else len(clause) > 3


def _has_predicate(words: Sequence[Word], clause: range) -> bool:
    return any(words[at].tags & PREDICATES for at in clause)


def says(part: Sequence[Word]) -> bool:
    """It has a predicate, or a figure that serves as one."""
    return any(word.tags & PREDICATES or word.text[0].isdigit() for word in part)
