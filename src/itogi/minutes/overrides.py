"""Where a rule is sure of what a sentence does, it overrides the spotter's scores."""

import re
from collections.abc import Sequence
from dataclasses import replace

from itogi.language.floor import handovers
from itogi.language.unmeant import unmeant
from itogi.language.words import fold_phrase
from itogi.minutes.labels import ACTS
from itogi.minutes.spot import FAINTEST, Spot
from itogi.minutes.votes import Vote

NEEDLESS = re.compile(
    r"\bno need (?:to|for)\b|\b(?:don't|doesn't|no longer) need to\b"
    r"|\bне (?:надо|нужно)(?:[,.]|$)|\bуже не (?:надо|нужно)\b"
)
ALREADY = re.compile(r"\b(?:already|yesterday|вчера)\b|\bуже\b(?! не)")
AGREED = re.compile(r"(?:(?:yes|okay|да|хорошо),? )?(?:agreed|решено|принято)[.!]?")
TAKING_ON = ("commit", "accept", "ask", "assign", "due")
SURE = 0.9


def overridden(spots: Sequence[Spot], votes: Sequence[Vote]) -> list[Spot]:
    sentences = [spot.sentence for spot in spots]
    asides = dict.fromkeys(unmeant(sentences), "aside.quoted")
    asides |= dict.fromkeys(handovers(sentences), "aside.chat")
    asides |= {number: "aside.chat" for vote in votes for number in vote.numbers}
    return [
        _as_aside(spot, asides[spot.number])
        if spot.number in asides
        else _if_agreed(_if_called_off(spot), following)
        for spot, following in zip(spots, [*spots[1:], *spots[-1:]], strict=True)
    ]


def _as_aside(spot: Spot, label: str) -> Spot:
    """Scored so that no item is made of it."""
    return replace(spot, scores=dict.fromkeys(spot.scores, FAINTEST) | {label: 1.0})


def _if_agreed(spot: Spot, following: Spot) -> Spot:
    """A likely decision that somebody else meets with a bare "Agreed" is one."""
    is_reply = following.sentence.speaker != spot.sentence.speaker
    is_likely = spot["decision"] > max(0.5, spot["task"]) and len(spot.line.stems) > 1
    if not (is_reply and is_likely and AGREED.fullmatch(fold_phrase(following.sentence.text))):
        return spot
    labels = ("decision", "decision.decide", "decision.stands")
    return replace(spot, scores=spot.scores | {one: max(spot[one], SURE) for one in labels})


def _if_called_off(spot: Spot) -> Spot:
    """«Продлевать не надо» ends a task, unless its sentence goes on to set one."""
    if spot["task"] < 0.5 or sum(spot[f"task.{act}"] for act in TAKING_ON) > 0.5:
        return spot
    text = fold_phrase(spot.sentence.text)
    if not NEEDLESS.search(text) or text.endswith("?"):
        return spot
    act = "done" if ALREADY.search(text) else "cancel"
    acts = {f"task.{one}": SURE if one == act else FAINTEST for one in ACTS["task"]}
    return replace(spot, scores=spot.scores | acts | {"task.stands": 1 - SURE})
