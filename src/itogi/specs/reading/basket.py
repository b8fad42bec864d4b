"""Follow the talk, and keep what is to be bought: wanted, recounted, or struck out."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from itogi.domain.evidence import Evidence
from itogi.domain.spec import Position, Row, Value, proposed, stated
from itogi.language.words import fold
from itogi.specs.reading.counts import TIMES, count_in
from itogi.specs.reading.lines import Amount, Line, plain_number
from itogi.specs.reading.things import Thing, things_in
from itogi.specs.reading.traits import FEATURES, PURPOSE, rows_in
from itogi.specs.vocabulary import lemmas, says

# For so many sentences a bare figure may still be about the thing last named.
REACH = 14
ASKS_WHAT = re.compile(r"что (?:\w+ )?(?:покупа|бер|нужно|надо|еще)|чего надо|еще что|что-то нужно")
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
    is_typed: bool
    wanted: list[Wanted] = field(default_factory=list)
    struck: list[str] = field(default_factory=list)
    _focus: Wanted | None = None
    _named_at: int = 0
    _at: int = 0

    def fill(self) -> list[Wanted]:
        for self._at, line in enumerate(self.lines):  # noqa: B020
            if not self.is_typed and self._at - self._named_at > REACH:
                self._focus = None
            self._read(line)
        return self.wanted

    def _read(self, line: Line) -> None:
        named: list[tuple[Thing, Wanted | None]] = []
        for thing in things_in(line):
            is_part = thing.lemma in lemmas("parts") and bool(self._focus or named)
            known = self._known(thing, line)
            if known or self._is_wanted(thing, line, is_part, bool(named)):
                named.append((thing, known))
        if not named and (recounted := self._recounted(line)):
            self._focus = recounted
        starts = [(one.count or one).place.start for one, _ in named]
        if self._focus and (not named or starts[0] > 0):
            self._describe(line, self._focus, range(starts[0] if named else len(line.words)), None)
        for (thing, known), start, stop in zip(named, starts, [*starts[1:], None], strict=False):
            if wanted := self._take(thing, known, line):
                self._describe(line, wanted, range(start, stop or len(line.words)), thing)
        if not named and not self.is_typed and self._turns_away(line):
            self._focus = None

    def _turns_away(self, line: Line) -> bool:
        """«Мониторы тоже надо?» puts the laptops out of mind."""
        others = (one for one in things_in(line) if one.is_known and not one.is_governed)
        is_about_another = any(one.lemma not in lemmas("parts") for one in others)
        return is_about_another and (line.is_question or says(line.text, "refusing", "owning"))

    def _known(self, thing: Thing, line: Line) -> Wanted | None:
        """A name with other qualities is another thing: blue pens, and red ones."""
        same = [one for one in self.wanted if one.thing.lemma == thing.lemma]
        for one in sorted(same, key=lambda one: -len(one.thing.qualities & thing.qualities)):
            own, new = one.thing.qualities, thing.qualities
            is_listed = self.is_typed and new and own != new and not new <= own and one.amount
            if not is_listed and (not own or not new or own & new or not thing.count):
                return one
        return None

    def _clause(self, line: Line, at: int) -> str:
        return line.said(line.clause(at))

    def _is_owned(self, line: Line, at: int) -> bool:
        place, text = line.clause(at), self._clause(line, at)
        is_past = any({"VERB", "past"} <= line.words[one].tags for one in place)
        is_past = is_past or any("PRTS" in line.words[one].tags for one in place)
        is_wish = says(text, "deciding", "wanting") or re.search(r"\bхватит\b", text)
        is_idle = not self.is_typed and re.search(r"\b(?:бы|если|может)\b", fold(text))
        return bool(is_idle or ((is_past or says(text, "owning")) and not is_wish))

    def _is_wanted(self, thing: Thing, line: Line, is_part: bool, follows: bool) -> bool:
        at, text = thing.place.start, line.text
        clause, before = self._clause(line, at), line.said(range(at))
        is_bought = says(clause, "buying")
        if (
            thing.lemma in lemmas("not_things") | lemmas("attributes") | lemmas("openers")
            or not thing.name
        ):
            return False
        if thing.lemma in ("услуга", "работа") and not thing.qualities:
            return False
        is_hired = thing.subject != "goods" and re.search(
            r"(?:чика|теля|заявк\w) на $", before + " "
        )
        if (thing.is_governed and not is_hired) or self._is_owned(line, at):
            return False
        if says(clause, "refusing") or (line.is_question and not self.is_typed):
            return False
        is_counted = bool(thing.count) or self._has_count(line, thing) or "столько же" in clause
        has_pieces = any(one.kind == "count" and one.place.start > at for one in line.amounts)
        if is_part and not is_bought and not (has_pieces and not thing.count and not follows):
            return False
        is_asked = says(clause, "buying", "wanting") or bool(is_hired)
        if (
            line.is_offer
            and not is_asked
            and not (self.is_typed and not self.wanted and is_counted)
        ):
            return False
        nouns = {one.lemma for one in line.words[:at] if "NOUN" in one.tags}
        is_first = nouns <= lemmas("openers")
        is_asked = is_asked or bool(nouns and is_first)
        if self.is_typed:
            is_listed = follows and re.search(r"(?:,|\bи)$", before) and thing.is_known
            is_listed = is_listed and not re.search(r"\b(?:с|со|без) ", before)
            is_opening = is_first and not follows and not self.wanted and thing.is_known
            is_main = is_asked and not follows and (thing.is_known or not self.wanted)
            is_main = is_main and (thing.is_known or not self._has_better(line, thing))
            return bool(is_counted or is_opening or is_main or is_listed)
        is_asked = is_asked or (says(before, "buying", "wanting") and is_counted)
        earlier = fold(" ".join(one.text for one in self.lines[max(self._at - 2, 0) : self._at]))
        is_recent = any(self._at - one.lines[-1] <= 2 * REACH for one in self.wanted)
        is_going_on = (is_recent and says(text, "adding")) or ASKS_WHAT.search(earlier)
        if thing.subject != "goods":  # most such nouns in a meeting are its own work
            is_bought = is_bought or says(clause, "hiring")
            return is_bought or (is_asked and self._is_about_money())
        is_plausible = thing.is_known or (is_bought and (is_counted or not follows))
        is_cued = is_asked or (is_counted and (is_going_on or follows or (has_pieces and is_first)))
        is_needed = re.search(r"\b(?:нуж(?:ен|н[аоы])|требу[ею]тся|берем)\b", fold(clause))
        is_firm = is_counted or is_bought or (is_needed and self._is_about_money())
        return bool(is_plausible and is_cued and is_firm)

    def _has_better(self, line: Line, thing: Thing) -> bool:
        later = (one for one in things_in(line) if one.place.start > thing.place.start)
        return any(one.is_known and not one.is_governed for one in later)

    def _is_about_money(self) -> bool:
        near = " ".join(one.text for one in self.lines[max(self._at - 3, 0) : self._at + 25])
        return says(near, "buying", "delivery", "budget", "hiring")

    def _has_count(self, line: Line, thing: Thing) -> bool:
        """Right after its name, or in pieces before the next thing is named."""
        others = (one for one in things_in(line) if one.place.start >= thing.place.stop)
        rivals = (one for one in others if one.is_known and not one.is_governed)
        stop = next((one.place.start for one in rivals if one.lemma not in lemmas("parts")), 999)
        span = range(thing.place.stop, min(stop, len(line.words)))
        if count_in(line, self.is_typed, span, thing, is_strict=not thing.is_known):
            return True
        after = self.lines[self._at + 1 : self._at + 2] if stop == 999 else ()
        return any(len(one.words) < 6 and "штук" in one.text for one in after)

    def _take(self, thing: Thing, known: Wanted | None, line: Line) -> Wanted | None:
        at = thing.place.start
        if known:
            is_struck = says(self._clause(line, at), "refusing") or (
                at and line.words[at - 1].form in ("без", "вместо") and not self.is_typed
            )
            is_struck = is_struck or (at < 2 and says(line.text, "refusing") and not line.amounts)
            if is_struck and not line.is_question and "стар" not in line.said(thing.place):
                self.wanted.remove(known)
                self.struck.append(known.thing.name)
                self._focus = None
                return None
            self._focus, self._named_at = known, self._at
            is_aside = thing.is_governed and not thing.count
            return None if is_aside or self._is_owned(line, at) else known
        place = range((thing.count or thing).place.start, thing.place.stop)
        self._focus, self._named_at = Wanted(thing, line.quote(place), [self._at]), self._at
        self.wanted.append(self._focus)
        return self._focus

    def _describe(self, line: Line, wanted: Wanted, span: range, thing: Thing | None) -> None:
        is_asked = says(line.text, "buying", "wanting", "changing")
        is_offer = line.is_offer and not is_asked and wanted.lines != [self._at]
        if not span or is_offer or (line.is_question and not self.is_typed):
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
        if not self._is_owned(line, span.start) or thing:
            is_own_turn = line.sentence.turn == self.lines[wanted.lines[0]].sentence.turn
            asked = self._at and ASKS_KIND.search(fold(self.lines[self._at - 1].text))
            is_answer = asked and self._at - wanted.lines[-1] <= REACH
            is_near = self.is_typed or (is_own_turn and self._at - wanted.lines[0] <= 3)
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
        later = count_in(line, self.is_typed, span, thing or wanted.thing)
        if thing and thing.count and thing.count.before not in ("не", "вместо", "по"):
            is_corrected = later and (later.before == "а" or says(later.before, "changing"))
            return later if is_corrected else thing.count
        if thing:
            return later
        if not later or self._is_owned(line, later.place.start):
            return None
        asked = " ".join(one.text for one in self.lines[max(self._at - 2, 0) : self._at])
        is_awaited = not wanted.amount and (
            later.kind == "count" or "сколько" in fold(asked) or later.before in TIMES
        )
        is_change = says(line.text, "changing") or self._recounted(line)
        is_plain = later.kind != "bulk" or (wanted.amount and wanted.amount.unit is later.unit)
        question = " ".join(
            one.text for one in self.lines[max(self._at - 1, 0) : self._at] if one.is_question
        )
        is_about_else = says(f"{line.text} {question}", "budget", "timing") or "аранти" in question
        is_about_else &= not self.is_typed
        is_plain = is_plain and not (
            wanted.amount
            and wanted.amount.kind == "bulk"
            and later.value * 10 < wanted.amount.value
        )
        return later if (is_awaited or (is_change and is_plain and not is_about_else)) else None


def _joined(old: Row | None, new: Row) -> Row:
    if new.name != FEATURES:
        return new
    values = [one.value for one in (old, new) if one]
    text = "; ".join(dict.fromkeys(one.text for one in values))
    quotes = dict.fromkeys(quote for one in values for quote in one.evidence)
    return Row(name=FEATURES, value=stated(text, *quotes), is_main=False)
