"""Participants' roles, and who is a guest, where the team file or the meeting says so."""

from collections.abc import Iterator, Sequence

from itogi.domain.document import Participant
from itogi.domain.source import Language
from itogi.language.lexicon import listed
from itogi.language.talk import Line, Talk
from itogi.language.words import Word, find_listed
from itogi.minutes.wording.tidy import split_clauses, trim, write

MAX_ROLE_WORDS = 5
GUEST_REACH = 4


def introductions(talk: Talk) -> tuple[Participant, ...]:
    roles = {person.name: person.role for person in talk.team.people if person.role}
    guests: set[str] = set()
    for line in talk.lines:
        for person, role in _roles(line, talk.language):
            roles.setdefault(person, role)
        guests.update(_guests(line, talk.language))
    return tuple(
        Participant(name=name, role=roles.get(name), is_guest=name in guests)
        for name in talk.speakers
        if name in roles or name in guests
    )


def _roles(line: Line, language: Language) -> Iterator[tuple[str, str]]:
    """«Я главный инженер», «это Зоя, наш юрист», "I'm Sam, the site manager"."""
    words, speaker = line.sentence.words, line.sentence.speaker
    if words[-1].text == "?":
        return
    openings = [(speaker, place.stop) for place in find_listed(words, "i_am", language)]
    for name in line.names:
        lead = words[name.place.stop : name.place.stop + 1]
        if len(name.people) == 1 and lead and lead[0].form in (",", "—", "-", "is", "у"):
            openings.append((name.people[0], name.place.stop + 1))
    for person, start in openings:
        if person and (role := _role(words[start:], language)):
            yield person, role


def _role(words: Sequence[Word], language: Language) -> str | None:
    clause = trim(next(split_clauses(words), []), language)
    while clause and clause[0].form in listed("before_roles", language):
        del clause[0]
    jobs = listed("jobs", language)
    at = next((at for at, word in enumerate(clause[:3]) if word.form in jobs), None)
    if at is None or any(word.form in listed("stop", language) for word in clause[:at]):
        return None
    if language == "ru":
        is_phrase = not any(word.tags & {"VERB", "INFN", "PRTS", "PRED", "ADJS"} for word in clause)
        return write(clause) if is_phrase and len(clause) <= MAX_ROLE_WORDS else None
    rest = [word.form for word in clause[at + 1 :]]
    if rest[:1] == ["of"] and len(clause) <= MAX_ROLE_WORDS:
        return write(clause)
    is_whole = not rest or rest[0] in ("at", "for", "on", "from", "here", "and", "in", "with")
    return write(clause[: at + 1]) if is_whole else None


def _guests(line: Line, language: Language) -> Iterator[str]:
    for place in find_listed(line.sentence.words, "guest", language):
        for name in line.names:
            if (
                0 <= name.place.start - place.stop <= GUEST_REACH
                or 0 <= place.start - name.place.stop <= 1
            ):
                yield from name.people
