"""The prose strategies by name."""

from collections.abc import Sequence

from itogi.domain.source import Segment
from itogi.llm.gateway import Gateway
from itogi.strategies.brief import Brief, ProseStrategy, Written
from itogi.strategies.chunks import turns_of
from itogi.strategies.map_reduce import map_reduce, stuff
from itogi.strategies.refine import refine

STRATEGIES = {"stuff": stuff, "map-reduce": map_reduce, "refine": refine}


async def write_prose(
    strategy: ProseStrategy, gateway: Gateway, brief: Brief, segments: Sequence[Segment]
) -> Written:
    return await STRATEGIES[strategy](gateway, brief, turns_of(segments))
