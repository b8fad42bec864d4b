"""What routes take from a request, for the API and the pages alike."""

from collections.abc import AsyncIterator
from typing import Annotated

from fastapi import Depends, Path, Query, Request

from itogi.jobs.desk import Desk
from itogi.workspace.space import Workspace


async def _desk(request: Request) -> Desk:
    desk: Desk = request.app.state.desk
    return desk


async def _workspace(request: Request) -> Workspace:
    return (await _desk(request)).workspace


async def _in_turn(request: Request) -> AsyncIterator[None]:
    async with request.app.state.model_turns:
        yield


# For a route that may wait minutes for a model. Unchecked, those would take all of the threads.
WAITS_FOR_MODEL = [Depends(_in_turn)]
TheDesk = Annotated[Desk, Depends(_desk)]
TheWorkspace = Annotated[Workspace, Depends(_workspace)]
Id = Annotated[str, Path(pattern="^[0-9a-f]{8}$")]
LinkId = Annotated[str, Path(pattern="^[0-9a-f]{10}$")]
PageNumber = Annotated[int, Query(ge=1, le=1_000_000)]
