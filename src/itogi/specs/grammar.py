"""Put a thing's name into the case and number that a sentence needs."""

import re
from collections.abc import Sequence
from typing import Any

from itogi.language.words import CYRILLIC, Word, fold, parses, split_words
from itogi.specs.vocabulary import known_things, lemmas, medicines

Parse = Any  # pymorphy3's
ENDINGS = {("gent", "sing"): "а", ("gent", "plur"): "ов", ("datv", "sing"): "у"}
NAMING_CASES = {"nomn", "accs", "gent"}


def noun_readings(word: Word) -> list[Parse]:
    """As a thing before as a person or a place: «ручки», «парт», «мойка»."""
    if not CYRILLIC.match(word.form):
        return []
    nouns = [one for one in parses(word.text.lower()) if one.tag.POS == "NOUN"]
    common = [one for one in nouns if not one.tag.grammemes & {"Name", "Surn", "Geox", "Patr"}]
    return sorted(
        common,
        key=lambda one: (
            -known_things()[fold(one.normal_form)],
            "anim" in one.tag,
            one.tag.case not in NAMING_CASES,
        ),
    )


def unknown_noun(word: Word) -> str | None:
    """The nominative of a loanword that the dictionary lacks, and would take for a name."""
    found = re.fullmatch(r"([а-яё]{3,}(?:ер|ор|оп|ук|ет|ейл|ат))(?:ов|ы|и|а)?", word.text.lower())
    return found[1] if found and not parses(word.form)[0].is_known else None


def adjective_reading(word: Word) -> Parse | None:
    readings = parses(word.text.lower())[:3] if CYRILLIC.match(word.form) else ()
    found = next((one for one in readings if one.tag.POS in ("ADJF", "PRTF")), None)
    return found if found and found.score * 4 >= readings[0].score else None


def is_abbreviation(word: Word) -> bool:
    has_no_forms = len(word.form) <= 4 and not any(one.is_known for one in parses(word.form))
    return (word.text.isupper() and 1 < len(word.text) <= 4) or has_no_forms


def declined(words: Sequence[Word], head: int, case: str, number: str | None) -> list[str]:
    """The head and the adjectives around it change. What depends on the head stays."""
    texts, readings = [one.text for one in words], noun_readings(words[head])
    if stem := unknown_noun(words[head]):
        gender, number = "masc", number or "sing"
        texts[head] = stem + ENDINGS.get((case, number), "")
    elif readings and "Fixd" in readings[0].tag and not is_abbreviation(words[head]):
        gender, number = readings[0].tag.gender, "plur" if texts[head].endswith("и") else "sing"
    elif is_abbreviation(words[head]) or not readings:
        texts[head], gender, number = texts[head].upper(), "masc", "sing"
        gender = (readings and readings[0].tag.gender) or gender
    else:
        noun = readings[0].inflect({case, number or readings[0].tag.number})
        noun = noun or readings[0].inflect({case}) or readings[0]
        noun = _usual_plural(noun)
        texts[head], gender, number = noun.word, noun.tag.gender, noun.tag.number
    stop = next(
        (at for at in range(head + 1, len(words)) if not adjective_reading(words[at])), len(words)
    )
    if stop < len(words) and noun_readings(words[stop]):  # «точка беспроводного доступа»
        dependent = words[stop]
        while stop > head + 1 and _agree(words[stop - 1], dependent):
            stop -= 1
    wanted = {case, number} | ({gender} if number == "sing" and gender else set())
    for at in (*range(head), *range(head + 1, stop)):
        if (adjective := adjective_reading(words[at])) and (form := adjective.inflect(wanted)):
            texts[at] = form.word
    return texts


def _usual_plural(noun: Parse) -> Parse:
    """The dictionary has «стулы» before «стулья»."""
    is_chairs = noun.normal_form == "стул" and noun.tag.number == "plur"
    return parses("стулья")[0].inflect({noun.tag.case}) or noun if is_chairs else noun


def _agree(adjective: Word, noun: Word) -> bool:
    cases = {(one.tag.case, one.tag.number) for one in noun_readings(noun)}
    return any((one.tag.case, one.tag.number) in cases for one in parses(adjective.form))


def in_case(name: str, case: str, number: str | None = None) -> str:
    """For a name in the nominative. It comes back with a small first letter."""
    words = split_words(name)
    head = next((at for at, one in enumerate(words) if not adjective_reading(one)), None)
    if head is None or not (noun_readings(words[head]) or unknown_noun(words[head])):
        return name
    if number == "plur" and is_mass(words[head].lemma):
        number = None
    for word, text in reversed([*zip(words, declined(words, head, case, number), strict=True)]):
        name = name[: word.start] + text + name[word.end :]
    return name


def is_mass(lemma: str) -> bool:
    return lemma in lemmas("masses") or lemma.endswith("ние") or lemma in medicines()


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
