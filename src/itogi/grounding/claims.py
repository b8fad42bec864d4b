"""The names, figures and dates that a model's text asserts, each as a test of a sentence."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import groupby, pairwise
from typing import Literal

from itogi.domain.source import Language
from itogi.language.lexicon import table
from itogi.language.talk import Line
from itogi.language.words import CYRILLIC, Word, is_content

# Consonants that stand for one another when a Latin term is spelled by ear in Cyrillic.
SOUNDS = {
    letter: group[0]
    for group in ("bpбп", "fvwфв", "cgjkqsxzгжзксцчшщ", "dtдт", "lл", "mм", "nн", "rр")
    for letter in group
}
CALENDAR_LETTERS = "wmr"  # a weekday, a month, or a word such as "tomorrow"
DIGITS = re.compile(r"\d{1,15}")
UNIT = re.compile(r"[^\W\d]{1,3}|[КМГТKMGT](?:бит|байт|bit|bps)")
SCALES = (1000, 10**6, 10**9)


@dataclass(frozen=True)
class Claim:
    """`beside` are the stems next to it in the text, which tell «Android 8» from any other 8."""

    kind: Literal["person", "name", "figure", "date"]
    text: str
    is_in: Callable[[Line], bool]
    beside: frozenset[str] = frozenset()


def claims_of(line: Line, language: Language) -> Iterator[Claim]:
    words = line.sentence.words
    people = [name for name in line.names if not name.is_absent]
    for name in people:
        # A sentence opens with a capital anyway: "Grant applications are due".
        plain = _name_claim(words[0], is_person=True) if not name.place.start else None
        yield _either(person_claim(name.people), plain)
    for time in line.times:
        for atom in time.atoms:
            if atom.letter in CALENDAR_LETTERS:
                word = words[atom.place.start]
                yield _either(
                    _date_claim(word.text, atom.letter, atom.value), _name_claim(word, False)
                )
    counted = {at for number in line.numbers for at in number.place}
    timed = {at for time in line.times for at in time.place}
    for number in line.numbers:
        # "One" and "the second" are as often words as figures.
        is_word = words[number.place.start].text.isalpha() and (
            number.is_ordinal or number.value == 1
        )
        if not is_word or number.place.start in timed:
            yield _figure_claim(number.value, words_beside(words, number.place, language))
    named = {at for name in people for at in name.place}
    absent = {at for name in line.names for at in name.place} - named
    if language == "en" and 1 in absent:
        absent.discard(0)  # "Ask Wozza"
    for at, word in enumerate(words):
        if at in counted or at in named or _is_unit(words, at):
            continue
        beside = words_beside(words, range(at, at + 1), language)
        if digits := DIGITS.findall(word.text):  # 22:00, v2, 17.04.2026
            yield from (_figure_claim(Decimal(part), beside) for part in digits if int(part))
        elif at not in timed and (at in absent or _is_name(words, at, language)):
            yield _name_claim(word, is_person=language == "ru" and at in absent)


def person_claim(people: Sequence[str]) -> Claim:
    """They speak there, or are named."""
    return Claim(
        "person",
        people[0],
        lambda line: line.sentence.speaker in people or not line.people.isdisjoint(people),
    )


def _either(claim: Claim, other: Claim | None) -> Claim:
    if other is None:
        return claim
    return replace(claim, is_in=lambda line: claim.is_in(line) or other.is_in(line))


def _date_claim(text: str, letter: str, value: int) -> Claim:
    def is_in(line: Line) -> bool:
        atoms = (atom for time in line.times for atom in time.atoms)
        return any((atom.letter, atom.value) == (letter, value) for atom in atoms)

    return Claim("date", text, is_in)


def _figure_claim(value: Decimal, beside: frozenset[str]) -> Claim:
    return Claim("figure", str(value), lambda line: value in _readings(line), beside)


def _name_claim(word: Word, is_person: bool) -> Claim:
    def may_spell(said: Word) -> bool:
        """A recogniser writes a foreign term or an acronym by ear: «андроид», «эсэмэс»."""
        is_other_script = bool(CYRILLIC.match(said.text)) != bool(CYRILLIC.match(word.text))
        return is_other_script or (word.text.isupper() and bool(CYRILLIC.match(said.text)))

    def is_in(line: Line) -> bool:
        said = line.sentence.words
        if any(_letters(one.stem) == _letters(word.stem) or one.form == word.form for one in said):
            return True
        others, sound = list(filter(may_spell, said)), _sound(word.form)
        spellings = [one.lemma for one in others] + [a.form + b.form for a, b in pairwise(others)]
        # One more consonant may be a Russian suffix: «эсэмэска».
        return bool(sound) and any(
            sound in (one, one[:-1] * (len(sound) > 2)) for one in map(_sound, spellings)
        )

    return Claim("person" if is_person else "name", word.text, is_in)


def _is_name(words: Sequence[Word], at: int, language: Language) -> bool:
    word = words[at]
    if word.is_mark or not is_content(word, language):
        return False
    is_foreign = language == "ru" and not CYRILLIC.match(word.text)
    opens = at == 0 or words[at - 1].text in (".", "!", "?", ":", "—", "(")
    return is_foreign or (not opens and word.text[0].isupper())


def _is_unit(words: Sequence[Word], at: int) -> bool:
    """«6 ТБ» is how one writes «шесть терабайт»."""
    return at > 0 and words[at - 1].text[0].isdigit() and bool(UNIT.fullmatch(words[at].text))


def _letters(stem: str) -> str:
    return stem.replace("_", "").removesuffix("'s")


def _sound(text: str) -> str:
    plain = text.replace("дж", "ж").replace("ph", "f").replace("x", "ks")
    return "".join(sound for sound, _ in groupby(SOUNDS[one] for one in plain if one in SOUNDS))


def words_beside(words: Sequence[Word], place: range, language: Language) -> frozenset[str]:
    near = [*words[max(place.start - 1, 0) : place.start], *words[place.stop : place.stop + 1]]
    return frozenset(word.root for word in near if is_content(word, language))


def _readings(line: Line) -> set[Decimal]:
    """Every figure that a sentence may be written down with."""
    values = {number.value for number in line.numbers}
    # Speech drops the scale: «двести десять» for 210 thousand. It does not for a small number.
    readings = values | {
        value * scale for value in values if value >= 10 or value % 1 for scale in SCALES
    }
    readings |= {value / scale for value in values for scale in SCALES if value >= scale}
    for number in line.numbers:
        if not number.is_exact:  # «миллион сто пятьдесят»
            millions, rest = divmod(number.value, 10**6)
            readings |= {millions * 10**6 + rest * 1000, millions + rest / 1000}
    for first, second in pairwise(line.numbers):
        if second.place.start - first.place.stop <= 1:  # «четыре два», "twelve fifty"
            joined = f"{int(first.value)}.{int(second.value)}"
            readings |= {Decimal(joined), Decimal(joined.replace(".", ""))}
            readings |= {(first.value + second.value / 1000) * scale for scale in (1, *SCALES)}
    for time in line.times:
        if not set(time.shape).isdisjoint("dh"):  # ten at night is 22:00
            readings |= {Decimal(atom.value + 12) for atom in time.atoms if atom.letter == "n"}
    counted = {at for number in line.numbers for at in number.place}
    others = [word for at, word in enumerate(line.sentence.words) if at not in counted]
    counts = table("numerals", "ru")["counts"] | table("numerals", "en")["counts"]
    readings |= {Decimal(counts[word.lemma]) for word in others if word.lemma in counts}
    return readings | {Decimal(part) for word in others for part in DIGITS.findall(word.text)}
