"""Candidates for a digest, and the choice among them that repeats nothing."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from itogi.domain.document import Item
from itogi.domain.source import Language, Source
from itogi.language.numerals import find_numbers
from itogi.language.polarity import is_negation
from itogi.language.words import detect_language, split_words
from itogi.minutes.wording.tidy import capitalised, tidy, write
from itogi.search.index import terms_of
from itogi.search.passages import Said
from itogi.search.statements import Statement

OPENING = re.compile(
    r"(?:[—–•\u00ad-]+|\d+(?:[.-]\d+)*[.)]|\d+(?:\.\d+)+(?=\s+[А-ЯA-Z][а-яa-z])|[а-яa-z]\))\s+"
)
FOOTNOTE = re.compile(r"\[\d{1,3}\]")
WHOLE_ENDING = re.compile(r"[.!?…;][\"»”)']*$")
# Two lines say one thing if they share this much of the shorter one's terms, and their figures.
SAME_TERMS = 0.75


def words_in(item: Item) -> int:
    return len(item.text.split())


def worded(said: Said, language: Language) -> str:
    """Speech loses its noise. Writing stays as written, bar a list's mark."""
    text = " ".join(FOOTNOTE.sub("", said.text).split())
    segment = said.pieces[0].segment
    if segment.speaker or segment.start is not None:
        return capitalised(write(tidy(split_words(text), language)) or text)
    opening = OPENING.match(text)
    text = text[opening.end() :] if opening else text
    is_rest = said.pieces[0].start > 0 and text[:1].islower()
    is_cut = said.pieces[-1].end < len(said.pieces[-1].segment.text) and not WHOLE_ENDING.search(
        text
    )
    # A list's opening, with none of its items or only the first.
    is_cut |= text.endswith(":") or (text.endswith(";") and said.pieces[0].text.endswith(":"))
    text = text.rstrip(",;: ") or text
    return ("…" + text if is_rest else capitalised(text or said.text)) + "…" * is_cut


def as_point(said: Said, language: Language) -> Item:
    return Item(id="", kind="point", text=worded(said, language), evidence=said.evidence)


def point_of(one: Statement, language: Language) -> Item:
    if one.is_row:
        return Item(id="", kind="point", text=capitalised(one.text), evidence=one.said.evidence)
    return as_point(one.said, language)


@dataclass
class Chosen:
    """A repeat adds its quote to the line that it repeats."""

    items: list[Item] = field(default_factory=list)
    _terms: list[frozenset[str]] = field(default_factory=list)

    @property
    def words(self) -> int:
        return sum(map(words_in, self.items))

    def add(self, item: Item) -> bool:
        """Whether it was new."""
        own = frozenset(terms_of(item.text))
        for at, other in enumerate(self._terms):
            if _is_repeat(item, own, self.items[at], other):
                first = self.items[at]
                files = {one.source for one in first.evidence}
                added = [one for one in item.evidence[:1] if one.source not in files]
                self.items[at] = first.model_copy(update={"evidence": (*first.evidence, *added)})
                return False
        self.items.append(item)
        self._terms.append(own)
        return True


def _is_repeat(item: Item, own: frozenset[str], other: Item, theirs: frozenset[str]) -> bool:
    if item.evidence[:1] == other.evidence[:1] and item.kind == other.kind == "point":
        return bool(item.evidence) or item.text == other.text
    if len(own & theirs) < SAME_TERMS * max(min(len(own), len(theirs)), 2):
        return False
    # Lines of one form with another figure, name or "not" are two facts.
    return (item.owner, item.due) == (other.owner, other.due) and _marks(item) <= _marks(other)


def _marks(item: Item) -> set[str]:
    words, language = split_words(item.text), detect_language(item.text)
    marks = {str(number.value) for number in find_numbers(words, language)}
    marks |= {word.stem for word in words[1:] if not word.text[0].islower() and not word.is_mark}
    return marks | {f"denies: {any(is_negation(word, language) for word in words)}"}


def in_order(items: Iterable[Item], files: Sequence[str] = ()) -> list[Item]:
    def place(item: Item) -> tuple[int, int]:
        first = item.evidence[0]
        return files.index(str(first.source)) if files else 0, first.segment

    return sorted(items, key=place)


def as_written(items: Iterable[Item], source: Source) -> list[Item]:
    """One text's lines, in order within a paragraph too."""
    texts = {one.id: one.text for one in source.segments}

    def place(item: Item) -> tuple[int, int]:
        first = item.evidence[0]
        return first.segment, texts[first.segment].find(first.quote)

    return sorted(items, key=place)
