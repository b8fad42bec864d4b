"""From a purchase's name to codes.

The shared search finds titles, everyday names, notes and past purchases. Each then votes for its
category, and counts for more if it names the same thing as the query.
"""

import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from itogi.domain.memo import Memo
from itogi.domain.progress import Progress
from itogi.domain.spec import Code, Level
from itogi.language.words import split_words
from itogi.okpd2.classifier import CATEGORY, Classifier, subject_of
from itogi.okpd2.query import Query, query_of, terms_of
from itogi.search.embedders import Embedder
from itogi.search.index import Group, Index, Tuning
from itogi.search.vectors import InProcess

HITS = 80
TUNING = Tuning(prefetch=2, threshold=0.1, words_weight=0.6)
# What is added to a hit's score for the query's head noun, for saying nothing that the query does
# not, and for being goods or a service as the query is.
SAME_HEAD, HAS_HEAD, CONTAINED, SAME_KIND = 0.25, 0.1, 0.3, 0.2
TRUST = {"title": 0.0, "everyday": 0.0, "notes": -0.1, "pairs": -0.1}
# What the user once filed under this very name goes first.
SAME_NAME = 0.5
# Each further hit in a category counts this share of the one before.
FURTHER = 0.12
PARENTS = 0.15
BEST = (1 + SAME_HEAD + HAS_HEAD + CONTAINED + SAME_KIND + PARENTS) / (1 - FURTHER)
EXCEPTED = re.compile(r",? \(?(?:кроме|за исключением|не включенн\w+)\b.*|\bпрочи[ех]\b", re.I)
INCLUDED = re.compile(r"включает:(.*?)(?=Эта группировка|$)")

Named = Sequence[Sequence[str]]


@dataclass(frozen=True, slots=True)
class _Entry:
    code: str
    text: str
    terms: Sequence[str]
    head: str | None
    context: Sequence[str]
    source: str


class Finder:
    """`named` has `[code, text]` rows for "everyday", "pairs" and "notes"."""

    def __init__(
        self,
        classifier: Classifier,
        named: dict[str, Named],
        embedder: Embedder,
        memo: Memo,
        progress: Progress,
    ) -> None:
        self.classifier, self._memo = classifier, memo
        titles = [row for row in classifier.titles.items() if _is_own(row[0], classifier)]
        self._entries: dict[str, list[_Entry]] = {}
        groups = []
        for source, rows in {"title": titles, **named}.items():
            entries = self._analysed(_digest(source, rows, titles), source, rows)
            texts, units = [one.text for one in entries], np.arange(len(entries), dtype=np.int32)
            key = _digest(source, embedder.name, texts)
            self._entries[key] = entries
            groups.append(Group(key, source, [one.terms for one in entries], texts, units))
        self._index = Index(groups, embedder, InProcess(memo), TUNING, progress)

    def find(self, name: str, top: int = 5) -> list[Code]:
        """The best code of each of the `top` categories. A code finds itself."""
        if name.strip() in self.classifier.titles:
            return [self.described(name.strip(), 1)]
        query, votes = query_of(name), defaultdict[str, list[tuple[float, str]]](list)
        if not query.terms:
            return []
        weights = self._index.rarities(query.terms)
        hits = self._index.search(query.text, max(HITS, 4 * top), query.terms)
        for hit in hits:
            entry = self._entries[hit.unit[0]][hit.unit[1]]
            if code := self.classifier.nearest(entry.code):
                context = sum(weights[one] for one in weights if one in entry.context)
                score = hit.score + PARENTS * context / sum(weights.values())
                votes[code[:CATEGORY]].append((score + self._fit(query, entry, code), code))
        scored = sorted(map(_tally, votes.values()), reverse=True)
        return [self.described(code, min(score / BEST, 1)) for score, code in scored[:top]]

    def described(self, code: str, score: float) -> Code:
        titles = self.classifier.titles
        path = (Level(code=one, title=titles[one]) for one in self.classifier.parents(code))
        return Code(code=code, title=titles[code], score=round(score, 3), path=tuple(path))

    def _fit(self, query: Query, entry: _Entry, code: str) -> float:
        own = self._index.rarities(entry.terms)
        contained = sum(own[term] for term in own if term in query.terms) / sum(own.values())
        is_service = subject_of(code, self.classifier.titles[code]) != "goods"
        return (
            TRUST[entry.source]
            + SAME_NAME * (entry.source == "pairs" and entry.text == query.text)
            + SAME_HEAD * (query.head is not None and query.head == entry.head)
            + HAS_HEAD * (query.head in entry.terms)
            + CONTAINED * contained
            + SAME_KIND * (is_service == query.is_service)
        )

    def _analysed(self, key: str, source: str, rows: Named) -> list[_Entry]:
        if not (data := self._memo.get(["entries", key])):
            data = json.dumps(list(self._analyse(source, rows)), ensure_ascii=False).encode()
            self._memo.put(["entries", key], data)
        return [_Entry(*fields) for fields in json.loads(data)]

    def _analyse(self, source: str, rows: Named) -> Iterator[list[object]]:
        titles, contexts = self.classifier.titles, dict[str, tuple[str, ...]]()
        for code, whole in rows:
            if code not in contexts:
                above = [*self.classifier.parents(code)[-3:], *[code] * (code in titles)]
                plain = " ".join(EXCEPTED.sub("", titles[one]) for one in above)
                contexts[code] = terms_of(split_words(plain))
            parts = ";".join(INCLUDED.findall(_without_excluded(whole))).split(";")
            for text in parts if source == "notes" else [whole]:
                query = query_of(EXCEPTED.sub("", text))
                if query.terms and len(code) >= CATEGORY:
                    context = [one for one in contexts[code] if one not in query.terms]
                    yield [code, query.text, query.terms, query.head, context, source]


def _digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]


def _without_excluded(note: str) -> str:
    return re.sub(r"не включает:", "", note)


def _is_own(code: str, classifier: Classifier) -> bool:
    """A category that only repeats its one code's title adds nothing."""
    below = classifier.titles.get(f"{code}.000") or classifier.titles.get(f"{code}.110")
    return len(code) >= CATEGORY and below != classifier.titles[code]


def _tally(votes: list[tuple[float, str]]) -> tuple[float, str]:
    votes.sort(reverse=True)
    score = sum(vote * FURTHER**at for at, (vote, _) in enumerate(votes))
    code = next((code for _, code in votes if len(code) > CATEGORY), votes[0][1])
    return score, code
