"""The deadline, address, budget, warranty and customer. The last word on each stands."""

import datetime
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from itogi.domain.spec import Parameter, Value, stated
from itogi.language.dates import TimePhrase, find_times, resolve
from itogi.language.words import fold
from itogi.specs.reading.addresses import Streets
from itogi.specs.reading.lines import LEAST_MONEY, Amount, Line, plain_number
from itogi.specs.vocabulary import may_be_a_name, says

MONTHS = "января февраля марта апреля мая июня июля августа сентября октября ноября декабря".split()
THEIRS = re.compile(r"\b(?:их|его) (?:офис|склад|адрес)|\bу них (?:офис|склад)", re.IGNORECASE)
LIMITS = frozenset("позднее позже более больше дороже".split())
CUSTOMER = re.compile(r"(?i:заказчик\w?\s*[:—–-]|для нужд)\s*([А-ЯЁ][^,;\n]{2,150}?)(?=[,;]|\.?$)")


@dataclass(frozen=True)
class Said:
    """`is_firm` when its own words tie it to a purchase, wherever in the meeting it stands.

    A guess has no cue, and counts only after a thing was asked for and if nothing else does.
    """

    name: Parameter
    value: Value
    line: int
    is_firm: bool
    is_change: bool
    is_guess: bool = False


def terms_in(lines: Sequence[Line], today: datetime.date | None) -> Iterator[Said]:
    """Marks the words that it reads as taken."""
    last: dict[Parameter, int] = {}
    month = None
    for number, line in enumerate(lines):
        # An answer has the subject of its question.
        asked = " ".join(one.text for one in lines[max(number - 2, 0) : number] if one.is_question)
        recent = {name for name, at in last.items() if number - at <= 6}
        reader = _Reader(line, asked, recent, today, month)
        month = next((one for one in find_times(line.words, "ru") if "m" in one.shape), month)
        for name, place, text, date in reader.read():
            line.taken.update(place)
            value = stated(text, *line.quote(place)).model_copy(update={"date": date})
            last[name] = number
            is_theirs = (
                not line.is_typed
                and name != "budget"
                and (line.is_offer or THEIRS.search(line.text))
            )
            if (not line.is_question or line.is_typed) and not is_theirs:
                is_firm = says(f"{line.text} {asked}", "delivery", "buying")
                is_change = name != "deadline" or says(line.text, "changing", "moving")
                yield Said(name, value, number, is_firm, is_change or "срок" in fold(line.text))
        for name, place, text, date in () if line.is_question or line.is_offer else reader.guesses:
            value = stated(text, *line.quote(place)).model_copy(update={"date": date})
            yield Said(name, value, number, is_firm=False, is_change=False, is_guess=True)


Found = tuple[Parameter, range, str, datetime.date | None]


@dataclass(frozen=True)
class _Reader:
    line: Line
    asked: str
    recent: set[Parameter]
    today: datetime.date | None
    month: TimePhrase | None
    guesses: list[Found] = field(default_factory=list)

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
        line = self.line
        is_cued = says(f"{line.text} {self.asked}", "delivery") or self._is_change("address")
        for place, text in Streets(line).addresses(is_cued):
            if self._is_denied(place) or (says(line.text, "offering") and not is_cued):
                line.taken.update(place)
            else:
                yield "address", place, text, None

    def _warranties(self) -> Iterator[Found]:
        line = self.line
        for one in line.amounts:
            before = fold(line.said(range(max(one.place.start - 6, 0), one.place.start)))
            after = fold(line.said(range(one.place.stop, len(line.words))[:1]))
            if one.kind == "time" and "гаранти" in before + after:
                if line.is_offer or (line.names_someone and not self.line.is_typed):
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
                is_wanted = is_cued or (
                    has_limit and (self.line.is_typed or says(line.text, "buying"))
                )
                is_aside = not has_limit and not says(
                    f"{line.said(line.clause(one.place.start))} {self.asked}",
                    *("delivery", "timing", "changing", "moving"),
                )
                is_aside &= len(dates) > 1 or (len(line.words) > 8 and not self.line.is_typed)
                found: Found = "deadline", one.place, *date_text(self._whole(one), line, self.today)
                if is_wanted and not is_aside and not self._is_denied(one.place):
                    yield found
                elif (
                    (has_limit or self.line.is_typed)
                    and not self._is_denied(one.place)
                    and not _is_errand(line)
                ):
                    self.guesses.append(found)
        for amount in line.amounts:
            is_period = amount.unit and amount.unit.symbol in ("дн.", "нед.", "мес.")
            is_free = line.taken.isdisjoint(amount.place) and amount.before not in ("на", "по")
            is_days = amount.unit and amount.unit.symbol == "дн." and amount.value > 5
            is_due = is_cued or (
                self.line.is_typed and (is_days or amount.before in ("через", "за"))
            )
            is_shelf_life = re.search("годност|служб|действи|хранени", line.text)
            if is_period and is_free and is_due and not line.is_offer and not is_shelf_life:
                text = f"в течение {period_text(amount, line)} с даты заключения контракта"
                yield "deadline", amount.place, text, None

    def _whole(self, day: TimePhrase) -> TimePhrase:
        """«Ставим шестнадцатое» is of the month last named."""
        month = self.month.first("m") if self.month and not re.search("[mDw]", day.shape) else None
        return replace(day, atoms=(*day.atoms, month)) if month and day.shape.endswith("o") else day

    def _budgets(self) -> Iterator[Found]:
        line = self.line
        for one in line.amounts:
            if not line.is_money(one) or not line.taken.isdisjoint(one.place):
                continue
            clause = line.said(line.clause(one.place.start))
            is_alone = self.line.is_typed and not line.names_someone and one.value >= LEAST_MONEY
            is_own = says(clause, "budget") or is_alone
            is_cued = says(f"{line.text} {self.asked}", "budget") or self._is_change("budget")
            is_price = one.before in ("по", "за") or says(clause, "per_piece")
            is_named = any(may_be_a_name(line.words[at]) for at in line.clause(one.place.start))
            is_quoted = line.is_offer and (is_named or "«" in clause or not says(clause, "budget"))
            is_quoted &= not re.search("бюджет|лимит|нмц", fold(clause))
            is_spent = re.search(r"\b(?:потратил|отдал|заплатил|стоил|прошл|был)", fold(clause))
            is_another = is_price or is_quoted or is_spent or self._is_denied(one.place)
            if (is_own or is_cued) and not is_another:
                yield "budget", one.place, money_text(one, line), None
            elif (
                not is_another
                and not line.names_someone
                and not says(line.text, "offering")
                and one.value >= 10 * LEAST_MONEY
            ):
                self.guesses.append(("budget", one.place, money_text(one, line), None))


def _is_errand(line: Line) -> bool:
    """«Пропуск я закажу до десятого» is somebody's task."""
    return any(
        "VERB" in one.tags and one.tags & {"1per", "impr"} and "sing" in one.tags
        for one in line.words
    )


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
