"""The models that a command was told to use. Nothing is loaded or started until it is needed."""

import os
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from itogi.domain.errors import InputError
from itogi.domain.progress import Progress

if TYPE_CHECKING:
    from itogi.app.engine import Engine
    from itogi.app.settings import Settings
    from itogi.app.tiers import Choice


@dataclass
class Models:
    """One of these serves many documents, so that a server is started once for them all."""

    tier: str = "auto"
    base_url: str | None = None
    model: str | None = None
    prompts: str | os.PathLike[str] | None = None
    cache: bool = True
    progress: Progress | None = None
    fallbacks: bool = True
    _held: ExitStack = field(default_factory=ExitStack, init=False, repr=False)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._held.close()

    @cached_property
    def settings(self) -> "Settings":
        from itogi.app.settings import load_settings

        return load_settings()

    @cached_property
    def choice(self) -> "Choice":
        from itogi.app.tiers import choose

        choice = choose(self.settings, self.tier, self.base_url, self.model)
        return choice if self.fallbacks else replace(choice, chain=choice.chain[:1])

    @cached_property
    def engine(self) -> "Engine":
        from itogi.app.engine import Engine

        engine = Engine(self.settings, self.choice.chain, self.cache, self.report)
        return self._held.enter_context(engine)

    def report(self, step: str, done: int, total: int) -> None:
        """A step with no parts is not worth telling of."""
        if self.progress and total:
            self.progress(step, done, total)

    def of_tier(self, tier: str) -> "Models":
        """Another tier, held for as long as this one. `endpoint` is the one that was selected."""
        pointing = (self.base_url, self.model) if tier == "endpoint" else (None, None)
        return self._held.enter_context(Models(tier, *pointing, self.prompts, self.cache))

    def check_tier(self) -> None:
        """Refuse an unknown tier now, and not after the input has been read."""
        _ = self.choice

    def require(self, what: str) -> None:
        if not self.choice.chain:
            raise InputError(
                f"{what} needs a model, and tier lite has none",
                "Run `itogi models pull min`, or give --base-url",
            )

    def prompt_folders(self, feature: str) -> list[Path]:
        """The user's: a folder for each feature, or the files side by side."""
        folder = Path(self.prompts) if self.prompts else self.settings.prompts
        if folder is None:
            return []
        if not any(folder.glob("*.jinja")) and not any(folder.glob("*/*.jinja")):
            raise InputError(
                f"There are no prompts in {folder}",
                "`itogi prompts FOLDER` writes out the originals",
            )
        return [folder / feature, folder]
