"""Stored documents, named by their id or by the path of their JSON."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from itogi.app.models import Models
from itogi.app.storage import open_store
from itogi.domain.document import Document
from itogi.domain.edits import Version
from itogi.domain.errors import InputError
from itogi.readers.files import printable, text_of
from itogi.store.cards import conflict, no_document
from itogi.store.documents import StoredDocuments
from itogi.writers.files import write_atomically
from itogi.writers.formats import Output

KEY = re.compile(r"[0-9a-f]{8}")
Name = str | os.PathLike[str]


@contextmanager
def open_documents(models: Models) -> Iterator[StoredDocuments]:
    with open_store(models.settings) as engine:
        yield StoredDocuments(engine)


def document_at(name: Name, models: Models) -> Document | None:
    """None for a file that is not our JSON."""
    if _is_key(name):
        with open_documents(models) as store:
            return store.body(_history(store, str(name))[-1])
    return _read_ours(Path(name)) if Path(name).suffix.lower() == ".json" else None


def _is_key(name: Name) -> bool:
    return bool(KEY.fullmatch(str(name))) and not Path(name).exists()


def _history(store: StoredDocuments, key: str) -> list[Version]:
    if not (history := store.history(key)):
        raise no_document(key)
    return history


def _read_ours(path: Path) -> Document | None:
    data = None
    with suppress(ValueError, RecursionError):
        data = json.loads(text_of(path))
    if not isinstance(data, dict) or "format_version" not in data:
        return None
    try:
        return Document.model_validate(data)
    except ValidationError as error:
        first = error.errors()[0]
        if first["loc"] == ("format_version",):
            raise InputError(f"{path} was written by a newer Itogi", "Upgrade Itogi") from None
        where = ".".join(map(str, first["loc"]))
        raise InputError(f"In {path}, {where} is wrong ({first['msg']})", "Mend it") from None


def _path_key(path: Path) -> str:
    return printable(str(path.resolve()))


@dataclass
class Opened:
    """`path` is the JSON file that is kept in step with it."""

    store: StoredDocuments
    version: Version
    document: Document
    path: Path | None = None

    def save(self, document: Document, change: str) -> None:
        self._advance(document, change, self.version.number)

    def undo(self) -> str | None:
        """The change that was taken back, if there was one."""
        if self.version.undoes_to is None:
            return None
        history = {one.number: one for one in self.store.history(self.version.document)}
        earlier = history[self.version.undoes_to]
        made = next(
            one
            for one in reversed(history.values())
            if one.undoes_to == earlier.number and not one.change.startswith("undo")
        )
        self._advance(self.store.body(earlier), f"undo: {made.change}", earlier.undoes_to)
        return made.change

    def _advance(self, document: Document, change: str, undoes_to: int | None) -> None:
        self.version = self.store.append(self.version, document, change, undoes_to)
        self.document = document
        if self.path:
            write_atomically(self.path, Output("json").write(document))


def opened_by_key(store: StoredDocuments, key: str, seen: int | None = None) -> Opened:
    """Raises `ConflictError` if `seen` is given and is not its latest version."""
    version = _history(store, key)[-1]
    if seen not in (None, version.number):
        raise conflict(key)
    return Opened(store, version, store.body(version))


def opened_document(store: StoredDocuments, name: Name, copy_to: Path | None = None) -> Opened:
    """A file is taken into the store, with any change made to it outside as a version of its own.

    With `copy_to`, the edits go to that file, and the first is left as it is.
    """
    if _is_key(name):
        return opened_by_key(store, str(name))
    if not (document := _read_ours(Path(name))):
        raise InputError(
            f"{name} is not a document in our JSON",
            "Give a stored id, or write the document with --format json",
        )
    path = copy_to or Path(name)
    key = store.key_of(_path_key(path)) if path.resolve() == Path(name).resolve() else None
    version = (
        store.history(key)[-1] if key else store.add(document, "read from a file", _path_key(path))
    )
    if store.body(version) != document:
        version = store.append(version, document, "changed in the file", version.number)
    return Opened(store, version, document, path)
