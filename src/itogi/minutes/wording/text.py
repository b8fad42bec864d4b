"""Put an item's text together from its statement, its context and its corrections."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from itogi.language.lexicon import listed
from itogi.language.words import Word, find_listed
from itogi.minutes.deadlines import Deadline, deadlines_in
from itogi.minutes.statements import Statement
from itogi.minutes.wording import actions_en, actions_ru
from itogi.minutes.wording.figures import corrected, in_digits, without_slips
from itogi.minutes.wording.tidy import capitalised, is_set_off, lowered, tidy, trim, without, write

ACTIONS = {"ru": actions_ru.as_action, "en": actions_en.as_action}


def cleaned(statement: Statement, omitted: Collection[int] = ()) -> list[Word]:
    """The statement without the noise of speech, or the names of those it is said to."""
    words, place, language = statement.spot.sentence.words, statement.place, statement.language
    dropped = set(omitted)
    for name in statement.spot.line.names:
        is_listed = name.place.stop + 1 < len(words) and words[name.place.stop + 1].form in (
            "который",
            "которая",
            "who",
        )
        if not name.is_absent and is_set_off(words, name.place) and not is_listed:
            dropped.update(name.place)
    kept = without(statement.words, {at - place.start for at in dropped}, language)
    return tidy(without_slips(kept, language), language) or list(statement.words)


def task_words(statement: Statement, owner: str | None, deadline: Deadline | None) -> list[Word]:
    """Deadlines leave the text: the last one has its own field, and earlier ones are wrong."""
    spot = statement.spot
    dated = [
        one for one in deadlines_in(spot) if deadline and (one == deadline or one.chance > 0.5)
    ]
    words = cleaned(statement, {at for one in dated if one.time for at in one.place})
    naming = [
        spot.sentence.words[at]
        for name in spot.line.names
        if owner in name.people
        for at in name.place
    ]
    return ACTIONS[statement.language](words, naming, spot.sentence.text.endswith("?"))


def decision_words(statement: Statement) -> list[Word]:
    words, language = cleaned(statement), statement.language
    while (
        frame := next(find_listed(words, "decision_frames", language), None)
    ) and not frame.start:
        rest = trim(words[frame.stop :], language)
        if len(rest) < 2:
            break
        words = rest
    return words


def fact_words(statement: Statement, corrections: Sequence[Statement]) -> list[Word] | None:
    """None when a correction cannot be fitted into the statement."""
    words: list[Word] | None = cleaned(statement)
    for correction in corrections:
        words = words and corrected(words, correction.spot.sentence.words, statement.language)
    return words


def compose(words: Sequence[Word], statement: Statement, context: Statement | None) -> str:
    language, kind = statement.language, statement.kind
    least = 2 if kind == "fact" else 10
    text = write(in_digits(words, language, least))
    if kind == "question":
        asking = listed("question_words", language)
        is_direct = words[0].lemma in asking or words[0].form in asking
        text += "?" if is_direct or statement.spot.sentence.text.endswith("?") else ""
    if context is None:
        return capitalised(text)
    lead = capitalised(write(in_digits(cleaned(context), language, least)))
    if kind == "question":
        return f"{lead}. {capitalised(text)}"
    if language == "ru" or words[0].form in listed("stop", "en") - {"i", "i'll", "i'm"}:
        first = lowered(replace(words[0], start=0), language)
        text = text.replace(words[0].text, first.text, 1)
    return f"{lead} — {text}"
