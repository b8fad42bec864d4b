"""Which time phrase, if any, is a task's last agreed deadline."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import compress

from itogi.domain.document import Due
from itogi.language.dates import LIMITS, TimePhrase, resolve
from itogi.minutes.chooser import Chooser, Traits
from itogi.minutes.labels import NEAR
from itogi.minutes.spot import Spot
from itogi.minutes.threads import Thread, profile

SURE = 0.55
# A phrase this surely a deadline, in the very sentence of the task, needs no second opinion.
PLAIN = 0.9
# Any day serves to tell whether two phrases mean the same one.
SOME_MONDAY = date(2024, 1, 1)
JOINTS = ("и", "а", "and")


@dataclass(frozen=True)
class Deadline:
    """With no `time`, it hangs on an event: «до релиза», "before the audit"."""

    spot: Spot
    place: range
    time: TimePhrase | None

    @property
    def chance(self) -> float:
        return float(self.spot.by_word("due")[self.place].mean())

    @property
    def meaning(self) -> object:
        return (self.time and resolve(self.time, SOME_MONDAY)) or self

    def due(self, today: date | None) -> Due:
        words = self.spot.sentence.words
        said = self.spot.sentence.text[words[self.place[0]].start : words[self.place[-1]].end]
        return Due(said=said, date=resolve(self.time, today) if self.time and today else None)


def deadlines_in(spot: Spot) -> Iterator[Deadline]:
    coming = [time for time in spot.line.times if not time.is_past]
    # In «завтра сбегаю, до обеда» the hour belongs to the day, and is no deadline of its own.
    days = [time for time in coming if time.names_a_day]
    yield from (Deadline(spot, time.place, time) for time in days or coming)
    words, run = spot.sentence.words, list[int]()
    timed = {at for time in spot.line.times for at in time.place}
    for at, chance in enumerate([*spot.by_word("due"), 0]):
        if chance > 0.4 and not words[at].is_mark:
            run.append(at)
            continue
        if len(run) > 1 and not timed.intersection(run):
            yield Deadline(spot, range(run[0], at), None)
        run = []


def deadline_candidates(
    spots: Sequence[Spot], thread: Thread, owner: str | None, others: frozenset[Spot]
) -> tuple[list[Deadline], list[Traits]]:
    """`others` are the sentences of all tasks."""
    gaps: dict[Spot, int] = {}
    for member in thread.spots:
        for spot in spots[max(member.number - 1, 0) : member.number + 4]:
            gap = spot.number - member.number
            gaps[spot] = min(gap, gaps.get(spot, gap), key=abs)
    found = [
        one for spot in sorted(gaps, key=lambda spot: spot.number) for one in deadlines_in(spot)
    ]
    force = [one.chance * (0.3 if gaps[one.spot] else 1) for one in found]
    meanings = [one.meaning for one in found]
    stems = thread.lead.line.stems | thread.spots[0].line.stems
    described = []
    for at, deadline in enumerate(found):
        spot, place, words = deadline.spot, deadline.place, deadline.spot.sentence.words
        rivals = [other for other in range(len(found)) if meanings[other] != meanings[at]]
        subject = [near for near, word in enumerate(words) if word.root in stems]
        clause = words[max(place.start - 2, 0) : place.stop + 3]
        described.append(
            profile(spot, "task")
            | {
                "chance": deadline.chance,
                "log chance": math.log(deadline.chance + 1e-3) / 3,
                "in statement": float(spot.by_word("task")[place].mean()),
                "member": gaps[spot] == 0,
                "presence": thread.presence.get(spot, 0),
                "number": bool(deadline.time and set(deadline.time.shape) <= set("pn")),
                "gap": gaps[spot],
                "other task's": spot in others and gaps[spot] != 0,
                "by owner": spot.sentence.speaker == owner,
                "no owner": owner is None,
                "names owner": any(owner in name.people for name in spot.line.names),
                "late": spot.number > thread.spots[0].number + NEAR,
                "later rival": max((force[other] for other in rivals if other > at), default=0),
                "earlier rival": max((force[other] for other in rivals if other < at), default=0),
                "rival in sentence": any(found[other].spot is spot for other in rivals),
                "near subject": max(
                    (1 / (1 + abs(near - place.start)) for near in subject), default=0
                ),
                "negated": any(word.form in ("не", "not") or "n't" in word.form for word in clause),
                "from": words[place.start].form in ("с", "со", "from"),
                "limit": words[place.start].form in LIMITS,
                "passage timed": any(
                    one.spot.number - thread.spots[0].number <= NEAR for one in found
                ),
                "event": deadline.time is None,
                "names a day": bool(deadline.time and deadline.time.names_a_day),
                "dated": meanings[at] is not deadline,
            }
        )
    return found, described


def _is_anothers(deadline: Deadline, thread: Thread, others: frozenset[Spot]) -> bool:
    """In a recap such as «регресс до пятницы, и инструкция тоже на тебе», each half has its own."""
    spot, words = deadline.spot, deadline.spot.sentence.words
    joints = (
        at for at in range(1, len(words)) if words[at - 1].text == "," and words[at].form in JOINTS
    )
    if not (joint := next(joints, 0)):
        return False
    first, second = (
        spot.line.stems & {word.root for word in half} for half in (words[:joint], words[joint:])
    )
    dated, other = (first, second) if deadline.place.start < joint else (second, first)
    subject = frozenset().union(*(one.line.stems for one in thread.spots if one is not spot))
    names_another = any(dated & one.line.stems for one in others if one not in thread.presence)
    return names_another and bool(other & subject) and not dated & subject


def choose_deadline(
    spots: Sequence[Spot],
    thread: Thread,
    owner: str | None,
    others: frozenset[Spot],
    chooser: Chooser,
) -> Deadline | None:
    found, traits = deadline_candidates(spots, thread, owner, others)
    own = [not _is_anothers(one, thread, others) for one in found]
    found, chances = list(compress(found, own)), chooser.weigh(list(compress(traits, own)))
    is_plain = any(one.chance > PLAIN and one.spot is thread.lead for one in found)
    if sum(chances) < SURE and not is_plain:
        return None

    def support(at: int) -> tuple[float, float]:
        """A day said twice is one choice, not two rivals."""
        pairs = zip(found, chances, strict=True)
        return sum(chance for one, chance in pairs if one.meaning == found[at].meaning), chances[at]

    return found[max(range(len(found)), key=support)]
