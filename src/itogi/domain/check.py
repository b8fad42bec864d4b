"""What `check` hands back. The field names are the JSON format."""

from typing import Literal

from pydantic import computed_field

from itogi.domain.document import Evidence, Run
from itogi.domain.source import Frozen, Language

# What a claim gets wrong: who, how many, when, yes or no, whether it still stands, or all of it.
Flaw = Literal["person", "figure", "deadline", "negation", "state", "subject"]


class Verdict(Frozen):
    """`line` counts from 0. `supported` is None when the claim could not be judged.

    `score` is the embedded judge's chance that it is true.
    """

    line: int
    text: str
    supported: bool | None
    reason: str
    evidence: tuple[Evidence, ...] = ()
    flaw: Flaw | None = None
    score: float | None = None


class Check(Frozen):
    """`problems` names the parts of the source that could not be read."""

    format_version: Literal[1] = 1
    language: Language
    judge: str
    problems: tuple[str, ...] = ()
    run: Run = Run()
    claims: tuple[Verdict, ...] = ()

    @computed_field  # type: ignore[prop-decorator]
    @property
    def precision(self) -> float | None:
        """Of the claims that were judged."""
        judged = [one.supported for one in self.claims if one.supported is not None]
        return round(sum(judged) / len(judged), 4) if judged else None
