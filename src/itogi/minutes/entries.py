"""Turn a thread into a ledger entry: its wording, owner, deadline and quotes."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

from itogi.domain.document import Evidence, Item, Status
from itogi.grounding.support import is_supported, keeps_sense
from itogi.language.sentences import Piece, quote
from itogi.language.talk import Talk
from itogi.language.words import split_words
from itogi.minutes.chooser import Choosers
from itogi.minutes.deadlines import choose_deadline
from itogi.minutes.owners import choose_owner
from itogi.minutes.referents import named_in_full, referent_candidates
from itogi.minutes.spot import Spot
from itogi.minutes.statements import Statement, context_candidates, statement_candidates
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
from itogi.minutes.wording.tidy import capitalised, is_noise, write

NEEDS_CONTEXT = 0.5
SURE_REFERENT = 0.7
OUTRIGHT = 0.5
# A thread's other sentences are quoted when at least this likely, next to its likeliest.
WORTH_QUOTING = {"task": 0.5, "decision": 0.15}
MAX_SENTENCES = 5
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
            draft = replace(draft, sources=(*draft.sources, thread.ending))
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

    def point_at(self, spot: Spot) -> Item:
        return self.point(Statement(spot, "point", self.talk.language))

    def _statements(self, thread: Thread) -> list[Statement]:
        """Best first. One that names nothing, or asks where it should decide, is a last resort."""
        statements, traits = statement_candidates(self.talk, thread)
        chances = dict(zip(statements, self.choosers["statement"].weigh(traits), strict=True))

        def merit(one: Statement) -> float:
            is_unfit = not one.stems or (thread.kind == "decision" and one.is_question)
            return chances[one] * (0.05 if is_unfit else 1) * min(len(one.stems) + 1, 3)

        return sorted(statements, key=merit, reverse=True)

    def _with_referent(self, draft: Draft) -> Draft | None:
        referents, traits = referent_candidates(self.spots, draft.statement)
        best = self.choosers["referent"].best(traits, SURE_REFERENT)
        if best is None:
            return None
        words = referents[best].put_into(draft.words)
        return replace(draft, words=words, background=(referents[best].spot,))

    def _with_context(self, draft: Draft, thread: Thread) -> Draft:
        if draft.context:
            return draft
        main = draft.statement
        contexts, traits = context_candidates(self.talk, self.spots, thread, main)
        chances = self.choosers["context"].weigh(traits)
        usable = [
            (chance, context)
            for chance, context in zip(chances, contexts, strict=True)
            if can_introduce(context, draft, thread)
        ]
        if sum(chance for chance, _ in usable) < (NEEDS_CONTEXT if main.stems else 0.01):
            return draft
        _, context = max(usable, key=lambda pair: pair[0])
        if words := named_in_full(draft.words, context.words):
            return replace(draft, words=words, background=(context.spot,))
        return replace(draft, context=context, background=(context.spot,))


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
    """Strongest first: the heart of each sentence, then its other cues, then any context."""
    ranked = sorted(thread.spots, key=lambda spot: -thread.presence[spot])
    least = WORTH_QUOTING.get(thread.kind, 0.5) * thread.presence[ranked[0]]
    telling = [spot for spot in ranked if thread.presence[spot] >= least][:MAX_SENTENCES]
    cues = [
        _cues(Statement(spot, thread.kind, draft.statement.language))
        for spot in dict.fromkeys([draft.statement.spot, *draft.sources, *telling])
    ]
    pieces = [some[0] for some in cues] + [piece for some in cues for piece in some[1:]]
    pieces += [
        piece for spot in (*draft.sources, *draft.background) for piece in spot.sentence.pieces
    ]
    return tuple(dict.fromkeys(map(quote, pieces)))


def _cues(statement: Statement) -> list[Piece]:
    """Those of a sentence's cues that hold the statement, the most telling first."""
    sentence, chances = statement.spot.sentence, statement.spot.by_word(statement.kind)
    weights: dict[int, float] = defaultdict(float)
    for at in statement.place:
        word = sentence.words[at]
        weights[next(sentence.locate(word.start, word.end)).segment.id] += chances[at]
    held = [piece for piece in sentence.pieces if piece.segment.id in weights]
    held = [one for one in held if not is_noise(split_words(one.text), statement.language)] or held
    return sorted(held, key=lambda piece: -weights[piece.segment.id])
