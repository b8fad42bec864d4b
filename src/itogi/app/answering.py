"""Answers from what was gathered."""

import logging
from collections.abc import Callable, Sequence
from functools import cache, partial

from itogi.answers.asked import PASSAGES, asked
from itogi.answers.extract import extracted, ranked_matches
from itogi.app.gathering import Gathered
from itogi.app.models import Models
from itogi.app.searching import ledger_of
from itogi.digests.assembly import assembled, language_of
from itogi.domain.document import Document, Fallback, Item, Run
from itogi.llm.faults import CallError
from itogi.minutes.reading.problems import LOSSES
from itogi.search.library import Library, Searcher
from itogi.search.passages import Text
from itogi.writers.captions import citation, plain

SEARCH = "search"

log = logging.getLogger(__name__)


def answer(
    question: str,
    gathered: Gathered,
    models: Models,
    searcher: Searcher,
    ledgers: Callable[[Text], Sequence[Item]] | None = None,
) -> Document:
    """`ledgers` gives the items of meetings whose minutes are written already."""
    library = Library(list(gathered.texts.values()), searcher)
    language, problems = language_of(gathered.texts, question), list(gathered.problems)
    items: list[Item] | CallError = []
    run = Run()
    if models.choice.chain and (found := library.passages(question, PASSAGES)):
        prompts = models.prompt_folders("answers")
        work = partial(asked, question, found, language, searcher.encoder, prompts)
        items, run = models.engine.run("ask", work)
    if isinstance(items, CallError):
        problems.append(f"{items.told(language)}, {LOSSES[language]['unread']}")
        stand_in = Fallback(tier="lite", answers=1, reason=items.told("en"))
        run = run.model_copy(update={"fallbacks": (*run.fallbacks, stand_in)})
    if isinstance(items, CallError) or not models.choice.chain:
        items = extracted(question, library, ledgers or cache(partial(ledger_of, models)))
    for _, match in ranked_matches(question, library)[:1] if not items else ():
        place = citation(match.said.evidence[0], "en", "answer")
        log.info(
            "The nearest words, which may be no answer: “%s” (%s)", plain(match.said.text), place
        )
    run = run.model_copy(update={"strategy": SEARCH})
    return assembled("answer", language, question, items, gathered.sources, problems, run)
