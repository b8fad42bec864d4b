"""Ask about a chunk, and about its halves when it is too much for the model."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Generic

from itogi.llm.faults import CallError
from itogi.llm.gateway import Gateway
from itogi.llm.messages import Question, T
from itogi.strategies.chunks import Chunk

# A model that fails on a quarter of a chunk will not be saved by an eighth. Overflow has no limit.
SPLITS_FOR_BAD_REPLIES = 2

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Gap:
    """Segments on which a model failed."""

    segments: range
    error: CallError


@dataclass(frozen=True)
class Part(Generic[T]):
    chunk: Chunk
    value: T


async def read_chunks(
    gateway: Gateway, chunks: Sequence[Chunk], ask: Callable[[Chunk], Question[T]]
) -> tuple[list[Part[T]], list[Gap]]:
    """Every turn ends up in one part or in one gap."""
    found = await gateway.each("Reading", (_read(gateway, chunk, ask) for chunk in chunks))
    outcomes = list(chain.from_iterable(found))
    parts = [outcome for outcome in outcomes if isinstance(outcome, Part)]
    return parts, [outcome for outcome in outcomes if isinstance(outcome, Gap)]


async def _read(
    gateway: Gateway,
    chunk: Chunk,
    ask: Callable[[Chunk], Question[T]],
    splits: int = SPLITS_FOR_BAD_REPLIES,
) -> list[Part[T] | Gap]:
    halves, question = chunk.halves(), ask(chunk)
    if gateway.has_stored(question) or not _was_split(gateway, chunk, ask):
        try:
            can_split = bool(halves and splits > 0)
            return [Part(chunk, await gateway.ask(replace(question, can_split=can_split)))]
        except CallError as error:
            if not should_split(gateway, chunk, error, splits):
                return [Gap(chunk.segments, error)]
            splits -= error.fault != "overflow"
    found = await asyncio.gather(*(_read(gateway, half, ask, splits) for half in halves))
    return list(chain.from_iterable(found))


def should_split(gateway: Gateway, chunk: Chunk, error: CallError, splits: int) -> bool:
    may_help = error.fault == "overflow" or (error.wants_less_text and splits > 0)
    if not may_help or not chunk.halves() or gateway.has_given_up:
        return False
    log.info("%s; reading that part in halves", error.cause)
    return True


def _was_split(
    gateway: Gateway, chunk: Chunk, ask: Callable[[Chunk], Question[T]], depth: int = 3
) -> bool:
    """An earlier run got answers about its parts, so the whole would only fail again."""
    return depth > 0 and any(
        gateway.has_stored(ask(half)) or _was_split(gateway, half, ask, depth - 1)
        for half in chunk.halves()
    )
