"""Search and cited answers, over all the meetings of a workspace."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from itogi.app.answering import answer
from itogi.app.errands import Errand
from itogi.app.gathering import Gathered
from itogi.app.long_texts import question_of
from itogi.app.tiers import AUTO
from itogi.app.wiring import load_encoder
from itogi.domain.document import Document, Item
from itogi.domain.errors import InputError
from itogi.domain.workspace import Card, Hit
from itogi.language.words import fold_phrase, split_words
from itogi.search.embedders import Embedded
from itogi.search.index import Tuning
from itogi.search.library import Library, Passage, Searcher, query_terms
from itogi.search.passages import Text
from itogi.search.vectors import InProcess
from itogi.workspace.indexing import Pouch
from itogi.workspace.revising import with_names
from itogi.workspace.space import Workspace

MEETINGS, PASSAGES, PASSAGES_EACH, SENTENCES, TITLES = 15, 60, 2, 2, 10
# A passage with none of the query's words must score, and say, this much: any text has a nearest.
BY_MEANING, LEAST_TERMS, SHARE_OF_BEST = 0.3, 5, 0.6
NAMED = re.compile(r"(.*) #([0-9a-f]{8})", re.DOTALL)


@dataclass(frozen=True)
class _Found:
    """Each by the meeting's id, which is also a text's `place`."""

    texts: dict[str, Text]
    cards: dict[str, Card]
    minutes: dict[str, Document]
    searcher: Searcher


def search(workspace: Workspace, query: str) -> list[Hit]:
    """The best first: documents that it names, then the meetings that speak of it."""
    query, hits = question_of(query), dict[str, Hit]()
    found = _shortlisted(workspace, query)
    library = Library(list(found.texts.values()), found.searcher)
    passages = library.passages(query, PASSAGES, in_context=False)
    terms, counts = set(query_terms(query)), dict.fromkeys(found.texts, 0)
    for one in passages:
        key, has_words = one.text.place, terms & {*_terms(one), *one.text.labels(one.sentences)}
        least = max(0 if has_words else BY_MEANING, SHARE_OF_BEST * passages[0].score)
        is_telling = has_words or len([*_terms(one)]) >= LEAST_TERMS
        if is_telling and one.score >= least and counts[key] < PASSAGES_EACH:
            counts[key] += 1
            hit = hits.get(key) or Hit(meeting=found.cards[key], evidence=(), score=one.score)
            quotes = (
                quote for at in _best(one, terms) for quote in one.text.sentences[at].evidence
            )
            hits[key] = hit.model_copy(update={"evidence": (*hit.evidence, *quotes)})
    wanted = fold_phrase(query)
    named = [key for key, title in workspace.cards.titles() if wanted in fold_phrase(title)]
    cards = workspace.cards.several(named[:TITLES])
    first = [
        hits.pop(key, Hit(meeting=cards[key], evidence=(), score=1))
        for key in named
        if key in cards
    ]
    return [*first, *hits.values()]


def ask(workspace: Workspace, question: str) -> Document:
    """A quote's `source` is its meeting's title, then `#` and the meeting's id."""
    question, gathered = question_of(question), Gathered()
    found = _shortlisted(workspace, question)
    if not found.texts:
        raise InputError("There are no meetings to ask about", "Add one first")
    for text in found.texts.values():
        gathered.add(str(text.source.segments[0].source), text)

    def ledger_of(text: Text) -> Sequence[Item]:
        """As people have corrected it."""
        named = {"source": text.source.segments[0].source}
        return [
            item.model_copy(
                update={"evidence": tuple(one.model_copy(update=named) for one in item.evidence)}
            )
            for item in found.minutes[text.place].items
        ]

    with workspace.pool.lent(AUTO, Errand(tuple(found.texts))) as models:
        made = answer(question, gathered, models, found.searcher, ledger_of)
    return made.model_copy(update={"sources": tuple(one for one in made.sources if one.is_cited)})


def meeting_named(source: str | None) -> tuple[str, str] | None:
    """The title and the id in an answer's citation."""
    found = NAMED.fullmatch(source or "")
    return (found[1], found[2]) if found else None


def marked(text: str, query: str) -> Iterator[tuple[str, bool]]:
    """The text in stretches, each with whether it is a word of the query."""
    terms, end = set(query_terms(query)), 0
    for word in (one for one in split_words(text) if one.stem in terms):
        yield from ((text[end : word.start], False), (word.text, True))
        end = word.end
    yield text[end:], False


def _shortlisted(workspace: Workspace, query: str) -> _Found:
    encoder, pouch, settings = load_encoder(), Pouch(), workspace.settings
    embedder = Embedded(encoder)
    keys = workspace.sketches.current().best(
        embedder.embed([query])[0], query_terms(query), MEETINGS
    )
    stored, cards = workspace.meetings.several(keys), workspace.cards.several(keys)
    minutes, texts = workspace.documents.current(keys), {}
    for key in (one for one in keys if one in stored and one in cards and one in minutes):
        pouch.unpack(stored[key].memo)
        source, name = stored[key].source, f"{cards[key].title or cards[key].day} #{key}"
        shown = with_names(source, minutes[key])
        segments = tuple(one.model_copy(update={"source": name}) for one in shown.segments)
        # Indexed under the names that it came with, and so found in the pouch.
        texts[key] = Text(shown.model_copy(update={"segments": segments}), key, pouch, source)
    tuning = Tuning(settings.search_prefetch, settings.search_threshold)
    return _Found(texts, cards, minutes, Searcher(encoder, embedder, InProcess(pouch), tuning))


def _terms(passage: Passage) -> Iterator[str]:
    return (term for at in passage.sentences for term in passage.text.sentences[at].terms)


def _best(passage: Passage, terms: set[str]) -> list[int]:
    """The sentences with most of the words; or all of them, if it was found by its meaning."""
    shared = {at: len(terms & {*passage.text.sentences[at].terms}) for at in passage.sentences}
    best = sorted(filter(shared.get, shared), key=lambda at: -shared[at])[:SENTENCES]
    return sorted(best or passage.sentences)
