"""Fold a thread's events, in time order, into the state in which the meeting left it."""

import math
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from itogi.domain.document import Status
from itogi.language.talk import Talk, looseness
from itogi.minutes.chooser import Chooser, Traits, prefixed
from itogi.minutes.forms import form_traits, is_report
from itogi.minutes.labels import ACTS, ASIDES, CLOSING_ACTS, NEAR, RAISING_ACTS, SUMMARIZED
from itogi.minutes.spot import Spot
from itogi.minutes.statements import Statement
from itogi.minutes.threads import Thread, peak_profile, profile

# The state that an act leaves its item in. Other acts change nothing.
OUTCOMES: dict[str, Status] = {
    "task.commit": "open",
    "task.accept": "open",
    "task.assign": "open",
    "task.decline": "cancelled",
    "task.cancel": "cancelled",
    "task.done": "done",
    "decision.decide": "open",
    "decision.agree": "open",
    "decision.reject": "cancelled",
    "decision.reverse": "superseded",
    "question.unknown": "open",
    "question.answer": "answered",
}
# The least chance at which an item is kept: about where F1 peaks in cross-validation.
STANDS = {"task": 0.4, "decision": 0.35, "question": 0.35, "fact": 0.35}
CLEAR_ACT, SURE_ACT = 0.3, 0.85
SLIGHT_DOUBT = 0.2
FEW_TASKS = 3
# What is left of the chance of a task that nobody asked for or promised.
REPORTED = 0.2
RIVALS_IN_REACH = 150


@dataclass(frozen=True)
class Event:
    act: str
    spot: Spot


def events(thread: Thread) -> Iterator[Event]:
    kind, ending = thread.kind, thread.ending
    for spot in thread.spots:
        act = max(ACTS[kind], key=lambda act: thread.chance(spot, act))
        # An answer can pass for a plain remark; sharing the question's words gives it away.
        is_answer = act == "answer" and len(spot.line.stems & thread.spots[0].line.stems) > 1
        if is_answer or thread.chance(spot, act) >= CLEAR_ACT:
            yield Event(f"{kind}.{act}", spot)
    if ending:
        acts = ["reverse"] if kind == "decision" else CLOSING_ACTS[kind]
        yield Event(max((f"{kind}.{act}" for act in acts), key=ending.__getitem__), ending)


def fold(history: Iterable[Event]) -> Status:
    status: Status = "open"
    for event in history:
        status = OUTCOMES.get(event.act, status)
    return status


def standing_chances(
    talk: Talk, spots: Sequence[Spot], threads: Sequence[Thread], chooser: Chooser
) -> dict[Thread, float]:
    described = zip(threads, standing_traits(talk, spots, threads), strict=True)
    return {
        thread: chooser.weigh([traits])[0] * (REPORTED if _only_reports(thread, talk) else 1)
        for thread, traits in described
    }


def _only_reports(thread: Thread, talk: Talk) -> bool:
    acting = (spot for spot in thread.spots if spot is thread.lead or spot["task"] >= 0.5)
    return thread.kind == "task" and all(is_report(spot, talk.language) for spot in acting)


def reconcile(chances: Mapping[Thread, float]) -> dict[Thread, Status]:
    """The threads that are real items, each with its final status."""
    settled: dict[Thread, Status] = {}
    for thread, chance in chances.items():
        status = fold(events(thread))
        if plain := _plain_outcome(thread, status):
            settled[thread] = plain
        elif chance >= STANDS[thread.kind]:
            settled[thread] = "open"
        elif thread.most(*RAISING_ACTS[thread.kind]) >= CLEAR_ACT:
            if status != "open":
                settled[thread] = status
            elif thread.kind == "task" and thread.doubt >= 2 * SLIGHT_DOUBT:
                settled[thread] = _how_ended(thread, thread.spots[-1])
    return settled


def runners_up(
    talk: Talk, chances: Mapping[Thread, float], settled: Collection[Thread]
) -> list[Thread]:
    """In loose talk every task is doubtful. Where few pass, half of the next best are real."""
    if looseness(talk) < 0.5:
        return []
    best = sorted(chances, key=chances.__getitem__, reverse=True)[:FEW_TASKS]
    return [
        one
        for one in best
        if one.kind == "task" and one not in settled and chances[one] >= STANDS["task"] / 2
    ]


def _plain_outcome(thread: Thread, folded: Status) -> Status | None:
    """Where the events speak clearly, their order settles the matter and no chooser is asked."""
    if thread.kind != "task":
        return "open" if folded == "open" and _is_put_off(thread) else None
    if thread.most(*RAISING_ACTS["task"]) < CLEAR_ACT:
        return None
    closers = [spot for spot in thread.spots[1:] if _calls_off(thread, spot)]
    closer = closers[-1] if closers else thread.ending
    if closer is None:
        return None
    takers = [
        spot
        for spot in thread.spots
        if spot.number > closer.number
        and spot.line.stems
        and min(spot["task.stands"], thread.chance(spot, "accept", "commit")) > 2 * CLEAR_ACT
    ]
    if any(spot.sentence.speaker != closer.sentence.speaker for spot in takers):
        return "open"
    is_final = all(
        spot["task.stands"] < 0.5 for spot in thread.spots if spot.number > closer.number
    )
    return _how_ended(thread, closer) if closers and is_final else None


def _calls_off(thread: Thread, spot: Spot) -> bool:
    """Clearly by itself, or less clearly but met with "all right, I won't"."""
    closing, declining = thread.chance(spot, "cancel", "done"), thread.chance(spot, "decline")
    replies = (
        thread.chance(one, "decline") for one in thread.spots if one.number == spot.number + 1
    )
    support = closing + max(declining, *replies, 0)
    return closing > max(declining, CLEAR_ACT) and min(spot["task"], support) > 2 * CLEAR_ACT


def _how_ended(thread: Thread, closer: Spot) -> Status:
    return OUTCOMES[
        max((f"{thread.kind}.{act}" for act in CLOSING_ACTS[thread.kind]), key=closer.__getitem__)
    ]


def _is_put_off(thread: Thread) -> bool:
    """Asked, met with "I don't know", and not answered since: open, whatever was hoped for."""
    is_asked = thread.kind == "question" and thread.most("ask") > SURE_ACT
    return is_asked and thread.most("unknown") > SURE_ACT and thread.doubt < SLIGHT_DOUBT


def standing_traits(talk: Talk, spots: Sequence[Spot], threads: Sequence[Thread]) -> list[Traits]:
    """For threads of one kind: what tells whether each is a real item that stands at the end."""
    stems = [frozenset().union(*(spot.line.stems for spot in one.spots)) for one in threads]
    leads = [one.lead for one in threads]
    strengths = [one.strength for one in threads]
    kept = [_summarized(one) for one in threads]
    loose, most_kept, described = looseness(talk), max(kept, default=0), []
    for at, thread in enumerate(threads):
        reach = range(max(at - RIVALS_IN_REACH, 0), min(at + RIVALS_IN_REACH, len(threads)))
        rivals = [other for other in reach if strengths[other] > strengths[at]]
        overlaps = (talk.weigh(stems[at] & stems[other]) for other in rivals)
        gaps = (abs(leads[at].number - leads[other].number) for other in rivals)
        cosines = (float(leads[at].vector @ leads[other].vector) for other in rivals)
        described.append(
            _own_traits(thread, spots)
            | _form(thread, talk)
            | {
                "subject": math.log1p(talk.weigh(stems[at])),
                "rival overlap": max(overlaps, default=0) / (talk.weigh(stems[at]) + 1),
                "rival near": 1 / min(gaps, default=100),
                "rival cosine": max(cosines, default=0),
                "loose": loose,
                "loose kept": loose * kept[at],
                "loose other kept": loose * (most_kept - kept[at]),
                "loose total": loose * sum(sorted(thread.presence.values())[-4:]),
                "loose rank": loose * math.log1p(len(rivals)),
            }
        )
    return described


def _summarized(thread: Thread) -> float:
    label = SUMMARIZED.get(thread.kind)
    return max(spot[label] for spot in thread.spots) if label else 0


def _form(thread: Thread, talk: Talk) -> Traits:
    """That of the sentence most likely to raise the item."""
    raising = max(thread.spots, key=lambda spot: thread.chance(spot, *RAISING_ACTS[thread.kind]))
    return prefixed("form", form_traits(Statement(raising, thread.kind, talk.language)))


def _own_traits(thread: Thread, spots: Sequence[Spot]) -> Traits:
    kind, members, lead = thread.kind, thread.spots, thread.lead
    last = next((spot for spot in reversed(members) if thread.presence[spot] > 0.4), members[-1])
    closing = {spot: thread.chance(spot, *CLOSING_ACTS[kind]) for spot in members}
    late = [spot for spot in members if spot.number > members[0].number + NEAR]
    following = spots[lead.number + 1 : lead.number + NEAR]
    strength = min(max(thread.strength, 1e-3), 1 - 1e-3)
    total = sum(spot[kind] for spot in members)
    return {
        **prefixed("most", peak_profile(thread)),
        **prefixed("lead", profile(lead, kind)),
        **prefixed("last", profile(last, kind, thread.presence[last])),
        **{label: lead[label] for label in (*ASIDES, *ACTS, "clear")},
        "clearest": max(spot["clear"] for spot in members),
        "odds": math.log(strength / (1 - strength)) / 3,
        "total": math.log1p(total),
        "share standing": sum(spot[f"{kind}.stands"] for spot in members) / total,
        "size": math.log(len(members)),
        "speakers": min(len({spot.sentence.speaker for spot in members}), 3),
        "folds closed": fold(events(thread)) != "open",
        "doubt": thread.doubt,
        "closed late": max((closing[spot] for spot in late), default=0),
        "closed last": closing[last],
        "returns": bool(late),
        "closed nearby": max(
            (
                spot[kind] * spot[f"{kind}.{act}"]
                for spot in following
                for act in CLOSING_ACTS[kind]
            ),
            default=0,
        ),
        "timed": any(spot.line.times for spot in members),
        "numbers": math.log1p(len(lead.line.numbers)),
    }
