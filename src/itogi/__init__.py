"""Meeting minutes with a quote behind every item."""

# The subpackage `itogi.minutes` shares the function's name. It is loaded first, so that the
# function is what the name stays bound to.
from itogi.minutes import __name__ as _  # noqa: F401  # isort: skip
from itogi.app.checks import check
from itogi.app.long_texts import ask, digest, research
from itogi.app.outputs import render, save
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
from itogi.domain.errors import InputError, ItogiError, ModelError, OutputError
from itogi.domain.source import Segment, Source, Term

__all__ = [
    "Check",
    "Consulted",
    "Document",
    "Due",
    "Evidence",
    "Fallback",
    "InputError",
    "Item",
    "ItogiError",
    "ModelError",
    "OutputError",
    "Participant",
    "Research",
    "Run",
    "Segment",
    "Source",
    "Term",
    "Timeline",
    "Verdict",
    "ask",
    "check",
    "digest",
    "minutes",
    "read",
    "render",
    "research",
    "save",
]
