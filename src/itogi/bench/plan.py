"""The configurations to compare, from a plan file or from options."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Self

from pydantic import Field, ValidationError, model_validator

from itogi.app.tiers import ENDPOINT, LITE
from itogi.app.use_cases import Strategy
from itogi.bench.files import first_fault, parsed
from itogi.domain.errors import InputError
from itogi.llm.tier import Reading, Strict

TEXTRANK = "textrank"
WITHOUT_MODEL = (LITE, TEXTRANK)
# A name is a folder in the results, beside the files named here.
NAME = re.compile(r"(?!(?:questions|bench\.\w+|report\.\w+)$)\w[\w.+-]{0,99}")


class Configuration(Strict):
    """A way to make minutes; or with `summaries`, a folder of those that another product made."""

    name: str = ""
    tier: str | None = None
    base_url: str | None = Field(default=None, repr=False)
    model: str | None = None
    strategy: Strategy = "ledger"
    reading: Reading | None = None
    prompts: Path | None = None
    raw: bool = False
    summaries: Path | None = None

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        if self.summaries and self.model_fields_set - {"name", "summaries"}:
            raise ValueError("summaries are made elsewhere, so they take only a name")
        if not (self.summaries or self.tier or self.base_url or self.model):
            raise ValueError("it needs a tier, a base_url or summaries")
        if not NAME.fullmatch(self.label):
            raise ValueError(f"{self.label!r} cannot name a folder of results")
        return self

    @property
    def has_model(self) -> bool:
        return not self.summaries and self.tier not in WITHOUT_MODEL

    @property
    def label(self) -> str:
        if self.name:
            return self.name
        parts = [self.summaries.absolute().name if self.summaries else self.tier or self.model]
        if self.has_model:
            own_prompts = self.prompts.absolute().name if self.prompts else None
            parts = [parts[0] or ENDPOINT, self.strategy, self.reading, own_prompts]
            parts.append("raw" * self.raw)
        return re.sub(r"[^\w.+]+", "-", "-".join(filter(None, parts))).strip("-.")


class _Plan(Strict):
    configuration: tuple[Configuration, ...] = Field(min_length=1)


def read_plan(path: Path) -> Iterator[Configuration]:
    """Its folders are relative to the file."""
    for one in parsed(_Plan, path, "Write the plan as docs/bench.md shows").configuration:
        folders = {"prompts": one.prompts, "summaries": one.summaries}
        yield one.model_copy(
            update={name: path.parent / own.expanduser() for name, own in folders.items() if own}
        )


def crossed(
    tiers: Sequence[str | None], strategies: Sequence[str], **shared: object
) -> Iterator[Configuration]:
    """Each tier under each strategy. One with no model has a single way to work."""
    for tier in tiers:
        if tier in WITHOUT_MODEL:
            yield configuration(tier=tier)
            continue
        for strategy in strategies:
            reading = shared.get("reading") if strategy == "ledger" else None
            yield configuration(**shared | {"tier": tier, "strategy": strategy, "reading": reading})


def summaries_in(given: str) -> Configuration:
    """`NAME=FOLDER`, or a folder whose own name will do."""
    name, _, folder = ("", "", given) if Path(given).is_dir() else given.rpartition("=")
    return configuration(name=name, summaries=Path(folder).expanduser())


def configuration(**fields: object) -> Configuration:
    try:
        return Configuration.model_validate(fields)
    except ValidationError as error:
        raise InputError(
            f"A configuration is wrong ({first_fault(error)})", "See `itogi bench run --help`"
        ) from None


def check_names(configurations: Sequence[Configuration]) -> None:
    for name, count in Counter(one.label.lower() for one in configurations).most_common(1):
        if count > 1:
            raise InputError(f"{count} configurations are named {name}", "Give each its own name")
