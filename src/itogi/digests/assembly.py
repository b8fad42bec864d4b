"""The document that a digest, an answer or a report becomes."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from itogi.domain.document import Consulted, Document, Genre, Item, Run
from itogi.domain.source import Language
from itogi.language.lexicon import table
from itogi.language.words import detect_language
from itogi.minutes.ledger import numbered
from itogi.search.passages import Text


def language_of(texts: Mapping[str, Text], question: str | None) -> Language:
    """The question's, unless it is a bare name or term; else that of most of the text."""
    if question and (len(question.split()) > 2 or detect_language(question) == "ru"):
        return detect_language(question)
    sizes: Counter[Language] = Counter()
    for text in texts.values():
        sizes[text.source.language] += sum(len(one.text) for one in text.source.segments)
    return sizes.most_common(1)[0][0]


def _told(reason: str, language: Language) -> str:
    for english, russian in table("skips", language).items() if language == "ru" else ():
        reason = re.sub(english, russian, reason)
    return reason


def assembled(
    genre: Genre,
    language: Language,
    question: str | None,
    items: Iterable[Item],
    sources: Sequence[Consulted],
    problems: Sequence[str],
    run: Run,
) -> Document:
    items = tuple(numbered(items))
    cited = {one.source for item in items if item.supported for one in item.evidence}
    read = [one for one in sources if one.status != "skipped"]
    lone = (read[0].title or read[0].name) if len(sources) == len(read) == 1 else None
    return Document(
        genre=genre,
        language=language,
        complete=not problems,
        problems=tuple(_told(one, language) for one in problems),
        title=lone if genre == "digest" else question,
        run=run,
        items=items,
        question=question,
        sources=tuple(
            one.model_copy(
                update={
                    "is_cited": one.name in cited,
                    "reason": one.reason and _told(one.reason, language),
                }
            )
            for one in sources
        ),
    )
