"""From a transcript's scored sentences to its items."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from itogi.domain.document import Item, Kind
from itogi.minutes.entries import Scribe
from itogi.minutes.labels import LEDGER_KINDS
from itogi.minutes.link import link
from itogi.minutes.overrides import overridden
from itogi.minutes.points import key_points
from itogi.minutes.reconcile import reconcile, runners_up, standing_chances
from itogi.minutes.spot import Spot
from itogi.minutes.threads import Thread
from itogi.minutes.votes import find_votes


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
    votes = list(find_votes(scribe.spots))
    scribe = replace(scribe, spots=overridden(scribe.spots, votes))
    talk, spots, choosers = scribe.talk, scribe.spots, scribe.choosers
    voted = {
        Thread("decision", {spots[at]: 1.0 for at in vote.numbers}): vote.item
        for vote in votes
        if vote.item
    }
    kept, chances = dict(voted), dict.fromkeys(voted, 1.0)
    taken: set[Spot] = set()
    for kind in LEDGER_KINDS:
        standing = standing_chances(talk, spots, link(talk, spots, kind, choosers), choosers[kind])
        settled = reconcile(standing)
        unsure = runners_up(talk, standing, settled)
        settled |= dict.fromkeys(unsure, "open")
        members = frozenset(spot for thread in settled for spot in thread.spots)
        chances |= standing
        kept |= {
            thread: scribe.entry(thread, status, members) for thread, status in settled.items()
        }
        kept |= {thread: _tentative(kept[thread]) for thread in unsure}
        taken |= {thread.ending for thread in settled if thread.ending and kind != "question"}
        taken |= {spot for spot in members if spot[f"{kind}.about"] < 0.5}
    if voted:  # a body that records its votes seldom decides without one
        kept |= {
            thread: _tentative(item)
            for thread, item in kept.items()
            if item.kind == "decision" and thread not in voted
        }
    points = map(scribe.point, key_points(talk, spots, taken))
    return Ledger(scribe, (*kept.values(), *points), chances, kept)


def _tentative(item: Item) -> Item:
    return item.model_copy(update={"tentative": True})


def in_order(items: Iterable[Item]) -> list[Item]:
    return sorted(items, key=lambda item: item.evidence[0].segment)


def numbered(items: Iterable[Item]) -> Iterator[Item]:
    counts: Counter[Kind] = Counter()
    for item in items:
        counts[item.kind] += 1
        yield item.model_copy(update={"id": f"{item.kind[0]}{counts[item.kind]}"})
