"""Does this figure or time belong to the claim's subject, or to something else?"""

from collections.abc import Iterable
from dataclasses import replace
from decimal import Decimal

from itogi.checking.assertion import When
from itogi.checking.inquiry import Inquiry, Part
from itogi.checking.witness import Kept
from itogi.grounding.claims import Claim, words_beside
from itogi.language.numerals import write_number


def figure_part(inquiry: Inquiry, figure: Claim) -> Part:
    witness, lines, language = inquiry.witness, inquiry.witness.lines, inquiry.witness.language
    having = [at for at, line in enumerate(lines) if figure.is_in(line)]
    value = Decimal(figure.text)

    def has_unit(at: int) -> bool:
        words = lines[at].sentence.words
        return any(
            figure.beside & words_beside(words, number.place, language)
            for number in lines[at].numbers
            if number.value == value
        )

    def has(one: Kept) -> bool:
        return figure.is_in(one.text.line)

    counting = [at for at, line in enumerate(lines) if line.numbers]
    nearness, place = inquiry.nearest(having)
    rivals = [at for at in counting if at not in having]
    agreeing, _ = inquiry.item(lambda one: one.item.status == "open" and has(one))
    differing, other = inquiry.item(lambda one: one.text.line.numbers and not has(one))
    after = range(place[0] + 1, min(place[0] + 4, len(lines))) if place else ()
    standing = [one for one in witness.kept if one.item.status == "open"]
    is_kept = any(map(has, standing))
    signs = {
        "nearness": nearness**2,
        "clause": _clause_lead(
            inquiry,
            [
                (at, number.place, figure.is_in(replace(lines[at], numbers=(number,))))
                for at in counting
                for number in lines[at].numbers
            ],
        ),
        "own fit": max(inquiry.found.fit[having], default=0) / max(inquiry.found.fit.max(), 1e-6),
        "rival nearer": max(inquiry.nearest(rivals)[0] - nearness, 0),
        "same unit": inquiry.nearest(filter(has_unit, having))[0],
        "item agrees": agreeing,
        "item differs": max(differing - agreeing, 0),
        "rival at the best": inquiry.found.best in rivals,
        "kept there": any(has(one) and place[0] in one.sentences for one in standing if place),
        "left out": not is_kept and differing > 0,
        "corrected": max(
            (witness.spots[at]["fact"] * witness.spots[at]["fact.correct"] for at in after),
            default=0,
        ),
    }
    complaint = inquiry.say(
        "figure" if having else "no_figure", figure=write_number(value, language)
    )
    signs["corrected"] *= not signs["kept there"]
    rival = other.sentences[:1] if other and differing > agreeing else ()
    return Part("figure", signs, complaint, (*rival, *place), is_refuted=not having)


def deadline_part(inquiry: Inquiry, time: When) -> Part:
    times = inquiry.witness.times
    having = [at for at, said in times.items() if any(map(time.agrees_with, said))]
    nearness, place = inquiry.nearest(having)
    rivalry, rival = inquiry.nearest(at for at in times if at not in having)

    def agrees(one: Kept) -> bool:
        return any(map(time.agrees_with, one.due))

    agreeing, _ = inquiry.item(agrees)
    differing, other = inquiry.item(
        lambda one: one.item.due and one.item.status == "open" and not agrees(one)
    )
    hours = frozenset[str]().union(*(one.hours for at in place for one in times[at]))
    undated, _ = inquiry.item(lambda one: not one.item.due and one.item.status == "open")
    spots, later = inquiry.witness.spots, [at for at in times if at > max(place, default=0)]
    signs = {
        "nearness": nearness**4,
        "clause": _clause_lead(
            inquiry,
            [(at, one.place, time.agrees_with(one)) for at, said in times.items() for one in said],
        ),
        "moved later": max(
            (
                spots[at]["task"] * spots[at]["task.due"] * inquiry.nearest([at])[0] ** 4
                for at in later
                if at not in having
            ),
            default=0,
        ),
        "own fit": max(inquiry.found.fit[having], default=0) / max(inquiry.found.fit.max(), 1e-6),
        "rival nearer": max(rivalry - nearness, 0),
        "item agrees": agreeing,
        "item differs": max(differing - max(agreeing, undated), 0),
        "best item agrees": agreeing > differing,
        "another item's": agreeing <= differing and any(map(agrees, inquiry.witness.kept)),
        "its owner says it": inquiry.nearest(inquiry.times_set_by(inquiry.claim.doers))[0] ** 2,
        "other hour": bool(time.hours and hours and time.hours.isdisjoint(hours)),
    }
    is_spoken_so = any(one.is_calendar for at in rival for one in times[at])
    if time.is_calendar and rival and not (inquiry.witness.today or having or is_spoken_so):
        return Part("deadline", {}, inquiry.say("undated", time=time.text), rival, False)
    if other and other.item.due and differing > agreeing:
        complaint = inquiry.say("deadline", time=time.text, other=other.item.due.said)
        dated = tuple(at for at in other.sentences if at in times)
        place = dated[:2]
    else:
        complaint, place = inquiry.say("no_deadline", time=time.text), place or rival
    signs["absent"] = not having
    fit, best = inquiry.item(lambda one: True)
    if not inquiry.claim.is_work and not (fit and best and best.item.kind == "task"):
        kept = ("nearness", "clause", "own fit", "absent")
        signs = {f"mention: {name}": signs[name] for name in kept} | {"mention": 1}
    is_exact = bool(time.day) or any(letter == "w" for letter, _ in time.marks)
    is_exact |= time.is_calendar and len(time.marks) > 1
    return Part("deadline", signs, complaint, place, is_refuted=is_exact and not having)


def _clause_lead(inquiry: Inquiry, places: Iterable[tuple[int, range, bool]]) -> float:
    """How much more of the subject stands by the claim's value than by any other value."""
    shares = {True: 0.0, False: 0.0}
    for at, place, is_own in places:
        stems = inquiry.witness.clause_stems(at, place)
        share = inquiry.witness.share(inquiry.claim.subject, stems)
        shares[is_own] = max(shares[is_own], share)
    return shares[True] - shares[False]
