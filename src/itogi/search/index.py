"""The one search. It knows nothing of what its units are."""

import logging
import math
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

import bm25s
import numpy as np

from itogi.domain.source import Language
from itogi.encoder.model import Floats
from itogi.language.words import Word, detect_language, is_content, split_words
from itogi.search.embedders import Embedder
from itogi.search.vectors import Numbers, Unit, Vectors

EMBEDDING_BATCH = 256
WORDS_WEIGHT = 0.5

logging.getLogger("bm25s").setLevel(logging.WARNING)


@dataclass(frozen=True)
class Tuning:
    """Each side offers `prefetch` times the hits wanted; one under `threshold` is dropped."""

    prefetch: int = 6
    threshold: float = 0.2
    words_weight: float = WORDS_WEIGHT


@dataclass(frozen=True)
class Group:
    """Units that are indexed together. `texts` are embedded, each for the unit in `units`.

    `key` changes with the content, and `place` does not.
    """

    key: str
    place: str
    terms: Sequence[Sequence[str]]
    texts: Sequence[str]
    units: Numbers


@dataclass(frozen=True)
class Hit:
    """`score` runs from 0 to 1, and means the same for any query."""

    unit: Unit
    score: float


def terms_in(words: Iterable[Word], language: Language) -> list[str]:
    return [word.stem for word in words if is_content(word, language) or word.form.isdigit()]


def terms_of(text: str) -> list[str]:
    return terms_in(split_words(text), detect_language(text))


class Index:
    def __init__(
        self,
        groups: Sequence[Group],
        embedder: Embedder,
        vectors: Vectors,
        tuning: Tuning,
        progress: Callable[[str, int, int], None] | None = None,
    ) -> None:
        self._embedder, self._vectors, self._tuning = embedder, vectors, tuning
        groups = list({group.key: group for group in groups if group.texts}.values())
        self._keys = [group.key for group in groups]
        self._units = [(one.key, at) for one in groups for at in range(len(one.terms))]
        self._rows = {unit: row for row, unit in enumerate(self._units)}
        corpus = [list(terms) for group in groups for terms in group.terms]
        self._counts = Counter(term for terms in corpus for term in set(terms))
        self._bm25 = bm25s.BM25(k1=1.2, b=0.6)
        if self._counts:
            self._bm25.index(corpus, show_progress=False)
        self._embed([group for group in groups if not vectors.has(group.key)], progress)

    def _embed(
        self, groups: Sequence[Group], progress: Callable[[str, int, int], None] | None
    ) -> None:
        done, total = 0, sum(math.ceil(len(one.texts) / EMBEDDING_BATCH) for one in groups)
        for group in groups:
            batches = []
            for start in range(0, len(group.texts), EMBEDDING_BATCH):
                batches.append(self._embedder.embed(group.texts[start : start + EMBEDDING_BATCH]))
                done += 1
                if progress and total > 1:
                    progress("Indexing", done, total)
            self._vectors.add(group.key, group.place, np.vstack(batches), group.units)

    def rarities(self, terms: Iterable[str]) -> Mapping[str, float]:
        """BM25's weight of each term. One that is nowhere weighs as one that is there once."""
        size = len(self._units)
        counts = {term: max(self._counts[term], 1) for term in terms}
        return {term: math.log(1 + (size - n + 0.5) / (n + 0.5)) for term, n in counts.items()}

    def knows(self, term: str) -> bool:
        return term in self._counts

    def search(self, query: str, top: int, terms: Sequence[str] | None = None) -> list[Hit]:
        """`terms` are the query's own unless given."""
        if not self._units:
            return []
        tuning, wanted = self._tuning, top * self._tuning.prefetch
        words = self._by_words(list(dict.fromkeys(terms_of(query) if terms is None else terms)))
        best = np.argsort(-words, kind="stable")[:wanted]
        offered = [self._units[row] for row in best if words[row] > 0]
        meaning = self._vectors.nearest(
            self._keys, self._embedder.embed([query])[0], wanted, offered
        )
        weight = tuning.words_weight
        hits = [
            Hit(unit, weight * float(words[self._rows[unit]]) + (1 - weight) * max(cosine, 0))
            for unit, cosine in meaning.items()
        ]
        hits.sort(key=lambda hit: (-hit.score, self._rows[hit.unit]))
        return [hit for hit in hits[:top] if hit.score >= tuning.threshold]

    def _by_words(self, terms: Sequence[str]) -> Floats:
        """BM25, scaled so that it can stand beside a cosine.

        The best unit gets 1 if it has all of the query, and less the more of it is missing.
        """
        if not (known := list(filter(self.knows, terms))):
            return np.zeros(len(self._units), np.float32)
        scores: Floats = self._bm25.get_scores(known)
        whole = sum(self.rarities(terms).values()) / (1 + self._bm25.k1)
        best = float(scores.max())
        return scores / max(best, math.sqrt(best * whole))
