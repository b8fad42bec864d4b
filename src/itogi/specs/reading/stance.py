"""Whether a thing that is named is wanted, or only owned, refused or offered."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from itogi.language.words import fold
from itogi.specs.reading.counts import count_in
from itogi.specs.reading.lines import Line
from itogi.specs.reading.things import Thing
from itogi.specs.vocabulary import lemmas, says

ASKS_WHAT = re.compile(
    r"что (?:\w+ )?(?:покупа|бер|нужно|надо|еще|именно)|чего (?:надо"
    r"|не хватает)|еще что|что-то нужно"
    r"|сколько (?:\w+ )?(?:прос|нужно|надо|бер|брать)"
)
NEEDS = re.compile(r"\b(?:нуж(?:ен|н[аоы])|требу[ею]тся|берем)\b")
ABSTRACT = re.compile(r"(?:ние|тие|ция|ость|ство)$")
# Talk of money or delivery within so many sentences makes a wish a purchase.
AHEAD = 25
# A longer one is a request typed with no commas, whose «не надо» may be about anything.
LONGEST_CLAUSE = 12


def is_owned(line: Line, at: int) -> bool:
    """Or past, or idly wished for."""
    place = line.clause(at)
    text = fold(line.said(place))
    is_past = any(
        {"VERB", "past"} <= line.words[one].tags or "PRTS" in line.words[one].tags for one in place
    )
    is_wish = says(text, "deciding", "wanting") or re.search(r"\bхватит\b", text)
    is_idle = not line.is_typed and re.search(
        r"\b(?:(?<!еще )(?<!нам )(?<!вот )бы|если|может)\b", text
    )
    is_old = any(one.lemma == "иметься" for one in line.words[max(at - 2, 0) : at + 1])
    return bool(is_old or is_idle or ((is_past or says(text, "owning")) and not is_wish))


def could_be_bought(thing: Thing) -> bool:
    others = lemmas("not_things") | lemmas("attributes") | lemmas("openers")
    is_bare = thing.lemma in ("услуга", "работа") and not thing.qualities
    is_bare = is_bare or thing.lemma in ("метр", "литр", "грамм", "тонна", "километр")
    return bool(thing.name) and thing.lemma not in others and not is_bare


@dataclass(frozen=True)
class Stance:
    """Of the line `at`. `is_shopping` if something was wanted a short while ago."""

    lines: Sequence[Line]
    at: int
    things: Sequence[Thing]
    is_shopping: bool

    @property
    def line(self) -> Line:
        return self.lines[self.at]

    def wants(self, thing: Thing, is_part: bool, previous: Thing | None) -> bool:
        """`previous` is the last thing wanted in this line."""
        line, at = self.line, thing.place.start
        clause, before = line.said(line.clause(at)), line.said(range(at))
        is_hired = thing.subject != "goods" and re.search(r"(?:чика|теля|заявк\w) на$", before)
        if not could_be_bought(thing) or (thing.is_governed and not is_hired):
            return False
        is_refused = says(clause, "refusing") and len(line.clause(at)) <= LONGEST_CLAUSE
        if is_owned(line, at) or is_refused or (line.is_question and not self.line.is_typed):
            return False
        has_pieces = any(one.kind == "count" and one.place.start > at for one in line.amounts)
        is_listed_alone = has_pieces and not thing.count and not previous
        if is_part and not says(clause, "buying") and not is_listed_alone:
            return False
        nouns = {one.lemma for one in line.words[:at] if "NOUN" in one.tags}
        is_first = nouns <= lemmas("openers")
        is_asked = says(clause, "buying", "wanting") or bool(is_hired or (nouns and is_first))
        if line.is_offer and not is_asked and not (self.line.is_typed and not self.is_shopping):
            return False
        if self.line.is_typed:
            return self._is_requested(thing, previous, is_asked, is_first)
        return self._is_agreed(thing, previous, is_asked, is_first and has_pieces)

    def _is_requested(
        self, thing: Thing, previous: Thing | None, is_asked: bool, is_first: bool
    ) -> bool:
        line, at = self.line, thing.place.start
        if previous:
            between = {one.form for one in line.words[previous.place.stop : at]}
            is_next = bool(between) and between <= {",", "и"} and previous.subject == thing.subject
            if thing.subject != previous.subject and not between:
                return False
            # In «рации охране, 18 шт.» the count is still owed to the first thing.
            is_owed = not previous.count and not self._is_counted(previous) and not is_next
            is_counted = thing.count or (self._is_counted(thing) and not is_owed)
            return bool(
                (is_counted and (thing.is_known or not is_owed))
                or (is_next and thing.is_known and "и" in between)
            )
        if thing.count or self._is_counted(thing):
            return True
        later = [one for one in self.things if one.place.start > at]
        if any(
            one.count and not one.is_governed and one.place.start in line.clause(at)
            for one in later
            if one.is_known
        ):
            return False  # «лаборатории нужны три микроскопа»
        if thing.is_known:
            return is_asked or (is_first and not self.is_shopping)
        is_after_cue = says(line.said(range(at)), "buying", "wanting")
        return (
            is_after_cue
            and not self.is_shopping
            and not any(one.is_known and not one.is_governed for one in later)
        )

    def _is_agreed(
        self, thing: Thing, previous: Thing | None, is_asked: bool, is_listed: bool
    ) -> bool:
        line, at = self.line, thing.place.start
        clause, before = line.said(line.clause(at)), line.said(range(at))
        is_bought = says(clause, "buying")
        if thing.subject != "goods":  # most such nouns in a meeting are its own work
            return is_bought or says(clause, "hiring") or (is_asked and self.is_about_money())
        is_counted = bool(thing.count) or self._is_counted(thing)
        is_needed = bool(NEEDS.search(fold(clause))) and self.is_about_money()
        is_new_word = is_counted and is_needed and not ABSTRACT.search(thing.lemma)
        is_after_cue = is_bought and (is_counted or (not previous and says(before, "buying")))
        earlier = self.lines[max(self.at - 2, 0) : self.at]
        asked = fold(" ".join(one.text for one in earlier if one.is_question))
        is_going_on = self.is_shopping and (says(line.text, "adding") or thing.lemma[:5] in asked)
        is_cued = bool(is_going_on or previous or is_listed or ASKS_WHAT.search(asked))
        is_cued = is_asked or (is_counted and (is_cued or says(before, "buying", "wanting")))
        is_firm = is_bought or is_needed or (is_counted and self.is_about_money(is_asked))
        return bool((thing.is_known or is_new_word or is_after_cue) and is_cued and is_firm)

    def is_about_money(self, is_anyway: bool = False) -> bool:
        near = self.lines[max(self.at - 3, 0) : self.at + AHEAD]
        is_cued = says(" ".join(one.text for one in near), "buying", "delivery", "budget", "hiring")
        return is_anyway or is_cued or any(one.has_price for one in near)

    def _is_counted(self, thing: Thing) -> bool:
        """After its name and before the next thing's, or in a short sentence that follows."""
        line = self.line
        others = (one for one in self.things if one.place.start >= thing.place.stop)
        rivals = (
            one
            for one in others
            if one.is_known and not one.is_governed and one.subject == thing.subject
        )
        stop = next((one.place.start for one in rivals if one.lemma not in lemmas("parts")), None)
        span = range(thing.place.stop, stop or len(line.words))
        if "столько же" in line.said(line.clause(thing.place.start)):
            return True
        if count_in(line, span, thing, is_strict=not thing.is_known):
            return True
        return any(
            opens_with_count(one, line) for one in self.lines[self.at + 1 : self.at + 2] if not stop
        )


def opens_with_count(line: Line, earlier: Line) -> bool:
    """«Три штуки.», or «Два, на десять уровней», from the same speaker."""
    first = next(iter(line.amounts), None)
    if not first or line.sentence.turn != earlier.sentence.turn:
        return False
    after = line.words[first.place.stop :][:1]
    is_alone = first.kind == "bare" and not first.place.start and all(one.is_mark for one in after)
    return is_alone or (first.kind == "count" and len(line.words) < 8)
