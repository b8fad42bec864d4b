"""Minutes as Markdown."""

import re
from datetime import date

from itogi.domain.document import Document, Item, Kind, Participant
from itogi.domain.source import Language
from itogi.writers.clock import clock

SECTIONS: dict[str, tuple[Kind, ...]] = {
    "points": ("point",),
    "outcomes": ("decision", "task"),
    "questions": ("question",),
    "facts": ("fact",),
}
CAPTIONS = {
    "ru": {
        "points": "Ключевые тезисы",
        "outcomes": "Принятые решения и задачи",
        "questions": "Открытые вопросы",
        "facts": "Цифры и факты",
        "decision": "Решение",
        "task": "Задача",
        "tentative": " (предположительно)",
        "owner": "Исполнитель",
        "nobody": "не назначен",
        "due": "Срок",
        "segment": "реплика",
        "unsupported": "Не подтверждено записью",
        "title": "Итоги встречи",
        "date": "Дата",
        "participants": "Участники",
        "guest": "гость",
        "incomplete": "Протокол неполный",
    },
    "en": {
        "points": "Key points",
        "outcomes": "Decisions and tasks",
        "questions": "Open questions",
        "facts": "Figures and facts",
        "decision": "Decision",
        "task": "Task",
        "tentative": " (tentative)",
        "owner": "Owner",
        "nobody": "unassigned",
        "due": "Due",
        "segment": "line",
        "unsupported": "Not found in the transcript",
        "title": "Minutes",
        "date": "Date",
        "participants": "Participants",
        "guest": "guest",
        "incomplete": "These minutes are incomplete",
    },
}
# An underscore inside a word (eth_call) starts no emphasis, so it is left readable.
MARKUP = re.compile(r"[\\`*\[\]<>~|]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|^[#+=-]|#$")
LIST_NUMBER = re.compile(r"^(\d+)([.)])(?=\s)")


def escaped(text: str) -> str:
    """What people said stays text: it cannot start a link, a tag, a list or a heading."""
    return LIST_NUMBER.sub(r"\1\\\2", MARKUP.sub(r"\\\g<0>", " ".join(text.split())))


def write_markdown(document: Document, header: bool = False) -> str:
    captions = CAPTIONS[document.language]
    blocks = []
    if not document.complete:
        blocks.append(f"> **{captions['incomplete']}:** {escaped('; '.join(document.problems))}")
    if header:
        blocks += _header(document)
    for section, kinds in SECTIONS.items():
        lines = [
            _line(item, document.language)
            for kind in kinds
            for item in document.items
            if item.kind == kind and item.status == "open"
        ]
        blocks += [f"## {captions[section]}", "\n".join(lines) or "—"]
    return "\n\n".join(blocks) + "\n"


def _header(document: Document) -> list[str]:
    captions = CAPTIONS[document.language]
    introduced = {one.name: one for one in document.introductions}
    people = []
    for name in document.participants:
        person = introduced.get(name, Participant(name=name))
        notes = ", ".join(filter(None, [person.role, captions["guest"] * person.is_guest]))
        people.append(f"{name} ({notes})" if notes else name)
    blocks = [f"# {escaped(document.title or captions['title'])}"]
    if document.date:
        blocks.append(f"**{captions['date']}:** {_day(document.date, document.language)}")
    if people:
        blocks.append(f"**{captions['participants']}:** {escaped(', '.join(people))}")
    return blocks


def _day(day: date, language: Language) -> str:
    return f"{day:%d.%m.%Y}" if language == "ru" else day.isoformat()


def _line(item: Item, language: Language) -> str:
    captions = CAPTIONS[language]
    text = escaped(item.text)
    parts = [text if text.endswith(("?", "!", ".")) else f"{text}."]
    if item.kind in ("decision", "task"):
        parts.insert(0, f"**{captions[item.kind]}{captions['tentative'] * item.tentative}:**")
    if item.kind == "task":
        owner = f"**{escaped(item.owner)}**" if item.owner else captions["nobody"]
        parts.append(f"{captions['owner']}: {owner}.")
    if item.due:
        said = re.sub(
            r"^(?:[А-Я]\w*|By|Before|On|In|This|Next|To\w+)\b",
            lambda word: word[0].lower(),
            item.due.said,
        )
        day = f" ({_day(item.due.date, language)})" if item.due.date else ""
        parts.append(f"{captions['due']}: {escaped(said)}{day}.")
    if not item.supported:
        parts.append(f"**⚠ {captions['unsupported']}.**")
    for source in item.evidence[:1]:
        place = f"{captions['segment']} {source.segment + 1}"
        when = place if source.start is None else clock(source.start)
        parts.append(f"({escaped(source.speaker)}, {when})" if source.speaker else f"({when})")
    return "- " + " ".join(parts)
