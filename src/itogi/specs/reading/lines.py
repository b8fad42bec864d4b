"""Sentences with their clauses and amounts."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from decimal import Decimal
from itertools import pairwise

from itogi.domain.evidence import Evidence
from itogi.domain.source import Segment, Source
from itogi.language.numerals import Number, find_numbers
from itogi.language.sentences import Piece, Sentence, quote, split_sentences
from itogi.language.words import Word, fold, split_words
from itogi.specs.vocabulary import WORDS, Unit, cue, may_be_a_name, says, unit_at, unit_named

GLUED = re.compile(r"(?<!\w)(?:\d+(?:[.,]\d+)?(?=([^\W\d]+)\b)|[хx×](?=\d+\b))")
# Kopecks, and a figure repeated in words, as contracts do.
BLANKED = re.compile(
    r"(?<=\d \d{3})[.,]\d\d\b|(?<=\d{3})[.,]00\b|(?<=\d )\([а-яё ]+\)|^\W*\d{1,2}[.)](?=\s)"
    r"|^\d{1,2}(?:\.\d{1,2})+(?:\.(?=\s)|(?=\s+[А-ЯЁ][а-яё]{3}))|^[а-я]\)(?=\s)"
)
SHORT_UNIT = re.compile(r"(?:\b(?:ул|д|г|кв|корп|стр|пер|просп|наб|тыс|кат|т)|\d\s?тыс)\.$")
CODED = re.compile(r"(?:№|\bкат\.?|\bкатегории) ?$")
SIZE = re.compile(r"\d+(?:[,.]\d+)?(?:\s?[хx×*]\s?\d+(?:[,.]\d+)?){1,2}")
BREAKS = frozenset(",;:()") | {"а", "но", "и", "плюс"}
LEAST_MONEY, MOST_TYPED_LINES = 1000, 300


@dataclass(frozen=True)
class Amount:
    """`place` has the unit too. `before` is the word ahead of it and of any `bound`."""

    place: range
    value: Decimal
    text: str
    unit: Unit | None
    bound: str = ""
    before: str = ""

    @property
    def kind(self) -> str:
        return self.unit.kind if self.unit else "bare" if self.value else "size"


@dataclass(eq=False)
class Line:
    """`taken` gathers the words that have been given a meaning.

    A typed line is all about the purchase, and a spoken one may be about anything.
    """

    sentence: Sentence
    words: tuple[Word, ...]
    amounts: list[Amount]
    is_typed: bool
    taken: set[int] = field(default_factory=set)

    @property
    def start(self) -> float | None:
        return self.sentence.pieces[0].segment.start

    @property
    def text(self) -> str:
        return self.sentence.text

    @property
    def is_question(self) -> bool:
        return self.text.rstrip().endswith("?")

    @property
    def names_someone(self) -> bool:
        free = (one for at, one in enumerate(self.words) if at not in self.taken)
        is_quoted = bool(re.search(r"«[А-ЯЁA-Z]", self.text))
        return is_quoted or any(may_be_a_name(one) and "Name" not in one.tags for one in free)

    @property
    def has_price(self) -> bool:
        free = (one for one in self.amounts if one.place.start not in self.taken)
        return any(self.is_money(one) or self._is_rate(one) for one in free)

    def _is_rate(self, amount: Amount) -> bool:
        """«по 71,50», with nothing after it that could be counted."""
        is_last = all(one.is_mark for one in self.words[amount.place.stop :][:1])
        return amount.before == "по" and amount.kind == "bare" and is_last

    @property
    def is_offer(self) -> bool:
        return self.names_someone and (self.has_price or says(self.text, "offering"))

    def is_money(self, amount: Amount) -> bool:
        after = self.words[amount.place.stop : amount.place.stop + 1]
        is_count = any({"NOUN", "gent", "plur"} <= one.tags for one in after)
        return amount.kind == "money" or (
            amount.kind == "bare" and amount.value >= LEAST_MONEY and not is_count
        )

    def clause(self, at: int) -> range:
        breaks = [place for place, one in enumerate(self.words) if one.form in BREAKS]
        start = max((place + 1 for place in breaks if place < at), default=0)
        return range(start, min((place for place in breaks if place > at), default=len(self.words)))

    def said(self, place: range) -> str:
        return self.text[self.words[place.start].start : self.words[place[-1]].end] if place else ""

    def within(self, start: int, end: int) -> range:
        """The words in a stretch of characters."""
        inside = [at for at, one in enumerate(self.words) if one.start < end and one.end > start]
        return range(inside[0], inside[-1] + 1) if inside else range(0)

    def quote(self, place: range) -> tuple[Evidence, ...]:
        """Its whole clause, unless that would carry a name or a price into the draft."""
        wider = range(self.clause(place.start).start, self.clause(place[-1]).stop)
        extra = {*wider} - {*place}
        is_priced = any(one.place.start in extra and self.is_money(one) for one in self.amounts)
        if not is_priced and not any(may_be_a_name(self.words[at]) for at in extra):
            place = (
                wider[:-1] if wider[-1] in extra and self.words[wider[-1]].form == "." else wider
            )
        pieces = self.sentence.locate(self.words[place.start].start, self.words[place[-1]].end)
        return tuple(quote(one).model_copy(update={"quote": one.text}) for one in pieces)


def typed_source(text: str) -> Source:
    lines = filter(str.strip, unicodedata.normalize("NFC", text).splitlines())
    segments = (Segment(id=at, text=line) for at, line in enumerate(lines))
    return Source(language="ru", segments=tuple(segments))


def lines_of(source: Source) -> list[Line]:
    is_request = len(source.speakers) < 2 and len(source.segments) <= MOST_TYPED_LINES

    def is_typed(segment: Segment) -> bool:
        is_added = len(source.speakers) > 1 and not segment.speaker and not segment.source
        return segment.start is None and (is_request or is_added)

    return [line_of(one, is_typed(one.pieces[0].segment)) for one in _sentences(source)]


def line_of(sentence: Sentence, is_typed: bool) -> Line:
    text = BLANKED.sub(lambda found: " " * len(found[0]), sentence.text)
    text = text.lower() if text.isupper() and len(text.lower()) == len(text) else text
    glued = (one for one in GLUED.finditer(text) if not one[1] or _is_unit(one[1]))
    cuts = sorted({0, len(text), *(one.end() for one in glued)})
    words = tuple(
        replace(word, start=word.start + start, end=word.end + start)
        for start, end in pairwise(cuts)
        for word in split_words(text[start:end])
    )
    first = next((at for at, one in enumerate(words) if one.form[0].isalpha()), 0)
    # After a list's number or dash, a capital marks no name.
    if (
        words
        and words[first].start
        and words[first].text.istitle()
        and "«" not in text[: words[first].start]
    ):
        words = (
            *words[:first],
            replace(words[first], text=words[first].text.lower()),
            *words[first + 1 :],
        )
    line = Line(sentence, words, [], is_typed)
    line.amounts = list(_amounts(line, text))
    return line


def _is_unit(text: str) -> bool:
    return bool(unit_named(text)) or text in ("тыс", "млн")


def _sentences(source: Source) -> Iterator[Sentence]:
    """Speech is joined across cues. In a typed list each line stands alone."""
    is_spoken = bool(source.speakers)
    for some in [source.segments] if is_spoken else ([one] for one in source.segments):
        held: Sentence | None = None
        for one in split_sentences(some, "ru"):
            first = one.pieces[0]
            if held and held.pieces[-1].segment is first.segment and SHORT_UNIT.search(held.text):
                piece = Piece(first.segment, held.pieces[0].start, first.end)
                if len(held.pieces) == len(one.pieces) == 1 and not _starts_anew(held, one):
                    held = replace(held, text=piece.text, pieces=(piece,))
                    continue
            yield from filter(None, [held])
            held = one
        yield from filter(None, [held])


def _starts_anew(before: Sentence, after: Sentence) -> bool:
    return before.text.endswith("тыс.") and after.text[0].isupper()


def _amounts(line: Line, text: str) -> Iterator[Amount]:
    words, plain = line.words, text.replace("ё", "е")
    found = [(line.within(*one.span()), Decimal(0)) for one in SIZE.finditer(text)]
    sized = {at for place, _ in found for at in place}
    for number in find_numbers(words, "ru"):
        is_code = number.place.start and CODED.search(text[: words[number.place.start].start])
        if not number.is_ordinal and sized.isdisjoint(number.place) and not is_code:
            found.append((number.place, _meant(number)))
    found += [
        (range(at, at + 1), Decimal(WORDS["amounts"][one.form]))
        for at, one in enumerate(words)
        if one.form in WORDS["amounts"] and not any(place.stop == at for place, _ in found)
    ]
    for place, value in sorted(found, key=lambda pair: pair[0].start):
        if place.start and words[place.start - 1].form == "четверть":
            place, value = range(place.start - 1, place.stop), value / 4
        start, end = words[place.start].start, words[place[-1]].end
        shown = plain_number(value) if value else re.sub(r"\s?[хx×*]\s?", " × ", text[start:end])
        shown = text[start:end] if re.fullmatch(r"\d{1,4},\d+", text[start:end]) else shown
        if kopecks := re.match(
            r"[.,](?!00)(\d\d)\b", line.text[end:] if text[end : end + 1] == " " else ""
        ):
            value += Decimal(kopecks[1]) / 100
            shown = plain_number(value)
        gap = re.compile(r"\.?\s*" if words[place[-1]].form in ("тыс", "млн") else r"\s*")
        skipped = gap.match(plain, end)
        unit, end = unit_at(plain, skipped.end() if skipped else end) or (None, end)
        unit = unit_named("кг") if words[place.start].form == "полтонны" else unit
        ahead = words[place.start - 1] if place.start else None
        if (
            not unit and ahead and ahead.form in ("штук", "штуки", "человек", "лет", "дней")
        ):  # «штук шесть»
            unit, start = unit_named(ahead.form), ahead.start
        bound = ""
        for name, written in (("at_least", "не менее"), ("at_most", "не более")):
            for one in cue(name).finditer(fold(text), max(start - 20, 0), start):
                if not text[one.end() : start].strip():
                    bound, start = "до" if one[0] == "до" else written, one.start()
        whole = line.within(start, end)
        before = words[whole.start - 1].form if whole.start else ""
        yield Amount(whole, value, shown, unit, bound, before)


def _meant(number: Number) -> Decimal:
    """In talk of money, «миллион двести» is 1 200 000."""
    rest = number.value % 10**6
    is_short = not number.is_exact and number.value > 10**6 and rest < 1000
    return number.value + 999 * rest if is_short else number.value


def plain_number(value: Decimal) -> str:
    text = format(value.normalize(), ",f" if value >= 10_000 else "f")
    return text.replace(",", " ").replace(".", ",")
