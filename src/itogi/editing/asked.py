"""An instruction read by a model, in two narrow questions: which tool, then its arguments.

Unlike native tool calls, replies bound by a schema work on every server and with small models.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from itogi.domain.document import Document
from itogi.domain.edits import FOR_MINUTES, FOR_SPECS, Answer, Edit, Exchange, Undo
from itogi.domain.source import Frozen
from itogi.editing.diff import document_lines
from itogi.editing.lookup import roots
from itogi.editing.orders import REMOVE
from itogi.language.numerals import find_numbers
from itogi.language.words import detect_language, split_words
from itogi.llm.gateway import Gateway
from itogi.llm.messages import Json, Question, Reply, T, object_schema
from itogi.llm.prompts import Prompts

PROMPTS = Path(__file__).with_name("prompts")
UNCLEAR = "unclear"
# These carry the user's own values, which a model may copy and must not make up.
COPIED = ("value", "quantity", "owner", "due", "name", "title")
# An undo has no arguments to check, and a weak model picks it for anything.
GOES_BACK = re.compile(
    r"отмен|верн|назад|откат|было|прежн|зря|undo|back|revert|before|last|mind", re.I
)
SHOWN_CHARACTERS = 12_000


class _Tool(Frozen):
    tool: str


class _Text(Frozen):
    answer: str


def tools_for(document: Document) -> dict[str, type[Edit]]:
    own = FOR_SPECS if document.spec else FOR_MINUTES
    tools: list[type[Edit]] = [*own, Answer, Undo]
    return {one.tool(): one for one in tools}


@dataclass(frozen=True)
class Interpreter:
    document: Document
    dialogue: Sequence[Exchange]
    own_prompts: Sequence[Path]
    gateway: Gateway

    async def edit(self, step: str) -> Edit | None:
        """None if the model cannot tell, or gives values that nobody said."""
        if not (tool := await self.tool(step)) or (tool is Undo and not GOES_BACK.search(step)):
            return None
        fields = tool.model_json_schema()["properties"]
        if not fields:
            return tool()
        shapes = {
            name: {key: one[key] for key in ("type", "enum") if key in one}
            for name, one in fields.items()
        }
        values = {"tool": tool.tool(), "purpose": tool.__doc__, "fields": fields}

        def read(reply: Reply) -> Edit | None:
            try:
                return tool.model_validate_json(reply.text)
            except ValidationError:
                return None

        edit = await self.gateway.ask(
            self._question("editing-arguments", step, read, 500, object_schema(**shapes), values)
        )
        return edit if edit and self._is_grounded(edit, step) else None

    async def tool(self, step: str) -> type[Edit] | None:
        tools = tools_for(self.document)
        schema = object_schema(tool={"type": "string", "enum": [*tools, UNCLEAR]})
        values = {"tools": {name: one.__doc__ for name, one in tools.items()}}

        def read(reply: Reply) -> str:
            return _Tool.model_validate_json(reply.text).tool

        return tools.get(
            await self.gateway.ask(self._question("editing-tool", step, read, 30, schema, values))
        )

    async def answer(self, step: str) -> str | None:
        """None if it has a figure that the document lacks."""
        text = "\n".join(document_lines(self.document))[:SHOWN_CHARACTERS]

        def read(reply: Reply) -> str:
            return " ".join(_Text.model_validate_json(reply.text).answer.split())

        schema = object_schema(answer={"type": "string"})
        answer = await self.gateway.ask(
            self._question("editing-answer", step, read, 300, schema, {"text": text})
        )
        return answer if _figures(answer) <= _figures(f"{text} {step}") else None

    def _question(
        self,
        task: str,
        step: str,
        read: Callable[[Reply], T],
        tokens: int,
        schema: Json,
        values: Mapping[str, object],
    ) -> Question[T]:
        prompts = Prompts([*self.own_prompts, PROMPTS], detect_language(step))
        shown = {"outline": _outline(self.document), "dialogue": self.dialogue, "instruction": step}
        return Question(
            task, prompts.render(task, **shown, **values), read, tokens, schema, role="agent"
        )

    def _is_grounded(self, edit: Edit, step: str) -> bool:
        said = " ".join([*(one.instruction for one in self.dialogue), step])
        copied = {name: str(getattr(edit, name, "")) for name in COPIED}
        if edit.tool() == "set_parameter":
            del copied["name"]
        is_emptied = getattr(edit, "owner", "x") == "" or getattr(edit, "due", "x") == ""
        if is_emptied and edit.tool() != "add_item":
            return bool(re.search(rf"(?i)\b(?:{REMOVE}|без|никто|nobody|no)\b", step))
        return all(
            _figures(one) <= _figures(said)
            and (_figures(one) or not roots(one) or roots(one) & roots(said))
            for one in copied.values()
        )


def _figures(text: str) -> set[object]:
    numbers = find_numbers(split_words(text), detect_language(text))
    return {one.value for one in numbers}


def _outline(document: Document) -> str:
    if not document.spec:
        return "\n".join(one[:200] for one in document_lines(document))[:SHOWN_CHARACTERS]
    lines = []
    for at, one in enumerate(document.spec.positions, 1):
        rows = "; ".join(f"{row.name} = {row.value.text or '?'}" for row in one.rows)
        lines.append(
            f"Позиция {at}. {one.name}, {one.quantity.text or '?'} {one.unit.text} Строки: {rows}"
        )
    chapters = "; ".join(f"{at}. {one.title}" for at, one in enumerate(document.spec.chapters, 1))
    return "\n".join([*lines, f"Главы: {chapters}"])[:SHOWN_CHARACTERS]
