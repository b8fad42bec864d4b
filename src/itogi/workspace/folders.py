"""The folder in which a job works. It holds users' text, so it goes when the job ends."""

import shutil
from collections.abc import Callable
from pathlib import Path

from itogi.app.settings import Settings


def folder_of(settings: Settings, job: str) -> Path:
    return settings.home / "work" / job


def drop_folder(settings: Settings, job: str) -> None:
    shutil.rmtree(folder_of(settings, job), ignore_errors=True)


def drop_idle_folders(settings: Settings, is_working: Callable[[str], bool]) -> None:
    """A killed process leaves its folders, and another host may have finished the jobs."""
    for folder in folder_of(settings, "").glob("*"):
        if not is_working(folder.name):
            drop_folder(settings, folder.name)
