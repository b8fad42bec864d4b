"""A meeting's part of the search index. It is stored beside the meeting, and deleted with it."""

import io
import json
import threading
import zipfile
from dataclasses import dataclass, field

import numpy as np

from itogi.app.wiring import load_encoder
from itogi.domain.source import Source
from itogi.language.off_record import on_the_record
from itogi.search.embedders import Embedded
from itogi.search.index import EMBEDDING_BATCH
from itogi.search.passages import Text
from itogi.search.shortlist import Shortlist, sketch_of
from itogi.search.vectors import InProcess
from itogi.store.meetings import Indexed, StoredMeetings

AT_A_TIME = 500


@dataclass
class Pouch:
    """A `Memo` that can be stored as one value."""

    entries: dict[str, bytes] = field(default_factory=dict)

    def get(self, key: object) -> bytes | None:
        return self.entries.get(json.dumps(key))

    def put(self, key: object, data: bytes) -> None:
        self.entries[json.dumps(key)] = data

    def packed(self) -> bytes:
        with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
            for name, data in self.entries.items():
                archive.writestr(name, data)
        return file.getvalue()

    def unpack(self, packed: bytes) -> None:
        with zipfile.ZipFile(io.BytesIO(packed)) as archive:
            self.entries |= {name: archive.read(name) for name in archive.namelist()}


def indexed(source: Source) -> Indexed:
    """What is off the record is taken out here, so that no caller can forget to."""
    source, pouch, embedder = on_the_record(source)[0], Pouch(), Embedded(load_encoder())
    text = Text(source, "", pouch)
    group = text.group(embedder.name)
    if not group.texts:
        return Indexed(source, text.digest, b"", pouch.packed())
    starts = range(0, len(group.texts), EMBEDDING_BATCH)
    vectors = np.vstack([embedder.embed(group.texts[at : at + EMBEDDING_BATCH]) for at in starts])
    InProcess(pouch).add(group.key, group.place, vectors, group.units)
    return Indexed(source, text.digest, sketch_of(group, vectors), pouch.packed())


@dataclass
class Sketches:
    """Kept in memory, and in step with a store that other processes change too."""

    meetings: StoredMeetings
    _shortlist: Shortlist = field(default_factory=Shortlist)
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def current(self) -> Shortlist:
        with self._lock:
            stored, known = self.meetings.keys(), self._shortlist.known
            if stored != known:
                new, added = sorted(stored - known), dict[str, bytes]()
                for start in range(0, len(new), AT_A_TIME):
                    added |= self.meetings.sketches(new[start : start + AT_A_TIME])
                self._shortlist = self._shortlist.changed(added, known - stored)
            return self._shortlist
