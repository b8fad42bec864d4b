"""Gather the sentences that speak of one item, however far apart they are."""

from collections import defaultdict
from collections.abc import Sequence

from itogi.domain.document import Kind
from itogi.language.polarity import negations
from itogi.language.talk import Talk
from itogi.minutes.chooser import Choosers
from itogi.minutes.echoes import gather_echoes
from itogi.minutes.labels import CLOSING_ACTS, RAISING_ACTS
from itogi.minutes.passages import LIKELY, find_passages, likeliest_group
from itogi.minutes.returns import returns, taken_after
from itogi.minutes.spot import Spot
from itogi.minutes.threads import Thread

FAINT = 0.3
REPLY_REACH = 3


def link(talk: Talk, spots: Sequence[Spot], kind: Kind, choosers: Choosers) -> list[Thread]:
    passages = find_passages(talk, spots, kind, choosers["passage"])
    threads = _join_passages(talk, spots, kind, passages, choosers)
    return gather_echoes(talk, threads) if kind == "decision" else threads


def _join_passages(
    talk: Talk, spots: Sequence[Spot], kind: Kind, passages: Sequence[Thread], choosers: Choosers
) -> list[Thread]:
    members: list[dict[Spot, float]] = []
    doubts: dict[int, float] = defaultdict(float)
    endings: dict[int, Spot] = {}
    home: dict[Thread, int] = {}
    last_return: Thread | None = None
    for passage, others, traits in returns(talk, spots, kind, passages):
        groups, plausible = [home[other] for other in others], _may_end(talk, spots, passage)
        ends = [chance * plausible for chance in choosers["ending"].weigh(traits)]
        for group, chance in zip(groups, ends, strict=True):
            doubts[group] += chance * (1 - doubts[group])
        if ended := likeliest_group(groups, ends):
            endings[ended[0]] = max(
                passage.spots, key=lambda spot: passage.chance(spot, *CLOSING_ACTS[kind])
            )
        peak = max(passage.presence.values())
        joined = likeliest_group(groups, choosers["return"].weigh(traits))
        if not plausible and passage.kind == "task" and passage.closing() > FAINT and peak < FAINT:
            # It would join only to close the task, which it gives no ground for.
            joined = None
        if not joined and last_return and _only_settles(passage, last_return):
            joined = home[last_return], peak
        # What reverses a decision is often a new decision too, and so needs a thread of its own.
        if joined and not (ended and kind == "decision"):
            # Being linked is itself evidence that the passage is about the item.
            home[passage], lift, last_return = joined[0], max(joined[1] / peak, 1), passage
            members[joined[0]] |= {spot: lift * chance for spot, chance in passage.presence.items()}
        elif peak >= LIKELY:
            home[passage] = len(members)
            members.append(dict(passage.presence))
    return [
        Thread(kind, presence, doubts[at], endings.get(at)) for at, presence in enumerate(members)
    ]


def _may_end(talk: Talk, spots: Sequence[Spot], passage: Thread) -> float:
    """Dropping a live task is grave: a faint remark must deny something or speak of the past."""
    if passage.kind != "task":
        return bool(CLOSING_ACTS[passage.kind])
    words = [word for spot in passage.spots for word in spot.sentence.words]
    is_past = any("past" in word.tags or word.form.endswith(("ed", "already")) for word in words)
    is_denied = any(True for _ in negations(words, talk.language))
    if passage.lead["task"] < FAINT and not is_past and not is_denied:
        return 0
    return 1 - taken_after(spots, passage)


def _only_settles(passage: Thread, before: Thread) -> bool:
    """A bare date or "I'll take it" belongs to the task that has just come up again."""
    is_reply = 0 < passage.spots[0].number - before.spots[-1].number <= REPLY_REACH
    is_bare = passage.kind == "task" and passage.most(*RAISING_ACTS["task"]) < FAINT
    return is_reply and is_bare and passage.most("due", "accept") > FAINT
