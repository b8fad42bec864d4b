"""Minutes as one HTML file with no script and nothing to fetch."""

from dataclasses import dataclass
from itertools import groupby

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from itogi.domain.document import Document, Item, Timeline
from itogi.domain.source import GAP, Segment, Source
from itogi.language.off_record import on_the_record
from itogi.writers import captions as say
from itogi.writers.clock import clock

MOST_LANES, MOST_TICKS = 10, 5
TICK_STEPS = (10, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200)
MARKED_KINDS = ("decision", "task", "question")


@dataclass(frozen=True)
class Chart:
    """A timeline in percentages of its width."""

    lanes: list[tuple[str, list[tuple[float, float]]]]
    marks: dict[str, list[tuple[float, Item]]]
    ticks: list[tuple[float, str]]


def page_maker(*packages: str) -> Environment:
    """It escapes every value, and finds templates in these packages and then in ours."""
    jinja = Environment(
        loader=ChoiceLoader([PackageLoader(one) for one in (*packages, "itogi.writers")]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    jinja.filters["plain"] = say.plain
    return jinja


def write_page(document: Document, transcript: Source | None = None) -> str:
    """What is off the record is taken out here, so that no caller can forget to."""
    timeline = document.timeline
    return (
        page_maker()
        .get_template("minutes.html.jinja")
        .render(
            document=document,
            language=document.language,
            say=say,
            captions=say.captions(document.language),
            anchors={item: f"item-{at}" for at, item in enumerate(document.items, 1)},
            chart=_chart(document, timeline) if timeline and timeline.length > 0 else None,
            turns=turns_of(on_the_record(transcript)[0]) if transcript else None,
        )
    )


def turns_of(transcript: Source) -> list[list[Segment]]:
    segments = [
        one.model_copy(update={"text": one.text.replace(GAP, " […] ")})
        for one in transcript.segments
        if one.text
    ]
    turns = groupby(segments, key=lambda one: one.speaker or one.id // (1 if one.source else 10))
    return [list(turn) for _, turn in turns]


def _chart(document: Document, timeline: Timeline) -> Chart:
    def share(place: float) -> float:
        return round(min(100 * place / timeline.length, 100), 2)

    spans = {name: list(some) for name, some in timeline.speakers.items()}
    if len(spans) > MOST_LANES:
        by_time = sorted(spans, key=lambda name: sum(start - end for start, end in spans[name]))
        others = [span for name in by_time[MOST_LANES - 1 :] for span in spans.pop(name)]
        spans[say.captions(document.language)["others"]] = others
    is_timed = timeline.unit == "seconds"
    marks: dict[str, list[tuple[float, Item]]] = {}
    for kind in MARKED_KINDS:
        for item in document.items:
            if item.kind == kind and item.status == "open" and item.evidence:
                place = item.evidence[0].start if is_timed else item.evidence[0].segment
                if place is not None:
                    marks.setdefault(kind, []).append((share(place), item))
    step = next((one for one in TICK_STEPS if timeline.length <= MOST_TICKS * one), None)
    ticks = range(0, int(0.92 * timeline.length) + 1, step) if is_timed and step else ()
    return Chart(
        [(name, [(share(a), share(b - a)) for a, b in some]) for name, some in spans.items()],
        marks,
        [(share(tick), clock(tick)) for tick in ticks],
    )
