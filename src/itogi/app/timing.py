"""How long a use case took."""

import time
from typing import TypeVar

from itogi.domain.check import Check
from itogi.domain.document import Document

Result = TypeVar("Result", Document, Check)


def timed(result: Result, started: float) -> Result:
    """`started` is a reading of `time.perf_counter`."""
    run = result.run.model_copy(update={"seconds": round(time.perf_counter() - started, 2)})
    return result.model_copy(update={"run": run})
