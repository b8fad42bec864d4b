"""Words with their offsets, lemmas and grammar."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

import Stemmer

from itogi.domain.source import Language
from itogi.language.lexicon import listed

TOKEN = re.compile(r"\d+(?:[.,:/]\d+)+(?!\w)|\w+(?:[-'’&]\w+|\.[a-z]{2,}|[+#]+(?!\w))*|\.{3}|\S")
PAUSES = frozenset(",;:—–.?!…") | {"..."}
CYRILLIC = re.compile("[а-яё]", re.IGNORECASE)
LATIN = re.compile("[a-z]", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Word:
    """A word, number or punctuation mark. `tags` are OpenCorpora's, for Russian words."""

    text: str
    start: int
    end: int
    form: str
    lemma: str
    stem: str
    tags: frozenset[str]

    @property
    def root(self) -> str:
        """The stem cut short, so that «оплата» meets «оплатить»."""
        return self.stem[:6]

    @property
    def is_mark(self) -> bool:
        return not self.text[0].isalnum()


def fold(text: str) -> str:
    return text.lower().replace("ё", "е").replace("’", "'")


def fold_phrase(text: str) -> str:
    """Folded, with one plain space between its words."""
    return " ".join(fold(text).split())


def detect_language(text: str) -> Language:
    """Russian talk is full of Latin terms, while English talk has next to no Cyrillic."""
    return "ru" if 5 * len(CYRILLIC.findall(text)) > len(LATIN.findall(text)) else "en"


@cache
def _analyzer() -> Any:  # noqa: ANN401
    import pymorphy3

    return pymorphy3.MorphAnalyzer()


@lru_cache(maxsize=100_000)
def parses(form: str) -> tuple[Any, ...]:
    """pymorphy3's readings of a Russian word, likeliest first."""
    return tuple(_analyzer().parse(form))


@lru_cache(maxsize=100_000)
def _analyze(text: str) -> tuple[str, str, str, frozenset[str]]:
    form = fold(text)
    if not CYRILLIC.match(form):
        stem = Stemmer.Stemmer("english", 0).stemWord(form)
        return form, stem, stem, frozenset()
    best = parses(text.lower())[0]
    lemma = fold(best.normal_form)
    stem = Stemmer.Stemmer("russian", 0).stemWord(lemma)
    return form, lemma, stem, frozenset(map(str, best.tag.grammemes))


def split_words(text: str) -> tuple[Word, ...]:
    return tuple(
        Word(found[0], found.start(), found.end(), *_analyze(found[0]))
        for found in TOKEN.finditer(text)
    )


def is_content(word: Word, language: Language) -> bool:
    stop = listed("stop", language)
    return not word.is_mark and len(word.form) > 1 and not {word.form, word.lemma} & stop


def content_stems(words: Iterable[Word], language: Language) -> frozenset[str]:
    return frozenset(word.root for word in words if is_content(word, language))


@cache
def _phrases_by_first_word(name: str, language: Language) -> dict[str, list[list[str]]]:
    phrases: dict[str, list[list[str]]] = {}
    for phrase in sorted(map(str.split, listed(name, language)), key=len, reverse=True):
        phrases.setdefault(phrase[0], []).append(phrase)
    return phrases


def find_listed(words: Sequence[Word], name: str, language: Language) -> Iterator[range]:
    """The places of a list's words and phrases, longest first at each place."""
    phrases, forms, free = _phrases_by_first_word(name, language), [word.form for word in words], 0
    for start, form in enumerate(forms):
        for phrase in phrases.get(form, ()):
            if start >= free and forms[start : start + len(phrase)] == phrase:
                free = start + len(phrase)
                yield range(start, free)
