"""What a job may be asked to do. No field can name a path or a model's address."""

import datetime
from typing import Annotated, Literal

from pydantic import ConfigDict, Field, TypeAdapter

from itogi.app.long_texts import MOST_PAGES, USUAL_PAGES
from itogi.app.specifications import MOST_CHARACTERS
from itogi.app.use_cases import Strategy
from itogi.digests.request import LEAST_WORDS, LONGEST_QUESTION, MOST_WORDS, USUAL_WORDS
from itogi.domain.source import Frozen, Language
from itogi.llm.tier import Reading

MOST_PASTED, MOST_URLS, MOST_REPEATS = 2_000_000, 20, 10
Key = Annotated[str, Field(pattern="^[0-9a-f]{8}$")]
Name = Annotated[str, Field(min_length=1, max_length=200)]
Day = Annotated[datetime.date, Field(ge=datetime.date(1900, 1, 1), le=datetime.date(2200, 1, 1))]
Pasted = Annotated[str | None, Field(max_length=MOST_PASTED)]
Question = Annotated[str, Field(min_length=1, max_length=LONGEST_QUESTION)]
Length = Annotated[int, Field(ge=LEAST_WORDS, le=MOST_WORDS, description="In words.")]
Url = Annotated[str, Field(pattern=r"^(?:https?|HTTPS?)://\S+$", max_length=2000)]


class Asked(Frozen):
    """A field that we do not know is refused, and never passed over."""

    model_config = ConfigDict(extra="forbid")


class _Order(Asked):
    tier: Name = Field(default="auto", description="One that `GET /tiers` lists.")


class MinutesOrder(_Order):
    """One job for the text, and one for each file."""

    kind: Literal["minutes"]
    text: Pasted = None
    title: Name | None = None
    date: Day | None = None
    language: Language | None = None
    strategy: Strategy = "ledger"
    reading: Reading | None = None
    speakers: dict[Name, Name] = Field(default={}, max_length=200, description="Label to name.")


class DigestOrder(_Order):
    """One digest of the text, the files and the pages together."""

    kind: Literal["digest"]
    text: Pasted = None
    urls: tuple[Url, ...] = Field(default=(), max_length=MOST_URLS)
    focus: Question | None = None
    words: Length = USUAL_WORDS


class ResearchOrder(_Order):
    """A report from the files, and from the web if asked."""

    kind: Literal["research"]
    question: Question
    web: bool = Field(default=False, description="Send queries to the server's search engine.")
    pages: int = Field(default=USUAL_PAGES, ge=1, le=MOST_PAGES)
    words: Length = USUAL_WORDS


class SpecOrder(_Order):
    """A specification from a file or a stored meeting, from the text, or from both."""

    kind: Literal["spec"]
    text: str | None = Field(default=None, max_length=MOST_CHARACTERS)
    meeting: Key | None = None
    ranges: bool = False


class BenchOrder(_Order):
    """Each of `tiers` under each strategy, over the files or else the bundled corpus.

    `tier` is the judge's; `lite` is the embedded judge.
    """

    kind: Literal["bench"]
    tier: Name = "lite"
    tiers: tuple[Name, ...] = Field(default=("lite",), min_length=1, max_length=10)
    strategies: tuple[Strategy, ...] = Field(default=("ledger",), min_length=1, max_length=4)
    reading: Reading | None = None
    raw: bool = False
    only: tuple[Annotated[str, Field(pattern=r"^[\w*?][\w*? .-]{0,99}$")], ...] = Field(
        default=(), max_length=100, description="Patterns of the meetings' names."
    )
    repeat: int = Field(default=1, ge=1, le=MOST_REPEATS)
    timeout: float | None = Field(default=None, gt=0, le=86400)


Order = Annotated[
    MinutesOrder | DigestOrder | ResearchOrder | SpecOrder | BenchOrder, Field(discriminator="kind")
]
ORDERS: TypeAdapter[Order] = TypeAdapter(Order)
