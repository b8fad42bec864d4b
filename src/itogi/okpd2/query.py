"""What a purchase's name says about its code."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from itogi.language.lexicon import table
from itogi.language.words import CYRILLIC, Word, fold, is_content, parses, split_words

WORDS = table("purchases", "ru")
SUPPLY = re.compile(rf"^\W*(?:на )?(?:{WORDS['supply']})(?: и (?:\w+))?\b\W*(?:товар\w*\W+)?", re.I)
SERVICE = re.compile(rf"^\W*(?:на )?(?:{WORDS['service_opening']})\b\W*(?:(?:по|на) )?", re.I)
# What follows says who it is for, where and when, and not what it is.
TAIL = re.compile(rf"\s(?:{WORDS['tail']})\b.*", re.IGNORECASE | re.DOTALL)
QUOTED = re.compile(r"«[^«»]*»|\"[^\"]*\"")
SERVICE_HEADS = frozenset(WORDS["services"].split()) | frozenset(WORDS["works"].split())
EMPTY_HEADS = frozenset(WORDS["empty_heads"].split())
NOISE = frozenset(WORDS["noise"].split())
MOST_WORDS = 14


@dataclass(frozen=True)
class Query:
    """`text` has no brands or sizes. `head` is the stem of the noun that names the thing."""

    text: str
    terms: tuple[str, ...]
    head: str | None
    is_service: bool


def query_of(name: str) -> Query:
    name = " ".join(name[:1000].split())
    bare = SERVICE.sub("", SUPPLY.sub("", name))
    words = _kept(QUOTED.sub(" ", TAIL.sub("", bare))) or _kept(bare) or _kept(name)
    words = words or [one for one in split_words(name) if not one.is_mark]
    head = head_of(words)
    is_service = bool(SERVICE.match(name)) or bool(head and noun_lemma(head) in SERVICE_HEADS)
    text = " ".join(one.text.lower() for one in words[:MOST_WORDS])
    return Query(text, terms_of(words[:MOST_WORDS]), stem_of(head) if head else None, is_service)


def _kept(text: str) -> list[Word]:
    return [
        word
        for word in split_words(re.sub(r"(?<=[а-яё])[-/](?=\d)", " ", text))
        if (
            CYRILLIC.match(word.form) and word.form not in NOISE and not re.search(r"\d", word.form)
        )
        or word.form in WORDS["latin_things"].split()
    ]


def terms_of(words: Sequence[Word]) -> tuple[str, ...]:
    content = (word for word in words if is_content(word, "ru") or _is_noun(word))
    return tuple(dict.fromkeys(stem_of(word) for word in content if word.lemma not in NOISE))


def stem_of(word: Word) -> str:
    """In a name a word is a noun if it can be one: «клей», «мыло», «стекло»."""
    lemma = noun_lemma(word) if not word.tags & {"NOUN", "ADJF"} else None
    return split_words(lemma)[0].stem if lemma else word.stem


def noun_lemma(word: Word) -> str | None:
    nouns = (one for one in parses(word.form) if "NOUN" in one.tag and "Abbr" not in one.tag)
    return next((fold(one.normal_form) for one in nouns), None) if len(word.form) > 2 else None


def _is_noun(word: Word) -> bool:
    is_other = word.tags & {"ADJF", "PRTF", "PREP", "CONJ", "PRCL", "NPRO"}
    return not is_other and bool(CYRILLIC.match(word.form) and noun_lemma(word))


def head_of(words: Sequence[Word]) -> Word | None:
    """«Набор ключей» is about keys."""
    nouns = list(filter(_is_noun, words[:6]))
    return next((one for one in nouns if noun_lemma(one) not in EMPTY_HEADS), None) or next(
        iter(nouns), None
    )
