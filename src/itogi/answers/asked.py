"""An answer that a model words from the passages found."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from itogi.domain.document import Evidence, Item, Run
from itogi.domain.source import Frozen, Language
from itogi.encoder.model import Encoder
from itogi.grounding.excerpts import Excerpts
from itogi.llm.faults import CallError
from itogi.llm.gateway import Gateway
from itogi.llm.messages import Question, object_schema
from itogi.llm.prompts import Prompts
from itogi.search.library import Passage
from itogi.search.passages import Said

PROMPTS = Path(__file__).with_name("prompts")
PASSAGES, ANSWER_TOKENS = 8, 600
# A passage may end on a question, or begin with its answer.
MARGIN = 2
SCHEMA = object_schema(
    answer={
        "type": "array",
        "items": object_schema(
            passages={"type": "array", "items": {"type": "integer"}}, text={"type": "string"}
        ),
    }
)


class _Line(Frozen):
    passages: tuple[int, ...] = ()
    text: str


class _Reply(Frozen):
    answer: tuple[_Line, ...]


@dataclass(frozen=True)
class _Shown:
    sentences: Sequence[Said]

    @property
    def file(self) -> str:
        return (self.sentences[0].pieces[0].segment.source or "").replace('"', "'")

    @property
    def lines(self) -> Iterator[str]:
        for speaker, turn in groupby(self.sentences, key=lambda one: one.speaker):
            yield (f"{speaker}: " if speaker else "") + " ".join(one.text for one in turn)

    @property
    def quotes(self) -> Iterator[Evidence]:
        return (quote for one in self.sentences for quote in one.evidence)


async def asked(
    question: str,
    found: Sequence[Passage],
    language: Language,
    encoder: Encoder,
    own_prompts: Sequence[Path],
    gateway: Gateway,
) -> tuple[list[Item] | CallError, Run]:
    """A wording that fails its checks gives way to the source's own, or is dropped."""
    await gateway.open()
    prompts = Prompts([*own_prompts, PROMPTS], language)
    try:
        lines, shown = await _ask(question, found, prompts, gateway)
    except CallError as error:
        return error, gateway.account()
    items, ungrounded = [], 0
    for line in lines:
        cited = [shown[at - 1] for at in line.passages if 0 < at <= len(shown)]
        # Models miscount, so what the cited passages lack is looked for in all.
        for some in filter(None, (cited, shown)):
            quotes = (quote for one in some for quote in one.quotes)
            evidence, is_sound = Excerpts(quotes, language, encoder).cite(line.text)
            if is_sound:
                break
        ungrounded += not is_sound
        if evidence:
            text = " ".join(line.text.split()) if is_sound else evidence[0].quote
            items.append(Item(id="", kind="point", text=text, evidence=evidence))
    run = gateway.account().model_copy(update={"ungrounded": ungrounded})
    return CallError("ungrounded") if lines and not items else list(dict.fromkeys(items)), run


async def _ask(
    question: str, found: Sequence[Passage], prompts: Prompts, gateway: Gateway
) -> tuple[list[_Line], list[_Shown]]:
    """In the texts' own order, so that the last word comes last."""
    shown = [
        _Shown(
            one.text.sentences[max(one.sentences.start - MARGIN, 0) : one.sentences.stop + MARGIN]
        )
        for one in sorted(found, key=lambda one: (one.text.place, one.sentences.start))
    ]
    messages = prompts.render("reply", question=question, passages=shown)
    asking = Question(
        "reply", messages, lambda one: _Reply.model_validate_json(one.text), ANSWER_TOKENS, SCHEMA
    )
    try:
        return [one for one in (await gateway.ask(asking)).answer if one.text.strip()], shown
    except CallError as error:
        if error.fault != "overflow" or len(found) < 2:
            raise
        return await _ask(question, found[: len(found) // 2], prompts, gateway)
