"""Choose a writer. Each format's library loads only when it is asked for."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypeVar, get_args

from itogi.domain.document import Document
from itogi.domain.errors import InputError, require
from itogi.domain.source import Source

if TYPE_CHECKING:
    from itogi.writers.template import Template

TextFormat = Literal["md", "json", "html", "ics", "csv"]
Format = Literal[TextFormat, "docx"]
Named = TypeVar("Named", bound=str)


def format_of(path: Path | None) -> Format | None:
    """The one that the extension names."""
    formats: dict[str, Format] = {f".{one}": one for one in get_args(Format)} | {".htm": "html"}
    return formats.get(path.suffix.lower()) if path else None


def chosen_format(given: Named | None, path: Path | None, allowed: tuple[Named, ...]) -> Named:
    """For a result that has only some of the formats. The first is the default."""
    wanted = given or format_of(path) or allowed[0]
    require("format", wanted, allowed)
    return next(one for one in allowed if one == wanted)


@dataclass(frozen=True)
class Output:
    """`header` adds the title, date and participants to Markdown.

    `clean` leaves out of a specification where its values came from.
    """

    format: Format = "md"
    header: bool = False
    template: "Template | None" = None
    clean: bool = False

    def __post_init__(self) -> None:
        require("format", self.format, get_args(Format))

    @property
    def extension(self) -> str:
        return self.template.kind if self.template else self.format

    def check_takes_transcript(self) -> None:
        if self.format != "html" or self.template:
            raise InputError("Only HTML can hold the transcript", "Add --format html")

    def write(self, document: Document, transcript: Source | None = None) -> str | bytes:
        if transcript:
            self.check_takes_transcript()
        if self.template:
            return self.template.write(document)
        if document.spec and self.format not in ("json", "ics"):
            return self._write_spec(document)
        match self.format:
            case "json":
                return document.model_dump_json(indent=2) + "\n"
            case "md":
                from itogi.writers.markdown import write_markdown

                return write_markdown(document, self.header)
            case "html":
                from itogi.writers.page import write_page

                return write_page(document, transcript)
            case "docx":
                from itogi.writers.word import write_word

                return write_word(document)
            case "ics":
                from itogi.writers.calendar import write_calendar

                return write_calendar(document)
            case "csv":
                from itogi.writers.table import write_table

                return write_table(document)

    def _write_spec(self, document: Document) -> str | bytes:
        from itogi.writers.spec.text import as_markdown, as_page, as_table

        if self.format == "docx":
            from itogi.writers.spec.word import as_word

            return as_word(document, self.clean)
        if self.format == "csv":
            return as_table(document)
        return (as_page if self.format == "html" else as_markdown)(document, self.clean)
