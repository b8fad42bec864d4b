"""The use cases `digest`, `ask` and `research`. Heavy imports wait until they are needed."""

import os
import time
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from itogi.app.inputs import Inputs
from itogi.app.models import Models
from itogi.app.timing import timed
from itogi.digests.request import USUAL_WORDS, DigestStrategy, Request, typed
from itogi.domain.document import Document, Estimate
from itogi.domain.errors import InputError
from itogi.domain.source import Language

Place = str | os.PathLike[str]
USUAL_PAGES, MOST_PAGES = 8, 50


def digest(
    places: Place | Iterable[Place],
    *,
    focus: str | None = None,
    words: int = USUAL_WORDS,
    rules: str | None = None,
    strategy: DigestStrategy = "auto",
    language: Language | None = None,
    tier: str = "auto",
    base_url: str | None = None,
    model: str | None = None,
    prompts: Place | None = None,
    cache: bool = True,
    team: Place | None = None,
    vision: str | None = None,
    allow_private: bool = False,
) -> Document:
    """One cited summary of files, folders and pages. The arguments are the command's options."""
    with Models(tier, base_url, model, prompts, cache) as models:
        inputs = Inputs(models, language, {}, team, vision)
        return digest_of(
            _listed(places), Request(focus, words, rules, strategy), inputs, allow_private
        )


def ask(
    question: str,
    places: Place | Iterable[Place],
    *,
    collection: str | None = None,
    language: Language | None = None,
    tier: str = "auto",
    base_url: str | None = None,
    model: str | None = None,
    prompts: Place | None = None,
    cache: bool = True,
    team: Place | None = None,
    vision: str | None = None,
    allow_private: bool = False,
) -> Document:
    """The answer, with quotes. It has no items if the texts do not tell."""
    with Models(tier, base_url, model, prompts, cache) as models:
        inputs = Inputs(models, language, {}, team, vision)
        return answer_to(question, _listed(places), inputs, collection, allow_private)


def research(
    question: str,
    *,
    search: Place | Iterable[Place] = (),
    pages: int = USUAL_PAGES,
    words: int = USUAL_WORDS,
    rules: str | None = None,
    allow_private: bool = False,
    tier: str = "auto",
    base_url: str | None = None,
    model: str | None = None,
    prompts: Place | None = None,
    cache: bool = True,
) -> Document:
    """A cited report. Unless `search` names only folders, the queries leave this machine."""
    with Models(tier, base_url, model, prompts, cache) as models:
        request = Request(question, words, rules)
        return report_on(request, _listed(search), pages, Inputs(models), allow_private)


def digest_of(
    places: Sequence[str],
    request: Request,
    inputs: Inputs,
    allow_private: bool = False,
    written: Collection[Path] = (),
    is_remote: bool = False,
) -> Document:
    from itogi.app.digesting import Digester, check_request
    from itogi.app.gathering import Gatherer
    from itogi.app.searching import open_searcher

    started, models = time.perf_counter(), inputs.models
    check_request(models, request)
    gathered = Gatherer(inputs, allow_private, written, is_remote=is_remote).gather(places)
    gathered.require_some()
    with open_searcher(models) as searcher:
        return timed(Digester(models, searcher, request).digest(gathered), started)


def estimate_of(
    places: Sequence[str], request: Request, inputs: Inputs, allow_private: bool = False
) -> Estimate:
    from itogi.app.digesting import Digester, check_request
    from itogi.app.gathering import Gatherer
    from itogi.app.searching import open_searcher

    check_request(inputs.models, request)
    gathered = Gatherer(inputs, allow_private).gather(places)
    gathered.require_some()
    with open_searcher(inputs.models) as searcher:
        return Digester(inputs.models, searcher, request).estimate(gathered)


def answer_to(
    question: str,
    places: Sequence[str],
    inputs: Inputs,
    collection: str | None = None,
    allow_private: bool = False,
    written: Collection[Path] = (),
    is_remote: bool = False,
) -> Document:
    from itogi.app.answering import answer
    from itogi.app.gathering import Gatherer
    from itogi.app.searching import open_searcher

    started, asked, _ = time.perf_counter(), question_of(question), inputs.models.choice
    with open_searcher(inputs.models, collection) as searcher:
        gathered = Gatherer(inputs, allow_private, written, is_remote=is_remote).gather(places)
        gathered.require_some()
        return timed(answer(asked, gathered, inputs.models, searcher), started)


def report_on(
    request: Request,
    searches: Sequence[str],
    pages: int,
    inputs: Inputs,
    allow_private: bool = False,
    written: Collection[Path] = (),
) -> Document:
    from itogi.app.digesting import check_request
    from itogi.app.gathering import Gatherer
    from itogi.app.investigating import Investigator, check_searches
    from itogi.app.searching import open_searcher

    started, models = time.perf_counter(), inputs.models
    searches = list(dict.fromkeys(searches)) or [models.settings.web_search]
    question_of(request.focus)
    if not 0 < pages <= MOST_PAGES:
        raise InputError(f"Cannot read {pages} pages", f"Give --pages from 1 to {MOST_PAGES}")
    check_request(models, request)
    check_searches(searches, models)
    with open_searcher(models) as searcher:
        gatherer = Gatherer(inputs, allow_private, written)
        return timed(Investigator(gatherer, searcher, request, pages).research(searches), started)


def question_of(text: str | None) -> str:
    question = typed(text, "question")
    if not question or not any(map(str.isalnum, question)):
        raise InputError("The question is empty", "Ask something")
    return question


def _listed(places: Place | Iterable[Place]) -> list[str]:
    return [
        os.fspath(one) for one in ([places] if isinstance(places, str | os.PathLike) else places)
    ]
