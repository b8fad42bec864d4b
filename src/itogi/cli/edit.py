"""`itogi edit`."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from itogi.app.edits import editor_of
from itogi.app.models import Models
from itogi.cli.common import BAD_INPUT, errors_as_exits, warn
from itogi.cli.model_options import (
    BaseUrlOption,
    ModelOption,
    NoCacheOption,
    PromptsOption,
    TierOption,
    show_progress,
)
from itogi.cli.output_options import (
    CleanOption,
    OutputOption,
    TemplatesOption,
    deliver,
    protect_inputs,
    writer_for,
)
from itogi.domain.edits import Outcome
from itogi.domain.errors import InputError
from itogi.writers.formats import Format, Output

if TYPE_CHECKING:
    from itogi.app.editor import Editor

DocumentArgument = Annotated[
    str, typer.Argument(metavar="DOCUMENT", help="A stored id, or the path of our JSON.")
]
ResultFormat = Annotated[Format | None, typer.Option(help="Write the whole document too.")]
LEAVING = ("exit", "quit", "выход", "выйти")


@dataclass(frozen=True)
class Sitting:
    editor: "Editor"
    writer: Output | None
    output: Path | None

    def tell(self, outcome: Outcome) -> None:
        """The diff goes to standard output, unless the document does."""
        is_taken = bool(self.writer and not self.output)
        text = outcome.message if outcome.status == "answered" else outcome.diff
        if text:
            print(text, file=sys.stderr if is_taken else sys.stdout, flush=True)
        for line in (*[outcome.message] * (outcome.status != "answered"), *outcome.notes):
            if line:
                warn(line)
        if self.writer and outcome.status != "unclear":
            deliver(self.writer.write(outcome.document), self.output)


@contextmanager
def sitting(
    document: str,
    models: Models,
    format: Format | None,
    output: Path | None,
    clean: bool,
    templates: Path | None,
) -> Iterator[Sitting]:
    """A JSON file is changed in place, unless the result is to go to another JSON file."""
    writer = writer_for(format, output, [templates], clean) if format or output else None
    is_copy = output and writer and writer.format == "json"
    if output and not is_copy:
        protect_inputs(output, [Path(document)])
    with editor_of(document, models, templates, output if is_copy else None) as editor:
        yield Sitting(editor, writer, output)


def edit(
    document: DocumentArgument,
    instruction: Annotated[
        str | None, typer.Argument(help="What to change or ask.", show_default="a chat")
    ] = None,
    format: ResultFormat = None,
    output: OutputOption = None,
    clean: CleanOption = False,
    templates: TemplatesOption = None,
    tier: TierOption = "auto",
    base_url: BaseUrlOption = None,
    model: ModelOption = None,
    prompts: PromptsOption = None,
    no_cache: NoCacheOption = False,
) -> None:
    """Change a specification or minutes by asking. Each change shows a diff and can be undone."""
    with (
        errors_as_exits(),
        Models(tier, base_url, model, prompts, not no_cache, show_progress) as models,
        sitting(document, models, format, output, clean, templates) as opened,
    ):
        if instruction is None:
            _chat(opened)
            return
        outcome = opened.editor.instruct(instruction)
        opened.tell(outcome)
    if outcome.status == "unclear":
        raise typer.Exit(BAD_INPUT)


def _chat(opened: Sitting) -> None:
    warn("Say what to change, or ask. `undo` takes a change back, and `exit` ends the chat.")
    with suppress(KeyboardInterrupt):
        while True:
            if sys.stdin.isatty():
                print("> ", end="", file=sys.stderr, flush=True)
            line = sys.stdin.readline()
            if not line or line.strip().lower() in LEAVING:
                return
            try:
                if line.strip():
                    opened.tell(opened.editor.instruct(line))
            except InputError as error:
                warn(error)
