"""Official records: `Фамилия И. О., должность. Текст`."""

import re
from collections import Counter

from itogi.readers.layout import Layout, Turn
from itogi.readers.transcripts.text import Text, assemble

SURNAME = r"[А-ЯЁ][А-ЯЁа-яё]{1,30}(?:-[А-ЯЁа-яё]{1,30})?"
PERSON = re.compile(
    rf"(?P<surname>{SURNAME}) (?P<initials>[А-ЯЁ]\.(?: ?-?[А-ЯЁ]\.){{0,2}}+)"
    # A post ends at a full stop that is not an initial's or an abbreviation's.
    r"(?:, (?P<role>.{1,400}?)(?<!\b[А-ЯЁ])(?<!\b[а-я])(?<!\bим)\.(?= [^а-яё]|$)"
    r"| \([^()]{1,40}\)\.)?"
    r"(?:\s+(?![а-яё\s])|$)(?P<text>.*)"
)
OFFICE = re.compile(
    r"(?P<name>Председательствующ(?:ий|ая)|Председатель|Секретарь|Из зала|С места|Голос из зала)"
    r"\.(?:\s+|$)(?P<text>.*)",
    re.IGNORECASE,
)


def read_verbatim(text: Text) -> Layout | None:
    entries: list[Turn | str] = []
    roles: dict[str, str] = {}
    for line in text.spoken:
        if found := PERSON.fullmatch(line):
            name = " ".join([found["surname"], *re.findall(r"\w\.(?:-\w\.)?", found["initials"])])
            entries.append(Turn(name, None, [found["text"]]))
            if found["role"]:
                roles.setdefault(name, found["role"])
        elif (found := OFFICE.fullmatch(line)) and line[0].isupper():
            entries.append(Turn(found["name"], None, [found["text"]]))
        else:
            entries.append(line)
    marks = [isinstance(entry, Turn) for entry in entries]
    speakers = Counter(entry.speaker for entry in entries if isinstance(entry, Turn))
    # A bibliography has such lines too, but further down, and nobody in it answers anybody.
    is_exchange = len(speakers) > 1 and (any(marks[:5]) or speakers.total() > len(speakers))
    if not is_exchange or not text.is_laid_out_by(marks):
        return None
    layout = assemble(entries)
    layout.roles = roles
    return layout
