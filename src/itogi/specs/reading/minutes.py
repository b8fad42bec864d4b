"""Minutes as a source to draft from."""

from itogi.domain.document import Document
from itogi.domain.source import Segment, Source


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
