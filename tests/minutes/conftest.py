"""Run a passage through the real models, whole or with 40 minutes of other talk at its `...`."""

from dataclasses import dataclass
from functools import cache
from itertools import cycle

import pytest

import itogi
from training.datasets import CORPUS, HELD_OUT
from training.markup import parse_meeting

TUESDAY = "2026-04-14"
WORDS_IN_FORTY_MINUTES = 4000
OPENING = {
    "ru": ["Доброе утро, все на месте?", "Да, привет.", "Тогда начнём."],
    "en": ["Morning, is everyone here?", "Yes, hello.", "Let's start then."],
}
CHANGE_OF_TOPIC = {"ru": "Ладно, идём дальше.", "en": "Okay, moving on."}
CLOSING = {"ru": "Всё, спасибо всем, до встречи.", "en": "That's all, thanks everyone."}


@cache
def other_talk(language):
    """Turns with no item in them, from domains that no model trained on."""
    turns, words = [], 0
    for path in sorted((CORPUS / language).glob("*.txt")):
        if path.stem.rpartition("-")[0] in HELD_OUT:
            meeting = parse_meeting(path)
            marked = {mark.turn for mark in meeting.marks}
            for number, turn in enumerate(meeting.turns):
                if number not in marked and words < WORDS_IN_FORTY_MINUTES:
                    turns.append(turn.text)
                    words += len(turn.text.split())
    return turns


@dataclass
class Minutes:
    """The items that quote the passage."""

    items: list

    def open(self, kind):
        return [item for item in self.items if item.kind == kind and item.status == "open"]

    def only(self, kind):
        (item,) = self.open(kind)
        return item


@pytest.fixture
def minutes_of(encoder, saved):
    def run(passage, apart=False):
        language = "en" if passage.isascii() else "ru"
        given = [line.strip().split(": ", 1) for line in passage.strip().splitlines()]
        people = list(dict.fromkeys(line[0] for line in given if len(line) == 2))
        turns = [(*turn, False) for turn in zip(cycle(people), OPENING[language])]
        for line in given:
            if len(line) == 2:
                turns.append((*line, True))
            elif apart:
                between = [CHANGE_OF_TOPIC[language], *other_talk(language)]
                turns += [(*turn, False) for turn in zip(cycle(people), between)]
        turns.append((people[0], CLOSING[language], False))
        lines, words = [], 0
        for speaker, text, _ in turns:
            minute, second = divmod(words * 40 * 60 // WORDS_IN_FORTY_MINUTES, 60)
            lines.append(f"[{speaker} {minute:02}:{second:02}] {text}")
            words += len(text.split())
        assert not apart or minute >= 40
        document = itogi.minutes(saved("\n".join(lines)), date=TUESDAY)
        return Minutes(
            [item for item in document.items if any(turns[one.segment][2] for one in item.evidence)]
        )

    return run
