"""A fake model that can be held in the middle of a job, and meetings that ask it several things."""

import json
import threading
from collections import Counter

from tests.minutes.reading.test_focused import editor

ROOMS = "north south east west upper lower garden river".split()


def meeting(number):
    """No two of them put the same question to a model."""
    where = f"{ROOMS[number % len(ROOMS)]} wing of house {number + 100}"
    return f"""
Ann: The boiler in the {where} is leaking again.
Bob: Yeah, I'll get a plumber to look at it by Friday.
Ann: And we've decided we won't print the menus for the {where} if they cost more than 40 pounds.
Bob: Agreed.
Ann: The windows in the {where} are filthy, somebody should deal with them.
Cleo: Okay, so I'll, um, I'll have them washed tomorrow.
Bob: I guess I could, like, order the new chairs for the {where} by Monday.
Ann: The lift in the {where} is stuck.
Cleo: I'll call the engineer about it today.
Ann: The gate of the {where} will not lock.
Bob: I'll take it to the locksmith on Thursday.
""".strip()


class HeldModel:
    """It answers `after` calls, and then holds the next until `release`."""

    def __init__(self, server, after):
        self.is_holding, self._released = threading.Event(), threading.Event()
        self.answered, self._after, self._reply = Counter(), after, editor()
        self._lock = threading.Lock()
        server.reply = self._answer

    def release(self):
        self._released.set()

    @property
    def repeated(self):
        return [one for one, count in self.answered.items() if count > 1]

    def _answer(self, request):
        with self._lock:
            is_held = self.answered.total() >= self._after and not self.is_holding.is_set()
            if is_held:
                self.is_holding.set()
            else:
                self.answered[json.dumps(request.body["messages"])] += 1
        if is_held:
            self._released.wait(120)
        return self._reply(request) if request.task else "No."
