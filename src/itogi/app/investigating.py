"""Research: from a question to a report on what the search found."""

import logging
import os
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TypeVar

from itogi.app.digesting import Digester
from itogi.app.gathering import Gathered, Gatherer
from itogi.app.models import Models
from itogi.digests.request import Request
from itogi.domain.document import Document, Research, Run
from itogi.domain.errors import InputError, ItogiError
from itogi.domain.source import Language
from itogi.fetch.addresses import is_url
from itogi.fetch.client import FetchError, in_parallel
from itogi.language.words import detect_language
from itogi.llm.faults import CallError
from itogi.llm.gateway import Gateway
from itogi.llm.tier import shown
from itogi.researching import engines
from itogi.researching.plan import Plan, plan_by_model, plan_by_rule
from itogi.researching.support import verdicts
from itogi.search.library import Library, Searcher

# So many more pages than are wanted may be tried, in place of those that fail.
MOST_TRIES = 2
COUNTED = ("calls", "cached_calls", "prompt_tokens", "completion_tokens", "cost")

log = logging.getLogger(__name__)

T = TypeVar("T")


def check_searches(searches: Sequence[str], models: Models) -> None:
    for one in searches:
        if one == engines.DDGS:
            engines.require_ddgs()
        elif one == engines.PROVIDER and not models.choice.chain:
            raise InputError("Tier lite has no provider to search with", "Choose another --search")
        elif one != engines.PROVIDER and not is_url(one) and not os.path.exists(one):  # noqa: PTH110
            raise InputError(
                f"There is no search {one!r}", "Use ddgs, provider, a SearXNG URL or a folder"
            )


@dataclass
class Investigator:
    """`request.focus` is the question."""

    gatherer: Gatherer
    searcher: Searcher
    request: Request
    pages: int
    _spent: list[Run] = field(default_factory=list)

    def research(self, searches: Sequence[str]) -> Document:
        models, question = self.gatherer.inputs.models, str(self.request.focus)
        language, gathered = detect_language(question), self.gatherer.gathered
        plan = self._plan(question, language)
        web = [one for one in searches if one in (engines.DDGS, engines.PROVIDER) or is_url(one)]
        if folders := [one for one in searches if one not in web]:
            self._keep_relevant(self.gatherer.gather(folders), plan)
        waiting = engines.distinct(
            urls for one in web for urls in self._search(one, plan, language)
        )
        waiting, wanted = waiting[: MOST_TRIES * self.pages], len(gathered.texts) + self.pages
        while waiting and (lacking := wanted - len(gathered.texts)) > 0:
            log.info("Fetching %d pages", len(waiting[:lacking]))
            self.gatherer.fetch(waiting[:lacking], is_users=False)
            waiting = waiting[lacking:]
        if not gathered.texts and gathered.problems:
            told = "; ".join(gathered.problems[:5])
            raise ItogiError(f"No source could be read ({told})", "Try another --search")
        rules = "\n".join(filter(None, [plan.rule(language), self.request.rules]))
        request = replace(self.request, rules=rules) if models.choice.chain else self.request
        return self._report(
            Digester(models, self.searcher, request).digest(gathered, language), plan
        )

    def _ask(self, name: str, work: Callable[[Gateway], Awaitable[T]]) -> T:
        async def counted(gateway: Gateway) -> T:
            await gateway.open()
            try:
                return await work(gateway)
            finally:
                self._spent.append(gateway.account())

        return self.gatherer.inputs.models.engine.run(name, counted)

    def _plan(self, question: str, language: Language) -> Plan:
        models = self.gatherer.inputs.models
        if models.choice.chain:
            prompts = models.prompt_folders("researching")
            try:
                return self._ask("plan", partial(plan_by_model, question, language, prompts))
            except CallError as error:
                log.warning("%s; the queries are written by rule", error.cause)
        return plan_by_rule(question, language)

    def _search(self, engine: str, plan: Plan, language: Language) -> list[list[str]]:
        fetcher, name = self.gatherer.fetcher, shown(engine) if is_url(engine) else engine
        log.info("Searching %s for: %s", name, "; ".join(plan.queries))
        found: Sequence[list[str] | ItogiError]
        if engine == engines.PROVIDER:
            found = [self._by_provider(query, language) for query in plan.queries]
        elif engine == engines.DDGS:
            found = in_parallel(
                partial(engines.by_ddgs, one, language, fetcher.seconds) for one in plan.queries
            )
        else:
            found = in_parallel(
                partial(engines.by_searxng, one, language, engine, fetcher) for one in plan.queries
            )
        causes = dict.fromkeys(one.cause for one in found if isinstance(one, ItogiError))
        self.gatherer.gathered.problems += [f"a search at {name} failed: {one}" for one in causes]
        return [one for one in found if isinstance(one, list)]

    def _by_provider(self, query: str, language: Language) -> list[str] | FetchError:
        prompts = self.gatherer.inputs.models.prompt_folders("researching")
        try:
            return self._ask("search", partial(engines.by_provider, query, language, prompts))
        except CallError as error:
            return FetchError(error.told("en"))

    def _keep_relevant(self, gathered: Gathered, plan: Plan) -> None:
        """A file that no query finds is no more a source than a page that no engine lists."""
        library = Library(list(gathered.texts.values()), self.searcher)
        found = [one for query in plan.queries for one in library.passages(query, 5 * self.pages)]
        best = dict.fromkeys(one.text for one in sorted(found, key=lambda one: -one.score))
        kept = list(best)[: self.pages]
        gathered.texts = {name: text for name, text in gathered.texts.items() if text in kept}
        gathered.sources = [
            one for one in gathered.sources if one.name in gathered.texts or one.status != "read"
        ]

    def _report(self, digest: Document, plan: Plan) -> Document:
        judged = list(verdicts(digest.items, self.gatherer.gathered.texts, self.searcher.encoder))
        research = Research(
            persona=plan.persona,
            queries=plan.queries,
            sources_tried=len(digest.sources),
            sources_used=sum(one.is_cited for one in digest.sources),
            claims=len(judged),
            supported_claims=sum(judged),
        )
        totals = {
            name: sum(known) if known else None
            for name in COUNTED
            for values in [[getattr(run, name) for run in (digest.run, *self._spent)]]
            for known in [[value for value in values if value is not None]]
        }
        titles = {one.name: one.title for one in digest.sources}
        items = (
            one.model_copy(update={"topic": titles.get(one.topic or "") or one.topic})
            for one in digest.items
        )
        return digest.model_copy(
            update={
                "genre": "research",
                "title": digest.question,
                "items": tuple(items),
                "research": research,
                "run": digest.run.model_copy(update=totals),
            }
        )
