"""Which of a sentence's figures is a quantity."""

import re

from itogi.specs.grammar import is_mass
from itogi.specs.reading.lines import Amount, Line
from itogi.specs.reading.things import Thing
from itogi.specs.vocabulary import lemmas, says

TIMES = ("х", "x", "×", "—", "–", "-", ":", "|", "количестве", "количество", "тираж", "тиражом")
MOST_BARE = 50_000


def count_in(line: Line, span: range, thing: Thing, is_strict: bool = False) -> Amount | None:
    """Pieces go before a bare figure, and that before kilograms; the last before the first."""
    found = []
    for one in line.amounts:
        start, stop = one.place.start, one.place.stop
        if start not in span or start in line.taken or one is thing.count or one.bound:
            continue
        word, ahead = line.words[stop : stop + 1], line.words[start - 1] if start else None
        is_governed = ahead and ("PREP" in ahead.tags or ahead.form == "не")
        is_measure = ahead and ahead.lemma in lemmas("attributes") | lemmas("parts")
        is_last = not word or word[0].is_mark or word[0].tags & {"CONJ", "PREP", "PRCL", "VERB"}
        is_measure = is_measure and ahead and ahead.lemma != thing.lemma
        if (is_governed and one.before != "до") or is_measure:
            continue
        if (one.kind == "count" and not is_strict) or (
            one.kind == "count" and start - span.start < 6
        ):
            found.append((2, start, one))
        elif one.kind == "bare" and (is_last or line.is_typed) and not _is_size(line, one):
            is_money = line.is_money(one) and (line.names_someone or says(line.text, "budget"))
            is_money = is_money or one.value >= MOST_BARE
            is_of_another = not is_last and (word[0].tags & {"gent"} or one.before not in TIMES)
            if not is_money and not is_of_another and (not is_strict or one.before in TIMES):
                found.append((1, start, one))
        elif one.kind == "bulk" and not is_strict and _is_in_bulk(one, thing):
            found.append((0, start, one))
    return max(found, key=lambda one: one[:2])[2] if found else None


def _is_size(line: Line, amount: Amount) -> bool:
    """«сто сорок на семьдесят», «Wi-Fi 6»."""
    words, stop = line.words, amount.place.stop
    is_width = [one.form for one in words[stop : stop + 1]] == ["на"] and any(
        one.place.start == stop + 1 and one.kind == "bare" for one in line.amounts
    )
    is_span = re.search(r"\d[-–—]$", line.text[: words[amount.place.start].start])
    is_span = is_span or re.match(r"[-–—]\d", line.text[words[stop - 1].end :])
    return (
        bool(is_span) or is_width or amount.before in lemmas("technical") or amount.value % 1 != 0
    )


def _is_in_bulk(amount: Amount, thing: Thing) -> bool:
    """«песок 12 тонн» gives a quantity, and «стол 2 м» a length."""
    is_tonnes = bool(amount.unit and amount.unit.symbol == "т")
    is_loose = is_mass(thing.lemma) and (
        amount.value >= 20 or bool(amount.unit and amount.unit.symbol == "м³")
    )
    return thing.subject != "goods" or amount.before in TIMES or is_tonnes or is_loose
