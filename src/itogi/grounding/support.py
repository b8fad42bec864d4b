"""Whether a wording says only what its quotes say."""

import re
from collections.abc import Sequence
from itertools import pairwise

from itogi.domain.source import Language
from itogi.language.numerals import find_numbers
from itogi.language.polarity import DENIAL_REACH, conditions, negations
from itogi.language.words import Word, content_stems, is_content, split_words


def is_supported(text: str, quotes: Sequence[str], language: Language) -> bool:
    """Every figure and capitalised name in the text is in the quotes."""
    written, said = split_words(text), split_words(" ".join(quotes))
    stems = {word.stem for word in said}
    names = (
        word
        for before, word in pairwise(written)
        if word.text[0].isupper() and before.text not in ".—"
    )
    return _figures(written, language) <= _figures(said, language, with_parts=True) and all(
        word.stem in stems for word in names
    )


def keeps_sense(wording: Sequence[Word], said: Sequence[Word], language: Language) -> bool:
    """No negation or condition of the words said is missing from the wording."""
    return _limits(said, language) <= _limits(wording, language)


def _limits(words: Sequence[Word], language: Language) -> set[str]:
    places = [*negations(words, language), *(place.start for place in conditions(words, language))]
    return {words[at].form for at in places}


def _figures(words: Sequence[Word], language: Language, with_parts: bool = False) -> set[str]:
    """Significant digits, so that «120 тыс.» agrees with «120 000»."""
    values = [number.value for number in find_numbers(words, language)]
    if with_parts:
        values += [number.value for word in words for number in find_numbers([word], language)]
    return {re.sub(r"\D", "", format(value, "f")).strip("0") for value in values}


def drops_a_denial(
    wording: Sequence[Word], said: Sequence[Sequence[Word]], language: Language
) -> bool:
    """For a free paraphrase: it plainly states what the sentences only ever deny."""
    if any(True for _ in negations(wording, language)):
        return False
    denied, stated = set[str](), set[str]()
    for words in said:
        content = [at for at, word in enumerate(words) if is_content(word, language)]
        places = {
            next((at for at in content if 0 < at - negation <= DENIAL_REACH), None)
            for negation in negations(words, language)
        }
        for at in content:
            (denied if at in places else stated).add(words[at].root)
    return not (denied - stated).isdisjoint(content_stems(wording, language))
