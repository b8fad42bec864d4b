"""Search over texts, down to the sentences that bear on a query."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from itogi.domain.progress import Progress, unheard
from itogi.encoder.model import Encoder, Floats
from itogi.language.lexicon import listed
from itogi.language.words import detect_language, split_words
from itogi.search.embedders import Embedded, Embedder
from itogi.search.index import Index, Tuning, terms_in
from itogi.search.passages import Said, Text
from itogi.search.vectors import Vectors

# A word of the query counts this much when it is only near the sentence, or in its labels.
NEARBY, REACH = 0.6, 2
ROOT = 6


@dataclass(frozen=True)
class Searcher:
    """What libraries are made with. `encoder` weighs single sentences, whatever the embedder."""

    encoder: Encoder
    embedder: Embedder
    vectors: Vectors
    tuning: Tuning
    progress: Progress = unheard


@dataclass(frozen=True)
class Passage:
    text: Text
    sentences: range
    score: float


@dataclass(frozen=True, eq=False)
class Match:
    """A sentence. `cover` is the share of the query's words in it or near it, by their rarity."""

    text: Text
    number: int
    cover: float
    cosine: float
    vector: Floats

    @property
    def said(self) -> Said:
        return self.text.sentences[self.number]

    @property
    def merit(self) -> float:
        return 0.5 * self.cover + 0.5 * self.cosine


def query_terms(query: str) -> list[str]:
    """Without the words that only ask: "summarize what was said about"."""
    language = detect_language(query)
    asking, words = listed("asking", language), split_words(query)
    kept = [word for word in words if asking.isdisjoint((word.form, word.lemma))]
    return list(dict.fromkeys(terms_in(kept, language) or terms_in(words, language)))


class Library:
    def __init__(self, texts: Sequence[Text], searcher: Searcher) -> None:
        groups = [text.group(searcher.embedder.name) for text in texts]
        self._texts = {
            group.key: text for group, text in reversed([*zip(groups, texts, strict=True)])
        }
        self._sentence_embedder = Embedded(searcher.encoder)
        self.index = Index(
            groups, searcher.embedder, searcher.vectors, searcher.tuning, searcher.progress
        )

    def passages(self, query: str, top: int, in_context: bool = True) -> list[Passage]:
        hits = self.index.search(query, top, query_terms(query), in_context)
        return [
            Passage(self._texts[key], self._texts[key].passages[number], hit.score)
            for hit in hits
            for key, number in [hit.unit]
        ]

    def matches(self, query: str, top: int) -> list[Match]:
        """The sentences of the `top` passages, best first."""
        found = self.passages(query, top, in_context=False)
        places = [(one.text, at) for one in found for at in one.sentences]
        places = [(text, at) for text, at in places if text.sentences[at].terms]
        texts = [query, *(text.sentences[at].text for text, at in places)]
        wanted, *vectors = self._sentence_embedder.embed(texts)
        weights, language = self.index.rarities(query_terms(query)), detect_language(query)
        matches = []
        for (text, at), vector in zip(places, vectors, strict=True):
            cosine, cover = max(float(vector @ wanted), 0), _cover(weights, text, at)
            # Across languages no words are shared, so the meaning stands in for them.
            cover = cover if language == text.source.language else max(cover, cosine**2)
            matches.append(Match(text, at, cover, cosine, vector))
        return sorted(matches, key=lambda match: -match.merit)


def _cover(weights: Mapping[str, float], text: Text, number: int) -> float:
    def roots(numbers: range) -> Iterator[str]:
        return (term[:ROOT] for at in numbers for term in text.sentences[at].terms)

    alone = range(number, number + 1)
    near = range(max(number - REACH, 0), min(number + REACH + 1, len(text.sentences)))
    shares = dict.fromkeys([*roots(near), *(term[:ROOT] for term in text.labels(alone))], NEARBY)
    shares |= dict.fromkeys(roots(alone), 1.0)
    found = sum(weight * shares.get(term[:ROOT], 0) for term, weight in weights.items())
    return found / sum(weights.values()) if weights else 0.0
