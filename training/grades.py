"""How well single sentences would read as lines of the minutes. grades/README.md has the scale."""

from functools import cache
from pathlib import Path

from itogi.language.sentences import Sentence

FOLDER = Path(__file__).with_name("grades")
WORTH = {"0": 0.0, "1": 0.3, "2": 1.0}


@cache
def _grades() -> dict[tuple[str, int, int], float]:
    rows = (
        row.split("\t") for path in FOLDER.glob("*.tsv") for row in path.read_text().splitlines()
    )
    return {(name, int(turn), int(start)): WORTH[grade] for name, turn, start, grade in rows}


def grade_of(meeting: str, sentence: Sentence) -> float | None:
    first = sentence.pieces[0]
    return _grades().get((meeting, first.segment.id, first.start))
