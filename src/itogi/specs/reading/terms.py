"""The deadline, address, budget, warranty and customer. The last word on each stands."""

import datetime
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from itogi.domain.spec import Parameter, Value, stated
from itogi.language.dates import TimePhrase, find_times, resolve
from itogi.language.words import fold, parses
from itogi.specs.grammar import adjective_reading, capitalised
from itogi.specs.reading.lines import LEAST_MONEY, Amount, Line, plain_number
from itogi.specs.vocabulary import WORDS, says

MONTHS = "января февраля марта апреля мая июня июля августа сентября октября ноября декабря".split()
NAME = r"(?:\d{1,3}(?:-?[а-я]{1,2})? )?[А-ЯЁ][\w.-]*(?: [А-ЯЁ][\w-]+){0,2}"
STREET_WORD = rf"(?i:{WORDS['streets']})\b\.?"
TOWN = rf"(?:(?:\d{{6}}, )?(?:(?i:г|город\w?|пос|с)\b\.? ?{NAME},? |(?P<town>{NAME}), ))?"
STREET = re.compile(
    rf"{TOWN}(?:(?<!\w){STREET_WORD} ?{NAME}|[А-ЯЁ][\w-]+(?:ая|ий|ый|ое|ой|ую|ом) {STREET_WORD}"
    rf"|(?<!\w)(?i:ул\b\.?|улиц\w|проспект\w?) ?[а-яё]{{4,}})"
)
# With no word for a street, a name must have a house number or follow a cue.
BARE_STREET = re.compile(r"(?:(?<=\bна )|(?<=[,:] )|(?<=объект )|(?<=адрес ))[А-ЯЁа-яё-]{4,}")
HOUSE_WORDS = frozenset(
    "дом д корпус корп к строение стр литера лит офис оф этаж кабинет каб помещение склад".split()
)
PLACE_CUE = re.compile(
    r"\b(?:адрес\w*|объект\w*|склад\w*|офис\w*|филиал\w*|гараж\w*|цех\w*|куда|сидим)\b"
)
THEIRS = re.compile(r"\b(?:их|его) (?:офис|склад|адрес)|\bу них (?:офис|склад)", re.IGNORECASE)
LIMITS = frozenset("позднее позже более больше дороже".split())
CUSTOMER = re.compile(r"(?i:заказчик\w?\s*[:—–-]|для нужд)\s*([А-ЯЁ][^,;\n]{2,150}?)(?=[,;]|\.?$)")


@dataclass(frozen=True)
class Said:
    """`is_firm` when its own words tie it to a purchase, wherever in the meeting it stands."""

    name: Parameter
    value: Value
    line: int
    is_firm: bool
    is_change: bool


def terms_in(lines: Sequence[Line], today: datetime.date | None, is_typed: bool) -> Iterator[Said]:
    """Marks the words that it reads as taken."""
    last: dict[Parameter, int] = {}
    for number, line in enumerate(lines):
        # An answer has the subject of its question.
        asked = " ".join(one.text for one in lines[max(number - 2, 0) : number] if one.is_question)
        recent = {name for name, at in last.items() if number - at <= 6}
        reader = _Reader(line, asked, recent, today, is_typed)
        for name, place, text, date in reader.read():
            line.taken.update(place)
            value = stated(text, *line.quote(place)).model_copy(update={"date": date})
            last[name] = number
            is_theirs = (
                not is_typed and name != "budget" and (line.is_offer or THEIRS.search(line.text))
            )
            if (not line.is_question or is_typed) and not is_theirs:
                is_firm = says(f"{line.text} {asked}", "delivery", "buying")
                is_change = name != "deadline" or says(line.text, "changing", "moving")
                yield Said(name, value, number, is_firm, is_change or "срок" in fold(line.text))


Found = tuple[Parameter, range, str, datetime.date | None]


@dataclass(frozen=True)
class _Reader:
    line: Line
    asked: str
    recent: set[Parameter]
    today: datetime.date | None
    is_typed: bool

    def read(self) -> Iterator[Found]:
        yield from self._addresses()
        yield from self._warranties()
        yield from self._deadlines()
        yield from self._budgets()
        if found := CUSTOMER.search(self.line.text):
            yield "customer", self.line.within(*found.span(1)), found[1], None

    def _is_denied(self, place: range) -> bool:
        before = [one.form for one in self.line.words[max(place.start - 2, 0) : place.start]]
        is_limit = not LIMITS.isdisjoint([*before, self.line.words[place.start].form])
        return ("не" in before and not is_limit) or "вместо" in before

    def _is_change(self, name: Parameter) -> bool:
        is_short = len(self.line.words) <= 12
        return name in self.recent and is_short and says(self.line.text, "changing", "moving")

    def _addresses(self) -> Iterator[Found]:
        line, text = self.line, self.line.text
        is_cued = says(f"{text} {self.asked}", "delivery") or bool(PLACE_CUE.search(fold(text)))
        is_cued |= self._is_change("address")
        found = [self._street(one) for one in STREET.finditer(text)]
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
            if self._is_denied(place) or (says(text, "offering") and not is_cued):
                line.taken.update(whole)
            else:
                yield "address", whole, self._written(whole, place.stop), None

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

    def _warranties(self) -> Iterator[Found]:
        line = self.line
        for one in line.amounts:
            before = fold(line.said(range(max(one.place.start - 6, 0), one.place.start)))
            after = fold(line.said(range(one.place.stop, len(line.words))[:1]))
            if one.kind == "time" and "гаранти" in before + after:
                if line.is_offer or (line.names_someone and not self.is_typed):
                    line.taken.update(one.place)
                else:
                    yield "warranty", one.place, f"не менее {period_text(one, line)}", None

    def _deadlines(self) -> Iterator[Found]:
        line = self.line
        is_cued = says(f"{line.text} {self.asked}", "delivery", "timing")
        is_cued |= self._is_change("deadline")
        dates = [
            one
            for one in find_times(line.words, "ru")
            if re.search("[mD]" if "deadline" not in self.recent else "[mDo]", one.shape)
            or (re.search("^p.*[wre]", one.shape) and says(line.text, "delivery"))
        ]
        dates = [one for one in dates if re.search("[mD]", one.shape)] or dates
        if len(dates) == 2 and (term := _term(line, *dates)):
            yield (
                "deadline",
                term,
                line.said(term),
                resolve(dates[1], self.today) if self.today else None,
            )
            return
        for one in dates:
            if re.search("D|[no]g*m", one.shape) and not resolve(one, datetime.date(2000, 1, 1)):
                continue  # «31 февраля» is left for the user to see
            has_limit = line.words[one.place.start].form in {"до", "к", *LIMITS}
            if line.taken.isdisjoint(one.place) and not one.is_past:
                line.taken.update(one.place)
                is_wanted = is_cued or (has_limit and (self.is_typed or says(line.text, "buying")))
                is_aside = not has_limit and not says(
                    f"{line.said(line.clause(one.place.start))} {self.asked}",
                    *("delivery", "timing", "changing", "moving"),
                )
                is_aside &= len(dates) > 1 or (len(line.words) > 8 and not self.is_typed)
                if is_wanted and not is_aside and not self._is_denied(one.place):
                    yield "deadline", one.place, *date_text(one, line, self.today)
        for amount in line.amounts:
            is_period = amount.unit and amount.unit.symbol in ("дн.", "нед.", "мес.")
            is_free = line.taken.isdisjoint(amount.place) and amount.before not in ("на", "по")
            is_due = is_cued or (amount.before in ("через", "за") and self.is_typed)
            is_shelf_life = re.search("годност|служб|действи|хранени", line.text)
            if is_period and is_free and is_due and not line.is_offer and not is_shelf_life:
                text = f"в течение {period_text(amount, line)} с даты заключения контракта"
                yield "deadline", amount.place, text, None

    def _budgets(self) -> Iterator[Found]:
        line = self.line
        for one in line.amounts:
            if not line.is_money(one) or not line.taken.isdisjoint(one.place):
                continue
            clause = line.said(line.clause(one.place.start))
            is_alone = self.is_typed and not line.names_someone and one.value >= LEAST_MONEY
            is_own = says(clause, "budget") or is_alone
            is_cued = says(f"{line.text} {self.asked}", "budget") or self._is_change("budget")
            is_price = one.before in ("по", "за") or says(clause, "per_piece")
            is_quoted = line.is_offer and not says(clause, "budget")
            is_spent = re.search(r"\b(?:потратил|отдал|заплатил|стоил|прошл|был)", fold(clause))
            is_another = is_price or is_quoted or is_spent or self._is_denied(one.place)
            if (is_own or is_cued) and not is_another:
                yield "budget", one.place, money_text(one, line), None


def _term(line: Line, first: TimePhrase, last: TimePhrase) -> range | None:
    """«с 1 января по 31 декабря»."""
    start = first.place.start - (line.words[first.place.start].form != "с")
    joining = {one.form for one in line.words[first.place.stop : last.place.start + 1]}
    is_term = (
        start >= 0 and line.words[start].form == "с" and last.place.start - first.place.stop < 2
    )
    return range(start, last.place.stop) if is_term and joining & {"по", "до"} else None


def money_text(amount: Amount, line: Line) -> str:
    scale = 1000 if amount.unit and amount.unit.symbol == "тыс. руб." else 1
    tax = re.search(r"\b(?:с|без|включая|с учетом) ндс", fold(line.text))
    figure = re.sub(r"(,\d)$", r"\g<1>0", plain_number(amount.value * scale))
    return f"{figure} руб." + (f" {tax[0][:-3]}НДС" if tax else "")


def date_text(
    phrase: TimePhrase, line: Line, today: datetime.date | None
) -> tuple[str, datetime.date | None]:
    """With no date to count from, the year is left out and not guessed."""
    has_year = re.search(r"20\d\d|\d\.\d\d\.\d\d", line.said(phrase.place))
    is_calendar = re.search("D|[no]g*m", phrase.shape)
    date = resolve(phrase, today or datetime.date(2000, 1, 1)) if today or is_calendar else None
    if date is None:
        return line.said(phrase.place), None
    text = f"до {date.day} {MONTHS[date.month - 1]}"
    return (f"{text} {date.year} г.", date) if today or has_year else (text, None)


def period_text(amount: Amount, line: Line) -> str:
    """In the genitive."""
    assert amount.unit
    forms = {
        "дн.": "дня дней",
        "нед.": "недели недель",
        "мес.": "месяца месяцев",
        "год": "года лет",
    }
    is_one = amount.value % 10 == 1 and amount.value % 100 != 11
    is_one = is_one or amount.value % 1 != 0
    noun = forms.get(amount.unit.symbol, "минуты минут").split()[not is_one]
    kind = re.search(r"\b(раб|кал)", fold(line.said(amount.place)))
    adjective = kind and {"раб": "рабочего рабочих", "кал": "календарного календарных"}[kind[1]]
    return " ".join(filter(None, [amount.text, adjective and adjective.split()[not is_one], noun]))
