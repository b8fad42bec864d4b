"""Which parts of a text a digest draws on."""

from collections.abc import Iterable
from itertools import accumulate

from itogi.domain.document import Item
from itogi.domain.source import Source

FIFTHS = 5


def lines_by_fifth(items: Iterable[Item], source: Source) -> list[int]:
    """By each supported line's strongest quote."""
    ends = list(accumulate(len(one.text) for one in source.segments))
    counts = [0] * FIFTHS
    for first in (item.evidence[0] for item in items if item.supported and item.evidence):
        text = source.segments[first.segment].text
        offset = ends[first.segment] - len(text) + max(text.find(first.quote), 0)
        counts[FIFTHS * offset // ends[-1]] += 1
    return counts
