"""An answer with no model: the sentences that give it, or the ledger's item that they belong to."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from itogi.domain.document import Item
from itogi.language.dates import find_times
from itogi.language.numerals import find_numbers
from itogi.language.words import detect_language, fold, split_words
from itogi.search.library import Library, Match, query_terms
from itogi.search.passages import Said, Text

PASSAGES, MOST_ITEMS = 12, 3
# The best sentence must have the first merit, and the others this share of the best one's.
ANSWERS, SHARE_OF_BEST = 0.42, 0.8
# What a sentence keeps of its merit when it lacks the figure or the time that is asked for.
WRONG_KIND = 0.75
REPLY_SENTENCES, SHORT_TERMS = 2, 4
WANTS_FIGURE = re.compile(
    r"\b(?:скольк\w+|как\w+ (?:сумм|цен|стоимост|размер|процент|дол[яю]|числ|номер)\w*"
    r"|how (?:many|much|long|old)|what (?:percent\w*|share|price|number|amount))\b"
)
WANTS_TIME = re.compile(
    r"\b(?:когда|как\w+ (?:срок|дат|год|день|дня)\w*|when|what (?:date|day|time|year))\b"
)


def extracted(
    question: str, library: Library, ledger_of: Callable[[Text], Sequence[Item]]
) -> list[Item]:
    ranked = ranked_matches(question, library)
    if not ranked or ranked[0][0] < ANSWERS:
        return []
    items: list[Item] = []
    for merit, match in ranked:
        if merit < SHARE_OF_BEST * ranked[0][0] or len(items) == MOST_ITEMS:
            break
        item = _item(match, ledger_of(match.text))
        if not any(item.evidence[0] in one.evidence for one in items):
            items.append(item)
    return items


def ranked_matches(question: str, library: Library) -> list[tuple[float, Match]]:
    weights = library.index.rarities(query_terms(question))
    language = detect_language(question)
    unknown = sum(weight for term, weight in weights.items() if not library.index.knows(term))
    share = unknown / sum(weights.values()) if weights else 0

    def merit(match: Match) -> float:
        text = " ".join(said.text for said in _with_reply(match))
        # Words that are nowhere in the texts suggest a question about something else.
        doubt = share * (match.text.source.language == language)
        return match.merit * (1 if _has_kind(question, text) else WRONG_KIND) * (1 - 0.1 * doubt)

    scored = [(merit(match), match) for match in library.matches(question, PASSAGES)]
    return sorted(scored, key=lambda pair: -pair[0])


def _has_kind(question: str, text: str) -> bool:
    words, language = split_words(text), detect_language(text)
    has_figure = any(find_numbers(words, language)) or any(map(str.isdigit, text))
    if WANTS_FIGURE.search(fold(question)):
        return has_figure
    return not WANTS_TIME.search(fold(question)) or has_figure or any(find_times(words, language))


def _with_reply(match: Match) -> Iterator[Said]:
    """A question, a heading or a scrap is answered by what follows it."""
    said, sentences = match.said, match.text.sentences
    yield said
    segment = said.pieces[0].segment
    if said.text.endswith(("?", ":", ",")) or segment.text == segment.heading:
        yield from sentences[match.number + 1 :][:REPLY_SENTENCES]
    elif len(said.terms) < SHORT_TERMS:
        yield from sentences[match.number + 1 :][:1]


def _item(match: Match, ledger: Sequence[Item]) -> Item:
    """Of a meeting, what stood at its end goes before what was said along the way."""
    said = list(_with_reply(match))
    evidence = tuple(quote for one in said for quote in one.evidence)
    for item in ledger:
        if item.kind not in ("point", "question") and evidence[0] in item.evidence:
            quotes = tuple(dict.fromkeys([*item.evidence, *evidence]))
            return item.model_copy(update={"evidence": quotes})
    text = said[0].text
    for before, one in pairwise(said):
        text += f" {'— ' * (one.speaker != before.speaker)}{one.text}"
    return Item(id="", kind="point", text=" ".join(text.split()).lstrip("—–- "), evidence=evidence)
