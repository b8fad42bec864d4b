"""Models that stay open between jobs, so that a server starts once and its limits hold for all."""

import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property

from itogi.app.errands import Errand, on_errand, report_progress
from itogi.app.models import Models
from itogi.app.tiers import AUTO, LITE, all_tiers
from itogi.domain.calls import Call
from itogi.domain.errors import ModelError
from itogi.llm.faults import SERVER_LOST


@dataclass
class ModelPool:
    """`usual` is what the command was told to use, and what `auto` means to a request."""

    usual: Models
    _open: dict[str, Models] = field(default_factory=dict)
    _users: Counter[int] = field(default_factory=Counter)
    _lock: threading.Lock = field(default_factory=threading.Lock)

    @cached_property
    def usual_tier(self) -> str:
        return next((tier.name for tier in self.usual.choice.chain), LITE)

    def tiers(self, only_here: bool) -> list[str]:
        """The usual one first. A tier is here if it has an address, or its model is pulled."""
        settings = self.usual.settings
        others = (
            name
            for name, tier in all_tiers(settings).items()
            for weights in [tier.weights(settings.models)]
            if not only_here or tier.base_url or (weights and weights.is_file())
        )
        return list(dict.fromkeys([self.usual_tier, LITE, *others]))

    def pointing(self, tier: str) -> tuple[str | None, str | None]:
        """The command's --base-url and --model are for its own tier alone."""
        return (self.usual.base_url, self.usual.model) if tier == self.usual_tier else (None, None)

    @contextmanager
    def lent(self, tier: str, errand: Errand) -> Iterator[Models]:
        """A server that was lost is reached, or started, afresh for the next errand."""
        tier = self.usual_tier if tier == AUTO else tier
        with self._lock:
            if tier not in self._open:
                usual = self.usual
                fresh = Models(
                    tier, *self.pointing(tier), usual.prompts, usual.cache, report_progress
                )
                _ = fresh.engine
                self._open[tier] = fresh
            models = self._open[tier]
            self._users[id(models)] += 1

        def after_call(call: Call) -> None:
            if call.fault in SERVER_LOST:
                self._retire(tier, models)
            errand.after_call(call)

        try:
            with on_errand(replace(errand, after_call=after_call)):
                yield models
        except ModelError:
            self._retire(tier, models)
            raise
        finally:
            with self._lock:
                self._users[id(models)] -= 1
                is_last = not self._users[id(models)] and self._open.get(tier) is not models
            if is_last:
                models.__exit__()

    def close(self) -> None:
        for models in list(self._open.values()):
            models.__exit__()

    def _retire(self, tier: str, models: Models) -> None:
        with self._lock:
            if self._open.get(tier) is models:
                del self._open[tier]
