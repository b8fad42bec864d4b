"""Carry out typed edits and instructions on a stored document."""

import datetime
import logging
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from pydantic import ValidationError

from itogi.app.documents import Opened
from itogi.app.drafting import Drafting
from itogi.domain.document import Document
from itogi.domain.edits import (
    MOST_CHARACTERS,
    Answer,
    Edit,
    Exchange,
    MergeItems,
    Outcome,
    Pending,
    RenameSpeaker,
    Undo,
)
from itogi.domain.errors import InputError
from itogi.editing.answers import lines_about
from itogi.editing.asked import Interpreter, tools_for
from itogi.editing.diff import affected_chapters, diff_of, document_lines
from itogi.editing.lookup import UnclearError, phrase
from itogi.editing.minutes import MinutesEditor
from itogi.editing.minutes_orders import MinutesOrders
from itogi.editing.orders import VERB, for_any_document, has, steps_of, unquoted, wordings
from itogi.editing.spec_orders import SpecOrders
from itogi.editing.specs import SpecEditor, stale_notes
from itogi.llm.faults import CallError
from itogi.llm.gateway import Gateway
from itogi.readers.files import printable
from itogi.specs.assembly import with_spec
from itogi.specs.lint import Passage, findings_in

REMEMBERED = 4

log = logging.getLogger(__name__)

T = TypeVar("T")


@dataclass
class _Work:
    """An instruction's changes so far. Nothing is stored until all of them have been made."""

    document: Document
    item: str | None
    tools: tuple[str, ...] = ()
    tried: Edit | None = None


@dataclass
class Editor:
    opened: Opened
    drafting: Drafting

    def apply(self, edit: Edit, *more: Edit) -> Outcome:
        """All make one version. Needs no model. Raises `InputError` if one does not fit."""
        summary = "; ".join(map(_summary, (edit, *more)))
        if isinstance(edit, Undo):
            outcome, item = self._undo(), None
        else:
            work = _Work(self.opened.document, None)
            for one in (edit, *more):
                self._make(one, work)
            outcome, item = self._conclude(work, summary), work.item
        self._remember(Exchange(instruction=summary, reply=outcome.diff, item=item, is_typed=True))
        return outcome

    def instruct(self, instruction: str) -> Outcome:
        instruction = printable(instruction).strip()
        if not instruction or len(instruction) > MOST_CHARACTERS:
            raise InputError(
                f"The instruction is empty, or over {MOST_CHARACTERS:,} characters",
                "Say what to change",
            )
        dialogue = self.opened.store.dialogue(self.opened.version.document, REMEMBERED)
        work = _Work(
            self.opened.document, next((one.item for one in reversed(dialogue) if one.item), None)
        )
        pending = None
        try:
            outcome = self._follow(instruction, work, dialogue)
        except UnclearError as error:
            outcome = self._outcome("unclear", str(error))
            if work.tried and not work.tools and (field := _field_asked(error, work.tried)):
                pending = Pending(
                    tool=work.tried.tool(), arguments=work.tried.model_dump(), field=field
                )
        reply = outcome.diff or outcome.message
        item = work.item if outcome.status == "changed" else None
        self._remember(Exchange(instruction=instruction, reply=reply, item=item, pending=pending))
        return outcome

    def _follow(self, instruction: str, work: _Work, dialogue: Sequence[Exchange]) -> Outcome:
        steps, pending = steps_of(instruction), dialogue[-1].pending if dialogue else None
        for step in steps:
            edit = self._by_rule(step, work, pending)
            edit = edit or self._ask_model(lambda it: it.edit(step), work, dialogue)  # noqa: B023
            if isinstance(edit, Undo | Answer) and len(steps) == 1:
                return (
                    self._undo() if isinstance(edit, Undo) else self._answer(step, work, dialogue)
                )
            if edit is None or isinstance(edit, Undo | Answer):
                language, work.tried = work.document.language, None
                genre = work.document.genre
                examples = phrase(
                    f"{genre if genre in ('spec', 'minutes') else 'digest'}_examples", language
                )
                raise UnclearError("not_understood", language, examples=examples)
            self._make(edit, work)
            pending = None
        return self._conclude(work, instruction)

    def _by_rule(self, step: str, work: _Work, pending: Pending | None) -> Edit | None:
        """Rules go first: they are instant, and read only what is plain."""
        document = work.document
        orders = (
            SpecOrders(document.spec, work.item)
            if document.spec
            else MinutesOrders(document, work.item)
        )
        try:
            edit = for_any_document(step) or next(
                filter(
                    None,
                    map(orders.read, wordings(step.removesuffix("?") if ":" not in step else step)),
                ),
                None,
            )
            is_reply = pending and (not edit or (not has(VERB, step) and len(step.split()) <= 2))
            if pending and is_reply and not isinstance(edit, Undo | Answer):
                tool = tools_for(document)[pending.tool]
                return tool.model_validate({**pending.arguments, pending.field: unquoted(step)})
        except ValidationError:
            return None
        return edit

    def _ask_model(
        self, ask: Callable[[Interpreter], Awaitable[T]], work: _Work, dialogue: Sequence[Exchange]
    ) -> T | None:
        models = self.drafting.models

        async def run(gateway: Gateway) -> T:
            await gateway.open()
            return await ask(
                Interpreter(work.document, dialogue, models.prompt_folders("editing"), gateway)
            )

        try:
            return models.engine.run("edit", run) if models.choice.chain else None
        except CallError as error:
            log.warning("%s", error.cause)
            return None

    def _make(self, edit: Edit, work: _Work) -> None:
        work.tried, document = edit, work.document
        if document.spec:
            spec, item = SpecEditor(
                document.spec, self.drafting.drafter, datetime.date.today()
            ).apply(edit)
            work.document = with_spec(document, spec)
        else:
            work.document, item = MinutesEditor(document).apply(edit)
        work.item, work.tools = item or work.item, (*work.tools, edit.tool())

    def _conclude(self, work: _Work, change: str) -> Outcome:
        before, after = self.opened.document, work.document
        if after == before:
            return self._outcome("unchanged", phrase("same", after.language), tools=work.tools)
        self.opened.save(after, change)
        notes, self.drafting.problems[:] = list(self.drafting.problems), []
        if before.spec and after.spec:
            notes += stale_notes(before.spec, after.spec)
            old, new = (
                findings_in(list(map(Passage, document_lines(one)))) for one in (before, after)
            )
            known = {(one.rule, one.message) for one in old}
            fresh = (
                one for one in new if (one.rule, one.message) not in known and one.rule != "gap"
            )
            notes += (phrase("lint", "ru", message=one.message, clause=one.clause) for one in fresh)
        chapters = "; ".join(affected_chapters(before, after))
        message = phrase("affected", "ru", chapters=chapters) if chapters else ""
        return self._outcome(
            "changed", message, diff=diff_of(before, after), tools=work.tools, notes=tuple(notes)
        )

    def _undo(self) -> Outcome:
        before = self.opened.document
        if (change := self.opened.undo()) is None:
            raise UnclearError("nothing_to_undo", before.language)
        message = phrase("undone", before.language, change=change)
        return self._outcome(
            "changed", message, diff=diff_of(before, self.opened.document), tools=("undo",)
        )

    def _answer(self, question: str, work: _Work, dialogue: Sequence[Exchange]) -> Outcome:
        answer = self._ask_model(lambda it: it.answer(question), work, dialogue)
        answer = answer or lines_about(question, work.document)
        return self._outcome(
            "answered", answer or phrase("no_answer", work.document.language), tools=("answer",)
        )

    def _outcome(self, status: str, message: str, **fields: object) -> Outcome:
        version = self.opened.version
        known = {
            "document": self.opened.document,
            "id": version.document,
            "version": version.number,
        }
        return Outcome.model_validate({"status": status, "message": message, **known, **fields})

    def _remember(self, exchange: Exchange) -> None:
        self.opened.store.remember(self.opened.version.document, exchange)


def _summary(edit: Edit) -> str:
    arguments = (
        f"{name}={value!r}" for name, value in edit.model_dump(exclude_defaults=True).items()
    )
    return " ".join([edit.tool(), *arguments])


def _field_asked(error: UnclearError, edit: Edit) -> str | None:
    """The argument that an answer to our question would fill."""
    fields = {"item": ["item"], "position": ["item"], "no_text": ["text"]}.get(
        error.about, [error.about]
    )
    if error.about.startswith("bad_"):
        fields = ["value", "due", "quantity", "name"]
    if isinstance(edit, MergeItems) or (
        error.about == "speaker" and not isinstance(edit, RenameSpeaker)
    ):
        fields = ["owner"]
    return next((one for one in fields if one in type(edit).model_fields), None)
