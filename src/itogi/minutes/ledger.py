"""From a transcript to its items."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date

from itogi.domain.document import Item
from itogi.minutes.chooser import Choosers
from itogi.minutes.entries import Scribe
from itogi.minutes.labels import LEDGER_KINDS
from itogi.minutes.link import link
from itogi.minutes.points import key_points
from itogi.minutes.reconcile import reconcile
from itogi.minutes.spot import Spot
from itogi.minutes.talk import Talk


def write_ledger(
    talk: Talk, spots: Sequence[Spot], choosers: Choosers, today: date | None
) -> tuple[Item, ...]:
    scribe = Scribe(talk, spots, choosers, today)
    items: list[Item] = []
    taken: set[Spot] = set()
    for kind in LEDGER_KINDS:
        threads = link(talk, spots, kind, choosers)
        settled = reconcile(talk, spots, threads, choosers[kind])
        members = frozenset(spot for thread in settled for spot in thread.spots)
        items += [scribe.entry(thread, status, members) for thread, status in settled.items()]
        taken |= {thread.ending for thread in settled if thread.ending and kind != "question"}
        taken |= {spot for spot in members if spot[f"{kind}.about"] < 0.5}
    items += map(scribe.point, key_points(talk, spots, taken))
    return tuple(_numbered(items))


def _numbered(items: Sequence[Item]) -> Iterator[Item]:
    counts: Counter[str] = Counter()
    for item in sorted(items, key=lambda item: item.evidence[0].segment):
        counts[item.kind] += 1
        yield item.model_copy(update={"id": f"{item.kind[0]}{counts[item.kind]}"})
