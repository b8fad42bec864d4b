"""Negations and conditions: the words whose loss turns a statement into another."""

from collections.abc import Iterator, Sequence

from itogi.domain.source import Language
from itogi.language.lexicon import listed
from itogi.language.words import Word, find_listed, is_content

# A negation bears on the next word that names something, if it is this near.
DENIAL_REACH = 2


def is_negation(word: Word, language: Language) -> bool:
    return word.form in listed("negations", language) or word.form.endswith("n't")


def negations(words: Sequence[Word], language: Language) -> Iterator[int]:
    """Where words are denied. A lone «нет,» and a polite «не мог бы ты» deny nothing."""
    idioms = {at for place in find_listed(words, "false_negations", language) for at in place}
    is_question = any(word.text == "?" for word in words)
    for at, word in enumerate(words):
        if not is_negation(word, language) or at in idioms:
            continue
        beside = [words[near] for near in (at - 1, at + 1) if 0 <= near < len(words)]
        is_request = is_question and {"2per", "indc", "perf"} <= beside[-1].tags
        if not is_request and not all(near.is_mark for near in beside):
            yield at


def polarities(words: Sequence[Word], language: Language) -> dict[str, bool]:
    """For the root of each word that names something, whether it is denied."""
    content = [at for at, word in enumerate(words) if is_content(word, language)]
    denied = {
        next((at for at in content if 0 < at - negation <= DENIAL_REACH), None)
        for negation in negations(words, language)
    }
    return {words[at].root: at in denied for at in content}


def conditions(words: Sequence[Word], language: Language) -> Iterator[range]:
    """Where conditions begin. Politeness ("if you could") and «если честно» are not conditions."""
    idioms = {place.start for place in find_listed(words, "false_conditions", language)}
    found = find_listed(words, "conditions", language)
    return (place for place in found if place.start not in idioms)
