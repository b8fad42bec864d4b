"""The interface's words, in the reader's language."""

import datetime
import re
import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any, get_args

from starlette.requests import Request

from itogi.domain.source import Language

COOKIE = "itogi_language"


def language_of(request: Request) -> Language:
    """As it was chosen, or else as the browser prefers."""
    preferred = re.findall(r"(?:^|,)\s*([a-z]{2})", request.headers.get("accept-language", ""))
    wishes = [request.query_params.get("lang"), request.cookies.get(COOKIE), *preferred, "en"]
    known: dict[str | None, Language] = {one: one for one in get_args(Language)}
    return next(known[one] for one in wishes if one in known)


@cache
def table(language: Language) -> dict[str, Any]:
    return tomllib.loads((files("itogi.web") / "words" / f"{language}.toml").read_text("utf-8"))


@dataclass(frozen=True)
class Words:
    language: Language

    def __call__(self, key: str, **values: object) -> str:
        return str(table(self.language)["page"][key]).format(**values)

    def day(self, date: datetime.date) -> str:
        month = table(self.language)["months"][date.month - 1]
        return f"{date.day}\N{NO-BREAK SPACE}{month}\N{NO-BREAK SPACE}{date.year}"

    def term(self, english: str) -> str:
        """A step or a heading that the core names in English."""
        return str(table(self.language)["terms"].get(english, english))

    def told(self, message: str) -> str:
        """The core's messages are English. The common ones have a translation."""
        return self._replaced("messages", message)

    def reported(self, text: str) -> str:
        """A note, a cell or a reason in a bench's report."""
        return self._replaced("report", self.told(text))

    def _replaced(self, patterns: str, text: str) -> str:
        for pattern, translation in table(self.language)[patterns].items():
            text = re.sub(pattern, translation, text)
        return text
