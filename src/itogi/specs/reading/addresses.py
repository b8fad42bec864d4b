"""Street addresses, as people type and say them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from itogi.language.words import fold, parses
from itogi.specs.grammar import adjective_reading, capitalised
from itogi.specs.reading.lines import Line
from itogi.specs.vocabulary import WORDS, lemmas, says

NAME = r"(?:\d{1,3}(?:-?[а-я]{1,2})? )?[А-ЯЁ][\w.-]*(?: [А-ЯЁ][\w-]+){0,2}"
STREET_WORD = rf"(?i:{WORDS['streets']})\b\.?"
TOWN = rf"(?:(?:\d{{6}}, )?(?:(?i:г|город\w?|пос|с)\b\.? ?{NAME},? |(?P<town>{NAME}), ))?"
STREET = re.compile(
    rf"{TOWN}(?:(?<!\w){STREET_WORD} ?{NAME}|[А-ЯЁ][\w-]+(?:ая|ий|ый|ое|ой|ую|ом) {STREET_WORD}"
    rf"|(?<!\w)(?i:ул\b\.?|улиц\w|проспект\w?) ?[а-яё]{{4,}})"
)
# With no word for a street, a name must have a house number or follow a cue.
BARE_STREET = re.compile(
    r"(?:(?<=\b[Нн]а )|(?<=\bс )|(?<=\bпо )|(?<=общежитие )"
    r"|(?<=[,:] )"
    r"|(?<=объект )|(?<=адрес ))[А-ЯЁа-яё-]{4,}"
)
HOUSE_WORDS = lemmas("house_words")
PLACE_CUE = re.compile(
    r"\b(?:адрес\w*|объект\w*|склад\w*|офис\w*|филиал\w*|общежити\w*|гараж\w*|цех\w*|куда|сидим)\b"
)


@dataclass(frozen=True)
class Streets:
    line: Line

    def addresses(self, is_cued: bool) -> Iterator[tuple[range, str]]:
        line, text = self.line, self.line.text
        is_cued = is_cued or bool(PLACE_CUE.search(fold(text)))
        # «На улице мороз» names no street, unless the writer uses no capitals at all.
        streets = (
            one
            for one in STREET.finditer(text)
            if text.islower() or not one[0].islower() or "." in one[0]
        )
        found = list(map(self._street, streets))
        for one in () if found else BARE_STREET.finditer(text):
            place = line.within(*one.span())
            word, has_house = line.words[place.start], self._house(place.stop) > place.stop
            is_name = word.text[0].isupper() and "Name" not in word.tags
            is_after_on = line.words[place.start - 1].form == "на"
            is_proper = text.islower() and any(
                reading.tag.grammemes & {"Surn", "Geox"} for reading in parses(word.form)
            )
            is_plain = text.islower() and (is_after_on or is_cued) and word.lemma not in HOUSE_WORDS
            if (has_house and (is_name or is_proper or is_plain)) or (
                is_name and is_after_on and is_cued
            ):
                found.append(place)
        for place in found:
            whole = range(place.start, self._house(place.stop))
            yield whole, self._written(whole, place.stop)

    def _street(self, found: re.Match[str]) -> range:
        start, town = found.start(), found["town"]
        if town and not any("Geox" in one.tag for one in parses(town.split()[-1].lower())):
            start = found.end("town") + 2
        return self.line.within(start, found.end())

    def _house(self, at: int) -> int:
        """Where the house, building and floor that start here end."""
        words, stop = self.line.words, at
        amounts = {one.place.start: one for one in self.line.amounts}
        while at < len(words):
            word, amount = words[at], amounts.get(at)
            after = words[amount.place.stop :][:1] if amount else ()
            is_counting = any({"NOUN", "gent"} <= one.tags for one in after)
            if word.form in (",", ".") or word.form in HOUSE_WORDS:
                at += 1
                stop = at if word.form == "этаж" and stop == at - 1 else stop
            elif amount and amount.kind == "bare" and amount.value < 1000 and not amount.bound:
                if is_counting and not says(after[0].form, "budget", "delivery"):
                    break
                at = stop = amount.place.stop
            elif re.fullmatch(r"\d{1,3}(?:[а-я]|/\d+|к\d+)", word.form):
                at = stop = at + 1
            else:
                break
        return stop

    def _written(self, place: range, house: int) -> str:
        line, text = self.line, self.line.said(place)
        start = line.words[place.start].start
        for one in reversed(line.amounts):
            if one.place.start >= house and one.place.stop <= place.stop:
                first, last = line.words[one.place.start].start, line.words[one.place[-1]].end
                text = text[: first - start] + one.text + text[last - start :]
        text = re.sub(r"^(?i:улиц)[уе] ([А-ЯЁ]\w+)(?:ую|ой)\b", r"улица \1ая", text)
        first_word = line.words[place.start]
        if house - place.start == 1 and (reading := adjective_reading(first_word)):
            named = reading.inflect({"nomn", "femn", "sing"})  # «на Лесную», «на Лесной»
            is_street = named and first_word.form.endswith(("ую", "ой"))
            text = named.word + text[len(first_word.text) :] if is_street else text
        text = re.sub(r"^(?i:улиц)\w", "улица", re.sub(r"^(проспект)\w?", r"\1", text))
        return capitalised(text) if house - place.start == 1 else text
