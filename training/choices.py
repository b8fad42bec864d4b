"""The ledger's choices in a labelled meeting, with their right answers.

The spots come from a network that never saw the meeting, so the choosers learn from errors of the
size that they will meet.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

from itogi.domain.document import Kind
from itogi.language.words import content_stems, fold, split_words
from itogi.minutes.chooser import Choosers
from itogi.minutes.deadlines import deadline_candidates
from itogi.minutes.labels import CLOSING_ACTS, LEDGER_KINDS
from itogi.minutes.link import link
from itogi.minutes.owners import owner_candidates
from itogi.minutes.passages import find_passages, neighbours
from itogi.minutes.reconcile import standing_traits
from itogi.minutes.referents import referent_candidates
from itogi.minutes.returns import returns
from itogi.minutes.spot import Spot
from itogi.minutes.statements import Statement, context_candidates, statement_candidates
from itogi.minutes.threads import Thread
from training.chooser import Choice
from training.datasets import is_ami
from training.examples import Example
from training.markup import Outcome

# AMI labels only what its summaries kept, so an unlabelled item there is weak evidence against.
AMI_UNLABELLED_WEIGHT = 0.4
AMI_WEIGHTS = {"task": 1.0, "decision": 2.0}
# Showing what was withdrawn, or missing its withdrawal, is worse than an ordinary slip.
WITHDRAWN_WEIGHTS = {"task": 4.0, "decision": 4.0, "question": 1.5}
RETURN_WEIGHTS = {"return": 1.2, "ending": 2.0}


def _kinds(example: Example) -> Sequence[Kind]:
    return ("task", "decision") if is_ami(example.meeting) else LEDGER_KINDS


def _items(example: Example, spots: Sequence[Spot], kind: Kind) -> set[str]:
    """A reversal ends its decision and is no part of it."""
    marks = (mark for spot in spots for mark in example.marks[spot.number])
    return {mark.item for mark in marks if mark.kind == kind and mark.act != "reverse"}


def passage_choices(example: Example, spots: Sequence[Spot]) -> Iterator[Choice]:
    for kind in _kinds(example):
        for spot, others, traits in neighbours(example.talk, spots, kind):
            if items := _items(example, [spot], kind):
                right = [bool(items & _items(example, [other], kind)) for other in others]
                yield Choice(traits, right, not any(right))
            elif not is_ami(example.meeting):
                # A stray remark does no harm beside its neighbours, or by itself.
                yield Choice(traits, [spot.number - one.number <= 2 for one in others], True, 0.5)


def return_choices(
    example: Example, spots: Sequence[Spot], choosers: Choosers
) -> Iterator[tuple[str, Choice]]:
    for kind in _kinds(example):
        passages = find_passages(example.talk, spots, kind, choosers["passage"])
        for passage, others, traits in returns(example.talk, spots, kind, passages):
            continued = _items(example, passage.spots, kind)
            ended = {
                mark.item
                for spot in passage.spots
                for mark in example.marks[spot.number]
                if mark.kind == kind and mark.act in CLOSING_ACTS[kind]
            }
            for name, items in (("return", continued), ("ending", ended)):
                right = [bool(items & _items(example, other.spots, kind)) for other in others]
                weight = RETURN_WEIGHTS[name] if any(right) else 1
                if continued or not is_ami(example.meeting):
                    yield name, Choice(traits, right, not any(right), weight)


def ledger_choices(
    example: Example, spots: Sequence[Spot], choosers: Choosers
) -> Iterator[tuple[str, Choice]]:
    talk, meeting = example.talk, example.meeting
    for kind in _kinds(example):
        threads = link(talk, spots, kind, choosers)
        best = _best_threads(example, threads)
        members = frozenset(spot for thread in best for spot in thread.spots)
        for thread, traits in zip(threads, standing_traits(talk, spots, threads), strict=True):
            outcome = meeting.outcomes.get(best.get(thread, ""))
            stands = outcome is not None and outcome.status == "open"
            weight = WITHDRAWN_WEIGHTS[kind] if outcome and not stands else 1
            if not outcome and _is_quoted(example, thread):
                weight = WITHDRAWN_WEIGHTS["task"]
            if is_ami(meeting):
                weight = AMI_WEIGHTS[kind] if stands else AMI_UNLABELLED_WEIGHT
            yield kind, Choice([traits], [stands], not stands, weight)
            if outcome is None or is_ami(meeting):
                continue
            yield from _wording_choices(example, spots, thread, best[thread])
            if kind == "task" and stands:
                owners, described = owner_candidates(talk, spots, thread)
                right = [owner.name == outcome.owner for owner in owners]
                yield "owner", Choice(described, right, not any(right))
                yield "deadline", _deadline_choice(example, spots, thread, best[thread], members)


def _is_quoted(example: Example, thread: Thread) -> bool:
    return any(mark.act == "quoted" for mark in example.marks[thread.lead.number])


def _best_threads(example: Example, threads: Sequence[Thread]) -> dict[Thread, str]:
    """Each labelled item goes to one thread; a second thread about it would be a duplicate."""
    overlap: Counter[tuple[Thread, str]] = Counter()
    for thread in threads:
        for spot in thread.spots:
            for item in sorted(_items(example, [spot], thread.kind)):
                overlap[thread, item] += spot[f"{thread.kind}.stands"] + 0.2
    best: dict[Thread, str] = {}
    for (thread, item), _ in overlap.most_common():
        if thread not in best and item not in best.values():
            best[thread] = item
    return best


def _deadline_choice(
    example: Example, spots: Sequence[Spot], thread: Thread, item: str, others: frozenset[Spot]
) -> Choice:
    outcome = example.meeting.outcomes[item]
    found, described = deadline_candidates(spots, thread, outcome.owner, others)
    right = [
        one.due(example.meeting.day).date == outcome.due
        and any(
            mark.item == item and set(mark.due) & set(one.place)
            for mark in example.marks[one.spot.number]
        )
        for one in found
    ]
    return Choice(described, right, not any(right))


def _coverage(outcome: Outcome, *statements: Statement) -> float:
    """How much of the labelled wording the statements hold; a key counts for much."""
    wanted = content_stems(
        [word for word in split_words(outcome.text) if word.text.isalpha()], statements[0].language
    )
    held = frozenset().union(*(statement.stems for statement in statements))
    text = fold(" ".join(word.text for statement in statements for word in statement.words))
    return len(wanted & held) / max(len(wanted), 1) + 0.4 * any(key in text for key in outcome.keys)


def _wording_choices(
    example: Example, spots: Sequence[Spot], thread: Thread, item: str
) -> Iterator[tuple[str, Choice]]:
    outcome = example.meeting.outcomes[item]
    stating = {"need", "ask", "commit", "assign", "propose", "decide", "state", "recap"}

    def merit(statement: Statement) -> float:
        acts = {mark.act for mark in example.marks[statement.spot.number] if mark.item == item}
        return _coverage(outcome, statement) + bool(acts & stating) - (not acts)

    found, described = statement_candidates(example.talk, thread)
    main = max(found, key=merit)
    yield "statement", Choice(described, [merit(one) > merit(main) - 0.1 for one in found], False)
    wanted = content_stems(split_words(outcome.text), example.talk.language)
    for statement in found:
        referents, traits = referent_candidates(spots, statement)
        right = [referent.noun.root in wanted for referent in referents]
        if statement is main or any(right):
            yield "referent", Choice(traits, right, not any(right), 1 if any(right) else 0.5)
    found, described = context_candidates(example.talk, spots, thread, main)
    gains = [_coverage(outcome, main, one) - _coverage(outcome, main) for one in found]
    # The less a statement names by itself, the less its context has to add.
    enough = max(0.15 if len(main.stems) < 3 else 0.4, max(gains, default=0) - 0.1)
    right = [gain >= enough for gain in gains]
    yield "context", Choice(described, right, not any(right))
