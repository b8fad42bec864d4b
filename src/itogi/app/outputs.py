"""A document as text, bytes or a file."""

import os
from pathlib import Path
from typing import Literal, overload

from itogi.domain.document import Document
from itogi.domain.source import Source
from itogi.writers.files import write_atomically
from itogi.writers.formats import Format, Output, TextFormat, format_of

AnyPath = str | os.PathLike[str]


def output_for(
    format: Format | None, header: bool, template: AnyPath | None, clean: bool = False
) -> Output:
    if template is None:
        return Output(format or "md", header, clean=clean)
    from itogi.readers.files import opened, read_text
    from itogi.writers.template import compile_template

    with opened(Path(template)) as given:
        compiled = compile_template(given.path, read_text(given), format)
    return Output(format or "md", header, compiled)


@overload
def render(
    document: Document,
    format: TextFormat | None = None,
    *,
    header: bool = False,
    transcript: Source | None = None,
    template: AnyPath | None = None,
    clean: bool = False,
) -> str: ...
@overload
def render(document: Document, format: Literal["docx"], *, clean: bool = False) -> bytes: ...
def render(
    document: Document,
    format: Format | None = None,
    *,
    header: bool = False,
    transcript: Source | None = None,
    template: AnyPath | None = None,
    clean: bool = False,
) -> str | bytes:
    """The document as text, Markdown by default, or as the bytes of a DOCX file.

    `header` adds the title, date and participants to Markdown, and `transcript` all that was said
    to HTML. `template` is a Jinja file to use in place of our layout. `clean` leaves out of
    a specification where its values came from.
    """
    return output_for(format, header, template, clean).write(document, transcript)


def save(
    document: Document,
    path: AnyPath,
    format: Format | None = None,
    *,
    header: bool = False,
    transcript: Source | None = None,
    template: AnyPath | None = None,
    clean: bool = False,
) -> None:
    """Write the document, in the format that the path's extension names unless one is given."""
    output = output_for(format or format_of(Path(path)), header, template, clean)
    write_atomically(Path(path), output.write(document, transcript))
