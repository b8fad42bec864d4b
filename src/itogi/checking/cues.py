"""The word classes and the reasons of `checking.<language>.toml`."""

import re
from functools import cache

from itogi.domain.source import Language
from itogi.language.lexicon import table
from itogi.language.words import Word


def is_cue(word: Word, name: str, language: Language) -> bool:
    return _pattern(name, language).fullmatch(word.form) is not None


def reason(key: str, language: Language, **values: object) -> str:
    return str(table("checking", language)["reasons"][key]).format(**values)


@cache
def _pattern(name: str, language: Language) -> re.Pattern[str]:
    return re.compile(table("checking", language)[name])
