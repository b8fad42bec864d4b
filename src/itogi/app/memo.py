"""Keep what was worked out about a file, until the file or our code changes."""

import hashlib
import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter

from itogi.app.errands import current_errand
from itogi.app.models import Models
from itogi.store.transcripts import StoredWork
from itogi.writers.files import write_atomically

PACKAGE = Path(__file__).parent.parent
WORKERS = ("readers", "language", "search", "minutes", "digests", "grounding", "domain")

T = TypeVar("T")


@cache
def code_digest(*packages: str) -> str:
    total = hashlib.sha256()
    for path in (path for name in packages for path in sorted((PACKAGE / name).rglob("*"))):
        if path.suffix in (".py", ".toml", ".npz"):
            total.update(path.read_bytes())
    return f"itogi {version('itogi')} {total.hexdigest()[:16]}"


@dataclass(frozen=True)
class FileMemo:
    """Like the calls, it keeps nothing without `keep_calls`, and gives nothing with no cache."""

    models: Models

    def get(self, key: object) -> bytes | None:
        if self.models.cache and self.models.settings.keep_calls:
            with suppress(OSError):
                return self._place(key).read_bytes()
        return None

    def put(self, key: object, data: bytes) -> None:
        if self.models.settings.keep_calls:
            write_atomically(self._place(key), data)

    def remembered(self, key: object, kind: type[T], work: Callable[[], T]) -> T:
        form = TypeAdapter(kind)
        with suppress(ValueError):
            return form.validate_json(self.get(key) or b"")
        value = work()
        self.put(key, form.dump_json(value))
        return value

    def _place(self, key: object) -> Path:
        name = hashlib.sha256(json.dumps([code_digest(*WORKERS), key]).encode()).hexdigest()
        return StoredWork(current_errand().folder or self.models.settings.home).place_for(name)
