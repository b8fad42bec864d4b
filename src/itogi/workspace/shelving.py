"""Put minutes into the workspace, with their transcript."""

from collections.abc import Callable

from sqlalchemy import Connection

from itogi.app.errands import Errand, on_errand
from itogi.app.models import Models
from itogi.domain.document import Document
from itogi.domain.source import Source
from itogi.store.database import writing
from itogi.store.documents import write_document
from itogi.store.meetings import write_transcript
from itogi.workspace.indexing import indexed
from itogi.workspace.space import open_workspace
from itogi.workspace.tracking import link_meetings


def meeting_to_store(key: str, minutes: Document, source: Source) -> Callable[[Connection], None]:
    """Indexing is slow, so it is done now, and not inside the transaction."""
    transcript = indexed(source.model_copy(update={"date": minutes.date}))

    def store(connection: Connection) -> None:
        write_document(connection, key, minutes)
        write_transcript(connection, key, transcript)

    return store


def shelved(
    source: Source, make: Callable[[Source], Document], models: Models
) -> tuple[Document, str]:
    """The minutes and their id. They are made here, so that their calls are known as theirs."""
    with open_workspace(models) as workspace:
        key = workspace.documents.new_key()
        with on_errand(Errand((key,))):
            minutes = make(source)
        store = meeting_to_store(key, minutes, source)
        with writing(workspace.engine) as connection:
            store(connection)
        link_meetings(workspace)
    return minutes, key
