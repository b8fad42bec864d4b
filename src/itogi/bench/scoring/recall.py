"""Answer a meeting's questions from a summary alone."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from itogi.bench.judges import PROMPTS
from itogi.bench.scoring.questions import Quiz
from itogi.bench.scoring.score import Answer, Reply, Section
from itogi.checking.assertion import Assertion, assertion_of
from itogi.checking.layout import Entry, Summary, parse_summary
from itogi.checking.witness import Witness
from itogi.domain.source import Frozen, Language
from itogi.language.lexicon import table
from itogi.language.words import fold_phrase
from itogi.llm.faults import CallError
from itogi.llm.gateway import Gateway
from itogi.llm.messages import Question, object_schema
from itogi.llm.prompts import Prompts

SCHEMA = object_schema(
    reason={"type": "string"}, answer={"type": "string", "enum": ["yes", "partially", "no"]}
)
ANSWER_TOKENS = 200
# How well a line must fit to be about a question's subject, and to state it in full.
TOUCHES, STATES = 0.36, 0.46
EXPECTED_KINDS = {"tasks": "task", "decisions": "decision", "questions": "question"}


class _Answer(Frozen):
    reason: str = ""
    answer: Reply


async def answer_by_model(
    quiz: Quiz, summary: str, language: Language, own_prompts: Sequence[Path], gateway: Gateway
) -> list[Answer]:
    prompts = Prompts([*own_prompts, PROMPTS], language)

    async def answer(section: Section, text: str) -> Answer:
        messages = prompts.render("answer", summary=summary, question=text)
        question = Question(
            "answer",
            messages,
            lambda one: _Answer.model_validate_json(one.text),
            ANSWER_TOKENS,
            SCHEMA,
        )
        try:
            given = await gateway.ask(question)
        except CallError as error:
            return Answer(section=section, question=text, reply=None, reason=error.told("en"))
        return Answer(section=section, question=text, reply=given.answer, reason=given.reason)

    return await gateway.each("Answering", (answer(*one) for one in quiz.questions))


def answer_embedded(quiz: Quiz, summary: Summary, witness: Witness) -> Iterator[Answer]:
    lines = [assertion_of(entry, witness.record, witness.today) for entry in summary.body]
    for section, text in quiz.questions:
        entries = parse_summary(_without_frame(text, witness.language)).entries or [Entry(0, text)]
        asked = assertion_of(entries[0], witness.record, witness.today)
        if section == "participants":
            reply, why = _is_named(asked, summary, witness)
        else:
            reply, why = _is_stated(asked, EXPECTED_KINDS[section], lines, witness)
        yield Answer(section=section, question=text, reply=reply, reason=why)


def _without_frame(question: str, language: Language) -> str:
    for form in table("checking", language)["questions"].values():
        question = question.removeprefix(form.partition("{")[0])
    return question.rstrip("?")


def _is_named(asked: Assertion, summary: Summary, witness: Witness) -> tuple[Reply, str]:
    """Only the header and the entries count: a citation's speaker is not a statement."""
    texts = [f"{entry.whole} {entry.lead or ''}" for entry in summary.entries]
    if fold_phrase(asked.entry.text) in fold_phrase(" ".join(texts)):
        return "yes", ""
    named = frozenset[str]().union(*(witness.record.analysed(text).people for text in texts))
    is_named = asked.line.people and all(named & set(one.people) for one in asked.line.names)
    return ("yes", "") if is_named else ("no", "the name is not there")


def _is_stated(
    asked: Assertion, kind: str, lines: Sequence[Assertion], witness: Witness
) -> tuple[Reply, str]:
    def fit(line: Assertion) -> float:
        meaning = max(float(asked.subject.vector @ line.subject.vector), 0)
        return 0.55 * witness.share(asked.subject, line.line.stems) + 0.45 * meaning

    fits = {at: fit(line) for at, line in enumerate(lines)}
    lacks = {at: [*_lacks(asked, kind, lines[at])] for at, own in fits.items() if own >= TOUCHES}
    # With the right owner and deadline, a line in other words is still the same task.
    for at in () if asked.doers and asked.times else lacks:
        lacks[at] += ["says only part of it"] * (fits[at] < STATES)
    if not lacks:
        return "no", "no line is about it"
    best = min(lacks, key=lambda at: (len(lacks[at]), -fits[at]))
    where = f"line {lines[best].entry.line + 1}"
    return ("partially", f"{where} {', '.join(lacks[best])}") if lacks[best] else ("yes", where)


def _lacks(asked: Assertion, kind: str, line: Assertion) -> Iterator[str]:
    """A layout that does not tell a line's kind is given the benefit of the doubt."""
    given = line.entry.kind or ("question" if line.entry.text.endswith("?") else None)
    if given and (given == "point" or (given == "question") != (kind == "question")):
        yield f"has it as a {given}"
    doers = {fold_phrase(person) for one in line.doers for person in one.people}
    doers |= set() if doers else set(map(fold_phrase, line.line.people))
    for doer in asked.doers if kind == "task" else ():
        if doers.isdisjoint(map(fold_phrase, doer.people)):
            yield f"does not give it to {doer.people[0]}"
    for time in asked.times:
        if not any(map(time.agrees_with, line.times)):
            yield f"lacks “{time.text}”"
    for figure in asked.figures:
        if not figure.is_in(line.line):
            yield f"lacks {figure.text}"
