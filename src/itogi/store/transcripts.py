"""What was heard in recordings, so that none is transcribed twice."""

import time
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path

from itogi.domain.errors import OutputError


class StoredTranscripts:
    def __init__(self, home: Path) -> None:
        self._folder = home / "transcripts"

    def place_for(self, key: str) -> Path:
        """The folder is the user's alone, like the database."""
        try:
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise OutputError(
                f"Cannot write {self._folder}: {error.strerror}", "Set ITOGI_HOME to another folder"
            ) from error
        return self._folder / f"{key}.json"

    def purge(self, older_than: timedelta | None = None) -> int:
        old = list(self._older(older_than or timedelta()))
        for path in old:
            path.unlink(missing_ok=True)
        return len(old)

    def _older(self, age: timedelta) -> Iterator[Path]:
        for path in self._folder.glob("*.json"):
            if time.time() - path.stat().st_mtime >= age.total_seconds():
                yield path
