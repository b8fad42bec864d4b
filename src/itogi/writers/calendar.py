"""Dated tasks as all-day events: Google Calendar and Outlook ignore a file's to-dos."""

import datetime
import logging
import re
import uuid

from icalendar import Calendar, Event

from itogi.domain.document import Document, Item
from itogi.writers import captions as say

log = logging.getLogger(__name__)


def write_calendar(document: Document) -> str:
    calendar = Calendar()
    calendar.add("prodid", "-//Itogi//Minutes//EN")
    calendar.add("version", "2.0")
    tasks = [item for item in say.section(document, "outcomes") if item.kind == "task"]
    dated = [(task, task.due.date) for task in tasks if task.due and task.due.date]
    for task, day in dated:
        calendar.add_component(_event(task, day, document))
    if not dated or len(dated) < len(tasks):
        hint = "" if document.date else "; deadlines get their dates from --date"
        log.warning(
            "The calendar has %d of %d tasks: those with a date%s", len(dated), len(tasks), hint
        )
    return bytes(calendar.to_ical()).decode()


def _event(task: Item, day: datetime.date, document: Document) -> Event:
    language, event = document.language, Event()
    captions = say.captions(language)
    held = say.day(document.date, language) if document.date else None
    lines = [
        say.warning(document),
        say.doubts(task, language),
        f"{captions['owner']}: {task.owner or captions['nobody']}",
        f"{captions['due']}: {say.due(task, language)}",
        ", ".join(filter(None, [say.title(document), held])),
        *(f"{say.citation(one, language)}: {one.quote}" for one in task.evidence[:3]),
    ]
    # The same task gets the same id, so a second import updates it and adds no twin.
    identity = f"{document.title}|{document.date}|{task.owner}|{task.text}"
    event.add("uid", str(uuid.uuid5(uuid.NAMESPACE_OID, identity)))
    event.add("dtstamp", datetime.datetime.now(datetime.UTC).replace(microsecond=0))
    event.add("dtstart", day)
    event.add("dtend", day + datetime.timedelta(days=1))
    event.add("summary", _text(f"{task.text} ({task.owner})" if task.owner else task.text))
    # Google Calendar shows a description as HTML.
    described = "\n".join(_text(line) for line in lines if line)
    event.add("description", re.sub(r"<(?=[A-Za-z/!])", "‹", described))
    event.add("transp", "TRANSPARENT")
    return event


def _text(text: str) -> str:
    # icalendar turns a backslash and a capital N into a line break.
    return say.plain(text).replace("\\N", "\\\u2060N")
