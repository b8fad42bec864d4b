"""`itogi cache`."""

from datetime import timedelta
from typing import Annotated

import typer

from itogi.cli.common import errors_as_exits, print_table

cache = typer.Typer(no_args_is_help=True, help="The stored calls to models.")


@cache.command()
def info() -> None:
    """Show the calls, tokens and cost stored for each model."""
    from itogi.app.storage import stored_calls

    with errors_as_exits(), stored_calls() as calls:
        rows = [
            (
                *(one.model, one.calls, one.failed, one.prompt_tokens, one.completion_tokens),
                "—" if one.cost is None else f"{one.cost:.4f}",
            )
            for one in calls.totals()
        ]
    print_table([("Model", "Calls", "Failed", "Tokens in", "Tokens out", "Cost"), *rows])


@cache.command()
def purge(
    older_than: Annotated[
        int | None, typer.Option(metavar="DAYS", min=0, max=36500, help="Keep newer calls.")
    ] = None,
) -> None:
    """Delete the stored calls, transcripts and indexes, and so the text that they hold."""
    from itogi.app.storage import purge_store

    with errors_as_exits():
        calls, transcripts = purge_store(timedelta(days=older_than) if older_than else None)
    print(f"Deleted {calls} calls" + f" and {transcripts} transcripts" * bool(transcripts))
