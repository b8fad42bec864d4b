"""The store and the models of one workspace, shared by all of a process's threads."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from sqlalchemy import Engine

from itogi.app.models import Models
from itogi.app.storage import open_store
from itogi.store.cards import StoredCards
from itogi.store.documents import StoredDocuments
from itogi.store.files import JobFiles
from itogi.store.jobs import StoredJobs
from itogi.store.links import StoredLinks
from itogi.store.meetings import StoredMeetings
from itogi.workspace.indexing import Sketches
from itogi.workspace.model_pool import ModelPool


class Workspace:
    def __init__(self, models: Models, engine: Engine) -> None:
        self.settings, self.engine, self.pool = models.settings, engine, ModelPool(models)
        self.documents, self.cards = StoredDocuments(engine), StoredCards(engine)
        self.meetings, self.links = StoredMeetings(engine), StoredLinks(engine)
        self.jobs, self.files = StoredJobs(engine), JobFiles(engine)
        self.sketches = Sketches(self.meetings)


@contextmanager
def open_workspace(models: Models) -> Iterator[Workspace]:
    with open_store(models.settings) as engine:
        workspace = Workspace(models, engine)
        with closing(workspace.pool):
            yield workspace
