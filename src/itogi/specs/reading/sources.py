"""Minutes and forms, as sources to draft from."""

import re

from itogi.checking.layout import parse_summary
from itogi.domain.document import Document
from itogi.domain.source import Segment, Source
from itogi.language.words import fold
from itogi.readers.layout import seconds
from itogi.specs.vocabulary import lemmas

CITATION = re.compile(r"\((?:([^()]+), )?(\d+:\d\d(?::\d\d)?)\)")
# Minutes have at least so many of our four headings.
OUR_LAYOUT = 3


def source_of_minutes(minutes: Document) -> Source:
    """Each standing item's quotes, then its own words, which a person may have corrected."""
    standing = [one for one in minutes.items if one.status == "open" and one.kind != "question"]
    standing.sort(key=lambda item: min((one.segment for one in item.evidence), default=10**9))
    said: list[tuple[str | None, float | None, str]] = []
    for item in standing:
        quotes = sorted(item.evidence, key=lambda one: one.segment)
        said += [(one.speaker, one.start, one.quote) for one in quotes]
        speaker, start, _ = said[-1] if quotes else (None, None, "")
        said.append((speaker, start, item.text.rstrip(".") + "."))
    segments = (
        Segment(id=at, speaker=speaker, start=start, text=text)
        for at, (speaker, start, text) in enumerate(said)
    )
    return Source(
        language=minutes.language,
        date=minutes.date,
        problems=minutes.problems,
        segments=tuple(segments),
    )


def source_of_written(text: str, source: Source) -> Source:
    """Our minutes, saved as text, go back into the order in which things were said."""
    summary, lines = parse_summary(text), text.splitlines()
    if len(summary.sections) < OUR_LAYOUT:
        return source
    said = []
    for entry in (one for one in summary.body if one.kind != "question"):
        cited = CITATION.search(lines[entry.line])
        speaker, start = (cited[1], seconds(cited[2])) if cited else (None, 0)
        said.append(Segment(id=0, speaker=speaker, start=start, text=entry.text))
    said.sort(key=lambda one: one.start or 0)
    segments = (one.model_copy(update={"id": at}) for at, one in enumerate(said))
    return source.model_copy(update={"segments": tuple(segments)})


def with_fields(source: Source) -> Source:
    """In a form, «Адрес:» and «Срок:» look like the names of speakers."""
    if 2 * sum(fold(one).split()[0] in lemmas("fields") for one in source.speakers) <= len(
        source.speakers
    ):
        return source
    segments = (
        one.model_copy(update={"speaker": None, "text": f"{one.speaker}: {one.text}"})
        if one.speaker
        else one
        for one in source.segments
    )
    return source.model_copy(update={"segments": tuple(segments)})
