"""Put an item's text together from its statement, its context and its corrections."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from itogi.domain.source import Language
from itogi.language.lexicon import listed
from itogi.language.words import Word, find_listed, split_words
from itogi.minutes.deadlines import Deadline, deadlines_in
from itogi.minutes.spot import Spot
from itogi.minutes.statements import Statement
from itogi.minutes.threads import Thread
from itogi.minutes.wording import actions_en, actions_ru
from itogi.minutes.wording.figures import corrected, in_digits, is_about_another, without_slips
from itogi.minutes.wording.tidy import capitalised, is_set_off, lowered, tidy, trim, without, write

ACTIONS = {"ru": actions_ru.as_action, "en": actions_en.as_action}
IS_CORRECTION = 0.4
# In words. A longer context buries the item that it should explain.
LONGEST_CONTEXT = 18
SEQUEL = {"ru": "; позже:", "en": "; later:"}


@dataclass(frozen=True)
class Draft:
    """A wording in progress.

    `sources` are the sentences that settle the item; `background` ones only name its subject.
    """

    statement: Statement
    words: Sequence[Word]
    sources: tuple[Spot, ...] = ()
    background: tuple[Spot, ...] = ()
    context: Statement | None = None
    is_sequel: bool = False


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
    dated = [one for one in deadlines_in(spot) if deadline and one.chance > 0.5]
    if deadline and deadline.spot is spot:
        dated = [deadline]  # any other belongs to a second piece of work
    omitted = {at for one in dated if one.time for at in one.place}
    said = spot.sentence.words
    omitted |= {at + 1 for at in omitted if [word.form for word in said[at + 1 : at + 2]] == ["же"]}
    for name in spot.line.names[:1]:
        if name.place.start <= statement.place.start + 1 and is_set_off(
            said, range(statement.place.start, name.place.stop)
        ):
            omitted.update(name.place)  # whoever it is said to, known from the labels or not
    words = cleaned(statement, omitted)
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


def fact_draft(ranked: Sequence[Statement]) -> Draft:
    """The best statement of a figure, with later corrections put in."""
    numbered = sorted(
        (one for one in ranked if one.spot.line.numbers), key=lambda one: one.spot.number
    )
    corrections = [one for one in numbered[1:] if _corrects(one)]
    if not corrections:
        main = next((one for one in ranked if one in numbered), ranked[0])
        return Draft(main, cleaned(main))
    main = next(
        one for one in ranked if one in numbered and one.spot.number < corrections[0].spot.number
    )
    said = main.spot.sentence.words
    if any(
        is_about_another(said, one.spot.sentence.words, main.language) and not _is_announced(one)
        for one in corrections
    ):  # put in, it could make a figure that nobody said; so both stand, in order
        last = corrections[-1]
        return Draft(last, cleaned(last), background=(main.spot,), context=main, is_sequel=True)
    words: list[Word] | None = cleaned(main)
    for correction in corrections:
        later = without_slips(correction.spot.sentence.words, main.language)
        words = words and corrected(words, later, main.language)
    if words:
        return Draft(main, words, tuple(one.spot for one in corrections))
    return Draft(corrections[-1], cleaned(corrections[-1]), (main.spot,))


def with_sequel_put_in(text: str, language: Language) -> str:
    """The likelier reading of «X; позже: Y», which is too unsure to print as a fact."""
    first, mark, later = text.partition(SEQUEL[language])
    words = corrected(split_words(first), split_words(later), language) if mark else None
    return write(words) if words else later or text


def _corrects(statement: Statement) -> bool:
    bar = IS_CORRECTION / 4 if _is_announced(statement) else IS_CORRECTION
    return statement.spot["fact.correct"] >= bar


def _is_announced(statement: Statement) -> bool:
    opening = statement.spot.sentence.words[:4]
    repairs = find_listed(opening, "repairs", statement.language)
    return any(is_set_off(opening, place) for place in repairs)


def can_introduce(context: Statement, draft: Draft, thread: Thread) -> bool:
    """A context may not be another item, or bring back a figure or deadline since changed."""
    spot, kind = context.spot, context.kind
    is_act = any(spot[other] * (1 - spot[f"{other}.about"]) > 0.5 for other in ("task", "decision"))
    if (is_act and spot not in thread.presence) or len(cleaned(context)) > LONGEST_CONTEXT:
        return False
    if kind == "fact":
        return spot not in draft.sources and not (spot.line.numbers and spot["fact"] > 0.5)
    return kind != "task" or all(one.chance < 0.5 for one in deadlines_in(spot))


def compose(draft: Draft) -> str:
    words, statement, context = draft.words, draft.statement, draft.context
    language, kind = statement.language, statement.kind
    least = 2 if kind == "fact" else 10
    text = write(in_digits(words, language, least))
    if kind == "question":
        asking = listed("question_words", language)
        is_direct = language == "ru" and (words[0].lemma in asking or text.split()[1:2] == ["ли"])
        text += "?" if is_direct or statement.is_question else ""
    if context is None:
        return capitalised(text)
    lead = capitalised(write(in_digits(cleaned(context), language, least)))
    if kind == "question":
        return f"{lead}{'?' if context.is_question else '.'} {capitalised(text)}"
    if language == "ru" or words[0].form in listed("stop", "en") - {"i", "i'll", "i'm"}:
        first = lowered(replace(words[0], start=0), language)
        text = text.replace(words[0].text, first.text, 1)
    return f"{lead}{SEQUEL[language] if draft.is_sequel else ' —'} {text}"
