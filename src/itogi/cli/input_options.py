"""What the commands that read files share."""

from pathlib import Path
from typing import Annotated

import typer

from itogi.domain.errors import InputError
from itogi.domain.source import Language

PANEL = "Input"
WHAT_IS_READ = "a transcript, document, scan or recording; a folder of tracks; - for standard input"
DateOption = Annotated[
    str | None,
    typer.Option(
        metavar="YYYY-MM-DD",
        help="The meeting's date, which gives deadlines theirs.",
        show_default="as stated in the file or its name",
    ),
]
LanguageOption = Annotated[
    Language | None,
    typer.Option(help="The language spoken.", show_default="detected", rich_help_panel=PANEL),
]
SpeakerOption = Annotated[
    list[str] | None,
    typer.Option(metavar="LABEL=NAME", help="Rename a speaker. Repeatable.", rich_help_panel=PANEL),
]
TeamOption = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE", help="Names, nicknames, roles and terms, in TOML.", rich_help_panel=PANEL
    ),
]
VisionOption = Annotated[
    str | None,
    typer.Option(
        metavar="TIER",
        help="A tier whose model reads scans.",
        show_default="tesseract",
        rich_help_panel=PANEL,
    ),
]
AllowPrivate = Annotated[
    bool,
    typer.Option("--allow-private", help="Follow links and redirects to private addresses."),
]


def renamings(pairs: list[str] | None) -> dict[str, str]:
    renamed = {}
    for pair in pairs or ():
        label, is_split, name = pair.rpartition("=")
        if not is_split:
            raise InputError(f"--speaker {pair!r} has no =", "Write it as 'SPEAKER_00=Ирина'")
        renamed[label] = name.encode(errors="replace").decode()
    return renamed
