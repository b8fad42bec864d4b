"""`itogi models`, `itogi doctor` and `itogi prompts`."""

import shutil
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from itogi.cli.common import errors_as_exits, print_table
from itogi.domain.extras import extras, how_to_install, is_installed

if TYPE_CHECKING:
    from itogi.app.upkeep import TierState

models = typer.Typer(no_args_is_help=True, help="List, download and serve the tiers' models.")

TierArgument = Annotated[str, typer.Argument(help="min, medium, max, or one from the config file.")]


@models.command("list")
def list_tiers() -> None:
    """Show each tier, its model, and whether it can run."""
    from itogi.app.settings import load_settings
    from itogi.app.upkeep import tier_states
    from itogi.llm.hardware import this_machine

    with errors_as_exits():
        _print_states(tier_states(load_settings(), this_machine()))


@models.command()
def pull(tier: TierArgument) -> None:
    """Download a tier's model, and print where it is."""
    from itogi.app.upkeep import pull_tier

    with errors_as_exits():
        print(pull_tier(tier))


@models.command()
def serve(
    tier: TierArgument,
    port: Annotated[int | None, typer.Option(min=1, max=65535, show_default="8080")] = None,
) -> None:
    """Keep a tier's model loaded on loopback until Ctrl-C, so that runs need not start it."""
    from itogi.app.upkeep import serve_tier

    with errors_as_exits():
        serve_tier(tier, port, lambda url: print(url, flush=True))


def doctor() -> None:
    """Show memory, GPUs, servers and extras, and why each tier is or is not available."""
    from itogi.app.settings import config_file, load_settings
    from itogi.app.tiers import choose
    from itogi.app.upkeep import local_servers, tier_states
    from itogi.llm.hardware import this_machine
    from itogi.llm.local import runtime
    from itogi.readers.problems import GET_TESSERACT

    with errors_as_exits():
        settings, machine = load_settings(), this_machine()
        gpus = ", ".join(f"{gpu.name}, {gpu.vram_gb:.1f} GB" for gpu in machine.gpus)
        servers = local_servers(settings)
        chain = choose(settings, "auto", None, None).chain
        no_llama = f"not installed. {how_to_install('local')}, or put llama-server on PATH."
        no_tesseract = f"tesseract is not installed. On Debian, run `{GET_TESSERACT}`."
        others = [one for one in extras() if one not in ("local", "speech")]
        print_table(
            [
                ("Memory", f"{machine.ram_gb:.1f} GB, {machine.free_ram_gb:.1f} GB free"),
                ("GPU", gpus or "none found"),
                ("llama.cpp", runtime() or no_llama),
                *(
                    (f"Server :{port}", ", ".join(found) or "none")
                    for port, found in servers.items()
                ),
                ("Scans", shutil.which("tesseract") or no_tesseract),
                ("Speech", _lack("speech") or f"Whisper {settings.speech_model}"),
                *((f"Extra {one}", _lack(one) or "installed") for one in others),
                ("Config", f"{config_file()}{'' if config_file().is_file() else ' (absent)'}"),
                ("Store", settings.home),
                ("Models", settings.models),
                ("auto takes", chain[0].name if chain else "lite"),
            ]
        )
        print()
        _print_states(tier_states(settings, machine))


def prompts(folder: Annotated[Path, typer.Argument(help="Where to write them.")]) -> None:
    """Write out the prompts, to edit and use with --prompts. Existing files are kept."""
    from itogi.app.upkeep import export_prompts

    with errors_as_exits():
        count = len(list(export_prompts(folder)))
    print(f"Wrote {count} prompts into {folder}", file=sys.stderr)


def _lack(extra: str) -> str | None:
    return None if is_installed(extra) else f"not installed. {how_to_install(extra)}."


def _print_states(states: "list[TierState]") -> None:
    rows = [
        (one.tier, one.model or "—", "yes" if one.is_available else "no", one.why) for one in states
    ]
    print_table([("Tier", "Model", "Available", "Why"), *rows])
