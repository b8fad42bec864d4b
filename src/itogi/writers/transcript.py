"""A source as plain lines, in the native format where it has names and times, or by pages."""

from itogi.domain.source import Segment, Source
from itogi.writers.clock import clock


def write_transcript(source: Source) -> str:
    lines, page = [], None
    for segment in source.segments:
        if segment.page != page and not segment.speaker:
            lines.append(f"--- {(page := segment.page)} ---\n")
        lines.append(f"{_label(segment)}{segment.text}\n")
    return "".join(lines)


def _label(segment: Segment) -> str:
    if segment.start is None:
        return f"{segment.speaker}: " if segment.speaker else ""
    return f"[{' '.join(filter(None, [segment.speaker, clock(segment.start)]))}] "
