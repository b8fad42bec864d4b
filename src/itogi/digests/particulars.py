"""What a paper is about, and its particulars: the lines that its digest opens with."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from itogi.digests.points import OPENING
from itogi.domain.document import Kind
from itogi.domain.source import Language, Source
from itogi.language.lexicon import table
from itogi.search.index import terms_of
from itogi.search.statements import Statement

# A paper states its subject among its first statements.
EARLY = 60
LONGEST_SUBJECT, LONGEST_PARTICULAR, LONGEST_HEADING = 75, 40, 15
# A subject that adds fewer words than this to the title only repeats it.
NEW_TERMS = 5


@cache
def _pattern(name: str, language: Language) -> re.Pattern[str]:
    return re.compile(table("digests", language)[name], re.IGNORECASE | re.VERBOSE)


@cache
def formulaic_terms(language: Language) -> frozenset[str]:
    return frozenset(terms_of(table("digests", language)["formulaic"]))


def is_formula(text: str, language: Language) -> bool:
    """Whether it could stand in any contract."""
    return bool(_pattern("formulas", language).search(text))


def staleness(one: Statement, body: str, source: Source) -> int:
    """How strong the signs are that it tells nothing of this paper, or nothing by itself."""
    language, terms = source.language, [term for term in one.said.terms if not term.isdigit()]
    segment = one.said.pieces[0].segment
    usual = len([term for term in terms if term in formulaic_terms(language)])
    return (
        3 * (is_formula(body, language) or is_formula(segment.text[-20:], language))
        + 2 * (segment.text == segment.heading)
        + 6 * (body[:80].rstrip(".") in (source.title or ""))
        + (2 * usual > len(terms))
        + bool(_pattern("formal_headings", language).search(segment.heading or ""))
        + bool(_pattern("references", language).search(body))
    )


def is_furniture(one: Statement) -> bool:
    """A heading, a line of the contents, or a table's header."""
    segment = one.said.pieces[0].segment
    # A whole clause may be set in bold.
    is_heading = segment.text == segment.heading and len(one.text.split()) <= LONGEST_HEADING
    return is_heading or one.is_signpost


def title_terms(source: Source) -> frozenset[str]:
    """A title that was made of the file's name is no evidence."""
    title = source.title or ""
    return frozenset(terms_of(title) if " " in title else ())


def leading(statements: Sequence[Statement], source: Source) -> Iterator[tuple[Kind, Statement]]:
    """The subject, then the first statement of each particular, the weightiest first."""
    language = source.language
    bodies = [
        (one, OPENING.sub("", one.text, count=1) if OPENING.match(one.text) else one.text)
        for one in statements
        if not is_furniture(one)
    ]
    if subject := _subject(bodies[:EARLY], source):
        yield "point", subject
    title = title_terms(source) - formulaic_terms(language)
    early = {one.numbers for one, _ in bodies[:EARLY]}
    short = [
        (one, body)
        for one, body in bodies
        if len(body.split()) <= LONGEST_PARTICULAR and "___" not in body
        if not is_formula(body, language)
        # A table far down, of things that the title does not name, is a detail.
        if not one.is_row or one.numbers in early or not title.isdisjoint(one.said.terms)
    ]
    for name in table("digests", language)["particulars"]:
        if name == "listed" and _pattern("services", language).search(source.title or ""):
            continue
        stating = (one for one, body in short if _pattern(name, language).search(body))
        if first := next(stating, None):
            yield "fact", first


def _subject(bodies: Sequence[tuple[Statement, str]], source: Source) -> Statement | None:
    """By its wording, or else by opening with what the title names."""
    title = title_terms(source) - formulaic_terms(source.language)
    whole = [
        (one, body)
        for one, body in bodies
        if body.endswith((".", ":")) and len(body.split()) <= LONGEST_SUBJECT and not one.is_row
        if len(set(one.said.terms) - title_terms(source)) >= NEW_TERMS
    ]
    worded = (one for one, body in whole if _pattern("subject", source.language).search(body))
    named = (
        one
        for one, body in whole
        if body.endswith(".") and len(title.intersection(terms_of(body)[:3])) >= 2
        if not is_formula(body, source.language)
    )
    return next(worded, None) or next(named, None)
