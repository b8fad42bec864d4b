"""A source as plain lines, in the native format where it has names and times."""

from itogi.domain.source import Segment, Source
from itogi.writers.clock import clock


def write_transcript(source: Source) -> str:
    return "".join(f"{_label(segment)}{segment.text}\n" for segment in source.segments)


def _label(segment: Segment) -> str:
    if segment.start is None:
        return f"{segment.speaker}: " if segment.speaker else ""
    return f"[{' '.join(filter(None, [segment.speaker, clock(segment.start)]))}] "
