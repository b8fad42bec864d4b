"""Claims that people have judged, in the layouts of the public sets."""

import json
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from itogi.domain.errors import InputError, first_words
from itogi.readers.files import text_of

Half = Literal["tune", "report", "all"]
# The fields that hold the source, the claim and the label: DiaSumFact, SummEdits, entailment pairs.
LAYOUTS = (
    ("source", "sentence", "consistent"),
    ("doc", "summary", "label"),
    ("premise", "hypothesis", "label"),
)
LABELS = {"true": True, "1": True, "entailment": True} | dict.fromkeys(
    ("false", "0", "not_entailment", "neutral", "contradiction"), False
)


@dataclass(frozen=True)
class LabelledClaim:
    source: str
    text: str
    is_true: bool
    half: Half


def read_claims(path: Path, half: Half = "report") -> list[LabelledClaim]:
    text = text_of(path).strip()
    try:
        lines = filter(str.strip, text.split("\n"))
        rows = json.loads(text) if text.startswith("[") else list(map(json.loads, lines))
        claims = list(_claims(rows))
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise InputError(
            f"{path} is not a set of labelled claims ({first_words(error)})",
            'Write a line for each: {"source": "...", "sentence": "...", "consistent": true}',
        ) from error
    return [claim for claim in claims if half in ("all", claim.half)]


def _claims(rows: list[dict[str, Any]]) -> Iterator[LabelledClaim]:
    for number, row in enumerate(rows, 1):
        fields = next((one for one in LAYOUTS if row.keys() >= set(one)), None)
        if fields is None or str(row[fields[2]]).lower() not in LABELS:
            raise ValueError(f"claim {number} lacks a field or a known label")
        source, text, label = (str(row[name]) for name in fields)
        # DiaSumFact's ids are MEETING-PASSAGE, and one meeting's passages stay together.
        document = str(row.get("doc_id", "")).partition("-")[0] or source
        half: Half = "report" if zlib.crc32(document.encode()) % 2 else "tune"
        yield LabelledClaim(source, text, LABELS[label.lower()], half)
