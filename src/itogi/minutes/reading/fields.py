"""Find a model's owner and deadline in what was said. Each comes with the sentence that has it."""

import re
from collections.abc import Sequence

from itogi.domain.document import Due
from itogi.grounding.claims import person_claim
from itogi.grounding.record import REACH, Record
from itogi.language.dates import resolve, stated_date
from itogi.language.talk import Line
from itogi.language.words import content_stems, fold, split_words
from itogi.minutes.deadlines import SOME_MONDAY, Deadline, deadlines_in
from itogi.minutes.reading.desk import Desk

BLANK = re.compile(
    r"\W*(?:null|none|n/a|nobody|no one|unknown|unassigned|tbd|not (?:set|given|stated|specified)"
    r"|нет|никто|неизвест\w+|не (?:назначен|указан|определ[её]н|установлен|назван)\w*)?\W*",
    re.IGNORECASE,
)
# An owner speaks or is named this near; further off, everybody does.
OWNER_REACH = 3


def is_blank(field: str | None) -> bool:
    return BLANK.fullmatch(field or "") is not None


def find_owner(
    name: str | None, sentences: Sequence[int], record: Record
) -> tuple[str, int] | None:
    """Spelled as in the transcript's labels, or as given for someone absent."""
    if not name or is_blank(name):
        return None
    name, near = " ".join(name.split()), record.around(sentences, OWNER_REACH)
    mentions = record.analysed(name).names
    people = [one for one in record.talk.speakers if fold(one) == fold(name)]
    if not people and len(mentions) == 1 and not mentions[0].is_absent:
        people = list(mentions[0].people)
    for number in near:
        present = [one for one in people if person_claim([one]).is_in(record.lines[number])]
        if len(present) == 1:
            return present[0], number
    if people:
        return None
    # Someone absent, a team, or two people together.
    if len(mentions) > 1 and all(not mention.is_absent for mention in mentions):
        found = [find_owner(mention.people[0], sentences, record) for mention in mentions]
        owners = [one for one in found if one]
        return (", ".join(one[0] for one in owners), owners[0][1]) if owners else None
    return next(((name, number) for number in near if _names(record.lines[number], name)), None)


def _names(line: Line, name: str) -> bool:
    said = {word.stem for word in line.sentence.words}
    words = [word for word in split_words(name) if not word.is_mark]
    return name in line.people or all(word.stem in said for word in words)


def find_deadline(
    phrase: str | None, sentences: Sequence[int], desk: Desk
) -> tuple[Due, int] | None:
    """The phrase as spoken, though the model wrote «26 мая» for «до двадцать шестого мая»."""
    if not phrase or is_blank(phrase):
        return None
    scribe = desk.ledger.scribe
    today, wanted = scribe.today or SOME_MONDAY, desk.record.analysed(phrase)
    days = {resolve(time, today) for time in wanted.times} | {stated_date(phrase)}
    stems = {word.stem for word in wanted.sentence.words if len(word.form) > 2}

    def is_meant(deadline: Deadline) -> bool:
        if deadline.time and (day := resolve(deadline.time, today)):
            return day in days
        words = deadline.spot.sentence.words[deadline.place.start : deadline.place.stop]
        own = {word.stem for word in words if len(word.form) > 2}
        return not any(days) and bool(own) and (own <= stems or (bool(stems) and stems <= own))

    near = [scribe.spots[number] for number in desk.record.around(sentences, REACH)]
    for spot in near:
        if deadline := next(filter(is_meant, deadlines_in(spot)), None):
            return deadline.due(scribe.today), spot.number
    # One that hangs on an event, or a habit, has no day: its words must be there.
    is_telling = wanted.times or content_stems(wanted.sentence.words, desk.language)
    for spot in near if is_telling else ():
        at = fold(spot.sentence.text).find(fold(phrase.strip(" .")))
        if at >= 0:
            return Due(said=spot.sentence.text[at : at + len(phrase.strip(" ."))]), spot.number
    return None
