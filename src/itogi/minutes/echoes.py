"""Gather a decision that is never stated outright, but settles over several mentions."""

from collections.abc import Sequence
from dataclasses import replace

from itogi.language.talk import Talk
from itogi.minutes.threads import Thread

# A thread this sure is a decision by itself: it neither needs echoes nor is one.
OUTRIGHT = 0.7
SAME_SUBJECT = 0.35
# In sentences, about two hours of talk.
REACH = 1500


def gather_echoes(talk: Talk, threads: Sequence[Thread]) -> list[Thread]:
    """Each unsure thread takes in the weaker ones on its subject."""

    def is_unsure(thread: Thread) -> bool:
        return thread.lead[thread.kind] < OUTRIGHT and thread.ending is None

    gathered = [thread for thread in threads if not is_unsure(thread)]
    waiting = sorted(filter(is_unsure, threads), key=lambda thread: thread.strength)
    while waiting:
        head = waiting.pop()
        presence, rest = dict(head.presence), []
        for other in waiting:
            shared = head.lead.line.stems & other.lead.line.stems
            if (
                abs(head.lead.number - other.lead.number) < REACH
                and talk.weigh(shared) > SAME_SUBJECT
            ):
                presence |= other.presence
            else:
                rest.append(other)
        gathered.append(replace(head, presence=presence))
        waiting = rest
    return sorted(gathered, key=lambda thread: thread.spots[0].number)
