"""Any summary as lines of text, to be checked or scored."""

import os
from collections.abc import Iterator
from pathlib import Path

from pydantic import ValidationError

from itogi.app.inputs import Inputs
from itogi.app.models import Models
from itogi.domain.document import Document
from itogi.domain.errors import InputError
from itogi.domain.source import Source
from itogi.readers.any_file import source_in
from itogi.readers.documents.markup import HTML
from itogi.readers.files import opened, read_text
from itogi.writers.formats import Output

MOST_CHARACTERS = 300_000
# In our own page: the quotes, the hint, and what was withdrawn.
NOT_CLAIMS = "//*[@class='quotes' or @class='hint' or @class='fold']"


def read_summary(path: str | os.PathLike[str], models: Models) -> str:
    """Text as it is, our JSON as Markdown, and any other document a paragraph to a line."""
    with opened(Path(path)) as given:
        text = read_text(given) if given.kind == "text" else None
    if text is None:
        text = "\n".join(summary_lines(Inputs(models).read(path)))
    elif HTML.match(text):
        text = "\n".join(summary_lines(source_in(_without_quotes(text))))
    elif text.lstrip().startswith("{") and '"' in text[:100]:
        try:
            text = str(Output().write(Document.model_validate_json(text)))
        except ValidationError as error:
            raise InputError(
                f"{given} is JSON, but not a whole document of Itogi's", "Give the summary as text"
            ) from error
    if len(text) > MOST_CHARACTERS:
        raise InputError(
            f"{given} is over the limit of {MOST_CHARACTERS:,} characters for a summary",
            "Check that the summary and the source have not changed places",
        )
    return text


def _without_quotes(page: str) -> str:
    from lxml import html

    tree = html.document_fromstring(page.encode(), html.HTMLParser(encoding="utf-8"))
    for element in tree.xpath(NOT_CLAIMS):
        element.drop_tree()
    for place in tree.find_class("source"):  # as Markdown has it
        place.text = f" ({place.text})"
    for label in tree.find_class("kind"):
        label.text = f"{label.text}:"
    return str(html.tostring(tree, encoding="unicode", doctype="<!doctype html>"))


def summary_lines(source: Source) -> Iterator[str]:
    for one in source.segments:
        text = " ".join(one.text.split())
        is_heading = one.text == source.title or (one.heading or "").endswith(one.text)
        yield f"## {text}" if is_heading else f"{one.speaker}: {text}" if one.speaker else text
