"""Chapters from templates, and which of them a change affects."""

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Literal, get_args

from pydantic import ConfigDict, Field, ValidationError, field_validator

from itogi.domain.errors import InputError
from itogi.domain.source import Frozen
from itogi.domain.spec import Chapter, Clause, Parameter, Specification
from itogi.readers.files import text_of
from itogi.specs.subject import Trait, subject_phrase, traits_of
from itogi.writers.spec.marks import NAMES, amount, marked

TEMPLATES = Path(__file__).with_name("chapters.toml")
PLACEHOLDER = re.compile(r"\{(\w+)\}(\.?)")
KNOWN = ("subject", "items", *get_args(Parameter))


class _Conditional(Frozen):
    model_config = ConfigDict(extra="forbid")

    when: tuple[Trait, ...] | None = None

    def fits(self, traits: frozenset[Trait]) -> bool:
        return self.when is None or not traits.isdisjoint(self.when)


class _ClauseTemplate(_Conditional):
    text: str

    @field_validator("text")
    @classmethod
    def _is_fillable(cls, text: str) -> str:
        for name, _ in PLACEHOLDER.findall(text):
            if name not in KNOWN:
                raise ValueError(f"{{{name}}} is none of {', '.join(KNOWN)}")
        return " ".join(text.split())


class Template(_Conditional):
    id: str
    title: str
    clauses: tuple[_ClauseTemplate, ...] = ()
    table: Literal["positions", "characteristics", "standards"] | None = None
    propose: str | None = None

    @field_validator("clauses", mode="before")
    @classmethod
    def _from_strings(cls, clauses: object) -> object:
        if not isinstance(clauses, list):
            return clauses
        return [{"text": one} if isinstance(one, str) else one for one in clauses]

    def texts(self, traits: frozenset[Trait]) -> list[str]:
        return [one.text for one in self.clauses if one.fits(traits)]

    def chapter(self, spec: Specification) -> Chapter:
        clauses = (clause_of(text, spec) for text in self.texts(traits_of(spec)))
        return Chapter(id=self.id, title=self.title, clauses=tuple(clauses), table=self.table)


class _Templates(Frozen):
    chapter: tuple[Template, ...] = Field(min_length=1)


def read_templates(path: Path | None) -> tuple[Template, ...]:
    remedy = "Mend it; `itogi spec templates FILE` writes out the original"
    try:
        templates = _Templates.model_validate(tomllib.loads(text_of(path or TEMPLATES))).chapter
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path} is not valid TOML ({error})", remedy) from error
    except ValidationError as error:
        first = error.errors()[0]
        where = " ".join(str(one + 1 if isinstance(one, int) else one) for one in first["loc"])
        raise InputError(f"In {path}, {where} is wrong ({first['msg']})", remedy) from None
    if len({one.id for one in templates}) < len(templates):
        raise InputError(f"Two chapters in {path} have one id", remedy)
    return templates


def clause_of(
    text: str, spec: Specification, origin: Literal["template", "user"] = "template"
) -> Clause:
    """A user's own clause may hold placeholders too, and then follows the parameters."""
    values = _values(spec)

    def fill(found: re.Match[str]) -> str:
        value = values.get(found[1])
        return found[0] if value is None else value + found[2] * (not value.endswith("."))

    filled = PLACEHOLDER.sub(fill, text)
    return Clause(text=filled, origin=origin, template=text if filled != text else None)


def _values(spec: Specification) -> Mapping[str, str]:
    items = (" — ".join(filter(None, [_small(one.name), amount(one)])) for one in spec.positions)
    parameters = {name: marked(spec.value(name), NAMES[name]) for name in get_args(Parameter)}
    return {"subject": subject_phrase(spec, "nomn"), "items": "; ".join(items), **parameters}


def _small(name: str) -> str:
    return name[0].lower() + name[1:] if name[1:2].islower() else name


def composed(spec: Specification, templates: Sequence[Template]) -> Specification:
    chapters = (one.chapter(spec) for one in templates if one.fits(traits_of(spec)))
    return spec.model_copy(update={"chapters": tuple(chapters)})


def recomposed(
    before: Specification, after: Specification, templates: Sequence[Template]
) -> Specification:
    """Only what depends on the change is written again. The user's own text always stays."""
    old, new = traits_of(before), traits_of(after)
    by_id, chapters = {one.id: one for one in templates}, []
    is_same_things = [one.name for one in before.positions] == [one.name for one in after.positions]
    for chapter in after.chapters:
        template = by_id.get(chapter.id or "")
        clauses = [
            clause_of(one.template, after, "user" if one.origin == "user" else "template")
            if one.template
            else one
            for one in chapter.clauses
            if is_same_things or one.origin != "proposed"
        ]
        if template and old != new:
            clauses = list(_refitted(clauses, template, old, new, after))
            if template.fits(old) and not template.fits(new):
                clauses = [one for one in clauses if one.origin == "user"]
                if not clauses:
                    continue
        chapters.append(chapter.model_copy(update={"clauses": tuple(clauses)}))
    for template in templates:
        is_absent = template.id not in (one.id for one in chapters)
        if is_absent and template.fits(new) and not template.fits(old):
            chapters.insert(place_for(template, chapters, templates), template.chapter(after))
    return after.model_copy(update={"chapters": tuple(chapters)})


def _refitted(
    clauses: Sequence[Clause],
    template: Template,
    old: frozenset[Trait],
    new: frozenset[Trait],
    spec: Specification,
) -> Iterator[Clause]:
    was, now = template.texts(old), template.texts(new)
    for one in clauses:
        text = one.template or one.text
        if one.origin != "template" or text in now or text not in was:
            yield one
    yield from (clause_of(text, spec) for text in now if text not in was)


def place_for(
    template: Template, chapters: Sequence[Chapter], templates: Sequence[Template]
) -> int:
    later = {one.id for one in templates[list(templates).index(template) :]}
    return next((at for at, one in enumerate(chapters) if one.id in later), len(chapters))
