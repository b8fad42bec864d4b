"""Use cases for looking after models: list, pull and serve them, and say what stands in the way."""

import asyncio
import shutil
from collections.abc import Callable, Iterator
from contextlib import aclosing
from dataclasses import dataclass
from pathlib import Path

from itogi.app.settings import Settings, load_settings
from itogi.app.tiers import all_tiers, named_tier
from itogi.domain.errors import InputError, ModelError, OutputError
from itogi.llm.client import Client
from itogi.llm.connect import models_at, running_at
from itogi.llm.hardware import Hardware
from itogi.llm.local import obstacle, serving
from itogi.llm.pull import pull
from itogi.llm.server import Server
from itogi.llm.tier import Tier, shown

FEATURES_WITH_PROMPTS = (
    "minutes",
    "readers",
    "checking",
    "bench",
    "digests",
    "answers",
    "researching",
    "specs",
    "editing",
)
CHECK_TIMEOUT = 10


@dataclass(frozen=True)
class TierState:
    tier: str
    model: str | None
    is_available: bool
    why: str


def tier_states(settings: Settings, machine: Hardware) -> list[TierState]:
    """Servers are asked what they run, and are sent no text."""

    async def states() -> list[TierState]:
        tiers = all_tiers(settings).values()
        return await asyncio.gather(*(_state(tier, settings, machine) for tier in tiers))

    return [TierState("lite", None, True, "built in"), *asyncio.run(states())]


def tier_state(tier: Tier, settings: Settings, machine: Hardware) -> TierState:
    return asyncio.run(_state(tier, settings, machine))


def local_servers(settings: Settings) -> dict[int, list[str]]:
    """The models at each of the usual ports."""
    return {port: asyncio.run(models_at(port)) for port in settings.ports}


async def _state(tier: Tier, settings: Settings, machine: Hardware) -> TierState:
    if url := tier.base_url or await running_at(tier, settings.ports):
        try:
            async with asyncio.timeout(CHECK_TIMEOUT), aclosing(Client(tier, url)) as client:
                served = (await Server.connect(tier, client)).models["main"]
        except TimeoutError:
            return TierState(tier.name, tier.model, False, f"{shown(url)} does not answer")
        except ModelError as error:
            return TierState(tier.name, tier.model, False, error.cause)
        why = f"served at {shown(url)} ({served.kind}, context {served.context})"
        return TierState(tier.name, served.name, True, why)
    blocker, lack = obstacle(tier, settings.models), machine.lack(tier)
    why = " ".join(filter(None, [str(blocker or ""), lack and f"It {lack}."]))
    return TierState(
        tier.name, tier.model, not why, why or f"ready: {tier.weights(settings.models)}"
    )


def pull_tier(name: str) -> Path:
    settings = load_settings()
    if name == "lite":
        from itogi.encoder.install import installed_encoder

        return installed_encoder(settings.models, settings.encoder)
    return pull(named_tier(settings, name), settings.models)


def serve_tier(name: str, port: int | None, on_ready: Callable[[str], None]) -> None:
    """Until interrupted. Runs find a server at one of the usual ports by themselves."""
    settings = load_settings()
    if name in ("auto", "lite"):
        raise InputError(f"Tier {name} has no server", "Name one from `itogi models list`")
    tier = named_tier(settings, name)

    async def serve() -> None:
        async with serving(
            tier, settings.models, port or next(iter(settings.ports), None)
        ) as server:
            on_ready(server.url)
            while server.process.poll() is None:
                await asyncio.sleep(0.5)
        raise ModelError("llama.cpp stopped by itself", "Check the memory with `itogi doctor`")

    asyncio.run(serve())


def export_prompts(folder: Path) -> Iterator[Path]:
    """The files written. One that is already there is the user's, and is left alone."""
    for feature in FEATURES_WITH_PROMPTS:
        for original in sorted(
            (Path(__file__).parent.parent / feature / "prompts").glob("*.jinja")
        ):
            target = folder / feature / original.name
            try:
                if not target.exists():
                    target.parent.mkdir(parents=True, exist_ok=True)
                    yield Path(shutil.copyfile(original, target))
            except OSError as error:
                raise OutputError(
                    f"Cannot write {target}: {error.strerror}", "Choose another folder"
                ) from error
