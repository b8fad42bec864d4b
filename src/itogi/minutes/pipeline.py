"""From a transcript to its minutes, with no chat model."""

from collections.abc import Iterable, Sequence

from itogi.domain.document import Document, Item
from itogi.domain.source import Source
from itogi.encoder.model import Encoder
from itogi.language.glossary import Glossary
from itogi.language.talk import Talk, analyze
from itogi.minutes.chooser import load_choosers
from itogi.minutes.entries import Scribe
from itogi.minutes.introductions import introductions
from itogi.minutes.ledger import Ledger, in_order, numbered, write_ledger
from itogi.minutes.spot import load_spotter, spot
from itogi.minutes.timeline import timeline_of


def lite_ledger(source: Source, encoder: Encoder) -> Ledger:
    talk = analyze(source)
    spots = spot(talk, encoder, load_spotter())
    return write_ledger(Scribe(talk, spots, load_choosers(), source.date))


def write_minutes(source: Source, encoder: Encoder) -> Document:
    ledger = lite_ledger(source, encoder)
    return as_minutes(source, ledger.scribe.talk, in_order(ledger.items))


def as_minutes(
    source: Source, talk: Talk, items: Iterable[Item], problems: Sequence[str] = ()
) -> Document:
    glossary = Glossary(source.team.glossary)
    spelled = [item.model_copy(update={"text": glossary.respell(item.text)}) for item in items]
    return Document(
        language=source.language,
        complete=not source.problems and not problems,
        problems=(*source.problems, *problems),
        title=source.title,
        date=source.date,
        participants=source.speakers,
        introductions=introductions(talk),
        items=tuple(numbered(spelled)),
        glossary=glossary.explaining(item.text for item in spelled),
        timeline=timeline_of(source.segments),
    )
