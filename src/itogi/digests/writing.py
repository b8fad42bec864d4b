"""A digest that a model writes. Code finds each line's evidence, and marks a line that has none."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from itogi.digests.combine import combined, spread
from itogi.digests.points import Chosen
from itogi.digests.request import Request
from itogi.domain.document import Estimate, Item, Run
from itogi.domain.source import Language
from itogi.grounding.excerpts import Excerpts
from itogi.llm.gateway import Gateway
from itogi.llm.prompts import Prompts
from itogi.llm.server import Server
from itogi.llm.tier import Price
from itogi.llm.tokens import estimated_tokens
from itogi.minutes.reading.desk import Loss
from itogi.minutes.reading.problems import LOSSES, describe
from itogi.search.library import Library, Searcher
from itogi.search.passages import Text
from itogi.strategies.brief import Brief, ProseStrategy, Written
from itogi.strategies.chunks import Chunk, chunks_of, turns_of
from itogi.strategies.map_reduce import merged
from itogi.strategies.notes import WORDS_A_PICK, Outline
from itogi.strategies.prose import write_prose
from itogi.strategies.splitting import Gap
from itogi.writers.captions import captions

PROMPTS = Path(__file__).with_name("prompts")
SECTION = "points"
WORDS_A_LINE, TOKENS_A_LINE, TOKENS_A_WORD = 20, 35, 3
# Near its limit a model loses the middle of a text, and so it does in a very long one.
COMFORTABLE_SHARE, COMFORTABLE_TOKENS = 0.5, 16_000
TOO_LONG = 1.5
PASSAGES_A_LINE = 4


@dataclass
class Writer:
    """`lite` makes the stand-in for a stretch on which the model fails."""

    gateway: Gateway
    server: Server
    request: Request
    searcher: Searcher
    own_prompts: Sequence[Path]
    lite: Callable[[Text, int], list[Item]]
    problems: list[str] = field(default_factory=list)
    written: list[Written] = field(default_factory=list)
    reasons: list[str] = field(default_factory=list)

    async def digest(self, texts: Mapping[str, Text], language: Language) -> list[Item]:
        digests = {}
        for done, (name, text) in enumerate(texts.items()):
            self.gateway.report("Files", done, len(texts) * (len(texts) > 1))
            digests[name] = await self._of_file(name, text) if text.sentences else []
        told = {name: items for name, items in digests.items() if items}
        if len(told) < 2:
            return [item for items in told.values() for item in items]
        return await self._of_all(told, texts, language)

    def account(self, items: Sequence[Item]) -> Run:
        steps = [one for one in self.written if one.steps is not None]
        strategies = dict.fromkeys(one.strategy for one in self.written) or [self.request.strategy]
        return self.gateway.account().model_copy(
            update={
                "strategy": ", ".join(strategies),
                "why": "; ".join(dict.fromkeys(self.reasons)) or None,
                "ungrounded": sum(not item.supported for item in items),
                "steps": sum(one.steps or 0 for one in steps) if steps else None,
                "unchanged_steps": sum(one.unchanged_steps or 0 for one in steps)
                if steps
                else None,
            }
        )

    def _brief(self, language: Language) -> Brief:
        request, tier = self.request, self.server.tier
        lines = math.ceil(request.words / WORDS_A_LINE)
        outline = Outline({SECTION: captions(language)[SECTION]}, (), (SECTION,), most_lines=lines)
        values = {"focus": request.focus, "rules": request.rules, "words": request.words}
        room = max(tier.reduce_tokens, TOKENS_A_WORD * request.words)
        return Brief(
            Prompts([*self.own_prompts, PROMPTS], language),
            outline,
            tier.model_copy(update={"reduce_tokens": room}),
            values | {"lines": lines},
            is_narrow=bool(request.focus),
        )

    def _strategy(self, text: Text, brief: Brief) -> ProseStrategy:
        if self.request.strategy != "auto":
            return self.request.strategy
        whole = brief.notes_on(Chunk(turns_of(text.source.segments)), is_whole=True)
        tokens, context = estimated_tokens(whole.messages), self.server.models["main"].context
        limit = int(
            min(COMFORTABLE_SHARE * context, context - whole.max_tokens, COMFORTABLE_TOKENS)
        )
        verdict = "stuff for a text within" if tokens <= limit else "map-reduce for a text over"
        self.reasons.append(
            f"{verdict} {limit} tokens, which is comfortable in a context of {context}"
        )
        return "stuff" if tokens <= limit else "map-reduce"

    async def _of_file(self, name: str, text: Text) -> list[Item]:
        source, brief = text.source, self._brief(text.source.language)
        written = await write_prose(
            self._strategy(text, brief), self.gateway, brief, source.segments
        )
        lines, failure = written.notes[SECTION], written.unmerged
        if (
            written.strategy == "refine"
            and len(" ".join(lines).split()) > TOO_LONG * self.request.words
        ):
            halves = [{SECTION: lines[: len(lines) // 2]}, {SECTION: lines[len(lines) // 2 :]}]
            notes, failure = await merged(self.gateway, brief, halves, _size(text))
            lines = notes[SECTION]
        self.written.append(written)
        losses: list[tuple[Loss, Gap]] = [("unread", gap) for gap in written.gaps]
        losses += [("unmerged", Gap(range(len(source.segments)), failure))] if failure else []
        self.problems += [f"{name}: {one}" for one in describe(losses, source)]
        items = [*self._grounded(lines, text), *self._stand_ins(text, written.gaps)]
        return _without_repeats(items)

    def _grounded(self, lines: Sequence[str], text: Text) -> Iterator[Item]:
        library = Library([text], self.searcher) if lines else None
        for line in lines:
            assert library
            found = library.passages(line, PASSAGES_A_LINE)
            numbers = sorted(at for passage in found for at in passage.sentences)
            quotes = (one for at in numbers for one in text.sentences[at].evidence)
            yield _cited(line, Excerpts(quotes, text.source.language, self.searcher.encoder))

    def _stand_ins(self, text: Text, gaps: Sequence[Gap]) -> Iterator[Item]:
        segments = tuple(
            one for one in text.source.segments if any(one.id in g.segments for g in gaps)
        )
        if segments:
            unread = replace(text, source=text.source.model_copy(update={"segments": segments}))
            unread = replace(unread, place=f"{text.place} unread")
            yield from self.lite(unread, max(self.request.words * _size(unread) // _size(text), 30))

    async def _of_all(
        self, digests: Mapping[str, Sequence[Item]], texts: Mapping[str, Text], language: Language
    ) -> list[Item]:
        """A line that its own file did not bear out goes no further, unless nothing else does."""
        sound = {name: [one for one in some if one.supported] for name, some in digests.items()}
        sizes = {name: _size(texts[name]) for name in digests}
        many = [{SECTION: tuple(item.text for item in items)} for items in sound.values() if items]
        notes, failure = await merged(
            self.gateway, self._brief(language), many, sum(sizes.values())
        )
        if failure:
            self.problems.append(f"{failure.told(language)}, {LOSSES[language]['unmerged']}")
            items = combined(
                {n: spread(one) for n, one in sound.items()}, sizes, self.request.words
            )
        else:
            quotes = (one for some in sound.values() for item in some for one in item.evidence)
            excerpts = Excerpts(quotes, language, self.searcher.encoder)
            known = {item.text: item for some in sound.values() for item in some}
            items = [known.get(line) or _cited(line, excerpts) for line in notes[SECTION]]
        # A model that merges may drop a whole file.
        cited = {one.source for item in items if item.supported for one in item.evidence}
        for name in (name for name in digests if name not in cited):
            items += sound[name][:1] or self.lite(texts[name], WORDS_A_LINE)[:1]
        return _without_repeats(items)

    def estimate(self, texts: Mapping[str, Text], prices: Mapping[str, Price]) -> Estimate:
        """If no call fails or is split, and each reply is as long as it may be."""
        calls, cached, strategies = list[tuple[int, int]](), 0, []
        for text in (one for one in texts.values() if one.sentences):
            brief, turns = self._brief(text.source.language), turns_of(text.source.segments)
            strategies.append(self._strategy(text, brief))
            whole, tier = TOKENS_A_LINE * (brief.outline.most_lines or 1), brief.tier
            is_whole = strategies[-1] == "stuff"
            chunks = chunks_of(turns, tier.chunk_minutes, tier.chunk_characters)
            noted, is_stored = 0, True
            for chunk in [Chunk(turns)] if is_whole else chunks:
                question = brief.notes_on(chunk, is_whole)
                reply = min(TOKENS_A_LINE * (3 + chunk.words // WORDS_A_PICK), whole)
                draft = min(noted, tier.reduce_tokens) * (strategies[-1] == "refine")
                noted += reply
                if not draft and self.gateway.has_stored(question):
                    cached += 1
                else:
                    calls.append((estimated_tokens(question.messages) + draft, reply))
                    is_stored = False
            if not is_whole and len(chunks) > 1:
                calls += [(self._merge_tokens(brief) + noted, whole)] * (not is_stored)
                cached += is_stored
        if len(strategies) > 1 and calls:
            calls.append((self._merge_tokens(brief) + whole * len(strategies), whole))
        model = self.server.models["main"].name
        read, wrote, price = sum(n for n, _ in calls), sum(n for _, n in calls), prices.get(model)
        return Estimate(
            tier=self.server.tier.name,
            model=model,
            strategy=", ".join(dict.fromkeys(strategies)),
            calls=len(calls),
            cached_calls=cached,
            prompt_tokens=read,
            completion_tokens=wrote,
            cost=round((read * price.prompt + wrote * price.completion) / 1e6, 6)
            if price
            else None,
        )

    def _merge_tokens(self, brief: Brief) -> int:
        return estimated_tokens(
            brief.prompts.render("merge", parts=[], headings=[], **brief.values)
        )


def _cited(line: str, excerpts: Excerpts) -> Item:
    evidence, is_supported = excerpts.cite(line)
    return Item(id="", kind="point", text=line, supported=is_supported, evidence=evidence)


def _without_repeats(items: Sequence[Item]) -> list[Item]:
    """A false line must not swallow the true one that it resembles."""
    sound, marked = Chosen(), Chosen()
    return [item for item in items if (sound if item.supported else marked).add(item)]


def _size(text: Text) -> int:
    return max(sum(len(one.text.split()) for one in text.source.segments), 1)
