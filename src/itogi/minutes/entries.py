"""Turn a thread into a ledger entry: its wording, owner, deadline and quotes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date

from itogi.domain.document import Evidence, Item, Status
from itogi.grounding.support import is_supported, keeps_sense
from itogi.language.sentences import quote
from itogi.language.words import Word
from itogi.minutes.chooser import Choosers
from itogi.minutes.deadlines import choose_deadline
from itogi.minutes.owners import choose_owner
from itogi.minutes.referents import Referent, referent_candidates
from itogi.minutes.spot import Spot
from itogi.minutes.statements import Statement, context_candidates, statement_candidates
from itogi.minutes.talk import Talk
from itogi.minutes.threads import Thread
from itogi.minutes.wording.text import cleaned, compose, decision_words, fact_words, task_words
from itogi.minutes.wording.tidy import capitalised, write

NEEDS_CONTEXT = 0.4
SURE_REFERENT = 0.55
IS_CORRECTION = 0.4
# A thread's other sentences are quoted when at least this likely, next to its likeliest.
WORTH_QUOTING = {"task": 0.5, "decision": 0.25}
MAX_QUOTES = 6


@dataclass(frozen=True)
class Scribe:
    talk: Talk
    spots: Sequence[Spot]
    choosers: Choosers
    today: date | None

    def entry(self, thread: Thread, status: Status, others: frozenset[Spot]) -> Item:
        """`others` are the sentences of the other items of its kind."""
        statements, traits = statement_candidates(self.talk, thread)
        main = statements[self.choosers["statement"].best(traits) or 0]
        owner = deadline = None
        needed: list[Spot] = []
        if thread.kind == "task":
            owner = choose_owner(self.talk, self.spots, thread, self.choosers["owner"])
            name = owner.name if owner else None
            deadline = choose_deadline(self.spots, thread, name, others, self.choosers["deadline"])
            words = task_words(main, name, deadline)
            needed = [one.spot for one in (owner, deadline) if one]
        elif thread.kind == "fact":
            main, words, needed = _corrected_fact(main, statements)
        else:
            words = decision_words(main) if thread.kind == "decision" else cleaned(main)

        context = None
        if referent := self._referent(main):
            words = referent.put_into(words)
            needed.append(referent.spot)
        else:
            contexts, traits = context_candidates(self.talk, self.spots, thread, main)
            if (chosen := self.choosers["context"].best(traits, NEEDS_CONTEXT)) is not None:
                context = contexts[chosen]
                needed.append(context.spot)
        if thread.ending and status != "open":
            needed.append(thread.ending)
        evidence = _evidence(thread, main, needed)
        return Item(
            id="",
            kind=thread.kind,
            status=status,
            text=_grounded(words, main, context, evidence),
            owner=owner.name if owner else None,
            due=deadline.due(self.today) if deadline else None,
            evidence=evidence,
        )

    def point(self, statement: Statement) -> Item:
        words, referent = cleaned(statement), self._referent(statement)
        needed = [referent.spot] if referent else []
        evidence = _evidence(Thread("point", {statement.spot: 1}), statement, needed)
        text = _grounded(referent.put_into(words) if referent else words, statement, None, evidence)
        return Item(id="", kind="point", text=text, evidence=evidence)

    def _referent(self, statement: Statement) -> Referent | None:
        referents, traits = referent_candidates(self.spots, statement)
        best = self.choosers["referent"].best(traits, SURE_REFERENT)
        return None if best is None else referents[best]


def _corrected_fact(
    main: Statement, statements: Sequence[Statement]
) -> tuple[Statement, list[Word], list[Spot]]:
    corrections = [
        one
        for one in statements
        if one.spot.number > main.spot.number
        and one.spot.line.numbers
        and one.spot["fact.correct"] >= IS_CORRECTION
    ]
    if words := fact_words(main, corrections):
        return main, words, [one.spot for one in corrections]
    return corrections[-1], cleaned(corrections[-1]), [main.spot]


def _grounded(
    words: Sequence[Word], main: Statement, context: Statement | None, evidence: Sequence[Evidence]
) -> str:
    """The composed text if it passes the checks, else the speaker's own words."""
    text, language = compose(words, main, context), main.language
    said = [*main.words, *(word for word in main.spot.sentence.words[-1:] if word.text == "?")]
    quotes = [one.quote for one in evidence]
    if keeps_sense(words, said, language) and is_supported(text, quotes, language):
        return text
    return capitalised(write(main.words))


def _evidence(thread: Thread, main: Statement, needed: Sequence[Spot]) -> tuple[Evidence, ...]:
    kind = thread.kind
    ranked = sorted(thread.presence.items(), key=lambda one: -one[1])
    telling = [
        spot for spot, chance in ranked if chance >= WORTH_QUOTING.get(kind, 0.5) * ranked[0][1]
    ]
    spots = list(dict.fromkeys([main.spot, *needed, *telling]))[:MAX_QUOTES]
    return _quotes([Statement(spot, kind, main.language) for spot in spots], needed)


def _quotes(statements: Iterable[Statement], whole: Sequence[Spot] = ()) -> tuple[Evidence, ...]:
    """Whole sentences, or those of a sentence's cues that hold the statement."""
    quotes = []
    for statement in statements:
        sentence, words = statement.spot.sentence, statement.words
        touched = {piece.segment.id for piece in sentence.locate(words[0].start, words[-1].end)}
        quotes += [
            quote(piece)
            for piece in sentence.pieces
            if piece.segment.id in touched or statement.spot in whole
        ]
    return tuple(quotes)
