"""The counts that a voting system prints into an official record."""

import re
from dataclasses import dataclass

TALLY = re.compile(
    r"Результаты (?P<of>голосования|регистрации)\s*(?:\([^()]{0,60}\))?"
    r"(?P<rows>(?:\s+[А-ЯЁ][а-яё ]{1,30}?[\s.]+\d{1,4}\s+чел\.(?:[\s.]*[\d,]{1,5}\s*%)?){1,8})"
    r"(?:\s+Результат:\s+(?P<result>(?:не )?принято|кворум(?: есть|а нет)))?"
)
ROW = re.compile(r"(?:Проголосовало )?(за|против|Воздержалось)[\s.]+(\d+)")


@dataclass(frozen=True)
class Tally:
    """`result` is None for a registration, or a vote that only ranks."""

    result: str | None
    counts: tuple[tuple[str, int], ...]


def tally_in(sentence: str) -> Tally | None:
    found = TALLY.match(sentence)
    if not found:
        return None
    counts = tuple((side.lower(), int(count)) for side, count in ROW.findall(found["rows"]))
    return Tally(found["result"] if found["of"] == "голосования" else None, counts)
