"""The one search. It knows nothing of what its units are."""

import logging
import math
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

import bm25s
import numpy as np

from itogi.domain.progress import Progress
from itogi.domain.source import Language
from itogi.encoder.model import Floats
from itogi.language.words import Word, detect_language, is_content, split_words
from itogi.search.embedders import Embedder
from itogi.search.vectors import Numbers, Unit, Vectors

EMBEDDING_BATCH = 256
WORDS_WEIGHT = 0.4
# A subject runs on, so a unit gains these shares of the scores one and two places away.
AROUND = ((-2, 0.36), (-1, 0.6), (0, 1), (1, 0.6), (2, 0.36))
# A lone fact has no neighbours, so this share of the hits is chosen without them.
LONE = 0.2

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
        progress: Progress,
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

    def _embed(self, groups: Sequence[Group], progress: Progress) -> None:
        done, total = 0, sum(math.ceil(len(one.texts) / EMBEDDING_BATCH) for one in groups)
        for group in groups:
            batches = []
            for start in range(0, len(group.texts), EMBEDDING_BATCH):
                batches.append(self._embedder.embed(group.texts[start : start + EMBEDDING_BATCH]))
                done += 1
                if total > 1:
                    progress("Indexing", done, total)
            self._vectors.add(group.key, group.place, np.vstack(batches), group.units)

    def rarities(self, terms: Iterable[str]) -> Mapping[str, float]:
        """BM25's weight of each term. One that is nowhere weighs as one that is there once."""
        size = len(self._units)
        counts = {term: max(self._counts[term], 1) for term in terms}
        return {term: math.log(1 + (size - n + 0.5) / (n + 0.5)) for term, n in counts.items()}

    def knows(self, term: str) -> bool:
        return term in self._counts

    def search(
        self, query: str, top: int, terms: Sequence[str] | None = None, in_context: bool = False
    ) -> list[Hit]:
        """`terms` are the query's own unless given.

        `in_context` is for running text: what stands among hits is found, whatever its own score.
        """
        if not self._units:
            return []
        tuning, wanted = self._tuning, top * self._tuning.prefetch
        words = self._by_words(list(dict.fromkeys(terms_of(query) if terms is None else terms)))
        best = np.argsort(-words, kind="stable")[:wanted]
        offered = [self._units[row] for row in best if words[row] > 0]
        vector, weight = self._embedder.embed([query])[0], tuning.words_weight

        def scored(count: int, also: Collection[Unit]) -> dict[Unit, float]:
            return {
                unit: weight * float(words[self._rows[unit]]) + (1 - weight) * max(cosine, 0)
                for unit, cosine in self._vectors.nearest(self._keys, vector, count, also).items()
            }

        def ranked(units: Iterable[Unit], by: Mapping[Unit, float]) -> list[Unit]:
            return sorted(units, key=lambda unit: (-by[unit], self._rows[unit]))

        scores = scored(wanted, offered)
        kept = [unit for unit in ranked(scores, scores) if scores[unit] >= tuning.threshold]
        if in_context and kept:
            near = self._with_neighbours(kept[: 2 * top])
            scores |= scored(1, self._with_neighbours(near).difference(scores))
            runs = {
                (key, at): sum(share * scores.get((key, at + step), 0) for step, share in AROUND)
                for key, at in near
            }
            chosen = dict.fromkeys([*kept[: math.ceil(LONE * top)], *ranked(near, runs)])
            kept = ranked(list(chosen)[:top], scores)
        return [Hit(unit, scores[unit]) for unit in kept[:top]]

    def _with_neighbours(self, units: Iterable[Unit]) -> set[Unit]:
        return {(key, at + step) for key, at in units for step, _ in AROUND} & self._rows.keys()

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
