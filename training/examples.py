"""A labelled meeting as the spotter's inputs and targets."""

from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np

from itogi.encoder.model import Encoder, Floats
from itogi.language.talk import Line, Talk, analyze
from itogi.language.words import content_stems, split_words
from itogi.minutes.features import Inputs, describe
from itogi.minutes.labels import ACTS, LEDGER_KINDS, NEAR, SENTENCE_LABELS, SUMMARIZED, WORD_LABELS
from training.datasets import KINDS, as_source, is_ami
from training.grades import grade_of
from training.markup import Mark, Meeting

UNKNOWN = np.nan


@dataclass(frozen=True)
class Marked:
    """A mark as it falls in one sentence: the numbers of its words, and of its deadline's."""

    item: str
    act: str
    words: list[int]
    due: list[int]

    @property
    def kind(self) -> str:
        return KINDS[self.item[0]]


@dataclass(frozen=True)
class Example:
    meeting: Meeting
    talk: Talk
    inputs: Inputs
    vectors: Floats
    marks: list[list[Marked]]


def prepare(meeting: Meeting, encoder: Encoder) -> Example:
    talk = analyze(as_source(meeting))
    encoded = encoder.encode([line.sentence.text for line in talk.lines])
    inputs = describe(talk, range(len(encoded)), encoded)
    by_turn = defaultdict(list)
    for mark in meeting.marks:
        by_turn[mark.turn].append(mark)
    return Example(
        meeting,
        talk,
        replace(inputs, word_states=inputs.word_states.astype(np.float16)),
        np.array([text.vector for text in encoded]),
        [_place(line, by_turn) for line in talk.lines],
    )


def _place(line: Line, by_turn: dict[int, list[Mark]]) -> list[Marked]:
    sentence = line.sentence
    homes = [next(sentence.locate(word.start, word.end)) for word in sentence.words]

    def within(turn: int, start: int, end: int) -> list[int]:
        return [
            at
            for at, home in enumerate(homes)
            if home.segment.id == turn and start <= home.start < end
        ]

    return [
        Marked(mark.item, mark.act, words, within(mark.turn, *mark.due) if mark.due else [])
        for piece in sentence.pieces
        for mark in by_turn[piece.segment.id]
        if (words := within(mark.turn, mark.start, mark.end))
    ]


def sentence_targets(example: Example) -> Floats:
    meeting = example.meeting
    rows, last_seen = [], {}
    for number, (line, marks) in enumerate(zip(example.talk.lines, example.marks, strict=True)):
        row = dict.fromkeys(SENTENCE_LABELS, 0.0)
        row["aside.chat"] = meeting.turns[line.sentence.pieces[0].segment.id].is_small_talk
        for mark in marks:
            row[mark.kind] = row[f"{mark.kind}.{mark.act}"] = 1
            if mark.kind in LEDGER_KINDS:
                gap = number - last_seen.get(mark.item, number)
                row[f"{mark.kind}.{'far' if gap > NEAR else 'near' if gap else 'first'}"] = 1
                if meeting.outcomes[mark.item].status == "open":
                    row[f"{mark.kind}.stands"] = 1
        for kind, acts in ACTS.items():
            if not row[kind]:
                row |= {f"{kind}.{act}": UNKNOWN for act in acts}
        if any(mark.kind == "task" and mark.act not in ("due", "about") for mark in marks):
            row["task.due"] = 0  # only a sentence that does nothing else
        last_seen |= {mark.item: number for mark in marks}
        if is_ami(meeting):
            row = _as_ami_knows(row)
        else:
            row |= dict.fromkeys(SUMMARIZED.values(), UNKNOWN)
        grade = grade_of(meeting.name, line.sentence)
        row["clear"] = UNKNOWN if grade is None else grade
        rows.append([row.get(label, UNKNOWN) for label in SENTENCE_LABELS])
    return np.array(rows, np.float32)


def _as_ami_knows(row: dict[str, float]) -> dict[str, float]:
    """AMI has no acts or figures, and its "problems" are only something like open questions.

    It leaves most commitments unmarked: taken as "no task", they would silence real English calls.
    """
    known = {label: row[kind] for kind, label in SUMMARIZED.items()}
    if not row["question"]:
        known["question.stands"] = 0
    if not row["point"] and not row["question"]:
        known["fact.stands"] = 0
    return known | {"point": row["point"]}


def word_targets(example: Example) -> Floats:
    """A statement's words are only asked for in sentences that hold one."""
    meeting, language = example.meeting, example.talk.language
    blocks = []
    for line, marks in zip(example.talk.lines, example.marks, strict=True):
        words = line.sentence.words
        block = {label: np.full(len(words), UNKNOWN) for label in WORD_LABELS}
        if not is_ami(meeting):
            block["due"][:] = block["owner"][:] = 0
        for mark in marks:
            if mark.kind not in ACTS or (is_ami(meeting) and len(line.sentence.pieces) == 1):
                continue
            block[mark.kind] = np.nan_to_num(block[mark.kind])
            block[mark.kind][mark.words] = 1
            block["due"][mark.due] = 1
            if outcome := meeting.outcomes.get(mark.item):
                subject = content_stems(split_words(outcome.text), language)
                named = [word.root in subject for word in words]
                block["subject"] = np.fmax(block["subject"], named)
                for name in line.names:
                    block["owner"][name.place] = (
                        np.fmax(block["owner"][name.place], outcome.owner in name.people)
                        if mark.act
                        else UNKNOWN
                    )
        blocks.append(np.stack([block[label] for label in WORD_LABELS], axis=1))
    return np.concatenate(blocks).astype(np.float32)
