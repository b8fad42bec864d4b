"""The use cases `edit`, `apply`, `keep` and `load`. Heavy imports wait until they are needed."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from itogi.app.errands import Errand, on_errand
from itogi.app.models import Models
from itogi.domain.document import Document
from itogi.domain.edits import Edit, Outcome, Version
from itogi.domain.errors import InputError

if TYPE_CHECKING:
    from itogi.app.editor import Editor

Name = str | os.PathLike[str]


def keep(document: Document) -> str:
    """Keep a document for editing, and give its id."""
    from itogi.app.documents import open_documents

    with Models() as models, open_documents(models) as documents:
        return documents.add(document, "made").document


def history(document: Name) -> list[Version]:
    """The versions of a stored id or a JSON file, oldest first."""
    with Models("lite") as models, editor_of(document, models) as editor:
        return editor.opened.store.history(editor.opened.version.document)


def load(document: Name, version: int | None = None) -> Document:
    """A stored document or a JSON file, as it is now or at that version."""
    from itogi.app.documents import document_at

    with Models("lite") as models:
        if version is None and (found := document_at(document, models)):
            return found
        with editor_of(document, models) as editor:
            documents, last = editor.opened.store, editor.opened.version
            for one in documents.history(last.document):
                if one.number == (last.number if version is None else version):
                    return documents.body(one)
    raise InputError(f"There is no version {version}", f"Give one from 1 to {last.number}")


def edit(
    document: Name,
    instruction: str,
    *,
    templates: Name | None = None,
    tier: str = "auto",
    base_url: str | None = None,
    model: str | None = None,
    prompts: Name | None = None,
    cache: bool = True,
) -> Outcome:
    """Change a stored document, or a JSON file in place, by asking. If unclear, it asks back."""
    with (
        Models(tier, base_url, model, prompts, cache) as models,
        editor_of(document, models, templates) as editor,
    ):
        return editor.instruct(instruction)


def apply(document: Name, change: Edit, *, templates: Name | None = None) -> Outcome:
    """Make one of `itogi.edits`, with no model. Raises `InputError` if it does not fit."""
    with Models("lite") as models, editor_of(document, models, templates) as editor:
        return editor.apply(change)


@contextmanager
def editor_of(
    document: Name, models: Models, templates: Name | None = None, copy_to: Path | None = None
) -> Iterator["Editor"]:
    from itogi.app.documents import open_documents, opened_document
    from itogi.app.drafting import Drafting
    from itogi.app.editor import Editor

    with open_documents(models) as documents:
        drafting = Drafting(models, Path(templates) if templates else None)
        opened = opened_document(documents, document, copy_to)
        with on_errand(Errand((opened.version.document,))):
            yield Editor(opened, drafting)
