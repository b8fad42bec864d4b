"""Follow the talk, and keep what is to be bought: wanted, recounted, or struck out."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from itogi.domain.evidence import Evidence
from itogi.domain.spec import Position, Row, Value, proposed, stated
from itogi.language.words import fold
from itogi.specs.reading.counts import TIMES, count_in
from itogi.specs.reading.lines import Amount, Line, plain_number
from itogi.specs.reading.stance import Stance, could_be_bought, is_owned, opens_with_count
from itogi.specs.reading.things import Thing, things_in
from itogi.specs.reading.traits import FEATURES, PURPOSE, rows_in
from itogi.specs.vocabulary import lemmas, says

# For so many sentences a bare figure may still be about the thing last named.
REACH, WAIT = 14, 4
ASKS_KIND = re.compile(r"\b(?:как(?:ой|ая|ие|ом)|начинк\w+|требован\w+)\b.*\?")


@dataclass(eq=False)
class Wanted:
    """`lines` are those where it was asked for or recounted."""

    thing: Thing
    evidence: tuple[Evidence, ...]
    lines: list[int]
    amount: Amount | None = None
    quantity: Value = field(default_factory=Value)
    rows: dict[str, Row] = field(default_factory=dict)

    def position(self) -> Position:
        unit = self.amount.unit if self.amount else None
        is_counted = self.thing.subject == "goods" or self.amount
        usual = proposed("шт." if is_counted else "усл. ед.")
        return Position(
            name=self.thing.name,
            subject=self.thing.subject,
            evidence=self.evidence,
            quantity=self.quantity,
            unit=stated(unit.symbol) if unit else stated("шт.") if self.amount else usual,
            rows=tuple(self.rows.values()),
        )


@dataclass
class Basket:
    lines: Sequence[Line]
    wanted: list[Wanted] = field(default_factory=list)
    struck: list[str] = field(default_factory=list)
    _focus: Wanted | None = None
    _waiting: tuple[Thing, Line, int] | None = None
    _named_at: int = 0
    _at: int = 0

    def fill(self) -> list[Wanted]:
        for self._at, line in enumerate(self.lines):  # noqa: B020
            if not line.is_typed and self._at - self._named_at > REACH:
                self._focus = None
            self._read(line)
        return self.wanted

    def _read(self, line: Line) -> None:
        is_shopping = any(
            line.is_typed or self._at - one.lines[-1] <= 2 * REACH for one in self.wanted
        )
        things = list(things_in(line))
        stance = Stance(self.lines, self._at, things, is_shopping)
        named: list[tuple[Thing, Wanted | None]] = []
        for thing in things:
            is_part = thing.lemma in lemmas("parts") and bool(self._focus or named)
            known = self._known(thing, line)
            if known or stance.wants(thing, is_part, named[-1][0] if named else None):
                named.append((thing, known))
            elif not named and not is_part and self._may_wait(thing, line):
                self._waiting = thing, line, self._at
        if not named:
            self._focus = (
                self._recounted(line) or self._counted_at_last(line, stance) or self._focus
            )
        starts = [(one.count or one).place.start for one, _ in named]
        if self._focus and (not named or (starts[0] > 0 and "итого" not in line.text)):
            self._describe(line, self._focus, range(starts[0] if named else len(line.words)), None)
        for (thing, known), start, stop in zip(named, starts, [*starts[1:], None], strict=False):
            if wanted := self._take(thing, known, line):
                self._describe(line, wanted, range(start, stop or len(line.words)), thing)
        if not named and not line.is_typed and _turns_away(line, things):
            self._focus = None

    def _may_wait(self, thing: Thing, line: Line) -> bool:
        is_first = not self._waiting or self._waiting[1] is not line
        is_thing = thing.subject == "goods" and thing.is_known and could_be_bought(thing)
        return (
            is_first
            and is_thing
            and (not thing.is_governed or bool(thing.count))
            and not says(line.text, "refusing")
            and not line.is_offer
        )

    def _counted_at_last(self, line: Line, stance: Stance) -> Wanted | None:
        """«Витрин нет. Надо пять»: a count makes a purchase of the thing last named."""
        if not self._waiting:
            return None
        thing, earlier, at = self._waiting
        is_passed = self._at - at > WAIT or (
            self._focus and not self._focus.amount and self._at - self._named_at < WAIT
        )
        span = range(thing.place.stop if earlier is line else 0, len(line.words))
        count = count_in(line, span, thing)
        if is_passed or not count or line.is_question or line.is_offer or self._named_at > at:
            return None
        is_wanted = says(line.said(line.clause(count.place.start)), "buying", "wanting")
        before = self.lines[self._at - 1]
        is_plain = (
            earlier is not line
            and opens_with_count(line, before)
            and not is_owned(earlier, thing.place.start)
        )
        if (
            not (is_wanted or is_plain)
            or is_owned(line, count.place.start)
            or not _stands_alone(line, count)
        ):
            return None
        if not line.is_typed and not stance.is_about_money():
            return None
        quantity = stated(count.text, *line.quote(count.place))
        self.wanted.append(
            Wanted(thing, earlier.quote(thing.place), [at, self._at], count, quantity)
        )
        line.taken.update(count.place)
        earlier.taken.update(thing.place)
        self._waiting, self._named_at = None, self._at
        return self.wanted[-1]

    def _known(self, thing: Thing, line: Line) -> Wanted | None:
        """A name with other qualities is another thing: blue pens, and red ones."""
        same = [one for one in self.wanted if one.thing.lemma == thing.lemma]
        for one in sorted(same, key=lambda one: -len(one.thing.qualities & thing.qualities)):
            own, new = one.thing.qualities, thing.qualities
            is_listed = line.is_typed and new and own != new and not new <= own and one.amount
            if not is_listed and (not own or not new or own & new or not thing.count):
                return one
        return None

    def _take(self, thing: Thing, known: Wanted | None, line: Line) -> Wanted | None:
        at = thing.place.start
        if known and known not in self.wanted:  # it was struck out earlier in this line
            return None
        if known:
            is_struck = says(line.said(line.clause(at)), "refusing") or (
                at and line.words[at - 1].form in ("без", "вместо") and not line.is_typed
            )
            is_struck = is_struck or (at < 2 and says(line.text, "refusing") and not line.amounts)
            if is_struck and not line.is_question and "стар" not in line.said(thing.place):
                self.wanted.remove(known)
                self.struck.append(known.thing.name)
                self._focus = None
                return None
            self._focus, self._named_at = known, self._at
            is_aside = thing.is_governed and not thing.count
            return None if is_aside or is_owned(line, at) else known
        place = range((thing.count or thing).place.start, thing.place.stop)
        self._focus, self._named_at = Wanted(thing, line.quote(place), [self._at]), self._at
        self.wanted.append(self._focus)
        return self._focus

    def _describe(self, line: Line, wanted: Wanted, span: range, thing: Thing | None) -> None:
        is_asked = says(line.text, "buying", "wanting", "changing")
        is_offer = line.is_offer and not is_asked and wanted.lines != [self._at]
        if not span or is_offer or (line.is_question and not line.is_typed):
            return
        line.taken.update(thing.place if thing else ())
        amount = self._quantity(line, wanted, span, thing)
        if amount:
            is_before = thing and amount is thing.count
            place = (
                range(amount.place.start, thing.place.stop) if thing and is_before else amount.place
            )
            more = re.search(
                r"\b(?:еще|плюс|добав\w+)$", fold(line.said(range(amount.place.start)))
            )
            if more and wanted.amount and amount.kind in ("bare", "count"):
                total, quotes = wanted.amount.value + amount.value, wanted.quantity.evidence
                amount = replace(amount, value=total, text=plain_number(total))
                wanted.quantity = stated(amount.text, *line.quote(place), *quotes)
            elif not wanted.amount or amount.value != wanted.amount.value or is_before:
                wanted.quantity = stated(amount.text, *line.quote(place))
            wanted.amount = amount if amount.unit or not wanted.amount else wanted.amount
            line.taken.update(amount.place)
            wanted.lines.append(self._at)
        elif thing and re.search(r"столько же", line.said(line.clause(thing.place.start))):
            wanted.quantity = self.wanted[max(self.wanted.index(wanted) - 1, 0)].quantity
        if not is_owned(line, span.start) or thing:
            is_own_turn = line.sentence.turn == self.lines[wanted.lines[0]].sentence.turn
            asked = self._at and ASKS_KIND.search(fold(self.lines[self._at - 1].text))
            is_answer = asked and self._at - wanted.lines[-1] <= REACH
            is_near = line.is_typed or (is_own_turn and self._at - wanted.lines[0] <= 3)
            for row in rows_in(line, span, is_near or bool(is_answer)):
                if is_near or row.name not in (PURPOSE, "Число человек", "Содержание"):
                    wanted.rows[row.name] = _joined(wanted.rows.get(row.name), row)

    def _recounted(self, line: Line) -> Wanted | None:
        """«Не восемь, а десять» is about whatever there were eight of."""
        counts = (one for one in line.amounts if one.kind in ("bare", "count"))
        denied = {one.text for one in counts if one.before in ("не", "вместо")}
        recent = (one for one in self.wanted if self._at - one.lines[-1] <= 2 * REACH)
        return next((one for one in recent if one.quantity.text in denied), None)

    def _quantity(
        self, line: Line, wanted: Wanted, span: range, thing: Thing | None
    ) -> Amount | None:
        later = count_in(line, span, thing or wanted.thing)
        if thing and thing.count and thing.count.before not in ("не", "вместо", "по"):
            is_corrected = later and (later.before == "а" or says(later.before, "changing"))
            return later if is_corrected else thing.count
        if thing:
            return later
        if not later or is_owned(line, later.place.start) or not _stands_alone(line, later):
            return None
        asked = " ".join(one.text for one in self.lines[max(self._at - 2, 0) : self._at])
        is_awaited = not wanted.amount and (
            later.kind == "count"
            or later.before in (*TIMES, "всего")
            or opens_with_count(line, self.lines[self._named_at])
        )
        is_awaited |= "сколько" in fold(asked) and (
            not wanted.amount or self._at - self._named_at <= 3
        )
        is_change = says(line.text, "changing") or self._recounted(line)
        is_plain = later.kind != "bulk" or (wanted.amount and wanted.amount.unit is later.unit)
        question = " ".join(
            one.text for one in self.lines[max(self._at - 1, 0) : self._at] if one.is_question
        )
        is_about_else = says(f"{line.text} {question}", "budget", "timing") or "аранти" in question
        is_about_else &= not line.is_typed
        is_plain = is_plain and not (
            wanted.amount
            and wanted.amount.kind == "bulk"
            and later.value * 10 < wanted.amount.value
        )
        return later if (is_awaited or (is_change and is_plain and not is_about_else)) else None


def _turns_away(line: Line, things: Sequence[Thing]) -> bool:
    """«Мониторы тоже надо?» puts the laptops out of mind."""
    others = (one for one in things if one.is_known and not one.is_governed)
    is_about_another = any(one.lemma not in lemmas("parts") for one in others)
    return is_about_another and (line.is_question or says(line.text, "refusing", "owning"))


def _stands_alone(line: Line, amount: Amount) -> bool:
    """In «эллипс один давайте» the one is of another thing."""
    words = (line.words[at] for at in line.clause(amount.place.start) if at not in amount.place)
    return all("NOUN" not in one.tags or one.lemma in lemmas("not_things") for one in words)


def _joined(old: Row | None, new: Row) -> Row:
    if new.name != FEATURES:
        return new
    values = [one.value for one in (old, new) if one]
    text = "; ".join(dict.fromkeys(one.text for one in values))
    quotes = dict.fromkeys(quote for one in values for quote in one.evidence)
    return Row(name=FEATURES, value=stated(text, *quotes), is_main=False)
