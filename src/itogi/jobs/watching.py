"""Take in the transcripts that appear in a folder.

The folder is listed again and again, since network shares and sync clients send no events.
"""

import hashlib
import logging
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from time import monotonic

from itogi.domain.errors import InputError, NotFoundError
from itogi.domain.workspace import ACTIVE, Job
from itogi.jobs.desk import Desk
from itogi.jobs.intake import Upload
from itogi.jobs.orders import MinutesOrder

UNFINISHED = (".tmp", ".part", ".partial", ".crdownload", ".download", ".swp", "~")
LITTER = ("thumbs.db", "desktop.ini")

log = logging.getLogger(__name__)


@dataclass
class Watcher:
    """A file is taken when it has not changed for `settle` seconds. Nothing in `ignored` is."""

    desk: Desk
    folder: Path
    order: MinutesOrder
    settle: float
    ignored: Path | None = None
    refused: int = 0
    _seen: dict[Path, tuple[tuple[int, int], float]] = field(default_factory=dict)
    _taken: dict[Path, tuple[int, int]] = field(default_factory=dict)
    _waiting: dict[str, Path] = field(default_factory=dict)

    @property
    def is_idle(self) -> bool:
        return not self._waiting and all(
            self._taken.get(path) == mark for path, (mark, _) in self._seen.items()
        )

    def look(self) -> Iterator[tuple[Path, Job]]:
        """Hands in what is new, and gives the jobs that have ended since the last look."""
        now, before, self._seen = monotonic(), self._seen, {}
        for path, mark in self._files():
            since = before[path][1] if path in before and before[path][0] == mark else now
            self._seen[path] = mark, since
            if now - since >= self.settle and self._taken.get(path) != mark:
                self._taken[path] = mark
                try:
                    self._take(path, mark[1])
                except (OSError, InputError) as error:
                    log.warning("%s: %s", path, getattr(error, "strerror", error))
                    self.refused += 1
        for key, path in list(self._waiting.items()):
            try:
                job = self.desk.workspace.jobs.get(key)
            except NotFoundError:
                del self._waiting[key]
                continue
            if job.state not in ACTIVE:
                del self._waiting[key]
                yield path, job

    def _files(self) -> Iterator[tuple[Path, tuple[int, int]]]:
        for path in sorted(self.folder.rglob("*")):
            parts, name = path.relative_to(self.folder).parts, path.name.lower()
            is_aside = any(one.startswith((".", "~$")) for one in parts) or name in LITTER
            is_ours = self.ignored and path.resolve().is_relative_to(self.ignored.resolve())
            with suppress(OSError):  # it was moved while we looked
                if not (is_aside or is_ours or name.endswith(UNFINISHED)) and path.is_file():
                    stat = path.stat()
                    yield from [(path, (stat.st_mtime_ns, stat.st_size))] * bool(stat.st_size)

    def _take(self, path: Path, size: int) -> None:
        workspace = self.desk.workspace
        if size > (limit := workspace.settings.upload_megabytes) * 2**20:
            raise InputError(f"It is over the limit of {limit:g} MB", "Raise upload_megabytes")
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
            file.seek(0)
            if not (key := workspace.jobs.for_digest(digest)):
                [job] = self.desk.submit(self.order, [Upload(path.name, file)], digest)
                self._waiting[job.id] = path
            elif key not in self._waiting and workspace.jobs.is_working(key):
                self._waiting[self.desk.send(workspace.jobs.get(key)).id] = path
