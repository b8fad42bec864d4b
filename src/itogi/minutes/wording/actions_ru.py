"""A Russian promise or request as an infinitive: «дубли я уберу» becomes «убрать дубли»."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

from itogi.language.lexicon import listed
from itogi.language.polarity import conditions, negations
from itogi.language.words import Word, find_listed, parses
from itogi.minutes.wording.tidy import COMMA, lowered, split_clauses, trim, without

INDIRECT = ("ему", "ей", "им", "вам", "тебе", "нам")
SUBJECTS = "я ты вы мы он она они сам сама сами кто кто-то кто-нибудь".split()


def as_action(words: Sequence[Word], owner: Collection[Word], is_question: bool) -> list[Word]:
    """`owner` holds the words that name the task's owner. With no verb to lead, nothing changes."""
    clauses = list(split_clauses(words))
    for number, clause in enumerate(clauses):
        framing = {at for place in find_listed(clause, "task_frames", "ru") for at in place}
        verb = None if _is_subordinate(clause) else _main_verb(clause, framing, owner)
        if verb is None:
            continue
        reading = _reading(clause[verb])
        is_denied = verb - 1 in negations(clause, "ru")
        if is_question and reading.tag.person == "2per" and reading.tag.mood == "indc":
            is_denied = False
        if any(at + 1 in framing for at in negations(clause, "ru")):
            break  # «не надо звонить» has no infinitive of the same force
        lead = range(verb - (verb > 0 and clause[verb - 1].form == "не"), verb + 1)
        dropped = {*lead, *(at for at in framing if at < verb)}
        dropped |= {at for at in range(len(clause)) if _is_doer(clause, at, owner)}
        rest = trim([clause[verb], *without(clause, dropped, "ru")], "ru")[1:]
        rest = [word for at, word in enumerate(rest) if at or word.form not in ("и", "а")]
        rest.sort(key=lambda word: not _is_bare_pronoun(word, clause))
        action = [*(clause[verb - 1 : verb] if is_denied else []), _infinitive(clause[verb]), *rest]
        action += [word for word in clause[-1:] if word.text == ","]
        before = [word for earlier in clauses[:number] for word in earlier]
        after = [word for later in clauses[number + 1 :] for word in later]
        action = [lowered(word, "ru") for word in _in_step([*action, *after], reading)]
        if any(place.start == 0 for place in conditions(before, "ru")):
            action = [word for at, word in enumerate(action) if not (at == 1 and word.form == "то")]
            return [
                *trim(action, "ru"),
                COMMA,
                *(lowered(word, "ru") for word in trim(before, "ru")),
            ]
        return trim([*before, *action], "ru")
    return list(words)


def _is_doer(clause: Sequence[Word], at: int, owner: Collection[Word]) -> bool:
    """The task's owner has a field of their own, and an infinitive takes no subject."""
    word = clause[at]
    return word.form in SUBJECTS or (word in owner and not (at and "PREP" in clause[at - 1].tags))


def _is_bare_pronoun(word: Word, clause: Sequence[Word]) -> bool:
    """These go straight after the verb: «отправить ей оффер»."""
    at = clause.index(word)
    return (
        word.form in INDIRECT
        and not (at and "PREP" in clause[at - 1].tags)
        and not any("INFN" in one.tags for one in clause[:at])
    )


def _is_subordinate(clause: Sequence[Word]) -> bool:
    linking = listed("subordinators", "ru") - {"кто"}
    opening = clause[1:2] if clause[0].form in ("а", "и", "но") or "PREP" in clause[0].tags else []
    return any(word.lemma in linking for word in [clause[0], *opening])


def _reading(word: Word) -> Any:  # noqa: ANN401
    """The word as a verb that could name work to come, if it is likely to be one."""
    readings = parses(word.text.lower()) if word.tags else ()
    # «Узнаю» and «разрежу» may be present or future; in a promise they are future.
    for one in sorted(readings, key=lambda one: one.tag.aspect != "perf"):
        tag = one.tag
        is_coming = tag.tense == "futr" or tag.mood == "impr" or tag.person in ("1per", "2per")
        is_verb = tag.POS == "INFN" or (tag.POS == "VERB" and (is_coming or tag.tense == "pres"))
        if is_verb and one.score >= readings[0].score / 4:
            return one
    return None


def _main_verb(clause: Sequence[Word], framing: set[int], owner: Collection[Word]) -> int | None:
    verbs = [
        (at, reading)
        for at, word in enumerate(clause)
        if at not in framing and word not in owner and (reading := _reading(word))
    ]
    # A sure verb goes before a word that may as well be a noun: «плачу», «день», «пушей».
    verbs.sort(key=lambda pair: (not {"VERB", "INFN"} & clause[pair[0]].tags, not pair[1].is_known))
    if any(word.form == "я" for word in clause):
        verbs = [(at, reading) for at, reading in verbs if reading.tag.mood != "impr"]
    for at, reading in verbs[:1]:
        has_doer = any(_is_doer(clause, near, owner) for near in range(len(clause)))
        is_past = any(
            {"VERB", "past"} <= word.tags
            for near, word in enumerate(clause[:at])
            if near not in framing
        )
        is_own = reading.tag.person != "3per" or has_doer
        if (
            is_own
            and not is_past
            and reading.normal_form not in ("быть", "мочь", "хотеть", "думать")
        ):
            return at
    return None


def _infinitive(word: Word) -> Word:
    return replace(word, text=_reading(word).normal_form, start=-2, end=-3)


def _in_step(words: Sequence[Word], first: Any) -> list[Word]:  # noqa: ANN401
    """Verbs joined to the first follow it: «проверю и напишу» becomes «проверить и написать»."""
    result = []
    for clause in split_clauses(words):
        is_joined = not _is_subordinate(clause) and not any(
            word.form in ("я", "мы", "ты", "вы") for word in clause
        )
        for word in clause:
            reading = _reading(word) if "VERB" in word.tags and word.start >= 0 else None
            agrees = (
                reading
                and first.tag.person != "3per"
                and all(
                    getattr(reading.tag, name) == getattr(first.tag, name)
                    for name in ("person", "number", "aspect")
                )
            )
            result.append(_infinitive(word) if is_joined and agrees else word)
    return result
