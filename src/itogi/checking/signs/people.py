"""Is this the person who took the work on, or who said it?"""

from collections.abc import Iterable, Sequence

from itogi.checking.assertion import Doer
from itogi.checking.inquiry import PASSAGE, Inquiry, Part, pairs_shared
from itogi.checking.witness import Kept
from itogi.language.talk import Line


def person_part(inquiry: Inquiry, doer: Doer) -> Part:
    witness, subject, lines = inquiry.witness, inquiry.claim.subject, inquiry.witness.lines
    record, speakers = witness.record, witness.record.talk.speakers
    parts = {word.stem for word in record.analysed(doer.people[0]).sentence.words}

    def is_named(line: Line) -> bool:
        if doer.is_absent:
            return not parts.isdisjoint(word.stem for word in line.sentence.words)
        return not line.people.isdisjoint(doer.people)

    def is_theirs(one: Kept) -> bool:
        owner = one.item.owner or ""
        # The ledger takes a nickname that it does not know for somebody else.
        is_short = owner not in speakers and any(one[:3] == owner[:3] for one in doer.people)
        return (
            owner in doer.people
            or is_short
            or (doer.is_absent and is_named(record.analysed(owner)))
        )

    def spoken(people: Sequence[str]) -> list[int]:
        return [at for at, line in enumerate(lines) if line.sentence.speaker in people]

    def covered(people: Sequence[str]) -> float:
        return witness.share(subject, inquiry.stems(around.intersection(spoken(people))))

    around = set(record.around(inquiry.stating, 2 * PASSAGE))
    others = [one for one in speakers if one not in doer.people]
    own, named = spoken(doer.people), [at for at, line in enumerate(lines) if is_named(line)]
    rival = max(others, key=lambda one: covered([one]), default=None)
    fit = inquiry.found.fit
    signs = {
        "their fit": max(fit[own], default=0) / max(fit.max(), 1e-6),
        "their words": covered(doer.people),
        "another's words": covered([rival]) if rival else 0,
        "their pairs": pairs_shared(inquiry.pairs, witness.pairs_of(own)),
        "others' pairs": pairs_shared(inquiry.pairs, witness.pairs - witness.pairs_of(own)),
        "named near": inquiry.nearest(named)[0] ** 4,
        "there": max(inquiry.nearest([*own, *named])[0], not speakers) ** 2,
    }
    name = doer.people[0]
    if not speakers and not named:
        return Part("person", {}, inquiry.say("no_speakers", name=name), is_checkable=False)
    if not doer.is_owner:
        key = "speaker" if signs["another's words"] > signs["their words"] else "no_speaker"
        said = {f"speaker: {sign}": value for sign, value in signs.items()} | {"speaker": 1}
        return Part("person", said, inquiry.say(key, name=name, other=rival))
    agreeing, theirs = inquiry.item(is_theirs)
    differing, other = inquiry.item(
        lambda one: one.item.owner and one.item.status == "open" and not is_theirs(one)
    )
    unowned, _ = inquiry.item(lambda one: not one.item.owner and one.item.kind == "task")
    taking = _taking(inquiry, own, named)
    signs |= {
        "item agrees": agreeing,
        "item differs": max(differing - max(agreeing, unowned), 0),
        "best item agrees": agreeing > differing,
        "sets the time": inquiry.nearest(inquiry.times_set_by([doer]))[0] ** 2,
        "takes it": taking,
        "another takes it": _taking(inquiry, spoken(others), ()),
        "declines": _taking(inquiry, own, (), acts=("decline",)),
    }
    if other and differing > agreeing:
        complaint = inquiry.say("owner", name=name, other=other.item.owner)
        return Part("person", signs, complaint, other.sentences[:3])
    sentences = theirs.sentences[:2] if theirs and agreeing else ()
    return Part("person", signs, inquiry.say("no_owner", name=name), sentences)


def _taking(
    inquiry: Inquiry,
    own: Iterable[int],
    named: Iterable[int],
    acts: Sequence[str] = ("commit", "accept"),
) -> float:
    spots = inquiry.witness.spots
    forces = [(at, sum(spots[at][f"task.{act}"] for act in acts)) for at in own]
    forces += [(at, spots[at]["task.assign"] + spots[at]["task.ask"]) for at in named]
    return max(
        (force * spots[at]["task"] * inquiry.nearest([at])[0] ** 4 for at, force in forces),
        default=0.0,
    )
