"""Meeting minutes with a quote behind every item."""

# The subpackage `itogi.minutes` shares the function's name. It is loaded first, so that the
# function is what the name stays bound to.
from itogi.minutes import __name__ as _  # noqa: F401  # isort: skip
from itogi import edits
from itogi.app.checks import check
from itogi.app.edits import apply, edit, history, keep, load
from itogi.app.long_texts import ask, digest, research
from itogi.app.outputs import render, save
from itogi.app.specifications import find_codes, lint, load_references, spec
from itogi.app.use_cases import minutes, read
from itogi.domain.check import Check, Verdict
from itogi.domain.document import (
    Consulted,
    Document,
    Due,
    Evidence,
    Fallback,
    Item,
    Participant,
    Research,
    Run,
    Timeline,
)
from itogi.domain.edits import Outcome, Version
from itogi.domain.errors import InputError, ItogiError, ModelError, OutputError
from itogi.domain.source import Segment, Source, Term
from itogi.domain.spec import Code, Finding, Lint, Specification

__all__ = [
    "Check",
    "Code",
    "Consulted",
    "Document",
    "Due",
    "Evidence",
    "Fallback",
    "Finding",
    "InputError",
    "Item",
    "ItogiError",
    "Lint",
    "ModelError",
    "Outcome",
    "OutputError",
    "Participant",
    "Research",
    "Run",
    "Segment",
    "Source",
    "Specification",
    "Term",
    "Timeline",
    "Verdict",
    "Version",
    "apply",
    "ask",
    "check",
    "digest",
    "edit",
    "edits",
    "find_codes",
    "history",
    "keep",
    "lint",
    "load",
    "load_references",
    "minutes",
    "read",
    "render",
    "research",
    "save",
    "spec",
]
