"""Draft a specification, with the references and the model that the settings give."""

import datetime
import logging
import time
from collections.abc import Callable, Coroutine, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from textwrap import shorten
from typing import Any, TypeVar

from itogi.app.gathering import Gatherer
from itogi.app.inputs import Inputs
from itogi.app.models import Models
from itogi.app.references import HOW_TO_LOAD, References
from itogi.app.use_cases import for_the_record
from itogi.domain.document import Document, Run
from itogi.domain.errors import InputError
from itogi.domain.source import Source
from itogi.domain.spec import Specification, Standard
from itogi.fetch.addresses import is_url
from itogi.fetch.client import FetchError, in_parallel
from itogi.llm.gateway import Gateway
from itogi.researching import engines
from itogi.specs.adviser import Adviser
from itogi.specs.assembly import with_spec
from itogi.specs.chapters import read_templates, recomposed
from itogi.specs.characteristics import Catalogues
from itogi.specs.drafter import Drafter
from itogi.specs.reading.asked import completed
from itogi.specs.reading.formal import read_formal
from itogi.specs.reading.purchase import Purchase, read_purchase
from itogi.specs.standards import Register, named_in

MOST_POSITIONS, PAGES_A_SEARCH = 200, 4
COUNTED = ("calls", "cached_calls", "prompt_tokens", "completion_tokens", "ungrounded")

log = logging.getLogger(__name__)

T = TypeVar("T")


@dataclass
class Drafting:
    """`problems` and `runs` gather what the model's steps came to."""

    models: Models
    templates: Path | None = None
    allow_private: bool = False
    withheld: Sequence[str] = ()
    problems: list[str] = field(default_factory=list)
    runs: list[Run] = field(default_factory=list)

    @cached_property
    def references(self) -> References:
        return References(self.models)

    @cached_property
    def drafter(self) -> Drafter:
        self.models.prompt_folders("specs")
        references = self.references
        catalogues = Catalogues(lambda: references.finder, references.rows)
        templates = read_templates(self.templates or self.models.settings.spec_templates)
        return Drafter(catalogues, templates, self._consult if self.models.choice.chain else None)

    def draft(
        self,
        source: Source,
        today: datetime.date | None,
        has_ranges: bool = False,
        gosts: bool = False,
        search: str | None = None,
    ) -> Document:
        started, drafter = time.perf_counter(), self.drafter
        register = self._register(search) if gosts else None
        source = for_the_record(source)
        purchase = self._purchase(source, today)
        if not self.references.rows("table"):
            log.warning("The ОКПД2 codes are left open, as no table is loaded. %s.", HOW_TO_LOAD)
        spec = drafter.draft(purchase, has_ranges)
        stated = named_in(" | ".join(one.text for one in source.segments), "назван в тексте")
        if register or stated:
            spec = self._with_standards(spec, stated, register)
        problems = tuple(dict.fromkeys([*source.problems, *self.problems]))
        run = self.account().model_copy(update={"seconds": round(time.perf_counter() - started, 2)})
        document = Document(
            genre="spec", language="ru", complete=not problems, problems=problems, run=run
        )
        return with_spec(document, spec)

    def account(self) -> Run:
        totals = {name: sum(getattr(one, name) for one in self.runs) for name in COUNTED}
        costs = [one.cost for one in self.runs if one.cost is not None]
        others = {one.tier: one for run in self.runs for one in run.fallbacks}
        extra = {"cost": sum(costs) if costs else None, "fallbacks": tuple(others.values())}
        return next(iter(self.runs), Run()).model_copy(
            update={**totals, **extra, "strategy": "templates"}
        )

    def _purchase(self, source: Source, today: datetime.date | None) -> Purchase:
        purchase = read_formal(source, today) or read_purchase(source, today)
        self.withheld = (*purchase.withheld, *purchase.prices)
        if len(purchase.positions) > MOST_POSITIONS:
            raise InputError(f"It names over {MOST_POSITIONS} things to buy", "Split it into lots")
        if self.drafter.consult:
            purchase = self._consult(partial(completed, purchase, source, today))
        if not purchase.positions:
            raise InputError(
                "Nothing to buy was found in the text"
                + "".join(f" ({one})" for one in self.problems[:1]),
                'Name it in Russian, as in: itogi spec new "10 ноутбуков, доставка до 1 марта"',
            )
        if purchase.brands:
            log.warning("Kept out of the requirements: %s", ", ".join(purchase.brands))
        if purchase.unused:
            log.warning("Not used: %s", shorten("; ".join(purchase.unused), 400, placeholder="…"))
        return purchase

    def _consult(self, work: Callable[[Adviser], Coroutine[Any, Any, T]]) -> T:
        async def run(gateway: Gateway) -> T:
            await gateway.open()
            adviser = Adviser(
                gateway, self.models.prompt_folders("specs"), self.withheld, self.problems
            )
            result = await work(adviser)
            self.runs.append(gateway.account().model_copy(update={"ungrounded": adviser.refused}))
            return result

        return self.models.engine.run("spec", run)

    def _with_standards(
        self, spec: Specification, stated: Sequence[Standard], register: Register | None
    ) -> Specification:
        positions = spec.positions if register else ()
        standards = self.drafter.standards(positions, stated, register or self._register(None))
        if not standards:
            log.warning(
                "No standard was found. Load a catalogue with `itogi okpd2 load --standards FILE`."
            )
        return recomposed(
            spec, spec.model_copy(update={"standards": standards}), self.drafter.templates
        )

    def _register(self, search: str | None) -> Register:
        if search == engines.DDGS:
            engines.require_ddgs()
        elif search and not is_url(search):
            raise InputError(f"There is no search {search!r}", "Use ddgs or a SearXNG URL")
        rows = self.references.rows
        return Register(
            rows("standards"),
            rows("characteristics"),
            partial(self._pages, search) if search else None,
        )

    def _pages(self, search: str, query: str) -> list[tuple[str, str]]:
        gatherer = Gatherer(Inputs(self.models), self.allow_private)
        log.info("Searching for: %s", query)
        fetcher = gatherer.fetcher
        [found] = in_parallel(
            [
                partial(engines.by_ddgs, query, "ru", fetcher.seconds)
                if search == engines.DDGS
                else partial(engines.by_searxng, query, "ru", search, fetcher)
            ]
        )
        if isinstance(found, FetchError):
            log.warning("The search failed: %s", found.cause)
            self.problems.append("поиск стандартов не удался")
            return []
        gatherer.fetch(found[:PAGES_A_SEARCH], is_users=False)
        texts = gatherer.gathered.texts.items()
        return [(name, "\n".join(one.text for one in text.source.segments)) for name, text in texts]
