"""Digests of what was gathered."""

import logging
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import TypeVar

from itogi.app.gathering import Gathered
from itogi.app.memo import FileMemo
from itogi.app.models import Models
from itogi.app.searching import ledger_of
from itogi.digests.assembly import assembled, language_of
from itogi.digests.combine import combined
from itogi.digests.coverage import lines_by_fifth
from itogi.digests.extract import extract
from itogi.digests.focus import focused
from itogi.digests.points import as_written
from itogi.digests.request import Request
from itogi.digests.writing import Writer
from itogi.domain.document import Document, Estimate, Item, Run
from itogi.domain.source import Language, Source
from itogi.llm.gateway import Gateway
from itogi.search.library import Library, Searcher
from itogi.search.passages import Text

EXTRACT, LONG_WORDS = "extract", 2000

log = logging.getLogger(__name__)

T = TypeVar("T")


def check_request(models: Models, request: Request) -> None:
    models.check_tier()
    if request.strategy != "auto" or request.rules:
        models.require("--rules" if request.rules else f"The strategy {request.strategy}")
    models.prompt_folders("digests")


def _warn_of_gaps(items: Sequence[Item], source: Source) -> None:
    """A model may merge its notes by keeping the first of them."""
    counts = lines_by_fifth(items, source)
    if sum(len(one.text.split()) for one in source.segments) > LONG_WORDS and counts.count(0) > 1:
        missed = ", ".join(str(at) for at, count in enumerate(counts, 1) if not count)
        log.warning("No line cites these fifths of the text: %s. Tier lite cites all five.", missed)


@dataclass(frozen=True)
class Digester:
    models: Models
    searcher: Searcher
    request: Request

    def digest(self, gathered: Gathered, language: Language | None = None) -> Document:
        texts, focus = gathered.texts, self.request.focus
        language = language or language_of(texts, focus)

        async def write(writer: Writer) -> tuple[list[Item], Run, list[str]]:
            items = await writer.digest(texts, language)
            return items, writer.account(items), writer.problems

        items, run, problems = (
            self._with_writer(write)
            if self.models.choice.chain
            else (self._extracts(texts), Run(strategy=EXTRACT), [])
        )
        if run.model and not focus and len(texts) == 1:
            _warn_of_gaps(items, next(iter(texts.values())).source)
        problems = [*gathered.problems, *problems]
        return assembled("digest", language, focus, items, gathered.sources, problems, run)

    def estimate(self, gathered: Gathered) -> Estimate:
        async def count(writer: Writer) -> Estimate:
            return writer.estimate(gathered.texts, self.models.settings.prices)

        free = Estimate(tier="lite", strategy=EXTRACT, cost=0)
        found = self._with_writer(count) if self.models.choice.chain else free
        return found.model_copy(update={"problems": tuple(gathered.problems)})

    def _with_writer(self, work: Callable[[Writer], Awaitable[T]]) -> T:
        prompts = self.models.prompt_folders("digests")

        def stand_in(text: Text, words: int) -> list[Item]:
            return as_written(self._extract(text, words, has_ledger=False), text.source)

        async def run(gateway: Gateway) -> T:
            server = await gateway.open()
            return await work(
                Writer(gateway, server, self.request, self.searcher, prompts, stand_in)
            )

        return self.models.engine.run("digest", run)

    def _extracts(self, texts: Mapping[str, Text]) -> list[Item]:
        digests, words = {}, self.request.words
        for done, (name, text) in enumerate(texts.items()):
            if len(texts) > 1:
                self.models.report("Files", done, len(texts))
            digests[name] = self._remembered(text)
        if len(digests) == 1:
            return as_written(next(iter(digests.values())), next(iter(texts.values())).source)
        sizes = {name: len(text.sentences) for name, text in texts.items()}
        return combined(digests, sizes, words)

    def _remembered(self, text: Text) -> list[Item]:
        searcher = self.searcher
        key = [
            "digest",
            text.source.model_dump_json(),
            text.source.team.model_dump_json(),
            asdict(self.request),
            searcher.embedder.name,
            asdict(searcher.tuning),
        ]
        memo = FileMemo(self.models)
        return memo.remembered(key, list[Item], lambda: self._extract(text, self.request.words))

    def _extract(self, text: Text, words: int, has_ledger: bool = True) -> list[Item]:
        ledger = ledger_of(self.models, text) if has_ledger else ()
        if focus := self.request.focus:
            return focused(Library([text], self.searcher), focus, words, ledger)
        return extract(text, words, ledger)
