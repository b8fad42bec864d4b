"""The characteristics that a sentence states."""

import re
from collections.abc import Iterator
from itertools import groupby

from itogi.domain.spec import Row, stated
from itogi.language.words import Word
from itogi.specs.grammar import adjective_reading, capitalised, in_case
from itogi.specs.reading.lines import Amount, Line
from itogi.specs.reading.things import lemma_of
from itogi.specs.vocabulary import is_technical, lemmas, may_be_a_name, says

FEATURES, PURPOSE = "Исполнение и комплектация", "Назначение"
OF_PART = {
    **dict.fromkeys(("память", "озу", "оперативка"), "оперативной памяти"),
    **dict.fromkeys(("ssd", "hdd", "диск"), "накопителя"),
}
MOST_FEATURE_WORDS = 10


def rows_in(line: Line, span: range, with_features: bool) -> Iterator[Row]:
    """Marks the words that it reads as taken."""
    amounts = [one for one in line.amounts if one.place.start in span]
    for amount, following in zip(amounts, [*amounts[1:], None], strict=False):
        if line.taken.isdisjoint(amount.place) and not line.is_money(amount):
            is_next = following and following.place.start == amount.place.stop
            is_range = following and (amount.bound, following.bound) == ("не менее", "до")
            upper = following if is_next and is_range else None
            yield from _measured(line, amount, upper, span)
    yield from _named(line, span)
    if with_features:
        yield from _features(line, span)


def _row(line: Line, place: range, name: str, text: str, unit: str = "") -> Row:
    line.taken.update(place)
    return Row(name=capitalised(name), value=stated(text, *line.quote(place)), unit=unit)


def _is_in(word: Word, name: str) -> bool:
    return not {word.lemma, word.form, lemma_of(word)}.isdisjoint(lemmas(name))


def _measured(line: Line, amount: Amount, upper: Amount | None, span: range) -> Iterator[Row]:
    words, unit = line.words, upper.unit if upper else amount.unit
    place = range(amount.place.start, (upper or amount).place.stop)
    text = f"от {amount.text} до {upper.text}" if upper else f"{amount.bound} {amount.text}".strip()
    clause = [at for at in line.clause(place.start) if at in span]
    if not unit and amount.kind == "bare":
        ahead = (at for at in clause if at >= place.stop and not adjective_reading(words[at]))
        part = next(ahead, None)
        if part is not None and _is_in(words[part], "parts"):
            yield from _counted(line, range(place.start, part + 1), text)
            return
    numbers = {at for one in line.amounts for at in one.place} - {*place}
    # The noun ahead of the figure goes before the one after it.
    order = [*reversed([at for at in clause if at < place.start][-4:]), place.stop, place.stop + 1]
    near = [at for at in order if at in clause and at not in numbers]
    attribute = next((at for at in near if _is_in(words[at], "attributes")), None)
    parts = (at for at in near if _is_in(words[at], "parts"))
    part = min(parts, key=lambda at: (at in line.taken, abs(at - place.start)), default=None)
    if attribute is not None and attribute not in line.taken:
        name = in_case(words[attribute].text, "nomn")
    elif re.match("не (?:тоньше|толще)", line.said(place)):
        name = "Толщина"
    elif unit and unit.measures and unit.kind != "time":
        name = unit.measures
    elif amount.kind == "size":
        name = "Размеры"
    elif unit and unit.symbol in ("мес.", "год") and amount.before == "на":
        name = "Срок действия"
    else:
        return
    if part is not None:
        lemma = lemma_of(words[part]) or words[part].lemma
        name = f"{name} {OF_PART.get(lemma) or in_case(lemma, 'gent', 'sing')}"
        if lemma in ("ssd", "hdd"):
            yield _row(line, range(part, part + 1), "Тип накопителя", lemma.upper())
    line.taken.update(at for at in (attribute, part) if at is not None)
    if (
        unit
        and unit.symbol == "%"
        and name == unit.measures
        and amount.before in lemmas("not_things")
    ):
        return  # «аванс 30%»
    yield _row(line, place, name, text, unit.symbol if unit else "")


def _counted(line: Line, place: range, text: str) -> Iterator[Row]:
    words, stop = line.words, place.stop
    name, after = lemma_of(words[stop - 1]) or words[stop - 1].lemma, words[stop : stop + 1]
    if after and name == "блок" and "gent" in after[0].tags:
        name, place = f"{name} {after[0].text}", range(place.start, stop + 1)
    name = "накопитель" if name == "диск" else name
    yield _row(line, place, f"Количество {in_case(name, 'gent', 'plur')}", text, "шт.")
    if after and is_technical(after[0]):
        kind = f"Тип {in_case(name, 'gent', 'sing')}"
        yield _row(line, range(stop, stop + 1), kind, after[0].text)


def _named(line: Line, span: range) -> Iterator[Row]:
    """«цвет серый», «материал — сталь», «для бухгалтерии»."""
    for at in span:
        word = line.words[at]
        rest = range(at + 1, min(line.clause(at).stop, span.stop))
        rest = _plain(line, rest[1:] if rest and line.words[rest[0]].is_mark else rest)
        if at in line.taken:
            continue
        if re.fullmatch(r"еже\w+но|круглосуточно", word.form):
            yield _row(line, range(at, at + 1), "Периодичность", word.form)
        elif word.lemma in lemmas("colours"):
            line.taken.update(one for one in (at - 1, at + 1) if _is_colour_word(line, one))
            yield _row(line, range(at, at + 1), "Цвет", word.lemma.replace("черн", "чёрн"))
        elif word.form == "для" and rest:
            yield _row(line, range(at, rest.stop), PURPOSE, line.said(range(at, rest.stop)))
        elif word.form in ("материал", "формат", "размер", "класс", "сорт", "цвет") and rest:
            yield _row(line, range(at, rest.stop), word.form, line.said(rest))


def _is_colour_word(line: Line, at: int) -> bool:
    return 0 <= at < len(line.words) and line.words[at].lemma == "цвет"


def _plain(line: Line, place: range) -> range:
    """Up to the first word that has a meaning already, is a name or a figure, or starts anew."""
    figures = {at for one in line.amounts for at in one.place}
    stop = place.start
    for at in place:
        word = line.words[at]
        is_end = word.is_mark or bool(word.tags & {"VERB", "INFN", "PRED", "ADVB", "PREP", "PRCL"})
        is_end = is_end or says(word.form, "wanting", "budget", "timing", "delivery")
        if at in line.taken or at in figures or may_be_a_name(word) or is_end:
            break
        stop = at + 1
    return range(place.start, stop)


def _features(line: Line, span: range) -> Iterator[Row]:
    """«с автоподатчиком и дуплексом», «беспроводные», «Full HD»: as they were said."""
    words, at = line.words, span.start
    while at < span.stop:
        word = words[at]
        if at not in line.taken and word.form in ("с", "со", "без"):
            rest = _plain(line, range(at + 1, min(at + MOST_FEATURE_WORDS, span.stop)))
            if rest and line.said(range(rest.stop, span.stop)[:1]) == "на":
                rest = range(rest.start, _plain(line, range(rest.stop + 1, span.stop)).stop)
            rest = rest[:-1] if rest and words[rest[-1]].form in ("и", "на") else rest
            last = words[rest[-1]] if rest else word
            if rest and last.lemma not in lemmas("not_things") and "NPRO" not in last.tags:
                yield _row(line, range(at, rest.stop), FEATURES, line.said(range(at, rest.stop)))
        at += 1

    def is_quality(at: int) -> bool:
        word = words[at]
        is_plain = word.lemma not in lemmas("filler_adjectives") and "Apro" not in word.tags
        is_adjective = bool(word.tags & {"ADJF", "PRTF"}) and is_plain and "Anum" not in word.tags
        is_free = at not in line.taken and not may_be_a_name(word)
        return is_free and (is_adjective or is_technical(word))

    for is_kept, run in groupby(span, key=is_quality):
        some = list(run)
        after = words[some[-1] + 1 : some[-1] + 2]
        is_alone = not after or after[0].is_mark or after[0].form == "и"
        is_alone &= not some[0] or "PREP" not in words[some[0] - 1].tags
        if is_kept and (is_alone or is_technical(words[some[0]])):
            readings = ((words[at], adjective_reading(words[at])) for at in some)
            forms = (
                (form.word if one and (form := one.inflect({"nomn"})) else word.text)
                for word, one in readings
            )
            yield _row(line, range(some[0], some[-1] + 1), FEATURES, " ".join(forms))
