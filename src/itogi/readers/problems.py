"""The parts of a file that could not be read, told in the language of its minutes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from itogi.domain.source import Language

Trouble = Literal["time", "row", "no_ocr", "no_language", "illegible", "damaged", "cut_short"]
Unit = Literal["line", "page", "picture", "file"]

GET_TESSERACT = "apt-get install tesseract-ocr tesseract-ocr-rus"
TROUBLES: dict[Trouble, tuple[str, str]] = {
    "time": ("the time cannot be read", "время не распознано"),
    "row": (
        "a quotation mark is not closed, so columns may be mixed up",
        "кавычка не закрыта, столбцы могли смешаться",
    ),
    "no_ocr": (
        f"a scan, left unread: it needs tesseract (Debian: {GET_TESSERACT}) or a vision model",
        f"скан не прочитан: нужен tesseract (Debian: {GET_TESSERACT}) или модель для изображений",
    ),
    "no_language": (
        "a scan, read poorly: tesseract lacks its Russian or English data",
        "скан прочитан плохо: у tesseract нет русского или английского словаря",
    ),
    "illegible": ("a scan, read poorly or not at all", "скан прочитан плохо или не прочитан"),
    "damaged": ("damaged, and left unread", "повреждено и не прочитано"),
    "cut_short": (
        "the recording is damaged, and only part was heard",
        "запись повреждена и разобрана не вся",
    ),
}
UNITS: dict[Unit, tuple[str, str]] = {
    "line": ("line", "строка"),
    "page": ("page", "стр."),
    "picture": ("picture", "рисунок"),
    "file": ("file", "файл"),
}
MOST_PLACES = 12


@dataclass(frozen=True)
class Problem:
    trouble: Trouble
    unit: Unit
    place: int | str


def describe(problems: Iterable[Problem], language: Language) -> Iterator[str]:
    """One text for each trouble."""
    grouped: dict[tuple[Trouble, Unit], list[int | str]] = defaultdict(list)
    for problem in problems:
        grouped[problem.trouble, problem.unit].append(problem.place)
    for (trouble, unit), places in grouped.items():
        named = [one for one in places if isinstance(one, str)]
        named += ranges(one for one in places if isinstance(one, int))
        rest = f" (+{len(named) - MOST_PLACES})" * (len(named) > MOST_PLACES)
        where = f"{UNITS[unit][language == 'ru']} {', '.join(named[:MOST_PLACES])}{rest}"
        yield f"{where}: {TROUBLES[trouble][language == 'ru']}"


def ranges(numbers: Iterable[int]) -> Iterator[str]:
    for _, run in groupby(enumerate(sorted(set(numbers))), key=lambda pair: pair[1] - pair[0]):
        first, *others = (number for _, number in run)
        yield f"{first}–{others[-1]}" if others else str(first)
