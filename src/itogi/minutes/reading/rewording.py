"""Take a small model's wording of an item only if it says what the draft said."""

from collections.abc import Sequence

from itogi.domain.document import Item
from itogi.domain.source import Language
from itogi.grounding.record import Record
from itogi.language.lexicon import listed
from itogi.language.polarity import conditions, negations
from itogi.language.talk import Line
from itogi.language.words import Word, detect_language, find_listed, is_content
from itogi.minutes.wording.text import ACTIONS
from itogi.minutes.wording.tidy import capitalised, without, write

LONG = 22
# One word in so many may be the model's own. A small model's own words are where it goes wrong.
WORDS_FOR_A_NEW_ONE = 6
# So much of the draft's subject must stay, or so much in weight if the draft rambles.
LEAST_KEPT, ENOUGH_KEPT = 0.6, 3.0


def is_rough(line: Line, language: Language) -> bool:
    """It does not stand alone, or still sounds like talk."""
    words = [word for word in line.sentence.words if not word.is_mark]
    return (
        len(line.stems - line.number_stems) < 2
        or len(words) > LONG
        or " — " in line.sentence.text
        or any(find_listed(words, "talk", language))
        or bool(pronouns(line, language))
    )


def pronouns(line: Line, language: Language) -> list[str]:
    vague = listed("pronouns", language) - {"that", "one"}
    return list(dict.fromkeys(word.text for word in line.sentence.words if word.form in vague))


def faithful(item: Item, text: str, passage: Sequence[int], record: Record) -> Item | None:
    """The item in the new words, with any quote that they need; None if they fail."""
    language, draft = record.talk.language, record.analysed(item.text)
    text = _in_house_style(item, text, record)
    if not text or detect_language(text) != detect_language(item.text):
        return None
    new = record.text(text)
    words, old = new.line.sentence.words, draft.sentence.words
    said = draft.stems.union(*(record.lines[number].stems for number in passage))
    # A task's verb may be new: «гляну» is «посмотреть».
    own = new.stems - said - ({words[0].root} if item.kind == "task" else set())
    subject = draft.stems - draft.number_stems
    if (
        len(new.stems) < min(len(subject), 2)
        or len(words) > max(len(old), LONG)
        or len(own) > len(new.stems) // WORDS_FOR_A_NEW_ONE
        or record.weight(subject & new.stems)
        < min(LEAST_KEPT * record.weight(subject), ENOUGH_KEPT)
        or _limits(words, language) != _limits(old, language)
        or _figures(new.line) != _figures(draft)
        or _days(new.line) != _days(draft)
        or not new.line.people <= draft.people | _named(passage, record)
        or (item.kind == "task" and _opens_with_name(new.line))
        or (item.kind == "decision" and _opens_with_name(new.line) and not draft.names)
    ):
        return None
    quoted = record.quoted(item.evidence)
    left = new.stems.difference(*(record.lines[number].stems for number in quoted))
    added = [number for number in passage if left & record.lines[number].stems]
    proof, unproved = record.prove(record.claims(new), [*quoted, *added])
    if unproved:
        return None
    evidence = tuple(dict.fromkeys([*item.evidence, *record.quotes(proof[len(quoted) :], new)]))
    return item.model_copy(update={"text": text, "evidence": evidence})


def _in_house_style(item: Item, text: str, record: Record) -> str:
    """A task starts with its verb, and leaves its owner and deadline to their fields."""
    line, language = record.analysed(" ".join(text.split()).rstrip(".")), record.talk.language
    words: Sequence[Word] = line.sentence.words
    if item.kind == "task" and words:
        had = _days(record.analysed(item.text))
        dated = [time for time in line.times if item.due and not time.is_past and not had]
        words = without(words, {at for time in dated for at in time.place}, language)
        naming = [
            line.sentence.words[at]
            for name in line.names
            if item.owner in name.people
            for at in name.place
        ]
        words = ACTIONS[language](words, naming, False) if words else words
    return capitalised(write(words)) if any(is_content(word, language) for word in words) else ""


def _opens_with_name(line: Line) -> bool:
    return any(not name.place.start for name in line.names)


def _limits(words: Sequence[Word], language: Language) -> tuple[bool, bool]:
    return any(True for _ in negations(words, language)), any(conditions(words, language))


def _figures(line: Line) -> set[object]:
    return {number.value for number in line.numbers if number.value > 1 and not number.is_ordinal}


def _days(line: Line) -> set[tuple[str, int]]:
    atoms = (atom for time in line.times for atom in time.atoms)
    return {(atom.letter, atom.value) for atom in atoms if atom.letter in "wmro"}


def _named(passage: Sequence[int], record: Record) -> set[str]:
    lines = [record.lines[number] for number in passage]
    speakers = {line.sentence.speaker for line in lines if line.sentence.speaker}
    return speakers.union(*(line.people for line in lines))
