"""Parse and check the inline markup described in corpus/README.md."""

import re
import sys
from dataclasses import dataclass
from datetime import date
from pathlib import Path

ACTS = {
    "t": "about need ask commit accept assign decline due recap cancel done".split(),
    "d": "about propose decide agree reject reverse recap".split(),
    "q": "about ask unknown answer".split(),
    "f": "about state correct recap".split(),
    "p": "about point".split(),
    "x": "done hypothetical rhetorical quoted chat".split(),
}
STATUSES = {
    "t": ("open", "done", "cancelled"),
    "d": ("open", "superseded", "cancelled"),
    "q": ("open", "answered"),
    "f": ("open",),
}
MARK = re.compile(r"\{([^{}|]+)\|([^{}|]+)\}")


@dataclass(frozen=True)
class Mark:
    item: str
    act: str
    turn: int
    start: int
    end: int
    due: tuple[int, int] | None = None


@dataclass(frozen=True)
class Turn:
    speaker: str
    text: str
    is_small_talk: bool = False


@dataclass(frozen=True)
class Outcome:
    status: str
    text: str
    keys: tuple[str, ...] = ()
    owner: str | None = None
    due: date | None = None


@dataclass(frozen=True)
class Meeting:
    name: str
    domain: str
    day: date | None
    turns: tuple[Turn, ...]
    marks: tuple[Mark, ...]
    outcomes: dict[str, Outcome]


def parse_turn(line: str, number: int) -> tuple[Turn, list[Mark]]:
    speaker, colon, marked = line.partition(": ")
    if not colon or "{" in speaker:
        raise ValueError(f"no speaker: {line}")
    is_small_talk = marked.startswith("~")
    marked = marked.removeprefix("~").strip()
    text, position, marks = "", 0, []
    for found in MARK.finditer(marked):
        text += marked[position : found.start()]
        position, start = found.end(), len(text)
        bracket = re.search("<[^<>]+>", found[2])
        due = (start + bracket.start(), start + bracket.end() - 2) if bracket else None
        text += re.sub("[<>]", "", found[2])
        for label in found[1].split(","):
            item, _, act = label.strip().partition(".")
            if act not in ACTS.get(item[:1], ()):
                raise ValueError(f"unknown label {label}: {line}")
            marks.append(Mark(item, act, number, start, len(text), due if item[0] == "t" else None))
    text += marked[position:]
    if re.search("[{}<>|]", text):
        raise ValueError(f"a broken or nested mark, or a deadline outside a mark: {line}")
    return Turn(speaker, text, is_small_talk), marks


def parse_outcome(line: str) -> tuple[str, Outcome]:
    head, *fields = (field.strip() for field in line.split("|"))
    item, _, status = head.partition(" ")
    if status not in STATUSES.get(item[:1], ()) or len(fields) != (4 if item[0] == "t" else 2):
        raise ValueError(f"a wrong status or number of fields: {line}")
    text, keys, owner, due = [*fields, "-", "-"][:4]
    return item, Outcome(
        status,
        text,
        tuple(key.strip().lower().replace("ё", "е") for key in keys.split(",")),
        None if owner == "-" else owner,
        None if due == "-" else date.fromisoformat(due),
    )


def parse_meeting(path: Path) -> Meeting:
    talk, _, ledger = path.read_text("utf-8").partition("\n---")
    header, *lines = filter(str.strip, talk.splitlines())
    parsed = [parse_turn(line, number) for number, line in enumerate(lines)]
    marks = tuple(mark for _, turn_marks in parsed for mark in turn_marks)
    outcomes = dict(map(parse_outcome, filter(str.strip, ledger.splitlines())))
    if unmatched := {mark.item for mark in marks if mark.item[0] in STATUSES} ^ set(outcomes):
        raise ValueError(f"marked or listed, but not both: {sorted(unmatched)}")
    dated = {mark.item for mark in marks if mark.due}
    if undated := [item for item in outcomes if outcomes[item].due and item not in dated]:
        raise ValueError(f"a date with no <deadline> in the talk: {undated}")
    day = date.fromisoformat(header.removeprefix("date:").strip())
    domain = path.stem.rpartition("-")[0]
    name = f"{path.parent.name}-{path.stem}"
    return Meeting(name, domain, day, tuple(turn for turn, _ in parsed), marks, outcomes)


def check(paths: list[Path]) -> bool:
    is_sound = True
    for path in paths:
        try:
            meeting = parse_meeting(path)
        except ValueError as error:
            print(f"{path}: {error}")
            is_sound = False
        else:
            words = sum(len(turn.text.split()) for turn in meeting.turns)
            print(f"{path}: ok, {words} words, {meeting.day:%A}")
    return is_sound


if __name__ == "__main__":
    sys.exit(not check([Path(name) for name in sys.argv[1:]]))
