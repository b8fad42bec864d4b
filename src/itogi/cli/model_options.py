"""What the commands that can use a model share: options, progress, and saying what ran."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from itogi.domain.document import Run

PANEL = "Models"
TierOption = Annotated[
    str,
    typer.Option(
        metavar="auto|lite|min|medium|max",
        help="Which model to use: one of these, `endpoint`, or a tier from the config file.",
        rich_help_panel=PANEL,
    ),
]
BaseUrlOption = Annotated[
    str | None,
    typer.Option(
        metavar="URL",
        help="An OpenAI-compatible server. With --tier, where that tier's server is.",
        rich_help_panel=PANEL,
    ),
]
ModelOption = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="The model on that server.", rich_help_panel=PANEL),
]
PromptsOption = Annotated[
    Path | None,
    typer.Option(metavar="FOLDER", help="Prompts to use in place of ours.", rich_help_panel=PANEL),
]
NoCacheOption = Annotated[
    bool,
    typer.Option("--no-cache", help="Ask again, whatever is stored.", rich_help_panel=PANEL),
]
LOGGED_STEPS = 4


def show_progress(step: str, done: int, total: int) -> None:
    """One line that counts up on a terminal; a few lines in a log."""
    if sys.stderr.isatty():
        line = f"{step} {done}/{total}" if done < total else ""
        print(f"{line:<30}", end="\r", file=sys.stderr, flush=True)
    elif done < total and done % -(-total // LOGGED_STEPS) == 0:
        print(f"{step} {done}/{total}", file=sys.stderr, flush=True)


def what_ran(run: Run, hint: str | None) -> str:
    if run.model is None:
        return " ".join(filter(None, [f"Tier {run.tier}.", hint]))
    how = f"{run.strategy}, {run.reading} reading" if run.reading else run.strategy
    facts = [
        f"{run.calls} calls and {run.cached_calls} from the cache",
        f"{run.prompt_tokens} + {run.completion_tokens} tokens",
        *([f"cost {run.cost:.4f}"] if run.cost is not None else []),
        f"{run.seconds:.0f} s",
    ]
    others = [f" Fell back to {one.model or one.tier}: {one.reason}." for one in run.fallbacks]
    others += [f" Chose {run.why}."] * bool(run.why)
    if run.steps is not None:
        others.append(f" {run.unchanged_steps} of {run.steps} steps changed nothing.")
    return f"Tier {run.tier} ({run.model}; {how}): {', '.join(facts)}.{''.join(others)}"
