"""Several files' digests as one, with no model."""

import math
from collections.abc import Mapping, Sequence
from itertools import zip_longest

from itogi.digests.points import Chosen, in_order, words_in
from itogi.domain.document import Item

WEIGHTY = ("decision", "task")
# A paper's sum, quantity and deadline are short, and may take the digest this far past its length.
WITH_PARTICULARS = 1.25


def combined(
    digests: Mapping[str, Sequence[Item]], sizes: Mapping[str, int], words: int
) -> list[Item]:
    """Each digest is in order of merit. Every file gets a line, even past the length."""
    waiting = {name: list(items) for name, items in digests.items() if items}
    chosen, spent = Chosen(), dict.fromkeys(waiting, 0)
    while waiting and (chosen.words < words or not all(spent[name] for name in waiting)):
        # Twice the text deserves more lines, though not twice as many.
        name = min(waiting, key=lambda one: spent[one] / math.log(sizes[one] + 10) ** 2)
        item = waiting[name].pop(0)
        spent[name] += words_in(item) if chosen.add(item.model_copy(update={"topic": name})) else 1
        if not waiting[name]:
            del waiting[name]
    for turn in zip_longest(
        *([(name, one) for one in waiting[name] if _is_particular(one)] for name in waiting)
    ):
        for name, item in filter(None, turn):
            if chosen.words + words_in(item) <= WITH_PARTICULARS * words:
                chosen.add(item.model_copy(update={"topic": name}))
    return in_order(chosen.items, list(digests))


def _is_particular(item: Item) -> bool:
    first = item.evidence[0]
    return item.kind == "fact" and not first.speaker and first.start is None


def spread(items: Sequence[Item]) -> list[Item]:
    """Reordered so that any first few come from all over the text; a meeting's outcomes first."""

    def turn(at: int) -> tuple[bool, str]:
        return items[at].kind not in WEIGHTY, f"{at:016b}"[::-1]

    return [items[at] for at in sorted(range(len(items)), key=turn)]
