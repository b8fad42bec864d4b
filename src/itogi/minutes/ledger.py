"""From a transcript's scored sentences to its items."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from itogi.domain.document import Item, Kind
from itogi.minutes.entries import Scribe
from itogi.minutes.labels import LEDGER_KINDS
from itogi.minutes.link import link
from itogi.minutes.points import key_points
from itogi.minutes.reconcile import reconcile, standing_chances
from itogi.minutes.spot import Spot
from itogi.minutes.threads import Thread


@dataclass(frozen=True)
class Ledger:
    """`chances` has each thread's chance of standing. `kept` has those that became items."""

    scribe: Scribe
    items: tuple[Item, ...]
    chances: dict[Thread, float]
    kept: dict[Thread, Item]

    def entry(self, thread: Thread) -> Item:
        """The item that a thread was, or would have been."""
        if thread in self.kept:
            return self.kept[thread]
        others = frozenset(
            spot for one in self.kept if one.kind == thread.kind for spot in one.spots
        )
        return self.scribe.entry(thread, "open", others)


def write_ledger(scribe: Scribe) -> Ledger:
    talk, spots, choosers = scribe.talk, scribe.spots, scribe.choosers
    chances: dict[Thread, float] = {}
    kept: dict[Thread, Item] = {}
    taken: set[Spot] = set()
    for kind in LEDGER_KINDS:
        standing = standing_chances(talk, spots, link(talk, spots, kind, choosers), choosers[kind])
        settled = reconcile(standing)
        members = frozenset(spot for thread in settled for spot in thread.spots)
        chances |= standing
        kept |= {
            thread: scribe.entry(thread, status, members) for thread, status in settled.items()
        }
        taken |= {thread.ending for thread in settled if thread.ending and kind != "question"}
        taken |= {spot for spot in members if spot[f"{kind}.about"] < 0.5}
    points = map(scribe.point, key_points(talk, spots, taken))
    return Ledger(scribe, (*kept.values(), *points), chances, kept)


def in_order(items: Iterable[Item]) -> list[Item]:
    return sorted(items, key=lambda item: item.evidence[0].segment)


def numbered(items: Iterable[Item]) -> Iterator[Item]:
    counts: Counter[Kind] = Counter()
    for item in items:
        counts[item.kind] += 1
        yield item.model_copy(update={"id": f"{item.kind[0]}{counts[item.kind]}"})
