"""Turn a thread into a ledger entry: its wording, owner, deadline and quotes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

from itogi.domain.document import Evidence, Item, Status
from itogi.grounding.support import is_supported, keeps_sense
from itogi.language.sentences import quote
from itogi.minutes.chooser import Choosers
from itogi.minutes.deadlines import choose_deadline
from itogi.minutes.owners import choose_owner
from itogi.minutes.referents import named_in_full, referent_candidates
from itogi.minutes.spot import Spot
from itogi.minutes.statements import Statement, context_candidates, statement_candidates
from itogi.minutes.talk import Talk
from itogi.minutes.threads import Thread
from itogi.minutes.wording.text import (
    Draft,
    can_introduce,
    cleaned,
    compose,
    decision_words,
    fact_draft,
    task_words,
)
from itogi.minutes.wording.tidy import capitalised, write

NEEDS_CONTEXT = 0.5
SURE_REFERENT = 0.7
OUTRIGHT = 0.5
# A thread's other sentences are quoted when at least this likely, next to its likeliest.
WORTH_QUOTING = {"task": 0.5, "decision": 0.25}
MAX_QUOTES = 6
# How verbatim transcripts write letters spoken one by one: L_C_D_.
SPELLED = re.compile(r"\b(?:[A-Z]_){2,}")


@dataclass(frozen=True)
class Scribe:
    talk: Talk
    spots: Sequence[Spot]
    choosers: Choosers
    today: date | None

    def entry(self, thread: Thread, status: Status, others: frozenset[Spot]) -> Item:
        """`others` are the sentences of all the items of its kind."""
        ranked = self._statements(thread)
        main, owner, deadline = ranked[0], None, None
        if thread.kind == "task":
            owner = choose_owner(self.talk, self.spots, thread, self.choosers["owner"])
            name = owner.name if owner else None
            deadline = choose_deadline(self.spots, thread, name, others, self.choosers["deadline"])
            sources = tuple(one.spot for one in (owner, deadline) if one)
            draft = Draft(main, task_words(main, name, deadline), sources)
        elif thread.kind == "fact":
            draft = fact_draft(ranked)
        else:
            draft = Draft(
                main, decision_words(main) if thread.kind == "decision" else cleaned(main)
            )
        if status != "open" and thread.ending:
            draft = draft.citing(thread.ending)
        draft = self._with_referent(draft) or self._with_context(draft, thread)
        evidence = _evidence(thread, draft)
        return Item(
            id="",
            kind=thread.kind,
            status=status,
            text=_grounded(draft, evidence),
            owner=owner.name if owner else None,
            due=deadline.due(self.today) if deadline else None,
            tentative=thread.kind in ("task", "decision") and thread.lead[thread.kind] < OUTRIGHT,
            evidence=evidence,
        )

    def point(self, statement: Statement) -> Item:
        draft = Draft(statement, cleaned(statement))
        draft = self._with_referent(draft) or draft
        evidence = _evidence(Thread("point", {statement.spot: 1}), draft)
        return Item(id="", kind="point", text=_grounded(draft, evidence), evidence=evidence)

    def _statements(self, thread: Thread) -> list[Statement]:
        """Best first. One that names nothing, or asks where it should decide, is a last resort."""
        statements, traits = statement_candidates(self.talk, thread)
        chances = dict(zip(statements, self.choosers["statement"].weigh(traits), strict=True))

        def merit(one: Statement) -> float:
            is_unfit = not one.stems or (thread.kind == "decision" and one.is_question)
            return chances[one] * (0.05 if is_unfit else 1)

        return sorted(statements, key=merit, reverse=True)

    def _with_referent(self, draft: Draft) -> Draft | None:
        referents, traits = referent_candidates(self.spots, draft.statement)
        best = self.choosers["referent"].best(traits, SURE_REFERENT)
        if best is None:
            return None
        words = referents[best].put_into(draft.words)
        return replace(draft, words=words).citing(referents[best].spot)

    def _with_context(self, draft: Draft, thread: Thread) -> Draft:
        main = draft.statement
        contexts, traits = context_candidates(self.talk, self.spots, thread, main)
        chances = self.choosers["context"].weigh(traits)
        usable = [
            (chance, context)
            for chance, context in zip(chances, contexts, strict=True)
            if can_introduce(context, draft)
        ]
        if sum(chance for chance, _ in usable) < (NEEDS_CONTEXT if main.stems else 0.01):
            return draft
        _, context = max(usable, key=lambda pair: pair[0])
        if words := named_in_full(draft.words, context.words):
            return replace(draft, words=words).citing(context.spot)
        return replace(draft, context=context).citing(context.spot)


def _grounded(draft: Draft, evidence: Sequence[Evidence]) -> str:
    """The composed text if it passes the checks, else the speaker's own words."""
    main, text = draft.statement, compose(draft)
    said = [*main.words, *(word for word in main.spot.sentence.words[-1:] if word.text == "?")]
    quotes = [one.quote for one in evidence]
    if not keeps_sense(draft.words, said, main.language) or not is_supported(
        text, quotes, main.language
    ):
        text = capitalised(write(main.words))
    return SPELLED.sub(lambda letters: letters[0].replace("_", ""), text)


def _evidence(thread: Thread, draft: Draft) -> tuple[Evidence, ...]:
    """Whole sentences; of one that spans several cues, those that hold its statement."""
    main = draft.statement
    ranked = sorted(thread.presence.items(), key=lambda one: -one[1])
    least = WORTH_QUOTING.get(thread.kind, 0.5) * ranked[0][1]
    telling = [spot for spot, chance in ranked if chance >= least]
    quotes = []
    for spot in list(dict.fromkeys([main.spot, *draft.sources, *telling]))[:MAX_QUOTES]:
        words = Statement(spot, thread.kind, main.language).words
        touched = {
            piece.segment.id for piece in spot.sentence.locate(words[0].start, words[-1].end)
        }
        is_whole = spot in draft.sources and (
            spot is not main.spot or bool(spot.line.times or spot.line.names)
        )
        quotes += [
            quote(piece)
            for piece in spot.sentence.pieces
            if is_whole or piece.segment.id in touched
        ]
    return tuple(dict.fromkeys(quotes))
