"""The reference tables that the user loaded, kept under ITOGI_HOME."""

import hashlib
import json
import logging
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path

from itogi.app.gathering import fetcher_of
from itogi.app.memo import code_digest
from itogi.app.models import Models
from itogi.app.wiring import load_encoder
from itogi.domain.errors import InputError, ItogiError
from itogi.fetch.addresses import is_url
from itogi.fetch.client import FetchError, in_parallel
from itogi.llm.tier import shown
from itogi.okpd2.classifier import Classifier, everyday_names
from itogi.okpd2.finder import Finder, Named
from itogi.okpd2.tables import Rows, TableName, read_table
from itogi.readers.files import opened
from itogi.search.embedders import Embedded
from itogi.writers.files import write_atomically

PUBLISHED = (
    "https://raw.githubusercontent.com/prog815/okpd2/"
    "adf54f96ae83453e0b6f06514a9513e4bcefb0b0/okpd_table.tsv"
)
PUBLISHED_SHA256 = "629ce9d80451fd166c3cc33b9d2aceb87362ccdcdaa196e4f4f8b5c9b702afd8"
HOW_TO_LOAD = "Run `itogi okpd2 load`, or give it the table's file"

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _IndexMemo:
    """Apart from the files' cache: it holds no meeting, and takes a minute to make again."""

    folder: Path
    used: set[Path] = field(default_factory=set)

    def get(self, key: object) -> bytes | None:
        with suppress(OSError):
            return self._place(key).read_bytes()
        return None

    def put(self, key: object, data: bytes) -> None:
        write_atomically(self._place(key), data)

    def drop_unused(self) -> None:
        for path in set(self.folder.glob("[!.]*")) - self.used:
            path.unlink(missing_ok=True)

    def _place(self, key: object) -> Path:
        # Vectors are keyed by their texts, and so outlive a change in our code.
        is_ours = not (isinstance(key, list) and key[0] == "vectors")
        whole = json.dumps([key, is_ours and code_digest("okpd2", "language")])
        self.used.add(path := self.folder / hashlib.sha256(whole.encode()).hexdigest()[:32])
        return path


@dataclass
class References:
    models: Models
    _rows: dict[TableName, Rows] = field(default_factory=dict)

    @property
    def folder(self) -> Path:
        return self.models.settings.home / "references"

    @cached_property
    def _memo(self) -> _IndexMemo:
        return _IndexMemo(self.folder / "index")

    def rows(self, name: TableName) -> Rows:
        """None, for a table that was never loaded."""
        if name not in self._rows:
            path = self.folder / f"{name}.json"
            try:
                self._rows[name] = json.loads(path.read_bytes())["rows"] if path.exists() else []
            except (OSError, ValueError, LookupError, TypeError) as error:
                raise ItogiError(f"{path} is damaged", "Load that table again") from error
        return self._rows[name]

    def load(self, places: Mapping[TableName, str]) -> dict[TableName, int]:
        """Each replaces the one loaded before, and none does unless all can be read."""
        tables = {}
        for name, place in places.items():
            with self._file(place) as path, opened(path) as given:
                try:
                    tables[name] = read_table(name, given)
                except InputError as error:
                    cause = error.cause.replace(str(path), shown(place) if is_url(place) else place)
                    raise InputError(cause, error.remedy) from error
        for name, rows in tables.items():
            stored = json.dumps({"format_version": 1, "rows": rows}, ensure_ascii=False)
            write_atomically(self.folder / f"{name}.json", stored)
        self._rows |= tables
        self.__dict__.pop("finder", None)
        if {"table", "pairs", "notes"} & set(tables):
            self._memo.used.clear()
            _ = self.finder  # now, so that the first search is quick
            self._memo.drop_unused()
        return {name: len(rows) for name, rows in tables.items()}

    @cached_property
    def finder(self) -> Finder | None:
        return self.finder_with({"everyday": everyday_names()}) if self.rows("table") else None

    def finder_with(self, more: dict[str, Named]) -> Finder:
        classifier = Classifier({row[0]: row[1] for row in self.rows("table")})
        named: dict[str, Named] = {"pairs": self.rows("pairs"), "notes": self.rows("notes"), **more}
        for source, rows in named.items():
            named[source] = [row for row in rows if classifier.nearest(row[0])]
        embedder = Embedded(load_encoder(), f"embedded {self.models.settings.encoder or ''}")
        return Finder(classifier, named, embedder, self._memo, self.models.report)

    @contextmanager
    def _file(self, place: str) -> Iterator[Path]:
        if not is_url(place):
            yield Path(place)
            return
        log.info("Fetching %s", shown(place))
        [page] = in_parallel([partial(fetcher_of(self.models.settings).get, place, is_users=True)])
        if isinstance(page, FetchError):
            raise ItogiError(
                f"Cannot fetch {shown(place)}: {page.cause}",
                "Download it elsewhere, and give `itogi okpd2 load` the file",
            )
        if place == PUBLISHED and hashlib.sha256(page.body).hexdigest() != PUBLISHED_SHA256:
            raise ItogiError(
                f"{place} does not have the expected checksum", "Load a copy that you trust"
            )
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "table").write_bytes(page.body)
            yield Path(folder, "table")
