"""Who spoke when, at the grain that a page can show."""

from collections import defaultdict
from collections.abc import Sequence

from itogi.domain.document import Timeline
from itogi.domain.source import Segment

# Pauses under this share of the meeting are closed up.
GRAIN = 1 / 150
# Few exports say when a turn ends, so it lasts until the next, or as long as slow speech would.
SECONDS_A_WORD = 0.7


def timeline_of(segments: Sequence[Segment]) -> Timeline | None:
    timed = sorted(
        ((one.start, one) for one in segments if one.start is not None), key=lambda pair: pair[0]
    )
    is_timed = 2 * len(timed) > len(segments)
    if not is_timed and not any(one.speaker for one in segments):
        return None
    placed = timed if is_timed else [(float(one.id), one) for one in segments]
    spans, end = [], 0.0
    for at, (start, segment) in enumerate(placed):
        # Turns under one marker of time follow each other.
        start = end if at and start == placed[at - 1][0] else start
        end = start + (SECONDS_A_WORD * len(segment.text.split()) if is_timed else 1)
        if at + 1 < len(placed) and placed[at + 1][0] > start:
            end = min(end, placed[at + 1][0])
        spans.append((segment.speaker, start, end))
    length = max(end for _, _, end in spans)
    lanes: dict[str, list[tuple[float, float]]] = defaultdict(list)
    for speaker, start, end in spans:
        if speaker and end > start:
            lane = lanes[speaker]
            if lane and start - lane[-1][1] <= GRAIN * length:
                start = lane.pop()[0]
            lane.append((round(start, 1), round(end, 1)))
    return Timeline(
        unit="seconds" if is_timed else "segments",
        length=round(length, 1),
        speakers={speaker: tuple(lane) for speaker, lane in lanes.items()},
    )
