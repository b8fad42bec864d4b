"""A team's terms, however they were spoken or misheard."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from itogi.domain.source import Term
from itogi.language.names import cases
from itogi.language.words import CYRILLIC, Word, split_words


class Glossary:
    def __init__(self, terms: Sequence[Term]) -> None:
        self._by_first_word: dict[str, list[tuple[list[set[str]], Term]]] = defaultdict(list)
        for term in terms:
            # A Russian word put in place of a declined one would be in the wrong case.
            fits_any_case = not re.search("[а-яё]", term.term)
            for words in filter(None, map(split_words, (term.term, *term.said))):
                forms = [
                    cases(word.form) if fits_any_case and CYRILLIC.match(word.form) else {word.form}
                    for word in words
                ]
                for first in forms[0]:
                    self._by_first_word[first].append((forms, term))

    def respell(self, text: str) -> str:
        for words, term in reversed(list(self._find(text))):
            start, end = words[0].start, words[-1].end
            # The term's own letters in lower case may be a common word: Go, Swift, Мир.
            if text[start:end].lower() != term.term.lower():
                opening = (
                    term.term[0].upper() if not start and term.term.islower() else term.term[0]
                )
                text = f"{text[:start]}{opening}{term.term[1:]}{text[end:]}"
        return text

    def explaining(self, texts: Iterable[str]) -> tuple[Term, ...]:
        """The terms in the texts that have a meaning to show."""
        used = dict.fromkeys(term for text in texts for _, term in self._find(text))
        return tuple(Term(term=one.term, meaning=one.meaning) for one in used if one.meaning)

    def _find(self, text: str) -> Iterator[tuple[Sequence[Word], Term]]:
        words, at = split_words(text) if self._by_first_word else (), 0
        while at < len(words):
            fitting = [
                (words[at : at + len(forms)], term)
                for forms, term in self._by_first_word.get(words[at].form, ())
                if len(forms) <= len(words) - at
                and all(word.form in some for word, some in zip(words[at:], forms, strict=False))
            ]
            longest = max(fitting, key=lambda found: len(found[0]), default=None)
            if longest:
                yield longest
            at += len(longest[0]) if longest else 1
