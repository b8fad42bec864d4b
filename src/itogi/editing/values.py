"""Values as a person types them into an edit, checked and put into the draft's own form."""

import datetime
import re

from itogi.domain.spec import Position, Value, proposed, stated
from itogi.editing.lookup import UnclearError
from itogi.language.dates import find_times, resolve, stated_date
from itogi.language.words import CYRILLIC, split_words
from itogi.okpd2.finder import Finder
from itogi.okpd2.tables import FILED_CODE
from itogi.specs.grammar import capitalised
from itogi.specs.lint import faults_in
from itogi.specs.reading.lines import Line, lines_of, typed_source
from itogi.specs.reading.purchase import read_purchase
from itogi.specs.reading.terms import MONTHS, date_text, money_text, period_text
from itogi.specs.vocabulary import is_brand, unit_named

MINUS = re.compile(r"(?:^|\s)(?:[-−]|минус )\s?\d")


def _line(text: str) -> Line | None:
    return next(iter(lines_of(typed_source(" ".join(text.split())))), None)


def quantity_in(text: str) -> tuple[str, str]:
    line = _line(text)
    amounts = line.amounts if line else []
    if len(amounts) != 1 or not amounts[0].value or MINUS.search(text):
        raise UnclearError("bad_quantity", "ru", value=text)
    [amount] = amounts
    is_pieces = amount.kind in ("bare", "count")
    if amount.kind not in ("bare", "count", "bulk") or (is_pieces and amount.value % 1):
        raise UnclearError("bad_quantity", "ru", value=text)
    return amount.text, amount.unit.symbol if amount.unit else ""


def value_in(text: str, unit: str = "") -> tuple[str, str]:
    """«не менее 32 гигабайт» is «не менее 32» and «ГБ»."""
    text = " ".join(text.split())
    if any(rule == "range" for rule, _ in faults_in(text)):
        raise UnclearError("bad_range", "ru", value=text)
    found = re.fullmatch(r"(.*\d) ?(\D+)", text)
    if found and (known := unit_named(found[2])) and not re.search(r"\d ?[^\W\d]+ .*до", text):
        return found[1], known.symbol
    return text, known.symbol if (known := unit_named(unit)) else unit


def parameter_in(name: str, text: str, today: datetime.date) -> Value:
    text, line = " ".join(text.split()), _line(text)
    amounts = line.amounts if line else []
    if name == "budget":
        is_sum = len(amounts) == 1 and amounts[0].value and amounts[0].kind in ("bare", "money")
        if not line or not is_sum or MINUS.search(text):
            raise UnclearError("bad_budget", "ru", value=text)
        return stated(money_text(amounts[0], line))
    period = next((one for one in amounts if one.kind == "time"), None)
    is_short = line and period and len(line.words) - len(period.place) <= 2
    if line and period and is_short and name == "warranty":
        return stated(f"не менее {period_text(period, line)}")
    if name != "deadline" or not line:
        return stated(text)
    if date := stated_date(text):
        written = f"до {date.day} {MONTHS[date.month - 1]} {date.year} г."
        return Value(text=written, origin="stated", date=date)
    if period and is_short:
        return stated(f"в течение {period_text(period, line)} с даты заключения контракта")
    for phrase in find_times(line.words, "ru"):
        if resolve(phrase, today) and len(line.words) - len(phrase.place) <= 2:
            written, date = date_text(phrase, line, today)
            return Value(text=written, origin="stated", date=date)
        if re.search("D|[no]g*m", phrase.shape) and not resolve(phrase, today):
            raise UnclearError("bad_date", "ru", value=text)
    if re.fullmatch(r"(?:до )?[\d./-]+", text):
        raise UnclearError("bad_date", "ru", value=text)
    return stated(text)


def code_in(text: str, finder: Finder | None) -> tuple[str, str | None]:
    titles = finder.classifier.titles if finder else None
    if not FILED_CODE.fullmatch(text) or (titles and text not in titles):
        raise UnclearError("bad_code", "ru", value=text)
    return text, titles[text] if titles else None


def position_in(text: str) -> Position:
    """With any quantity and characteristics that it gives. The user's words need no quotes."""
    found = read_purchase(typed_source(f"Купить {text}"), None).positions
    if not found:
        name = " ".join(one.text for one in split_words(text) if not is_brand(one))
        if not CYRILLIC.search(name):
            raise UnclearError("bad_name", "ru", value=text)
        return Position(name=capitalised(name), unit=proposed("шт."))
    rows = (one.model_copy(update={"value": stated(one.value.text)}) for one in found[0].rows)
    return found[0].model_copy(
        update={"evidence": (), "quantity": stated(found[0].quantity.text), "rows": tuple(rows)}
    )
