"""Word lists, kept as data in `lists/<topic>.<language>.toml`."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from itogi.domain.source import Language


@cache
def table(topic: str, language: Language) -> dict[str, Any]:
    path = files("itogi.language") / "lists" / f"{topic}.{language}.toml"
    return tomllib.loads(path.read_text("utf-8"))


@cache
def listed(name: str, language: Language) -> frozenset[str]:
    """A list from `words.<language>.toml`; `_` joins the words of a phrase."""
    return frozenset(entry.replace("_", " ") for entry in table("words", language)[name].split())
