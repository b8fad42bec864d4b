"""A quote, and where it stands."""

from itogi.domain.source import Located


class Evidence(Located):
    """`quote` is an exact substring of the segment."""

    segment: int
    speaker: str | None
    start: float | None
    quote: str
