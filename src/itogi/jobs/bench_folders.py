"""A bench's folder of results, kept in the store so that any host can go on with it."""

import threading
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from sqlalchemy import Connection

from itogi.bench.results import INDEX, Results
from itogi.jobs.intake import INPUTS
from itogi.store.files import drop_files, write_file
from itogi.workspace.space import Workspace

RESULTS = "results"


@dataclass
class BenchFolder:
    """`root` gets the job's meetings and its results side by side."""

    workspace: Workspace
    key: str
    root: Path
    _stored: dict[Path, tuple[int, int]] = field(default_factory=dict)
    _lock: threading.Lock = field(default_factory=threading.Lock)

    @property
    def results(self) -> Path:
        return self.root / RESULTS

    @property
    def inputs(self) -> Path:
        return self.root / INPUTS

    def restore(self) -> "BenchFolder":
        self.workspace.files.copy_out(self.key, self.root)
        self._stored = dict(self._present())
        if (self.results / INDEX).exists():
            repoint(Results(self.results), {one.name: one for one in self.inputs.glob("*")})
        return self

    def store(self, connection: Connection) -> None:
        """Only what has changed."""
        with self._lock:
            present = dict(self._present())
            for path in self._stored.keys() - present.keys():
                drop_files(connection, self.key, self._name(path))
            for path in (one for one, mark in present.items() if self._stored.get(one) != mark):
                with path.open("rb") as file:
                    write_file(connection, self.key, self._name(path), file)
            self._stored = present

    def _present(self) -> Iterator[tuple[Path, tuple[int, int]]]:
        for path in self.results.rglob("[!.]*"):
            if path.is_file():
                yield path, (path.stat().st_mtime_ns, path.stat().st_size)

    def _name(self, path: Path) -> str:
        return path.relative_to(self.root).as_posix()


def repoint(results: Results, places: dict[str, Path]) -> None:
    """Results name their meetings by paths, which differ from host to host."""
    meetings = (
        one.model_copy(update={"file": places.get(one.file.name, one.file)})
        if one.file.is_absolute()
        else one
        for one in results.index.meetings
    )
    results.update(meetings=tuple(meetings))
