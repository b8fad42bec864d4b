"""From a transcript to its minutes, with a chat model."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from itogi.domain.document import Document, Fallback, Item
from itogi.domain.source import Source
from itogi.encoder.model import Encoder
from itogi.grounding.record import Record
from itogi.llm.gateway import Gateway
from itogi.llm.prompts import Prompts
from itogi.llm.server import Server
from itogi.llm.tier import Reading
from itogi.minutes.ledger import Ledger, in_order
from itogi.minutes.pipeline import as_minutes
from itogi.minutes.reading.answers import close_answered
from itogi.minutes.reading.desk import Desk
from itogi.minutes.reading.focused import read_focused
from itogi.minutes.reading.fold import fold
from itogi.minutes.reading.full import read_in_full
from itogi.minutes.reading.pairs import link_events
from itogi.minutes.reading.problems import describe
from itogi.minutes.reading.prose import read_as_prose
from itogi.strategies.brief import ProseStrategy

PROMPTS = Path(__file__).parent.parent / "prompts"
# A model known to have fewer parameters than this loses its way in a whole chunk.
FULL_READER = 7e9


async def write_with_model(
    source: Source,
    ledger: Ledger,
    encoder: Encoder,
    gateway: Gateway,
    strategy: Literal["ledger"] | ProseStrategy,
    reading: Reading | None = None,
    own_prompts: Sequence[Path] = (),
    is_raw: bool = False,
) -> Document:
    server, scribe = await gateway.open(), ledger.scribe
    record = Record(scribe.talk, [spot.vector for spot in scribe.spots], encoder)
    prompts = Prompts([*own_prompts, PROMPTS], source.language)
    desk = Desk(source, ledger, record, gateway, prompts, server.tier, is_raw=is_raw)
    if strategy == "ledger":
        reading = reading or _usual_reading(server)
        items = await _keep_ledger(desk, reading)
    else:
        reading = None
        items, strategy = await read_as_prose(desk, strategy)
    run = gateway.account()
    run = run.model_copy(
        update={
            "strategy": strategy,
            "reading": reading,
            "ungrounded": desk.ungrounded,
            "fallbacks": (*run.fallbacks, *_lite_as_fallback(desk)),
        }
    )
    document = as_minutes(source, scribe.talk, items, list(describe(desk.losses, source)))
    return document.model_copy(update={"run": run})


async def _keep_ledger(desk: Desk, reading: Reading) -> list[Item]:
    events = await (read_focused if reading == "focused" else read_in_full)(desk)
    events.sort(key=lambda event: (event.sentences[0], event.is_follow_up))
    items = fold(events, await link_events(desk, events), desk.record)
    return in_order(await close_answered(desk, items))


def _usual_reading(server: Server) -> Reading:
    is_small = (server.models["main"].parameters or FULL_READER) < FULL_READER
    return server.tier.reading or ("focused" if is_small else "full")


def _lite_as_fallback(desk: Desk) -> list[Fallback]:
    gaps = [gap for loss, gap in desk.losses if loss == "unread"]
    return (
        [Fallback(tier="lite", answers=len(gaps), reason=gaps[0].error.told("en"))] if gaps else []
    )
