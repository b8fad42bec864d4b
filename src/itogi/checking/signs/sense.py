"""Is the thing said at all, is it turned round, and does it still stand?"""

from collections.abc import Sequence

from itogi.checking.cues import is_cue
from itogi.checking.inquiry import PASSAGE, Inquiry, Part, pairs_shared
from itogi.checking.witness import Kept, Witness
from itogi.grounding.support import drops_a_denial
from itogi.language.polarity import negations, polarities
from itogi.language.words import Word
from itogi.writers.captions import captions

PLAIN_WORDS, RAMP_WORDS = 11, 6
NEAR_ENOUGH = 0.75
MOST_WORDS_NAMED, OPENING_WORDS = 3, 5


def subject_part(inquiry: Inquiry) -> Part:
    witness, subject, language = inquiry.witness, inquiry.claim.subject, inquiry.witness.language
    record, words = witness.record, inquiry.claim.line.sentence.words
    around = sorted(record.around(inquiry.stating, PASSAGE))
    said = [word for number in around for word in witness.lines[number].sentence.words]
    unseen = subject.stems - record.talk.rarity.keys()
    lost = [one for one in inquiry.claim.names if not any(map(one.is_in, witness.lines))]
    causes = {word.form for word in words if is_cue(word, "causes", language)}
    signs = {
        "fit": float(inquiry.found.fit.max()),
        "meaning": float((record.vectors @ subject.vector).max()),
        "item": max(inquiry.found.items.values(), default=0),
        "in the passage": witness.share(subject, inquiry.stems(around)),
        "in the source": witness.share(subject, subject.stems - unseen),
        "unseen words": min(record.weight(unseen), 3) / 3,
        "word pairs": pairs_shared(inquiry.pairs, witness.pairs),
        "lost names": min(len(lost), 2),
        # One person's remark is easily made the view of all.
        "everybody": any(is_cue(word, "everybody", language) for word in words[:OPENING_WORDS]),
        "new cause": bool(causes - {word.form for word in said}),
    }
    # A long sentence about rambling talk has more ways to go wrong than a line of minutes.
    length = sum(not word.is_mark for word in subject.line.sentence.words)
    risk = max(witness.looseness, min(max((length - PLAIN_WORDS) / RAMP_WORDS, 0), 1))
    risky = {f"risky: {name}": risk * value for name, value in signs.items()}
    signs = {name: (1 - risk) * value for name, value in signs.items()} | risky
    signs["risky"] = risk
    new = [one.text for one in subject.line.sentence.words if one.root in unseen]
    complaint = inquiry.say("subject")
    if lost:
        complaint = inquiry.say("name", name=lost[0].text)
    elif new:
        listed = ", ".join(f"“{text}”" for text in new[:MOST_WORDS_NAMED])
        complaint = inquiry.say("unseen", words=listed)
    return Part("subject", signs, complaint)


def negation_part(inquiry: Inquiry) -> Part:
    lines, language = inquiry.witness.lines, inquiry.witness.language
    words = inquiry.claim.line.sentence.words
    said = [lines[number].sentence.words for number in inquiry.stating]
    denies = _denies(inquiry.claim.subject.line.sentence.words, inquiry.witness)
    is_asking = inquiry.claim.entry.kind == "question" or words[-1].text == "?"
    fit, kept = inquiry.item(lambda one: one.item.status == "open")
    own = polarities(inquiry.claim.subject.line.sentence.words, language)
    near = (inquiry.found.nearness > NEAR_ENOUGH).nonzero()[0]
    heard = [
        polarities(lines[at].sentence.words, language)
        for at in near
        if not lines[at].sentence.text.endswith("?")
    ]
    flips = [
        [one[root] != is_denied for one in heard if root in one] for root, is_denied in own.items()
    ]
    noted = polarities(kept.text.line.sentence.words, language) if kept and fit else {}
    signs = {
        "flipped at last": any(some and some[-1] for some in flips),
        "flipped in the item": any(noted.get(root, one) != one for root, one in own.items()),
        "drops a denial": drops_a_denial(words, said, language),
        "adds a denial": denies and not any(_denies(one, inquiry.witness) for one in said),
        "unlike the item": fit * bool(
            kept and denies != _denies(kept.text.line.sentence.words, inquiry.witness)
        ),
    }  # fmt: skip
    # «Прекратить поддержку» is «не поддерживаем» with no negation in it.
    is_asking |= any(is_cue(word, "stopping", language) for word in words)
    # Unedited speech is full of "no" and "don't" that deny nothing of substance.
    trust = 0 if is_asking else 1 - inquiry.witness.looseness / 2
    signs = {name: value * trust for name, value in signs.items()}
    return Part("negation", signs, inquiry.say("negation"))


def state_part(inquiry: Inquiry) -> Part:
    language, words = inquiry.witness.language, inquiry.claim.line.sentence.words
    kind = inquiry.claim.entry.kind
    is_asking = kind == "question" or words[-1].text == "?"
    is_told = any(
        is_cue(word, "closing", language) or is_cue(word, "reporting", language) for word in words
    ) or (not is_asking and _denies(words, inquiry.witness))

    def is_closed(one: Kept) -> bool:
        status = one.item.status
        if is_told or status == "open":
            return False
        return is_asking if status == "answered" else status != "done" or inquiry.claim.is_work

    closed, item = inquiry.item(is_closed)
    standing, _ = inquiry.item(
        lambda one: one.item.status == "open" and (one.item.kind == "question") == is_asking
    )
    asked, question = inquiry.item(
        lambda one: (
            (one.item.kind, one.item.status) == ("question", "open") and not (is_asking or is_told)
        )
    )
    signs = {"closed": max(closed - standing, 0), "only asked": max(asked - standing, 0)}
    if item and closed >= asked:
        status = captions(language)[item.item.status]
        return Part("state", signs, inquiry.say("state", status=status), item.sentences[:3])
    return Part("state", signs, inquiry.say("unsettled"), question.sentences if question else ())


def _denies(words: Sequence[Word], witness: Witness) -> bool:
    return any(True for _ in negations(words, witness.language))
