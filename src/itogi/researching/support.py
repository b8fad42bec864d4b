"""How much of a report `check` supports, against the pages that it cites."""

from collections.abc import Iterator, Mapping, Sequence

from itogi.checking.layout import Entry, Summary
from itogi.checking.pipeline import check_embedded
from itogi.checking.witness import Witness
from itogi.domain.document import Item
from itogi.encoder.model import Encoder
from itogi.language.words import detect_language
from itogi.search.passages import Text

# The judge reads this many segments on either side of a quote.
AROUND = 2


def verdicts(items: Sequence[Item], texts: Mapping[str, Text], encoder: Encoder) -> Iterator[bool]:
    """One for each claim that can be judged. A line that cites nothing is unsupported."""
    yield from (False for item in items if not item.evidence)
    for name, text in texts.items():
        own = [item for item in items if item.evidence and item.evidence[0].source == name]
        own = [item for item in own if detect_language(item.text) == text.source.language]
        quoted = (one.segment for item in own for one in item.evidence if one.source == name)
        near = {at + step for at in quoted for step in range(-AROUND, AROUND + 1)}
        segments = tuple(one for one in text.source.segments if one.id in near)
        if own:
            witness = Witness(text.source.model_copy(update={"segments": segments}), encoder)
            summary = Summary([Entry(line, item.text) for line, item in enumerate(own)])
            claims = check_embedded(summary, witness).claims
            yield from (claim.supported for claim in claims if claim.supported is not None)
