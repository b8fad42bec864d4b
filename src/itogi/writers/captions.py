"""What every format says in the same words: sections, people, deadlines and citations."""

import re
from collections.abc import Mapping
from datetime import date

from itogi.domain.document import Document, Evidence, Item, Kind, Participant
from itogi.domain.source import Language, Segment
from itogi.language.lexicon import table
from itogi.writers.clock import clock

SECTIONS: dict[str, tuple[Kind, ...]] = {
    "points": ("point",),
    "outcomes": ("decision", "task"),
    "questions": ("question",),
    "facts": ("fact",),
}
# Control characters, which XML refuses, and those that turn the text after them around.
UNPRINTABLE = re.compile(
    "[\0-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\u202a-\u202e\u2066-\u2069\ufffe\uffff]"
)
MAX_CITED_HEADING = 60


def captions(language: Language) -> Mapping[str, str]:
    return table("captions", language)


def plain(text: str) -> str:
    """On one line, and printable."""
    return " ".join(UNPRINTABLE.sub("", text).split())


def section(document: Document, name: str, is_open: bool = True) -> list[Item]:
    return [
        item
        for kind in SECTIONS[name]
        for item in document.items
        if item.kind == kind and (item.status == "open") == is_open
    ]


def title(document: Document) -> str:
    return plain(document.title or "") or captions(document.language)["title"]


def warning(document: Document) -> str | None:
    if document.complete:
        return None
    return plain(f"{captions(document.language)['incomplete']}: {'; '.join(document.problems)}")


def people(document: Document) -> str:
    introduced, named = {one.name: one for one in document.introductions}, []
    for name in document.participants:
        person = introduced.get(name, Participant(name=name))
        guest = captions(document.language)["guest"] * person.is_guest
        notes = ", ".join(filter(None, [person.role, guest]))
        named.append(f"{name} ({notes})" if notes else name)
    # Zoom writes "Surname, Name".
    return plain(("; " if any("," in name for name in document.participants) else ", ").join(named))


def day(date: date, language: Language) -> str:
    return f"{date:%d.%m.%Y}" if language == "ru" else date.isoformat()


def sentence(item: Item) -> str:
    text = plain(item.text)
    return text if text.endswith(("?", "!", ".")) else f"{text}."


def due(item: Item, language: Language) -> str:
    if not item.due:
        return ""
    said = re.sub(
        r"^(?:[А-Я]\w*|By|Before|On|In|This|Next|To\w+)\b",
        lambda word: word[0].lower(),
        plain(item.due.said),
    )
    return f"{said} ({day(item.due.date, language)})" if item.due.date else said


def doubts(item: Item, language: Language) -> str:
    words = captions(language)
    marks = [words["tentative"] * item.tentative, words["unsupported"] * (not item.supported)]
    return "; ".join(filter(None, marks))


def place(number: int, where: Evidence | Segment, language: Language) -> str:
    """The time, else the page, the heading or the segment's number."""
    if where.start is not None:
        return clock(where.start)
    if where.page:
        return f"{captions(language)['page']} {where.page}"
    if heading := plain(where.heading or ""):
        return heading if len(heading) <= MAX_CITED_HEADING else f"{heading[:MAX_CITED_HEADING]}…"
    return f"{captions(language)['segment']} {number + 1}"


def citation(evidence: Evidence, language: Language) -> str:
    parts = [evidence.speaker, place(evidence.segment, evidence, language)]
    return plain(", ".join(filter(None, parts)))


def source(item: Item, language: Language) -> str:
    return citation(item.evidence[0], language) if item.evidence else ""
