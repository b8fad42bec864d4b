"""Folders of work that is slow to do again: what was heard, and what was read and indexed."""

import time
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path

from itogi.domain.errors import OutputError


class StoredFiles:
    def __init__(self, folder: Path, suffix: str) -> None:
        self._folder, self._suffix = folder, suffix

    def place_for(self, key: str) -> Path:
        """The folder is the user's alone, like the database."""
        try:
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise OutputError(
                f"Cannot write {self._folder}: {error.strerror}", "Set ITOGI_HOME to another folder"
            ) from error
        return self._folder / f"{key}{self._suffix}"

    def purge(self, older_than: timedelta | None = None) -> int:
        old = list(self._older(older_than or timedelta()))
        for path in old:
            path.unlink(missing_ok=True)
        return len(old)

    def _older(self, age: timedelta) -> Iterator[Path]:
        for path in self._folder.glob(f"*{self._suffix}"):
            if time.time() - path.stat().st_mtime >= age.total_seconds():
                yield path


class StoredTranscripts(StoredFiles):
    def __init__(self, home: Path) -> None:
        super().__init__(home / "transcripts", ".json")


class StoredWork(StoredFiles):
    def __init__(self, home: Path) -> None:
        super().__init__(home / "files", ".bin")
