"""From a purchase to a specification: classify, describe, compose."""

from collections.abc import Callable, Coroutine, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

from itogi.domain.spec import Chapter, Position, Specification, Standard
from itogi.specs.adviser import Adviser
from itogi.specs.chapters import Template, composed
from itogi.specs.characteristics import Catalogues, likeliest, with_code, with_rows
from itogi.specs.reading.purchase import Purchase
from itogi.specs.standards import Register, distinct
from itogi.specs.subject import subject_phrase

T = TypeVar("T")


class Consult(Protocol):
    """Runs work with the model."""

    def __call__(self, work: Callable[[Adviser], Coroutine[Any, Any, T]], /) -> T: ...


@dataclass(frozen=True)
class Drafter:
    """With no `consult` it fills in only what was stated."""

    catalogues: Catalogues
    templates: Sequence[Template]
    consult: Consult | None = None

    def draft(self, purchase: Purchase, has_ranges: bool) -> Specification:
        spec = Specification(
            parameters=purchase.parameters,
            positions=self.described(purchase.positions, has_ranges),
            has_ranges=has_ranges,
            unused=purchase.unused,
        )
        spec, subject = composed(spec, self.templates), subject_phrase(spec, "nomn")
        texts = (one.template or "" for chapter in spec.chapters for one in chapter.clauses)
        is_asked = any("{warranty}" in one for one in texts) and not spec.value("warranty").text
        if self.consult and is_asked:
            warranty = self.consult(lambda adviser: adviser.warranty(subject))
            spec = spec.model_copy(update={"parameters": {**spec.parameters, "warranty": warranty}})
        return self.with_proposals(composed(spec, self.templates))

    def described(self, positions: Sequence[Position], has_ranges: bool) -> tuple[Position, ...]:
        """The code comes first, since the characteristics follow from it."""
        found = {one: self.catalogues.candidates(one) for one in positions}

        async def classify(adviser: Adviser, one: Position) -> Position:
            return with_code(one, await adviser.code(one.name, found[one]), found[one])

        if self.consult:
            coded = self.consult(
                lambda it: it.each("Codes", lambda one: classify(it, one), positions)
            )
        else:
            coded = [with_code(one, likeliest(found[one]), found[one]) for one in positions]
        return self.with_rows(coded, has_ranges)

    def with_rows(self, positions: Sequence[Position], has_ranges: bool) -> tuple[Position, ...]:
        filled = [with_rows(one, self.catalogues, has_ranges) for one in positions]
        if self.consult:
            filled = self.consult(
                lambda it: it.each("Characteristics", lambda one: it.rows(one, has_ranges), filled)
            )
        return tuple(filled)

    def with_proposals(self, spec: Specification) -> Specification:
        topics = {one.id: one.propose for one in self.templates if one.propose}
        subject = subject_phrase(spec, "nomn")

        async def extend(adviser: Adviser, chapter: Chapter) -> Chapter:
            topic = topics.get(chapter.id or "")
            return await adviser.clauses(chapter, topic, subject) if topic else chapter

        if not self.consult:
            return spec
        chapters = self.consult(
            lambda it: it.each("Chapters", lambda one: extend(it, one), spec.chapters)
        )
        return spec.model_copy(update={"chapters": tuple(chapters)})

    def standards(
        self, positions: Sequence[Position], stated: Sequence[Standard], register: Register
    ) -> tuple[Standard, ...]:
        found = list(stated)
        for position in positions:
            found += register.proposals(position)
            if self.consult:
                found += self.consult(lambda adviser: adviser.standards(position))  # noqa: B023
        return tuple(distinct(map(register.verified, distinct(found))))
