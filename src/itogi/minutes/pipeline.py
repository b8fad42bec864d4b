"""From a transcript to its minutes."""

from itogi.domain.document import Document
from itogi.domain.source import Source
from itogi.encoder.model import Encoder
from itogi.minutes.chooser import load_choosers
from itogi.minutes.introductions import introductions
from itogi.minutes.ledger import write_ledger
from itogi.minutes.spot import load_spotter, spot
from itogi.minutes.talk import analyze


def write_minutes(source: Source, encoder: Encoder) -> Document:
    talk = analyze(source)
    spots = spot(talk, encoder, load_spotter())
    return Document(
        language=source.language,
        complete=not source.problems,
        problems=source.problems,
        title=source.title,
        date=source.date,
        participants=source.speakers,
        introductions=introductions(talk),
        items=write_ledger(talk, spots, load_choosers(), source.date),
    )
