"""The noun phrases of a sentence that could name something to buy."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from itogi.domain.spec import Subject
from itogi.language.words import CYRILLIC, Word, fold, parses, split_words
from itogi.specs.grammar import (
    adjective_reading,
    capitalised,
    declined,
    in_case,
    is_abbreviation,
    noun_readings,
    unknown_noun,
)
from itogi.specs.reading.lines import Amount, Line
from itogi.specs.vocabulary import (
    WORDS,
    is_brand,
    is_technical,
    known_things,
    lemmas,
    may_be_a_name,
    medicines,
    unit_named,
)

MOST_WORDS = 9
FUNCTION_WORDS = {"PREP", "CONJ", "PRCL", "NPRO", "PRED", "ADVB", "NUMR", "INTJ", "COMP"}
# «Лицензия на антивирус» and «мешки для мусора» are not whole without what follows.
NEEDS_COMPLEMENT = frozenset(
    "лицензия мешок средство картридж чехол корзина запчасть бумага краска клей масло фильтр "
    "подписка контейнер шкаф стойка крепление кронштейн".split()
)


@dataclass(frozen=True)
class Thing:
    """`count` stands before it. It `is_governed` when it follows a preposition."""

    place: range
    lemma: str
    name: str
    subject: Subject
    count: Amount | None
    is_governed: bool
    qualities: frozenset[str] = frozenset()

    @property
    def is_known(self) -> bool:
        return self.subject != "goods" or self.lemma in known_things()


def things_in(line: Line) -> Iterator[Thing]:
    counts = {one.place.stop: one for one in line.amounts}
    busy = line.taken | {at for one in line.amounts for at in one.place}
    at = 0
    while at < len(line.words):
        head = at
        while head < len(line.words) - 1 and head not in busy and _is_modifier(line.words[head]):
            head += 1
        is_unit = line.words[head].form in ("пар", "пара", "штук", "штуки")
        if head in busy or is_unit or not (lemma := lemma_of(line.words[head])):
            at += 1
            continue
        if at and line.words[at - 1].form == "«":  # somebody's name
            at = head + 1
            continue
        count = counts.get(at)
        if count and (count.kind not in ("bare", "count", "bulk") or count.place[0] in line.taken):
            count = None
        if count and not _may_be_counted(line.words[head], count):
            count = None
        ahead = (count.place.start if count else at) - 1
        if ahead > 1 and line.words[ahead].form == "и" and _is_modifier(line.words[ahead - 1]):
            ahead -= 2 * ("PREP" in line.words[ahead - 2].tags)  # «для сухой и влажной уборки»
        is_governed = ahead >= 0 and "PREP" in line.words[ahead].tags
        subject = subject_named(lemma)
        place = range(at, _end(line, head, busy, lemma, subject))
        # «В кабинет парты нужны» names two things, and «поставка парт» names the second.
        if (is_governed and subject == "goods") or lemma in lemmas("openers"):
            rest = line.words[head + 1 : place.stop]
            is_second = any(lemma_of(one) in known_things() for one in rest)
            place = range(at, head + 1) if is_second or not is_governed else place
        name = _name(line, place, head, lemma)
        if subject != "goods" and (served := _served(line, place)):  # «обслуживание 4 лифтов»
            count, place = served[0], range(at, served[1].stop)
            name = f"{name} {line.said(served[1]).lower()}"
        qualities = frozenset(line.words[one].stem for one in place if one != head)
        yield Thing(place, lemma, name, subject, count, is_governed, qualities)
        at = place.stop


def _served(line: Line, place: range) -> tuple[Amount, range] | None:
    count = next((one for one in line.amounts if one.place.start == place.stop), None)
    if not count or count.kind != "bare" or count.place.stop == len(line.words):
        return None
    head = count.place.stop
    while head < len(line.words) - 1 and _is_modifier(line.words[head]):
        head += 1
    is_counted = lemma_of(line.words[head]) and _may_be_counted(line.words[head], count)
    return (count, range(count.place.stop, head + 1)) if is_counted else None


def subject_named(lemma: str) -> Subject:
    is_work, is_service = lemma in lemmas("works"), lemma in lemmas("services")
    return "works" if is_work else "services" if is_service else "goods"


def lemma_of(word: Word) -> str | None:
    if word.lemma in WORDS["service_verbs"] and word.tags & {"INFN", "impr"}:
        return str(WORDS["service_verbs"][word.lemma])
    if formal := next(
        (one for one in WORDS["formal"] if re.fullmatch(rf"{one}(?:а|ы|и|ов)?", word.form)), None
    ):
        return str(formal)
    is_short = CYRILLIC.match(word.form) and word.text.isupper() and 2 < len(word.form) < 5
    if word.form in ("ssd", "hdd", "озу", "мфу", "ибп") or (is_short and not is_brand(word)):
        return None if word.form in lemmas("legal_forms") else word.form
    if is_brand(word):
        return None
    if word.form in known_things():
        return None if word.tags & FUNCTION_WORDS else word.form
    if word.tags & FUNCTION_WORDS or len(word.form) < 3 or may_be_a_name(word):
        return None
    if stem := unknown_noun(word):
        return stem
    readings = [fold(one.normal_form) for one in noun_readings(word)]
    known = next((one for one in readings if one in known_things()), None)
    is_noun = "NOUN" in word.tags and readings and "anim" not in word.tags
    return known or (readings[0] if is_noun else None)


def _may_be_counted(word: Word, count: Amount) -> bool:
    """In «бумага 20 пачек ручки 30», twenty is not of the pens."""
    if count.kind == "bulk" and count.unit and count.unit.symbol == "чел.":
        return False
    is_pieces = count.unit and count.unit.symbol == "шт."
    is_genitive = any(
        one.tag.case in ("gent", "gen2") and not (is_pieces and one.tag.number == "sing")
        for one in noun_readings(word)
    )
    is_genitive = is_genitive or unknown_noun(word) not in (None, word.form)
    return is_genitive or is_abbreviation(word) or (count.value % 10 == 1 and not count.unit)


def _is_modifier(word: Word) -> bool:
    return bool(adjective_reading(word)) and word.form not in known_things()


def _end(line: Line, head: int, busy: set[int], lemma: str, subject: Subject) -> int:
    words, at = line.words, head + 1
    stop, is_open = at, words[head].lemma in WORDS["service_verbs"]
    while at < min(len(words), head + MOST_WORDS) and at not in busy:
        word, cases = words[at], {one.tag.case for one in noun_readings(words[at])}
        is_noun = bool(cases) and not word.tags & FUNCTION_WORDS and not _is_modifier(word)
        if may_be_a_name(word):
            break
        if (
            word.text.isupper() and lemma_of(word) and stop == at and subject != "goods"
        ):  # «вывоз ТКО»
            stop = at = at + 1
            continue
        if at == head + 1 and f"{words[head].form} {word.form}" in medicines():  # «натрия хлорид»
            return at + 1
        if _is_modifier(word) or is_technical(word):
            is_own = stop == at and all(
                _is_modifier(one) or is_technical(one) for one in words[head + 1 : at]
            )
            stop = at + 1 if is_own or is_technical(word) else stop
        elif is_noun and (is_open or "gent" in cases) and _depends(word, subject, is_open):
            stop, is_open = at + 1, False
        elif word.form in ("для", "на", "по") and stop == at and not is_open:
            is_topic = subject != "goods" and word.form == "по"
            if not is_topic and (lemma not in NEEDS_COMPLEMENT or word.form == "по"):
                break
            is_open = True
        elif not (word.form == "и" and subject != "goods" and stop == at > head + 1):
            break
        at += 1
    return stop


def _depends(word: Word, subject: Subject, is_open: bool) -> bool:
    is_aside = word.lemma in lemmas("attributes") or bool(unit_named(word.form))
    is_aside = is_aside or word.lemma in ("срок", "бюджет", "год", "деньга", "деньги", "доставка")
    is_own = subject == "goods" and not is_open and "nomn" in word.tags
    is_known = all(parses(part)[0].is_known for part in word.form.split("-"))
    return not is_aside and not is_own and is_known


def _name(line: Line, place: range, head: int, lemma: str) -> str:
    kept = [at for at in place if line.words[at].lemma not in lemmas("filler_adjectives")]
    kept = sorted({*(at for at in kept if not may_be_a_name(line.words[at])), head})
    words, at = [line.words[one] for one in kept], kept.index(head)
    if line.words[head].lemma in WORDS["service_verbs"]:
        rest = " ".join(one.text for one in words[at + 1 :])
        return capitalised(f"{lemma} {in_case(rest, 'gent')}".strip())
    if " ".join(one.form for one in words) in medicines():
        return capitalised(" ".join(one.text for one in words))
    if lemma in WORDS["formal"]:
        formal = split_words(WORDS["formal"][lemma])
        words[at : at + 1] = formal
        at += next(step for step, one in enumerate(formal) if not adjective_reading(one))
    is_general = lemma in ("услуга", "работа")
    if is_general and words[at + 2 :] and words[at + 1].form == "по":
        return capitalised(in_case(" ".join(one.text for one in words[at + 2 :]), "nomn", "sing"))
    number = "plur" if is_general or lemma in lemmas("paired") else "sing"
    texts = declined(words, at, "nomn", number)
    texts = [
        text.upper() if is_technical(one) else text for one, text in zip(words, texts, strict=True)
    ]
    return capitalised(" ".join(texts).replace("NVME", "NVMe").replace("WI-FI", "Wi-Fi"))
