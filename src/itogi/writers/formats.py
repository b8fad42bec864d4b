"""Choose a writer, and put what it writes on disk."""

import os
import secrets
import shutil
from pathlib import Path
from typing import Literal, get_args

from itogi.domain.document import Document
from itogi.domain.errors import InputError, OutputError
from itogi.writers.markdown import write_markdown

Format = Literal["md", "json"]


def render(document: Document, format: Format = "md", *, header: bool = False) -> str:
    """The document as text. `header` adds the title, date and participants to Markdown."""
    if format not in get_args(Format):
        raise InputError(f"There is no format {format!r}", f"Use {' or '.join(get_args(Format))}")
    if format == "json":
        return document.model_dump_json(indent=2) + "\n"
    return write_markdown(document, header)


def format_of(path: Path | None) -> Format:
    return "json" if path and path.suffix.lower() == ".json" else "md"


def save(
    document: Document,
    path: str | os.PathLike[str],
    format: Format | None = None,
    *,
    header: bool = False,
) -> None:
    """Write the document, in the format that the path's extension names unless one is given."""
    write_atomically(Path(path), render(document, format or format_of(Path(path)), header=header))


def write_atomically(path: Path, text: str) -> None:
    """The file holds either what it held before or all of the text."""
    try:
        if path.exists() and not path.is_file():  # a pipe or /dev/null must not be replaced
            path.write_text(text, "utf-8")
            return
        target = path.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f".itogi-{secrets.token_hex(6)}.tmp")
        try:
            with draft.open("x", encoding="utf-8") as file:
                if target.exists():
                    shutil.copymode(target, draft)
                file.write(text)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise OutputError(
            f"Cannot write {path}: {error.strerror}", "Choose another path"
        ) from error
