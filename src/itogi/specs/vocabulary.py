"""The words of purchases: cues, units, brands, and the things that people buy."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cache, lru_cache

from itogi.language.lexicon import table
from itogi.language.words import LATIN, Word, fold, parses, split_words
from itogi.okpd2.classifier import everyday_names
from itogi.okpd2.query import head_of, noun_lemma

WORDS = table("purchases", "ru")
# А4, М500, ОП-5, R16, 2U: a size or a grade, and no maker's name.
GRADE = re.compile(
    r"(?:[^\W\d]{1,2}|аи|пвх)-?\d{1,3}|ввг[\w-]*|\d{1,2}[a-z]|\d{3}/\d\d", re.IGNORECASE
)


@dataclass(frozen=True)
class Unit:
    symbol: str
    pattern: re.Pattern[str]
    kind: str
    measures: str
    okei_name: str


UNITS = [
    Unit(symbol, re.compile(rf"(?:{pattern})(?!\w)", re.IGNORECASE), *rest)
    for symbol, (pattern, *rest) in WORDS["units"].items()
]


@cache
def cue(name: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w)(?:{WORDS[name]})(?!\w)", re.IGNORECASE)


def says(text: str, *cues: str) -> bool:
    return any(cue(name).search(fold(text)) for name in cues)


@cache
def lemmas(name: str) -> frozenset[str]:
    return frozenset(WORDS[name].split())


def unit_at(text: str, offset: int = 0) -> tuple[Unit, int] | None:
    """The longest one that starts there, and its end."""
    found = ((unit, match.end()) for unit in UNITS if (match := unit.pattern.match(text, offset)))
    return max(found, key=lambda pair: pair[1], default=None)


@lru_cache(maxsize=20_000)
def unit_named(text: str) -> Unit | None:
    text = text.strip()
    exact = next((one for one in UNITS if text and text in (one.symbol, one.okei_name)), None)
    found = unit_at(text)
    return exact or (found[0] if found and found[1] == len(text) else None)


@cache
def known_things() -> Counter[str]:
    """How many everyday names each noun heads."""
    goods = (name for code, name in everyday_names() if code < "33" or code.startswith("58"))
    heads = (head_of(split_words(" ".join(name.split()[:3]))) for name in goods)
    named = [*(noun_lemma(head) or head.form for head in heads if head), *WORDS["formal"]]
    others = lemmas("not_things") | lemmas("attributes")
    return Counter(one for one in (*named, "мфу", "ибп", "ssd", "hdd") if one not in others)


@cache
def medicines() -> frozenset[str]:
    return frozenset(fold(name) for code, name in everyday_names() if code.startswith("21.20.10"))


def is_brand(word: Word) -> bool:
    forms = {word.form, word.lemma, *(one.normal_form for one in parses(word.form)[:3])}
    return not forms.isdisjoint(lemmas("brands"))


def is_technical(word: Word) -> bool:
    return word.form in lemmas("technical") or bool(GRADE.fullmatch(word.form))


def may_be_a_name(word: Word) -> bool:
    """Of a maker, a supplier or a model. A sentence's first word has its capital anyway."""
    if is_brand(word):
        return True
    if word.is_mark or is_technical(word) or word.form[0].isdigit() or unit_named(word.text):
        return False
    if LATIN.match(word.form):
        return len(word.form) > 1
    if word.text.istitle() and word.lemma in known_things():  # a list's line may start anywhere
        return False
    is_abbreviation = word.text.isupper() and len(word.text) <= 5
    is_inner_capital = any(map(str.isupper, word.text[1:])) and not word.text.isupper()
    return is_inner_capital or (word.start > 0 and word.text[0].isupper() and not is_abbreviation)
