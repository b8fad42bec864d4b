"""`itogi doc`: stored documents, and each edit as a plain command."""

from collections.abc import Callable
from inspect import Parameter, Signature
from typing import Annotated, Any

import typer
from pydantic import ValidationError

from itogi.app import edits
from itogi.app.models import Models
from itogi.cli.common import errors_as_exits, print_table, warn
from itogi.cli.edit import DocumentArgument, ResultFormat, sitting
from itogi.cli.output_options import (
    CleanOption,
    FormatOption,
    OutputOption,
    TemplatesOption,
    deliver,
    writer_for,
)
from itogi.domain.edits import FOR_MINUTES, FOR_SPECS, Edit, Undo, Version, with_zone
from itogi.domain.errors import InputError
from itogi.writers.captions import plain

documents = typer.Typer(
    no_args_is_help=True, help="Stored documents, and edits that need no model."
)
SHARED = {
    "format": (ResultFormat, None),
    "output": (OutputOption, None),
    "clean": (CleanOption, False),
    "templates": (TemplatesOption, None),
}


@documents.command("list")
def list_documents() -> None:
    """List the stored documents."""
    from itogi.app.documents import open_documents

    with errors_as_exits(), Models() as models, open_documents(models) as store:
        rows = [
            (one.document, one.number, _when(one), plain(one.title or "")) for one in store.latest()
        ]
    print_table([("Id", "Version", "Changed", "Title"), *rows])


@documents.command()
def show(
    document: DocumentArgument,
    version: Annotated[int | None, typer.Option(metavar="N", help="An earlier version.")] = None,
    format: FormatOption = None,
    output: OutputOption = None,
    clean: CleanOption = False,
) -> None:
    """Write a document in any format."""
    with errors_as_exits():
        deliver(
            writer_for(format, output, [document], clean).write(edits.load(document, version)),
            output,
        )


@documents.command()
def items(document: DocumentArgument) -> None:
    """Print a document's lines, with the ids and numbers that edits use."""
    from itogi.editing.diff import document_lines

    with errors_as_exits():
        print("\n".join(document_lines(edits.load(document))))


@documents.command()
def history(document: DocumentArgument) -> None:
    """List a document's versions."""
    with errors_as_exits():
        rows = [
            (one.number, _when(one), plain(one.change)[:100]) for one in edits.history(document)
        ]
    print_table([("Version", "Made", "Change"), *rows])


@documents.command()
def delete(document: DocumentArgument) -> None:
    """Delete a document's versions and dialogue from the store. A JSON file stays."""
    with errors_as_exits(), Models("lite") as models, edits.editor_of(document, models) as editor:
        editor.opened.store.delete(editor.opened.version.document)
    warn(f"Deleted {editor.opened.version.document}.")


def _when(version: Version) -> str:
    return f"{with_zone(version.made_at).astimezone():%Y-%m-%d %H:%M}"


def _command(tool: type[Edit]) -> Callable[..., None]:
    """Its options are the tool's fields, so that the two cannot drift apart."""

    def command(document: str, **options: Any) -> None:  # noqa: ANN401
        shared = {name: options.pop(name) for name in SHARED}
        with errors_as_exits(), Models("lite") as models:
            try:
                change = tool(**options)
            except ValidationError as error:
                first = error.errors()[0]
                raise InputError(
                    f"--{first['loc'][0]} is wrong ({first['msg']})", "Mend it"
                ) from None
            with sitting(document, models, **shared) as opened:
                opened.tell(opened.editor.apply(change))

    own = {
        name: (
            Annotated[field.annotation, typer.Option(f"--{name}", help=field.description)],
            Parameter.empty if field.is_required() else field.default,
        )
        for name, field in tool.model_fields.items()
    }
    parameters = {"document": (DocumentArgument, Parameter.empty), **own, **SHARED}
    command.__signature__ = Signature(  # type: ignore[attr-defined]
        [
            Parameter(name, Parameter.KEYWORD_ONLY, annotation=kind, default=default)
            for name, (kind, default) in parameters.items()
        ]
    )
    command.__annotations__ = {name: kind for name, (kind, _) in parameters.items()}
    return command


for _panel, _tools in (
    ("Commands", (Undo,)),
    ("Specifications", FOR_SPECS),
    ("Minutes", FOR_MINUTES),
):
    for _tool in _tools:
        documents.command(
            _tool.tool().replace("_", "-"), help=_tool.__doc__, rich_help_panel=_panel
        )(_command(_tool))
