"""What every format says in the same words: sections, people, deadlines and citations."""

import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import date

from itogi.domain.document import Consulted, Document, Evidence, Genre, Item, Kind, Participant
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
MAX_CITED_HEADING, LONGEST_HEADER_LIST, BRIEF_LIST = 60, 400, 80
# A verbatim record's label for whoever called out.
FLOOR = re.compile(r"(?:голоса? )?(?:из зала|с места?)", re.IGNORECASE)
CLAUSE = re.compile(r"([1-9]\d?(?:\.[1-9]\d?)+)\.?\s+(?=[А-ЯЁ«|]|[A-Z][a-z]+ )")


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
    return plain(document.title or "") or genre(document)


def genre(document: Document) -> str:
    return captions(document.language)["title" if document.genre == "minutes" else document.genre]


def sections(document: Document) -> list[tuple[str, list[Item], list[Item]]]:
    """Each heading with its open and its closed items."""
    words = captions(document.language)
    if document.genre == "minutes":
        return [
            (words[name], section(document, name), section(document, name, is_open=False))
            for name in SECTIONS
        ]
    usual = words["points" if document.genre == "digest" else document.genre]
    topics: dict[str, list[Item]] = {}
    titled = {
        one.name: f"{one.name} — {own}" for one in document.sources if (own := _own_title(one))
    }
    for item in document.items:
        topic = item.topic or usual
        topics.setdefault(plain(titled.get(topic, topic)), []).append(item)
    return [(topic, items, []) for topic, items in (topics or {usual: []}).items()]


def _own_title(source: Consulted) -> str | None:
    """Unless it was made of the file's name."""
    return source.title if source.title and source.title not in source.name else None


def is_titled(document: Document) -> bool:
    """Whether its title tells what its lines do not."""
    is_of_one = document.genre == "digest" and len(document.sources) == 1
    return document.genre == "research" or (is_of_one and bool(_own_title(document.sources[0])))


def nothing(document: Document) -> str:
    """What stands in an empty section."""
    return captions(document.language)["no_answer"] if document.question else "—"


def focus(document: Document) -> str | None:
    return plain(document.question or "") if document.genre == "digest" else None


def appendices(document: Document) -> list[tuple[str, list[str]]]:
    """An answer may come from thousands of files, so it lists only those that it could not read."""
    words, lines = captions(document.language), []
    for one in document.sources:
        if document.genre != "answer" or one.status != "read":
            is_uncited = one.status != "skipped" and not one.is_cited
            notes = ", ".join([words[one.status], *[words["uncited"]] * is_uncited])
            lines.append(plain(f"{one.name}: {notes}" + f" ({one.reason})" * bool(one.reason)))
    listed = [(words["sources"], lines)] * bool(lines)
    if made := document.research:
        share = f"{made.supported_claims / made.claims:.0%}" if made.claims else "—"
        facts = [
            f"{words['persona']}: {made.persona}.",
            f"{words['queries']}: {'; '.join(made.queries)}",
            words["sources_used"].format(used=made.sources_used, tried=made.sources_tried),
            words["claims_supported"].format(
                supported=made.supported_claims, claims=made.claims, share=share
            ),
        ]
        listed.append((words["method"], list(map(plain, facts))))
    return listed


def incomplete(document: Document) -> str:
    is_minutes = document.genre == "minutes"
    return captions(document.language)["incomplete" if is_minutes else "result_incomplete"]


def warning(document: Document) -> str | None:
    if document.complete:
        return None
    return plain(f"{incomplete(document)}: {'; '.join(document.problems)}")


def persons(speakers: Iterable[str]) -> list[str]:
    return [name for name in speakers if not FLOOR.fullmatch(name)]


def roster(document: Document) -> list[str]:
    """Each participant, with what is known of them."""
    introduced, named = {one.name: one for one in document.introductions}, []
    for name in persons(document.participants):
        person = introduced.get(name, Participant(name=name))
        guest = captions(document.language)["guest"] * person.is_guest
        notes = ", ".join(filter(None, [person.role, guest]))
        named.append(plain(f"{name} ({notes})" if notes else name))
    return named


def people(document: Document) -> str:
    return _separator(document.participants).join(roster(document))


def is_crowded(document: Document) -> bool:
    """Whether the participants would swamp a header, and so get a list of their own."""
    return len(people(document)) > LONGEST_HEADER_LIST


def header_people(document: Document) -> str:
    return in_brief(persons(document.participants)) if is_crowded(document) else people(document)


def in_brief(names: Sequence[str]) -> str:
    """As many whole names as fit a line, and a count of the rest."""
    separator, count = _separator(names), 1
    while count < len(names) and len(separator.join(names[: count + 1])) <= BRIEF_LIST:
        count += 1
    return plain(separator.join(names[:count]) + f" (+{len(names) - count})" * (count < len(names)))


def _separator(names: Iterable[str]) -> str:
    """Zoom writes "Surname, Name"."""
    return "; " if any("," in name for name in names) else ", "


def day(date: date, language: Language) -> str:
    return f"{date:%d.%m.%Y}" if language == "ru" else date.isoformat()


def sentence(item: Item) -> str:
    text = plain(item.text)
    return text if text.endswith(("?", "!", ".", "…")) else f"{text}."


def due(item: Item, language: Language) -> str:
    if not item.due:
        return ""
    said = re.sub(
        r"^(?:[А-Я]\w*|By|Before|On|In|This|Next|To\w+)\b",
        lambda word: word[0].lower(),
        plain(item.due.said),
    )
    if not item.due.date:
        return said
    date = day(item.due.date, language)
    return date if said == date else f"{said} ({date})"


def unsupported(language: Language, genre: Genre) -> str:
    return captions(language)["unsupported" if genre == "minutes" else "unsourced"]


def doubts(item: Item, language: Language, genre: Genre = "minutes") -> str:
    marks = [
        captions(language)["tentative"] * item.tentative,
        unsupported(language, genre) * (not item.supported),
    ]
    return "; ".join(filter(None, marks))


def clause_number(text: str) -> str | None:
    found = CLAUSE.match(text)
    return found[1] if found else None


def cited_heading(heading: str | None) -> str:
    text = plain(heading or "").rstrip(".: ")
    if len(text) <= MAX_CITED_HEADING:
        return text
    return f"{text[: MAX_CITED_HEADING + 1].rsplit(' ', 1)[0].rstrip(',;:.')}…"


def place(
    number: int, where: Evidence | Segment, language: Language, genre: Genre = "minutes"
) -> str:
    """The time, else the page, the clause, the heading or the segment's number."""
    if where.start is not None:
        return clock(where.start)
    if where.page:
        return f"{captions(language)['page']} {where.page}"
    is_written = genre != "minutes" and not where.speaker
    if is_written and isinstance(where, Evidence) and (clause := clause_number(where.quote)):
        return f"{captions(language)['clause']} {clause}"
    if heading := cited_heading(where.heading):
        return heading
    unit = "segment" if genre == "minutes" or where.speaker else "paragraph"
    return f"{captions(language)[unit]} {number + 1}"


def citation(evidence: Evidence, language: Language, genre: Genre = "minutes") -> str:
    """Minutes are of one file, and need not name it."""
    file = None if genre == "minutes" else evidence.source
    parts = [file, evidence.speaker, place(evidence.segment, evidence, language, genre)]
    return plain(", ".join(filter(None, parts)))


def source(item: Item, language: Language, genre: Genre = "minutes") -> str:
    """The strongest quote's place, in each file that is quoted."""
    firsts: dict[str | None, Evidence] = {}
    for one in item.evidence[:1] if genre == "minutes" else item.evidence:
        firsts.setdefault(one.source, one)
    return "; ".join(citation(one, language, genre) for one in firsts.values())


def source_in_section(item: Item, language: Language, genre: Genre = "minutes") -> str:
    """Without the file's name, where the heading above gives it."""
    if item.evidence and all(one.source and one.source == item.topic for one in item.evidence):
        return citation(item.evidence[0].model_copy(update={"source": None}), language, genre)
    return source(item, language, genre)
