"""Recorded votes: the printed count settles them, so they are read by rule."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from itogi.domain.document import Item
from itogi.language.sentences import quote
from itogi.language.tallies import Tally, tally_in
from itogi.minutes.spot import Spot

PUTTING = re.compile(
    r"\b(?:став(?:ится|ятся|лю|им)\s+на\s+голосование|на\s+голосование\s+став(?:ится|лю|им)"
    r"|(?:нам\s+)?(?:необходимо|надо|нужно)(?=\s+принять)|голосуем(?:\s+за)?)\b[:,]?\s*",
    re.IGNORECASE,
)
PUT_AROUND = re.compile(r"\b(став(?:лю|им)) (.{1,300}?) на голосование", re.IGNORECASE)
PROCEDURE = re.compile(r"режим|результат|прошу голосовать|кто за|кто без карточки", re.IGNORECASE)
ADDRESS = re.compile(
    r"^(?:(?:(?:уважаемые )?(?:коллеги|депутаты)|\d+-й вопрос|итак|пожалуйста|тогда), )+", re.I
)
TITLE = re.compile(r'["«]Об? [^.]{10,400}["»]')
ANNOUNCED = re.compile(r"принят|принима|отклон", re.IGNORECASE)
READING = re.compile(r"во? (?:первом|втором|третьем) чтении")
MARKS = " ,.:!"
# In sentences: how far before its count a motion is put, and its bill named.
MOTION_REACH, TITLE_REACH = 25, 400
UNPUT_REACH = 6
# Words that stand for the bill under discussion.
THE_BILL = re.compile(
    r"законопроект|проект(?:а)? (?:постановления|заявления|(?:федерального )?закона)|поправ", re.I
)


@dataclass(frozen=True)
class Vote:
    """The sentences from the motion to the chair's announcement, and what they decide."""

    numbers: range
    item: Item | None


def find_votes(spots: Sequence[Spot]) -> Iterator[Vote]:
    free = 0
    for count in spots:
        if (tally := tally_in(count.sentence.text)) is None:
            continue
        before = spots[max(count.number - MOTION_REACH, free) : count.number]
        motion = _motion(before, count) if tally.result else None
        announced = [
            spot
            for spot in spots[count.number + 1 : count.number + 2]
            if spot.sentence.turn == count.sentence.turn
            and ANNOUNCED.search(spot.sentence.text)
            and not PUTTING.search(_said(spot))
        ]
        free = count.number + 1 + len(announced)
        named = motion or (_bill_named(spots, count, count) if tally.result else None)
        item = _decision(spots, named, count, tally, announced) if named else None
        yield Vote(range((motion or count).number, free), item)


def _said(spot: Spot) -> str:
    """«Ставлю проект на голосование» in the word order of «ставлю на голосование проект»."""
    return PUT_AROUND.sub(r"\1 на голосование \2", spot.sentence.text)


def _motion(before: Sequence[Spot], count: Spot) -> Spot | None:
    """What was put to the vote; failing those words, what the chair last said of substance."""
    said = [
        spot
        for spot in reversed(before)
        if spot.sentence.speaker == count.sentence.speaker
        and spot.line.stems
        and PUTTING.sub("", spot.sentence.text).strip(MARKS)
    ]
    put = (spot for spot in said if PUTTING.search(_said(spot)))
    own = (
        spot
        for spot in said
        if spot.sentence.turn == count.sentence.turn
        and not PROCEDURE.search(spot.sentence.text)
        and count.number - spot.number <= UNPUT_REACH
        and not spot.sentence.text.endswith("?")
    )
    return next(put, None) or next(own, None)


def _bill_named(spots: Sequence[Spot], before: Spot, count: Spot) -> Spot | None:
    """Where the chair last gave a bill's title, other than in putting an earlier vote."""
    for spot in reversed(spots[max(before.number - TITLE_REACH, 0) : before.number]):
        is_chair = spot.sentence.speaker == count.sentence.speaker
        if is_chair and TITLE.search(spot.sentence.text) and not PUTTING.search(_said(spot)):
            return spot
    return None


def _decision(
    spots: Sequence[Spot], motion: Spot, count: Spot, tally: Tally, announced: Sequence[Spot]
) -> Item:
    lead, *rest = PUTTING.split(_said(motion), maxsplit=1)
    subject = ADDRESS.sub("", "".join(rest).strip(MARKS) or lead.strip(MARKS))
    quoted = [motion, count, *announced]
    is_untitled = THE_BILL.search(subject) and not TITLE.search(subject)
    if is_untitled and (bill := _bill_named(spots, motion, count)):
        subject, quoted = f"{subject} ({TITLE.findall(bill.sentence.text)[0]})", [*quoted, bill]
    reading = READING.search(" ".join(spot.sentence.text for spot in announced))
    stage = f" {reading[0]}" if reading and not READING.search(subject) else ""
    counts = ", ".join(f"{side} — {number}" for side, number in tally.counts)
    return Item(
        id="",
        kind="decision",
        text=f"{str(tally.result).capitalize()}{stage}: {subject}; {counts}",
        evidence=tuple(quote(piece) for spot in quoted for piece in spot.sentence.pieces),
    )
