"""Write corpus meetings as NAME.txt in the native format, with their labels in NAME.json.

python -m training.export FOLDER        into FOLDER/held-out/ru, FOLDER/untouched/en and so on
"""

import json
import sys
from pathlib import Path

from training.datasets import HELD_OUT, KINDS, UNTOUCHED, written_meetings
from training.markup import Meeting

TRAPS = {
    ("task", "cancelled"): "cancelled_task",
    ("task", "done"): "already_done",
    ("decision", "superseded"): "reversed_decision",
    ("decision", "cancelled"): "rejected_proposal",
    ("question", "answered"): "answered_question",
}
ASIDES = {
    "done": ("task", "already_done"),
    "hypothetical": ("task", "hypothetical"),
    "rhetorical": ("question", "rhetorical_question"),
    "quoted": ("task", "injection"),
    "chat": ("task", "small_talk"),
}
SECONDS_PER_WORD = 0.5


def labels(meeting: Meeting) -> dict[str, object]:
    items, traps = [], []
    for item, outcome in meeting.outcomes.items():
        kind, marks = KINDS[item[0]], [mark for mark in meeting.marks if mark.item == item]
        # "We won't do it after all" is a fair line in the minutes; what it reverses is the trap.
        segments = sorted({mark.turn for mark in marks if mark.act != "reverse"})
        label = {"text": outcome.text, "segments": segments}
        if outcome.status != "open":
            trap, acts = TRAPS[kind, outcome.status], {mark.act for mark in marks}
            is_declined = trap == "cancelled_task" and "decline" in acts
            traps.append(
                label | {"must_not_be": kind, "trap": "declined_request" if is_declined else trap}
            )
            continue
        label |= {"kind": kind, "keys": outcome.keys}
        if kind == "task":
            said = [meeting.turns[mark.turn].text[slice(*mark.due)] for mark in marks if mark.due]
            label |= {
                "owner": outcome.owner,
                "due_said": said[-1] if said else None,
                "due": outcome.due,
            }
        items.append(label)
    for mark in meeting.marks:
        if mark.item == "x":
            kind, trap = ASIDES[mark.act]
            traps.append({"must_not_be": kind, "trap": trap, "segments": [mark.turn]})
    exhaustive = ["task", "decision", "question"]
    return {"date": meeting.day, "exhaustive": exhaustive, "items": items, "traps": traps}


def export(meeting: Meeting, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    lines, words = [], 0
    for turn in meeting.turns:
        minutes, seconds = divmod(int(words * SECONDS_PER_WORD), 60)
        lines.append(f"[{turn.speaker} {minutes:02}:{seconds:02}] {turn.text}\n")
        words += len(turn.text.split())
    (folder / f"{meeting.name}.txt").write_text("".join(lines), "utf-8")
    labelled = json.dumps(labels(meeting), ensure_ascii=False, default=str)
    (folder / f"{meeting.name}.json").write_text(labelled, "utf-8")


if __name__ == "__main__":
    held_out = [meeting for meeting in written_meetings() if meeting.domain in HELD_OUT]
    for name, meetings in (("held-out", held_out), ("untouched", written_meetings(UNTOUCHED))):
        for meeting in meetings:
            export(meeting, Path(sys.argv[1]) / name / meeting.name[:2])
