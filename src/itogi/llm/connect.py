"""Reach a tier's server: the one it names, one that runs its model, or one that we start."""

import secrets
from collections.abc import AsyncIterator, Sequence
from contextlib import aclosing, asynccontextmanager, suppress
from pathlib import Path

from pydantic import SecretStr

from itogi.llm.client import Client
from itogi.llm.discovery import is_same_model, listed_models
from itogi.llm.faults import CallError
from itogi.llm.local import HOST, serving
from itogi.llm.server import Server
from itogi.llm.tier import Tier

# Whatever else listens on a common port must not hold a run up.
GLANCE = 2.0


@asynccontextmanager
async def connected(tier: Tier, models: Path, ports: Sequence[int]) -> AsyncIterator[Server]:
    if url := tier.base_url or await running_at(tier, ports):
        async with aclosing(Client(tier, url)) as client:
            yield await Server.connect(tier, client)
        return
    # Any web page can reach a port on loopback, so our own server gets a key.
    own = tier.model_copy(
        update={"api_key": SecretStr(secrets.token_hex(16)), "model": None, "server": "llama.cpp"}
    )
    async with serving(own, models) as running, aclosing(Client(own, running.url)) as client:
        yield await Server.connect(own, client)


async def running_at(tier: Tier, ports: Sequence[int]) -> str | None:
    """The address of a server on this machine that already has the tier's model."""
    for port in ports:
        if tier.model and any(is_same_model(tier.model, one) for one in await models_at(port)):
            return f"http://{HOST}:{port}/v1"
    return None


async def models_at(port: int) -> list[str]:
    async with aclosing(Client(Tier(name="probe"), f"http://{HOST}:{port}/v1")) as client:
        with suppress(CallError):
            return [entry["id"] for entry in await listed_models(client, GLANCE)]
    return []
