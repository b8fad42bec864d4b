"""Texts into unit vectors: with the embedded encoder, or at an embeddings endpoint."""

import asyncio
from collections.abc import Sequence
from contextlib import aclosing
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from anyio.from_thread import start_blocking_portal

from itogi.domain.errors import ModelError
from itogi.encoder.model import Encoder, Floats
from itogi.llm.client import Client
from itogi.llm.tier import Tier, shown

ENDPOINT_BATCH = 64


class Embedder(Protocol):
    @property
    def name(self) -> str:
        """Vectors made under different names cannot be compared."""

    def embed(self, texts: Sequence[str]) -> Floats: ...


@dataclass(frozen=True)
class Embedded:
    encoder: Encoder
    name: str = "embedded"

    def embed(self, texts: Sequence[str]) -> Floats:
        return np.array([one.vector for one in self.encoder.encode(texts)], np.float32)


@dataclass(frozen=True)
class Endpoint:
    """The tier has a `base_url` and a `model`."""

    tier: Tier

    @property
    def name(self) -> str:
        return f"{self.tier.model} {shown(str(self.tier.base_url))}"

    def embed(self, texts: Sequence[str]) -> Floats:
        with start_blocking_portal() as portal:
            vectors = portal.call(self._embed, texts)
        unit: Floats = vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)
        return unit

    async def _embed(self, texts: Sequence[str]) -> Floats:
        async with aclosing(Client(self.tier, str(self.tier.base_url))) as client:
            batches = (
                texts[at : at + ENDPOINT_BATCH] for at in range(0, len(texts), ENDPOINT_BATCH)
            )
            return np.vstack([await self._batch(client, list(one)) for one in batches])

    async def _batch(self, client: Client, texts: list[str]) -> Floats:
        body = {"model": self.tier.model, "input": texts}
        for tries in range(1, self.tier.tries + 1):
            status, reply = await client.probe(f"{client.url}/embeddings", body, client.silence)
            if (status != 429 and status < 500) or tries == self.tier.tries:
                break
            await asyncio.sleep(self.tier.backoff * 2 ** (tries - 1))
        try:
            rows = sorted(reply["data"], key=lambda row: row.get("index", 0))
            vectors = np.array([row["embedding"] for row in rows], np.float32)
            if vectors.ndim != 2 or len(vectors) != len(texts) or not np.isfinite(vectors).all():
                raise ValueError
        except (LookupError, TypeError, ValueError, AttributeError):
            raise ModelError(
                f"{client.url} gave no embeddings (HTTP {status})",
                f"Check that tier {self.tier.name} serves an embedding model",
            ) from None
        return vectors
