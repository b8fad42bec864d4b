"""A team's own layout, in sandboxed Jinja. Values are escaped before the template sees them."""

import re
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from jinja2 import StrictUndefined, TemplateSyntaxError
from jinja2.sandbox import ImmutableSandboxedEnvironment
from markupsafe import escape

from itogi.domain.document import Document, Item
from itogi.domain.errors import InputError, first_words
from itogi.domain.source import Language
from itogi.writers import captions as say
from itogi.writers.markdown import escaped
from itogi.writers.table import inert_cell

ESCAPES: dict[str, Callable[[str], str]] = {
    # Inside a Markdown template's own HTML, a backslash escapes nothing.
    "md": lambda text: escaped(text).replace("\\<", "&lt;").replace('"', "&quot;"),
    "html": lambda text: escape(say.plain(text)),
    "csv": lambda text: '"{}"'.format(inert_cell(text).replace('"', '""')),
    "json": say.plain,  # the template quotes them, with `tojson`
    "ics": lambda text: re.sub(r"[\\;,]", r"\\\g<0>", say.plain(text)),
    "txt": say.plain,
}
SAME_AS = {"htm": "html", "xml": "html", "markdown": "md"}
TAGS = re.compile(r"</[A-Za-z]\w*>|<br")
PLURALS = {kind: f"{kind}s" for kind in ("point", "decision", "task", "question", "fact")}
REMEDY = "docs/files.md lists what a template can use"


@dataclass(frozen=True)
class Template:
    """`kind` says how values are escaped, and is the extension of what it writes."""

    path: Path
    kind: str
    _render: Callable[[dict[str, Any]], str]

    def write(self, document: Document) -> str:
        values = _escaped(_values(document), ESCAPES[self.kind])
        try:
            text = self._render(values)
        except Exception as error:  # A template can raise anything that Python can.
            frames = traceback.extract_tb(error.__traceback__)
            lines = [f", line {one.lineno}" for one in frames if one.filename == "<template>"]
            raise InputError(
                f"The template {self.path}{''.join(lines[-1:])} failed ({first_words(error)})",
                REMEDY,
            ) from error
        # A template cannot hide that the minutes are incomplete.
        if (
            values["warning"]
            and values["warning"] not in text
            and self.kind in ("md", "html", "txt")
        ):
            return f"{values['warning']}\n\n{text}"
        return text


def compile_template(path: Path, source: str, format: str | None = None) -> Template:
    """Its kind is the format asked for, else the one in its name: `ours.html.jinja`."""
    names = (SAME_AS.get(one[1:].lower(), one[1:].lower()) for one in reversed(path.suffixes))
    named = next((name for name in names if name in ESCAPES), None)
    if format and format not in ESCAPES:
        raise InputError(f"A template cannot make {format.upper()}", "Write it in HTML or Markdown")
    kind = format or named or ("html" if TAGS.search(source) else "md")
    jinja = ImmutableSandboxedEnvironment(
        autoescape=kind == "html",
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    try:
        return Template(path, kind, jinja.from_string(source).render)
    except TemplateSyntaxError as error:
        raise InputError(
            f"The template {path}, line {error.lineno}, is not valid Jinja ({error.message})",
            REMEDY,
        ) from error
    except (RecursionError, SyntaxError) as error:
        raise InputError(f"The template {path} is nested too deep", REMEDY) from error


def _values(document: Document) -> dict[str, Any]:
    language = document.language
    items = [_item(item, language) for item in document.items]
    roles = {one.name: one.role for one in document.introductions}
    persons = say.persons(document.participants)
    return {
        "title": say.title(document),
        "date": say.day(document.date, language) if document.date else "",
        "language": language,
        "warning": say.warning(document) or "",
        "participants": persons,
        "people": [{"name": name, "role": roles.get(name) or ""} for name in persons],
        "glossary": [{"term": one.term, "meaning": one.meaning or ""} for one in document.glossary],
        "items": items,
        **{
            plural: [one for one in items if (one["kind"], one["status"]) == (kind, "open")]
            for kind, plural in PLURALS.items()
        },
    }


def _item(item: Item, language: Language) -> dict[str, Any]:
    return {
        "id": item.id,
        "kind": item.kind,
        "status": item.status,
        "text": item.text,
        "owner": item.owner or "",
        "due": say.due(item, language),
        "due_date": item.due.date.isoformat() if item.due and item.due.date else "",
        "doubts": say.doubts(item, language),
        "source": say.source(item, language),
        "evidence": [
            {
                "quote": one.quote,
                "speaker": one.speaker or "",
                "source": say.citation(one, language),
            }
            for one in item.evidence
        ],
    }


def _escaped(value: Any, how: Callable[[str], str]) -> Any:  # noqa: ANN401
    """Our own fixed words stay as they are, so that a template can compare them."""
    if isinstance(value, dict):
        fixed = ("kind", "status", "language")
        return {key: one if key in fixed else _escaped(one, how) for key, one in value.items()}
    if isinstance(value, list):
        return [_escaped(one, how) for one in value]
    return how(value) if value else value
