"""Read and change a stored document. Every change names the version that its author saw."""

import datetime
from collections.abc import Sequence
from contextlib import suppress

from itogi.app.documents import opened_by_key
from itogi.app.drafting import Drafting
from itogi.app.editor import Editor
from itogi.app.errands import Errand
from itogi.app.tiers import AUTO, LITE
from itogi.domain.document import Document
from itogi.domain.edits import Edit, Outcome, SetDue
from itogi.domain.errors import InputError
from itogi.domain.source import Frozen, Source
from itogi.domain.workspace import Card
from itogi.editing.minutes import MinutesEditor
from itogi.minutes.timeline import timeline_of
from itogi.store.erasure import erase
from itogi.workspace.folders import drop_folder
from itogi.workspace.space import Workspace
from itogi.writers.captions import plain


class Stored(Frozen):
    """`same_as` has the other meetings with the very same transcript."""

    card: Card
    document: Document
    can_undo: bool
    same_as: tuple[Card, ...]


def stored(workspace: Workspace, key: str) -> Stored:
    opened = opened_by_key(workspace.documents, key)
    card = workspace.cards.get(key).model_copy(update={"version": opened.version.number})
    can_undo = opened.version.undoes_to is not None
    twins = tuple(workspace.cards.several(workspace.meetings.twins(key)).values())
    return Stored(card=card, document=opened.document, can_undo=can_undo, same_as=twins)


def transcript(workspace: Workspace, one: Stored) -> Source | None:
    source = workspace.meetings.source(one.card.id)
    return source and with_names(source, one.document)


def with_names(source: Source, minutes: Document) -> Source:
    """The speakers as the minutes now name them, told by when each of them spoke."""
    if set(source.speakers) <= set(minutes.participants):
        return source
    first, now = timeline_of(source.segments), minutes.timeline
    names: dict[str | None, str] = {
        old: new
        for old, spans in (first.speakers.items() if first else ())
        for new, own in (now.speakers.items() if now else ())
        if old not in minutes.participants and set(spans) <= set(own)
    }
    segments = (
        one.model_copy(update={"speaker": names.get(one.speaker, one.speaker)})
        for one in source.segments
    )
    return source.model_copy(update={"segments": tuple(segments)})


def apply(workspace: Workspace, key: str, seen: int, edits: Sequence[Edit]) -> Outcome:
    opened = opened_by_key(workspace.documents, key, seen)
    with workspace.pool.lent(LITE, Errand((key,))) as models:
        return Editor(opened, Drafting(models)).apply(*edits)


def instruct(workspace: Workspace, key: str, seen: int, instruction: str) -> Outcome:
    opened = opened_by_key(workspace.documents, key, seen)
    with workspace.pool.lent(AUTO, Errand((key,))) as models:
        return Editor(opened, Drafting(models)).instruct(instruction)


def describe(
    workspace: Workspace, key: str, seen: int, title: str, date: datetime.date | None
) -> None:
    """A new date gives new days to deadlines such as "by Friday"."""
    opened = opened_by_key(workspace.documents, key, seen)
    if opened.document.spec:
        raise InputError("A specification is named after what it buys", "Change its items")
    document = opened.document.model_copy(update={"title": plain(title) or None, "date": date})
    for item in document.items if date and date != opened.document.date else ():
        if item.due and item.due.said.strip():
            with suppress(InputError):
                document = MinutesEditor(document).apply(SetDue(item=item.id, due=item.due.said))[0]
    if document != opened.document:
        is_moved = date != opened.document.date
        opened.save(document, "title and date")
        if is_moved:
            workspace.links.withdraw(key)


def delete(workspace: Workspace, key: str) -> None:
    """A document, or a job with whatever it made."""
    if not workspace.cards.several([key]):
        workspace.jobs.get(key)
    erase(workspace.engine, key)
    drop_folder(workspace.settings, key)
