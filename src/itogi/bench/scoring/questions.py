"""A meeting's questions: written once, kept in a file that people may edit, and put to all."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import get_args

from itogi.bench.judges import PROMPTS
from itogi.bench.labels import Labels
from itogi.bench.scoring.score import Section
from itogi.domain.errors import InputError
from itogi.domain.source import Frozen, Source
from itogi.language.lexicon import table
from itogi.language.words import fold_phrase
from itogi.llm.gateway import Gateway
from itogi.llm.messages import Question, Reply, object_schema
from itogi.llm.prompts import Prompts
from itogi.llm.server import digest
from itogi.readers.files import text_of
from itogi.strategies.chunks import Chunk, chunks_of, turns_of
from itogi.strategies.notes import BULLET
from itogi.strategies.splitting import read_chunks
from itogi.writers.captions import captions, persons
from itogi.writers.files import write_atomically

SECTIONS: tuple[Section, ...] = get_args(Section)
KINDS: dict[str, Section] = {"task": "tasks", "decision": "decisions", "question": "questions"}
FROM_LABELS, FROM_LEDGER = "the labels", "the ledger of tier lite"
AUTHOR = re.compile(r"<!-- Written from or by (.*?)\. Edit freely")
SCHEMA = object_schema(questions={"type": "array", "items": {"type": "string"}})
QUESTIONS_TOKENS = 1024
# Only a judge that sees a meeting whole knows what was later answered or reversed.
WHOLE_MINUTES, WHOLE_CHARACTERS = 24 * 60, 10**7


@dataclass(frozen=True)
class Quiz:
    author: str
    questions: tuple[tuple[Section, str], ...]

    @property
    def digest(self) -> str:
        return digest(sorted(self.questions))[:16]


class _Questions(Frozen):
    questions: tuple[str, ...]


def read_quiz(path: Path) -> Quiz:
    text, section, questions = text_of(path), None, []
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        if not line or line.startswith("<!--"):
            continue
        if line.startswith("#"):
            section = next((one for one in SECTIONS if one == line.strip("#: ").lower()), None)
        elif section:
            questions.append((section, BULLET.sub("", line)))
        else:
            raise InputError(
                f"Line {number} of {path} is in no section",
                f"Put it under one of: {', '.join(f'## {one}' for one in SECTIONS)}",
            )
    author = AUTHOR.search(text)
    return Quiz(author[1] if author else "a person", tuple(dict.fromkeys(questions)))


def write_quiz(path: Path, quiz: Quiz) -> None:
    blocks = [f"<!-- Written from or by {quiz.author}. Edit freely: one question to a line. -->"]
    for section in SECTIONS:
        own = (f"- {' '.join(text.split())}" for one, text in quiz.questions if one == section)
        blocks.append("\n".join([f"## {section}", *own]))
    write_atomically(path, "\n\n".join(blocks) + "\n")


def quiz_from(labels: Labels, source: Source, author: str) -> Quiz:
    return Quiz(author, tuple(_about(labels, source)))


def _about(labels: Labels, source: Source) -> Iterator[tuple[Section, str]]:
    forms, words = table("checking", source.language)["questions"], captions(source.language)
    for label in labels.items:
        if label.kind in KINDS:
            fields = [(words["owner"], label.owner), (words["due"], label.due_said)]
            parts = [label.text.rstrip(".?"), *(f"{name}: {one}" for name, one in fields if one)]
            yield KINDS[label.kind], forms[label.kind].format(text=". ".join(parts))
    for name in persons(source.speakers):
        yield "participants", forms["participant"].format(text=name)


async def quiz_by_model(source: Source, own_prompts: Sequence[Path], gateway: Gateway) -> Quiz:
    """A meeting too long for the context is read in parts. Raises `CallError` if any part fails."""
    prompts = Prompts([*own_prompts, PROMPTS], source.language)
    chunks = chunks_of(turns_of(source.segments), WHOLE_MINUTES, WHOLE_CHARACTERS)

    def read(reply: Reply) -> list[str]:
        return list(filter(str.strip, _Questions.model_validate_json(reply.text).questions))

    def question(section: Section, chunk: Chunk) -> Question[list[str]]:
        messages = prompts.render(f"ask-{section}", turns=chunk.turns)
        return Question(f"ask-{section}", messages, read, QUESTIONS_TOKENS, SCHEMA)

    questions: dict[str, tuple[Section, str]] = {}
    for section in SECTIONS:
        parts, gaps = await read_chunks(gateway, chunks, partial(question, section))
        if gaps:
            raise gaps[0].error
        questions |= {fold_phrase(text): (section, text) for one in parts for text in one.value}
    return Quiz(f"the model {gateway.account().model}", tuple(questions.values()))
