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
from itogi.llm.faults import SERVER_LOST, CallError
from itogi.llm.messages import Json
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
        return np.array(self.encoder.vectors(texts), np.float32)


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
        reply = await self._ask(client, {"model": self.tier.model, "input": texts})
        try:
            rows = sorted(reply["data"], key=lambda row: row.get("index", 0))
            vectors = np.array([row["embedding"] for row in rows], np.float32)
            if vectors.ndim != 2 or len(vectors) != len(texts) or not np.isfinite(vectors).all():
                raise ValueError
        except (LookupError, TypeError, ValueError, AttributeError):
            raise self._failure(client, "its reply is not a vector for each text") from None
        return vectors

    async def _ask(self, client: Client, body: Json) -> Json:
        tries = 0
        while True:
            tries += 1
            try:
                return await client.post("embeddings", body)
            except CallError as error:
                wait = error.pause(self.tier.backoff, tries)
                if error.fault in SERVER_LOST:
                    raise
                if wait is None or tries >= self.tier.tries:
                    raise self._failure(client, error.detail) from error
            await asyncio.sleep(wait)

    def _failure(self, client: Client, reason: str) -> ModelError:
        return ModelError(
            f"{client.url} gave no embeddings ({reason})",
            f"Check that tier {self.tier.name} serves an embedding model",
        )
