"""The jobs that end in a document. Each calls the same use case as its command."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from sqlalchemy import Connection

from itogi.app.errands import report_progress
from itogi.app.inputs import Inputs
from itogi.app.long_texts import digest_of, report_on
from itogi.app.models import Models
from itogi.app.specifications import Wishes, draft_of
from itogi.app.use_cases import minutes_of
from itogi.digests.request import Request
from itogi.domain.document import Document
from itogi.domain.source import Source
from itogi.jobs.intake import INPUTS, PASTED
from itogi.jobs.orders import DigestOrder, MinutesOrder, ResearchOrder, SpecOrder
from itogi.store.documents import write_document
from itogi.workspace import revising
from itogi.workspace.shelving import meeting_to_store
from itogi.workspace.space import Workspace
from itogi.writers.captions import plain

# Writes a job's result, inside the transaction that marks the job done.
Storing = Callable[[Connection], object]


@dataclass(frozen=True)
class Making:
    workspace: Workspace
    key: str
    folder: Path
    models: Models

    def make(self, order: MinutesOrder | DigestOrder | ResearchOrder | SpecOrder) -> Storing:
        files, inputs = self.workspace.files.copy_out(self.key, self.folder), Inputs(self.models)
        origin = None
        match order:
            case MinutesOrder():
                return self._minutes(order, files[0])
            case DigestOrder():
                request = Request(order.focus, order.words)
                document = digest_of(
                    [*map(str, files), *order.urls], request, inputs, is_remote=True
                )
                if document.title in (None, Path(PASTED).stem):
                    title = self.workspace.jobs.get(self.key).title or None
                    document = document.model_copy(update={"title": title})
            case ResearchOrder():
                searches = [str(self.folder / INPUTS)] * bool(files)
                searches += [self.models.settings.web_search] * order.web
                request = Request(order.question, order.words)
                document = report_on(request, searches, order.pages, inputs)
            case SpecOrder():
                origin = order.meeting
                source = self._meeting(origin) if origin else next(iter(files), None)
                document = draft_of(order.text, source, Wishes(ranges=order.ranges), inputs)
        return partial(write_document, key=self.key, document=document, origin=origin)

    def _minutes(self, order: MinutesOrder, path: Path) -> Storing:
        report_progress("Opening", 0, 0)
        source = Inputs(self.models, order.language, order.speakers).read(path)
        title = None if source.title == Path(PASTED).stem else source.title
        source = source.model_copy(update={"title": plain(order.title or "") or title})
        report_progress("Writing", 0, 0)
        document = minutes_of(source, self.models, order.date, order.strategy, order.reading)
        report_progress("Indexing", 0, 0)
        return meeting_to_store(self.key, document, source)

    def _meeting(self, key: str) -> Source | Document:
        meeting = revising.stored(self.workspace, key)
        source = revising.transcript(self.workspace, meeting)
        date = {"date": meeting.document.date}
        return source.model_copy(update=date) if source else meeting.document
