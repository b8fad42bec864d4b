"""Tell the reader which minutes of the meeting a failure touched."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from itogi.domain.source import Language, Segment, Source
from itogi.minutes.reading.desk import Loss
from itogi.strategies.splitting import Gap
from itogi.writers.clock import clock

LOSSES: dict[Language, dict[Loss, str]] = {
    "en": {
        "unread": "tier lite was used there",
        "unsettled": "a repeat or an answer there may have been missed",
        "unmerged": "the parts' notes were not merged, and may repeat or contradict each other",
    },
    "ru": {
        "unread": "эту часть обработал уровень lite",
        "unsettled": "повтор или ответ в этом месте мог остаться незамеченным",
        "unmerged": "заметки по частям не сведены и могут повторяться или противоречить друг другу",
    },
}
LINES = {"en": "lines", "ru": "реплики"}
# Stretches fewer segments apart than this are named as one; and no more than so many are named.
ADJOINING, MOST_STRETCHES = 5, 6


def describe(losses: Iterable[tuple[Loss, Gap]], source: Source) -> Iterator[str]:
    """One problem for each cause."""
    language = source.language
    grouped: dict[str, list[range]] = defaultdict(list)
    for loss, gap in sorted(losses, key=lambda pair: pair[1].segments.start):
        grouped[f"{gap.error.told(language)}, {LOSSES[language][loss]}"].append(gap.segments)
    for what, places in grouped.items():
        stretches = (_stretch(one, source.segments, language) for one in _joined(places))
        yield f"{', '.join(stretches)}: {what}"


def _joined(places: Sequence[range], apart: int = ADJOINING) -> list[range]:
    joined = [places[0]]
    for place in places[1:]:
        if place.start - joined[-1].stop < apart:
            joined[-1] = range(joined[-1].start, max(place.stop, joined[-1].stop))
        else:
            joined.append(place)
    return joined if len(joined) <= MOST_STRETCHES else _joined(joined, 2 * apart)


def _stretch(place: range, segments: Sequence[Segment], language: Language) -> str:
    # A segment lasts until the next one starts.
    start, end = segments[place.start].start, segments[min(place.stop, len(segments) - 1)].start
    if start is None or end is None:
        return f"{LINES[language]} {place.start + 1}–{place.stop}"
    return f"{clock(start)}–{clock(end)}" if end > start else clock(start)
