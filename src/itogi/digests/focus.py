"""A digest with no model, on one question: the sentences that bear on it, wherever they are."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from itogi.digests.particulars import is_furniture
from itogi.digests.points import Chosen, point_of
from itogi.domain.document import Item
from itogi.search.library import Library, Match, query_terms
from itogi.search.passages import Text
from itogi.search.statements import Statements

PARTS = re.compile(r"[,;:?\n]|\. | и | and | или | or ")
MOST_PARTS = 16
PASSAGES_A_HUNDRED_WORDS = 10
# A sentence under the first merit is not about the focus, and neither is one far below the best.
RELEVANT, SHARE_OF_BEST = 0.24, 0.5


def focused(library: Library, focus: str, words: int, ledger: Sequence[Item] = ()) -> list[Item]:
    """A focus that lists several things is searched for each, and each gets its turn."""
    parts = [part.strip() for part in PARTS.split(focus) if query_terms(part)]
    queries = list(dict.fromkeys([focus, *(parts if len(parts) > 1 else ())]))[:MOST_PARTS]
    top = max(PASSAGES_A_HUNDRED_WORDS * words // 100, 20)
    whole, *each = (
        list(_relevant(library.matches(one, top if one == focus else top // 2))) for one in queries
    )
    merits = {(one.text, one.number): one.merit for one in whole}
    for some in each:
        some.sort(key=lambda one: -one.merit - merits.get((one.text, one.number), 0) / 2)
    turns = [one for turn in zip_longest(*each, whole) for one in turn if one]
    leaders = [some[0] for some in each if some]
    told = {quote: item for item in ledger if item.kind != "point" for quote in item.evidence}
    chosen, statements = Chosen(), dict[Text, Statements]()
    for match in [*leaders, *(one for pair in zip_longest(whole, turns) for one in pair if one)]:
        item = next((told[one] for one in match.said.evidence if one in told), None)
        if chosen.words < words and (item is None or item.status == "open"):
            whole_one = statements.setdefault(match.text, Statements(match.text)).at(match.number)
            if item or not is_furniture(whole_one):
                chosen.add(item or point_of(whole_one, match.text.source.language))
    return chosen.items


def _relevant(matches: Sequence[Match]) -> Iterator[Match]:
    least = max(RELEVANT, SHARE_OF_BEST * matches[0].merit) if matches else 0
    for match in matches:
        said = match.said
        is_heading = said.pieces[0].segment.text == said.pieces[0].segment.heading
        if match.merit >= least and len(said.terms) > 1 and not is_heading:
            yield match
