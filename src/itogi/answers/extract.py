"""An answer with no model: the sentences that give it, or the ledger's item that they belong to."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import pairwise

from itogi.answers.kinds import has_wanted_kind
from itogi.domain.document import Item
from itogi.search.index import terms_of
from itogi.search.library import Library, Match
from itogi.search.passages import Said, Text
from itogi.search.statements import Statement, Statements
from itogi.writers.captions import clause_number

PASSAGES, MOST_ITEMS = 12, 3
# The best sentence must have the first merit, and the others this share of the best one's.
ANSWERS, SHARE_OF_BEST = 0.42, 0.8
# What a sentence keeps of its merit when it lacks the figure, time or name that is asked for.
WRONG_KIND = 0.55
ASKS_IT_TOO = 0.8
REPLY_SENTENCES, SHORT_TERMS = 2, 4


def extracted(
    question: str, library: Library, ledger_of: Callable[[Text], Sequence[Item]]
) -> list[Item]:
    statements = cache(Statements)
    ranked = [
        (merit, match)
        for merit, match in ranked_matches(question, library)
        if not statements(match.text).at(match.number).is_signpost
    ]
    if not ranked or ranked[0][0] < ANSWERS:
        return []
    items: list[Item] = []
    for merit, match in ranked:
        if merit < SHARE_OF_BEST * ranked[0][0] or len(items) == MOST_ITEMS:
            break
        item = _item(match, statements(match.text), ledger_of(match.text))
        if not any(item.evidence[0] in one.evidence for one in items):
            items.append(item)
    return items


def ranked_matches(question: str, library: Library) -> list[tuple[float, Match]]:

    def merit(match: Match) -> float:
        if match.said.text.endswith("?"):  # its answer may come much later
            return match.merit * ASKS_IT_TOO
        text = " ".join(said.text for said in _with_reply(match))
        return match.merit * (1 if has_wanted_kind(question, text) else WRONG_KIND)

    scored = [(merit(match), match) for match in library.matches(question, PASSAGES)]
    return sorted(scored, key=lambda pair: -pair[0])


def _with_reply(match: Match) -> Iterator[Said]:
    """A question, a heading or a scrap is answered by what follows it."""
    said, sentences = match.said, match.text.sentences
    yield said
    if said.text.endswith(("?", ":", ",")) or _is_heading(said):
        yield from sentences[match.number + 1 :][:REPLY_SENTENCES]
    elif len(said.terms) < SHORT_TERMS:
        yield from sentences[match.number + 1 :][:1]


def _is_heading(said: Said) -> bool:
    segment = said.pieces[0].segment
    return segment.text == segment.heading


def _whole(match: Match, statements: Statements) -> list[Statement]:
    """In writing, a sentence that was cut is shown whole, and a row needs no neighbour."""
    first = statements.at(match.number)
    count = len(list(_with_reply(match)))
    is_enough = first.is_row or (len(first.numbers) > 1 and not first.text.endswith(":"))
    numbers = range(match.number, match.number + (1 if is_enough else count))
    whole = dict.fromkeys(map(statements.at, numbers))
    return [one if one.text else replace(one, text=one.said.text) for one in whole]


def _keeps(item: Item, match: Match) -> bool:
    """An item may quote a sentence and be about something else. A closed one must be told."""
    own = set(match.said.terms)
    return item.status != "open" or 2 * len(own.intersection(terms_of(item.text))) >= len(own)


def _item(match: Match, statements: Statements, ledger: Sequence[Item]) -> Item:
    """Of a meeting, what stood at its end goes before what was said along the way."""
    whole = _whole(match, statements)
    said = [one.said for one in whole]
    evidence = tuple(quote for one in said for quote in one.evidence)
    for item in (one for one in ledger if evidence[0] in one.evidence):
        if item.kind == "question" and item.status == "answered":
            last = max(item.evidence, key=lambda one: one.segment)
            if last.segment > evidence[-1].segment:
                text = f"{said[0].text} — {last.quote}"
                return Item(id="", kind="point", text=text, evidence=(last, *said[0].evidence))
        elif item.kind != "point" and (item.kind == "task" or _keeps(item, match)):
            quotes = tuple(dict.fromkeys([*item.evidence, *evidence]))
            return item.model_copy(update={"evidence": quotes})
    text = whole[0].text
    for before, one in pairwise(whole):
        is_label = before.is_row or _is_heading(before.said)
        text += ("; " if before.is_row else ":") * (is_label and before.text[-1:].isalnum())
        text += f" {'— ' * (one.said.speaker != before.said.speaker)}{one.text}"
    text = " ".join(text.split()).lstrip("—–-• ").rstrip(";")
    if clause := clause_number(text):  # the citation has it
        text = text.removeprefix(clause).lstrip(". ")
    return Item(id="", kind="point", text=text, evidence=evidence)
