"""Two tests of long texts, for a user's own model: what survives, and from which part."""

import time
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

from pydantic import Field

from itogi.app.answering import answer
from itogi.app.digesting import Digester
from itogi.app.gathering import Gathered, Gatherer
from itogi.app.inputs import Inputs
from itogi.app.memo import FileMemo
from itogi.app.models import Models
from itogi.app.searching import open_searcher
from itogi.bench.files import parsed
from itogi.digests.coverage import lines_by_fifth
from itogi.digests.request import DigestStrategy, Request
from itogi.domain.document import Document, Run
from itogi.domain.errors import InputError
from itogi.domain.source import Frozen, Language, Source
from itogi.language.words import fold
from itogi.llm.gateway import Gateway
from itogi.search.library import Library, Searcher
from itogi.search.passages import Text

NEEDLES = Path(__file__).with_name("needles.toml")
ASK = "ask"


class Needle(Frozen):
    fact: str
    question: str
    keys: tuple[str, ...] = Field(min_length=1)

    def is_in(self, document: Document) -> bool:
        lines = (fold(item.text).replace(",", "").replace(" ", "") for item in document.items)
        keys = [fold(key).replace(",", "").replace(" ", "") for key in self.keys]
        return any(all(key in line for key in keys) for line in lines)


class Needles(Frozen):
    focus: str
    needles: tuple[Needle, ...] = Field(min_length=1)


class _ByLanguage(Frozen):
    ru: Needles | None = None
    en: Needles | None = None


class Outcome(Frozen):
    """`counts` runs through the text: 1 or 0 for each needle, or the lines citing each fifth."""

    strategy: str
    counts: tuple[int, ...]
    lines: int
    seconds: float
    run: Run
    problems: tuple[str, ...]


@dataclass(frozen=True)
class Scenario:
    gathered: Gathered
    models: Models
    searcher: Searcher

    @property
    def text(self) -> Text:
        return next(iter(self.gathered.texts.values()))

    def needles(
        self, file: Path | None, strategies: Sequence[DigestStrategy], words: int
    ) -> Iterator[Outcome]:
        own = _needles_for(self.text.source.language, file)
        text = Text(planted(self.text.source, own.needles), "needles", FileMemo(self.models))
        with_needles = Gathered({"text": text}, self.gathered.sources, self.gathered.problems)
        for strategy in strategies:
            made, seconds = self._digest(with_needles, Request(own.focus, words, None, strategy))
            yield _outcome(strategy, [one.is_in(made) for one in own.needles], [made], seconds)
        started = time.perf_counter()
        answers = [
            answer(one.question, with_needles, self.models, self.searcher) for one in own.needles
        ]
        found = [needle.is_in(one) for needle, one in zip(own.needles, answers, strict=True)]
        yield _outcome(ASK, found, answers, time.perf_counter() - started)

    def coverage(self, strategies: Sequence[DigestStrategy], words: int) -> Iterator[Outcome]:
        if self.models.choice.chain:  # or the first strategy's time would include the index
            Library([self.text], self.searcher)
        for strategy in strategies:
            made, seconds = self._digest(self.gathered, Request(None, words, None, strategy))
            yield _outcome(strategy, lines_by_fifth(made.items, self.text.source), [made], seconds)

    def _digest(self, gathered: Gathered, request: Request) -> tuple[Document, float]:
        started = time.perf_counter()
        made = Digester(self.models, self.searcher, request).digest(gathered)
        return made, time.perf_counter() - started


@contextmanager
def scenario(path: Path, models: Models) -> Iterator[Scenario]:
    gathered = Gatherer(Inputs(models)).gather([str(path)])
    gathered.require_some()
    if len(gathered.texts) > 1:
        raise InputError(f"{path} holds several texts", "Give one long file")
    if models.choice.chain:
        models.engine.run("bench", Gateway.open)
    with open_searcher(models) as searcher:
        yield Scenario(gathered, models, searcher)


def planted(source: Source, needles: Sequence[Needle]) -> Source:
    """Evenly by length, each after a sentence inside a paragraph, where nothing sets it apart."""
    segments = list(source.segments)
    ends = list(accumulate(len(one.text) for one in segments))
    for number, needle in reversed(list(enumerate(needles))):
        offset = ends[-1] * (number + 0.5) / len(needles)
        at = bisect_left(ends, offset)
        text = segments[at].text
        cut = text.find(". ", int(offset) - (ends[at - 1] if at else 0)) + 1 or len(text)
        closing = "" if text[:cut].rstrip().endswith((".", "!", "?", "…")) else "."
        changed = f"{text[:cut]}{closing} {needle.fact}{text[cut:]}"
        segments[at] = segments[at].model_copy(update={"text": changed})
    return source.model_copy(update={"segments": tuple(segments)})


def _needles_for(language: Language, file: Path | None) -> Needles:
    remedy = "Write the needles as docs/bench.md shows"
    own: Needles | None = getattr(parsed(_ByLanguage, file or NEEDLES, remedy), language)
    if own is None:
        raise InputError(f"{file} has no [{language}] table, and the text is in that", remedy)
    return own


def _outcome(
    strategy: str, counts: Sequence[int], documents: Sequence[Document], seconds: float
) -> Outcome:
    runs = [one.run for one in documents]
    totals = {
        name: sum(getattr(run, name) for run in runs)
        for name in ("calls", "cached_calls", "prompt_tokens", "completion_tokens", "ungrounded")
    }
    return Outcome(
        strategy=strategy if strategy == ASK else runs[0].strategy,
        counts=tuple(map(int, counts)),
        lines=sum(len(one.items) for one in documents),
        seconds=round(seconds, 1),
        run=runs[0].model_copy(update=totals),
        problems=tuple(dict.fromkeys(problem for one in documents for problem in one.problems)),
    )
