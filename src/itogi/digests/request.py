"""What the user wants of a digest."""

from dataclasses import dataclass
from typing import Literal, get_args

from itogi.domain.errors import InputError, require

DigestStrategy = Literal["auto", "stuff", "map-reduce", "refine"]
USUAL_WORDS, LEAST_WORDS, MOST_WORDS = 300, 20, 5000
LONGEST_QUESTION, LONGEST_RULES = 2000, 6000


@dataclass(frozen=True)
class Request:
    """`focus` and `rules` go whole into every call to a model."""

    focus: str | None = None
    words: int = USUAL_WORDS
    rules: str | None = None
    strategy: DigestStrategy = "auto"

    def __post_init__(self) -> None:
        require("strategy", self.strategy, get_args(DigestStrategy))
        if not LEAST_WORDS <= self.words <= MOST_WORDS:
            raise InputError(
                f"A digest cannot have {self.words} words",
                f"Give --words from {LEAST_WORDS} to {MOST_WORDS}",
            )
        for name, limit in (("focus", LONGEST_QUESTION), ("rules", LONGEST_RULES)):
            object.__setattr__(self, name, typed(getattr(self, name), name, limit))


def typed(text: str | None, what: str, limit: int = LONGEST_QUESTION) -> str | None:
    """Text from a command line may hold bytes that are no text."""
    if text and len(text) > limit:
        raise InputError(f"The {what} is over the limit of {limit} characters", "Shorten it")
    return (text or "").encode(errors="replace").decode().strip() or None
