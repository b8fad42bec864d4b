"""One claim set beside the source: where it is spoken of, and what may be wrong with it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from itogi.checking.assertion import Assertion, Doer
from itogi.checking.cues import reason
from itogi.checking.witness import Found, Kept, Witness, word_pairs
from itogi.domain.check import Flaw

PASSAGE = 3
# An item of the ledger that fits less than this is about something else.
SAME_ITEM, SHARE_OF_BEST = 0.3, 0.6


@dataclass(frozen=True)
class Part:
    """One thing that may be wrong: the signs, what to say if it is, and the sentences to quote.

    `is_refuted` needs no weighing: the figure or the day is nowhere in the source.
    """

    flaw: Flaw
    signs: dict[str, float]
    complaint: str
    sentences: tuple[int, ...] = ()
    is_checkable: bool = True
    is_refuted: bool = False


@dataclass(frozen=True)
class Inquiry:
    claim: Assertion
    witness: Witness
    found: Found

    @cached_property
    def stating(self) -> list[int]:
        return self.witness.record.filled_out([self.found.best], self.claim.subject)

    @cached_property
    def pairs(self) -> set[tuple[str, str]]:
        """Words in the same order show that a claim keeps who did what to whom."""
        return word_pairs(self.claim.line.sentence.words, self.witness.language)

    def say(self, key: str, **values: object) -> str:
        return reason(key, self.witness.language, **values)

    def stems(self, numbers: Iterable[int]) -> frozenset[str]:
        return frozenset[str]().union(*(self.witness.lines[number].stems for number in numbers))

    def item(self, is_meant: Callable[[Kept], object]) -> tuple[float, Kept | None]:
        """The best-fitting such item, and by how much it passes for the claim's own."""
        fits = self.found.items
        best = max(filter(is_meant, fits), key=fits.__getitem__, default=None)
        least = max(SAME_ITEM, SHARE_OF_BEST * float(self.found.fit.max()))
        return (max(fits[best] - least, 0), best) if best else (0.0, None)

    def times_set_by(self, doers: Iterable[Doer]) -> Iterator[int]:
        """The sentences in which one of them names a time that the claim has."""
        people, lines = {name for one in doers for name in one.people}, self.witness.lines
        for at, said in self.witness.times.items():
            is_theirs = lines[at].sentence.speaker in people or people & lines[at].people
            if is_theirs and any(own.agrees_with(one) for own in self.claim.times for one in said):
                yield at

    def nearest(self, numbers: Iterable[int]) -> tuple[float, tuple[int, ...]]:
        """The nearness of the nearest, and that sentence."""
        near = self.found.nearness
        best = max(numbers, key=near.__getitem__, default=None)
        return (0.0, ()) if best is None else (float(near[best]), (best,))


def pairs_shared(own: set[tuple[str, str]], said: set[tuple[str, str]]) -> float:
    return len(own & said) / len(own) if own else 0.0
