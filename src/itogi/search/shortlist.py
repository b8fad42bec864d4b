"""Of very many texts, the few that are worth searching in full.

A sketch has one vector for each passage and the hashes of its terms. All of them are scanned at
once, and a new text adds to them without a rebuild.
"""

import io
import math
import zlib
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from itogi.encoder.model import Floats
from itogi.search.index import WORDS_WEIGHT, Group
from itogi.search.vectors import Numbers


def sketch_of(group: Group, vectors: Floats) -> bytes:
    """`vectors` are those of the group's texts."""
    means = np.zeros((len(group.terms), vectors.shape[1]), np.float32)
    np.add.at(means, group.units, vectors)
    means /= np.linalg.norm(means, axis=1, keepdims=True).clip(1e-9)
    terms = [set(one) for one in group.terms]
    file = io.BytesIO()
    np.save(file, means.astype(np.float16))
    np.save(file, _hashes(term for one in terms for term in one))
    np.save(file, np.array(list(map(len, terms)), np.int32))
    return file.getvalue()


@dataclass(frozen=True)
class Shortlist:
    """`names` and `vectors` have a row for each passage, and `sizes` the number of its hashes."""

    known: frozenset[str] = frozenset()
    names: NDArray[np.object_] = field(default_factory=lambda: np.empty(0, object))
    vectors: Floats | None = None
    hashes: NDArray[np.uint32] = field(default_factory=lambda: np.empty(0, np.uint32))
    sizes: Numbers = field(default_factory=lambda: np.empty(0, np.int32))

    def changed(self, added: Mapping[str, bytes], dropped: Collection[str]) -> "Shortlist":
        kept = np.array([name not in dropped for name in self.names], bool)
        names, sizes = [self.names[kept]], [self.sizes[kept]]
        hashes = [self.hashes[np.repeat(kept, self.sizes)]]
        vectors = [] if self.vectors is None else [self.vectors[kept]]
        for name, sketch in added.items():
            if sketch:
                file = io.BytesIO(sketch)
                vectors.append(np.load(file))
                hashes.append(np.load(file))
                sizes.append(np.load(file))
                names.append(np.full(len(sizes[-1]), name, object))
        return Shortlist(
            self.known.difference(dropped).union(added),
            np.concatenate(names),
            np.concatenate(vectors, dtype=np.float32) if vectors else None,
            np.concatenate(hashes),
            np.concatenate(sizes),
        )

    def best(self, vector: Floats, terms: Sequence[str], count: int) -> list[str]:
        """By their best passages."""
        if self.vectors is None:
            return []
        ends, cover, whole = np.cumsum(self.sizes), np.zeros(len(self.sizes)), 1e-9
        for term in _hashes(terms):
            rows = np.searchsorted(ends, np.flatnonzero(self.hashes == term), "right")
            rarity = math.log(1 + len(cover) / max(len(rows), 1))
            cover[rows] += rarity
            whole += rarity if len(rows) else 0
        scores = WORDS_WEIGHT * cover / whole + (1 - WORDS_WEIGHT) * (self.vectors @ vector)
        found: dict[str, None] = {}
        for row in np.argsort(-scores):
            found[self.names[row]] = None
            if len(found) == count:
                break
        return list(found)


def _hashes(terms: Iterable[str]) -> NDArray[np.uint32]:
    return np.array([zlib.crc32(term.encode(errors="replace")) for term in terms], np.uint32)
