"""Minutes as one HTML file with no script and nothing to fetch."""

import re
from collections.abc import Iterator, Sequence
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
COUNT_STEPS = (5, 10, 20, 50, 100, 200, 500, 1000, 2000)
MARKED_KINDS = ("decision", "task", "question")
PARAGRAPH_CHARACTERS = 600
# Three small letters or digits before the stop rule out initials and most abbreviations.
BETWEEN_SENTENCES = re.compile(r"(?<=[a-zа-яё\d]{3}[.!?…]) (?=[A-ZА-ЯЁ])")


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
    jinja.filters.update(plain=say.plain, in_paragraphs=in_paragraphs)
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


def in_paragraphs(turn: Sequence[Segment]) -> Iterator[tuple[Segment, str]]:
    """Each segment's text, with blank lines that break up a long speech between sentences."""
    length, is_between = 0, False
    for segment in turn:
        text = ""
        for sentence in BETWEEN_SENTENCES.split(say.plain(segment.text)):
            # Captions with no full stops must break somewhere too.
            if length > PARAGRAPH_CHARACTERS * (1 if is_between else 2):
                text, length = f"{text}\n\n", 0
            elif text:
                text += " "
            text += sentence
            length += len(sentence)
            is_between = sentence.endswith((".", "!", "?", "…"))
        yield segment, text


def _chart(document: Document, timeline: Timeline) -> Chart:
    def share(place: float) -> float:
        return round(min(100 * place / timeline.length, 100), 2)

    spans = {name: list(some) for name, some in timeline.speakers.items()}
    if len(spans) > MOST_LANES:
        by_time = sorted(spans, key=lambda name: sum(start - end for start, end in spans[name]))
        kept = say.persons(by_time)[: MOST_LANES - 1]
        others = [span for name in by_time if name not in kept for span in spans.pop(name)]
        spans[say.captions(document.language)["others"]] = others
    is_timed = timeline.unit == "seconds"
    marks: dict[str, list[tuple[float, Item]]] = {}
    for kind in MARKED_KINDS:
        for item in document.items:
            if item.kind == kind and item.status == "open" and item.evidence:
                place = item.evidence[0].start if is_timed else item.evidence[0].segment
                if place is not None:
                    marks.setdefault(kind, []).append((share(place), item))
    steps = TICK_STEPS if is_timed else COUNT_STEPS
    step = next((one for one in steps if timeline.length <= MOST_TICKS * one), None)
    ticks = range(0, int(0.92 * timeline.length) + 1, step) if step else ()
    return Chart(
        [(name, [(share(a), share(b - a)) for a, b in some]) for name, some in spans.items()],
        marks,
        [(share(tick), clock(tick) if is_timed else str(tick + 1)) for tick in ticks],
    )
