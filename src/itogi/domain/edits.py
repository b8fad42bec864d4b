"""The typed changes to a document. Each is a command, an API call and a model's tool.

An item, row or chapter is named by its number or id, or by words from its name.
"""

import datetime
import re
from typing import Annotated, Literal

from pydantic import ConfigDict, Field, PlainSerializer

from itogi.domain.document import Document
from itogi.domain.source import Frozen
from itogi.domain.spec import Parameter

MOST_CHARACTERS = 10_000


def _text(description: str, least: int = 1) -> object:
    return Field(description=description, min_length=least, max_length=MOST_CHARACTERS)


ItemName = Annotated[str, _text("The item: its id, such as t2, or words from it.")]
PositionName = Annotated[str, _text("The item: its number or name. Optional if there is one.", 0)]
RowName = Annotated[str, _text("The row: its number or name.")]
ChapterName = Annotated[str, _text("The chapter: its number or title.")]
Words = Annotated[str, _text("The new text.")]
Unit = Annotated[str, _text("The unit of measure.", 0)]
Count = Annotated[str, _text("How many.", 0)]
Comment = Annotated[str, _text("Why.", 0)]
Group = Literal["main", "additional"]


class Edit(Frozen):
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True, coerce_numbers_to_str=True)

    @classmethod
    def tool(cls) -> str:
        return re.sub(r"(?<!^)(?=[A-Z])", "_", cls.__name__).lower()


class AddChapter(Edit):
    """Add a chapter. With no text it comes from the templates, or from the model."""

    title: Annotated[str, _text("Its title.")]
    text: Annotated[str, _text("Its clauses, one to a line.", 0)] = ""


class ChangeChapter(Edit):
    """Add text to a chapter, replace all of it or one clause, or give it another title."""

    chapter: ChapterName
    text: Annotated[str, _text("Clauses, one to a line.", 0)] = ""
    replace: Annotated[bool, Field(description="Put the text in place of the old.")] = False
    clause: Annotated[int, Field(ge=0, description="The clause to replace: 2 for 5.2.")] = 0
    title: Annotated[str, _text("A new title.", 0)] = ""


class RemoveChapter(Edit):
    """Remove a chapter, or one clause of it."""

    chapter: ChapterName
    clause: Annotated[int, Field(ge=0, description="Only this clause: 2 for 5.2.")] = 0


class EditCell(Edit):
    """Change one cell in the table of characteristics, with a comment on why."""

    row: RowName
    value: Words
    comment: Comment = ""
    column: Annotated[Literal["value", "unit", "comment"], Field(description="Which cell.")] = (
        "value"
    )
    item: PositionName = ""


class AddRow(Edit):
    """Add a characteristic to an item."""

    name: Annotated[str, _text("The characteristic.")]
    value: Annotated[str, _text("Its value.", 0)] = ""
    unit: Unit = ""
    group: Annotated[Group, Field(description="Where it stands.")] = "main"
    item: PositionName = ""


class UpdateRow(Edit):
    """Change a characteristic's value, unit and group together."""

    row: RowName
    value: Annotated[str, _text("Its value.", 0)] = ""
    unit: Unit = ""
    group: Annotated[Literal[Group, "same"], Field(description="Where it stands.")] = "same"
    item: PositionName = ""


class RenameRow(Edit):
    """Give a characteristic another name."""

    row: RowName
    name: Words
    item: PositionName = ""


class RemoveRow(Edit):
    """Remove a characteristic."""

    row: RowName
    item: PositionName = ""


class SetParameter(Edit):
    """Change the quantity, unit, ОКПД2 code, deadline, address, budget, warranty or customer."""

    name: Annotated[Literal["quantity", "unit", "okpd2", Parameter], Field(description="Which.")]
    value: Words
    item: PositionName = ""


class SwapItem(Edit):
    """Buy another thing in place of an item. It is classified and described afresh."""

    name: Annotated[str, _text("The new thing.")]
    item: PositionName = ""


class AddPosition(Edit):
    """Add one more thing or service to the purchase."""

    name: Annotated[str, _text("The thing.")]
    quantity: Count = ""


class DropPosition(Edit):
    """Take a thing or service out of the purchase."""

    item: Annotated[str, _text("The item: its number or name.")]


class SetOwner(Edit):
    """Give a task to another person."""

    item: ItemName
    owner: Annotated[str, _text("The person. Empty for nobody.", 0)]


class SetDue(Edit):
    """Change a task's deadline."""

    item: ItemName
    due: Annotated[str, _text("A date or a phrase. Empty for none.", 0)]


class RewordItem(Edit):
    """Change an item's wording."""

    item: ItemName
    text: Words


class MergeItems(Edit):
    """Join two items that say the same thing. The first one's wording stays."""

    item: ItemName
    other: ItemName


class CloseItem(Edit):
    """Mark a task done, a question answered, or an item cancelled."""

    item: ItemName
    status: Annotated[
        Literal["closed", "cancelled", "open"],
        Field(description="`closed` is done or answered; `open` reopens."),
    ] = "closed"


class AddItem(Edit):
    """Add a task, decision, question, point or fact to the minutes."""

    kind: Annotated[
        Literal["task", "decision", "question", "point", "fact"], Field(description="Which.")
    ]
    text: Words
    owner: Annotated[str, _text("Who does it.", 0)] = ""
    due: Annotated[str, _text("By when.", 0)] = ""


class DropItem(Edit):
    """Delete an item from the minutes."""

    item: ItemName


class RenameSpeaker(Edit):
    """Give a speaker another name, everywhere but inside the quotes."""

    speaker: Annotated[str, _text("The name now.")]
    name: Annotated[str, _text("The new name.")]


class Answer(Edit):
    """Only answer a question about the document, and change nothing."""


class Undo(Edit):
    """Take back the last change."""


FOR_SPECS: tuple[type[Edit], ...] = (
    *(SetParameter, EditCell, AddRow, UpdateRow, RenameRow, RemoveRow),
    *(SwapItem, AddPosition, DropPosition, AddChapter, ChangeChapter, RemoveChapter),
)
FOR_MINUTES: tuple[type[Edit], ...] = (
    *(SetOwner, SetDue, RewordItem, MergeItems, CloseItem, AddItem, DropItem, RenameSpeaker),
)


def with_zone(at: datetime.datetime) -> datetime.datetime:
    """SQLite forgets that a time was UTC."""
    return at.replace(tzinfo=at.tzinfo or datetime.UTC)


class Version(Frozen):
    """`undoes_to` is the number of the version that an undo would bring back."""

    document: str
    number: int
    undoes_to: int | None
    made_at: Annotated[datetime.datetime, PlainSerializer(with_zone, when_used="json")]
    change: str
    title: str | None


class Pending(Frozen):
    """An edit that waits for the user to say what goes in `field`."""

    tool: str
    arguments: dict[str, object]
    field: str


class Exchange(Frozen):
    """A turn of the dialogue. `item` is the one that it changed.

    With `is_typed`, the instruction was a tool's call and not someone's words.
    """

    instruction: str
    reply: str
    item: str | None = None
    pending: Pending | None = None
    is_typed: bool = False


class Outcome(Frozen):
    """What came of an instruction. With the status `unclear`, `message` asks what was meant."""

    status: Literal["changed", "answered", "unchanged", "unclear"]
    document: Document
    message: str = ""
    diff: str = ""
    tools: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    id: str | None = None
    version: int | None = None
