import pytest

from itogi.domain.source import Segment
from itogi.language.floor import handovers
from itogi.language.sentences import split_sentences

EN = "The importer reads three formats and has a new screen. " * 6
RU = "Импорт читает три формата, и у него новый экран. " * 7


@pytest.mark.parametrize(
    ("turns", "numbers"),
    [
        (["Mo, do you want to talk about the importer?", f"Uh, sure I can. {EN}"], {0, 1}),
        (["Mo, can you tell us about the importer?", "Sure.", "Just briefly.", EN], {0, 1}),
        (["Thanks.", f"I can give a quick update. {EN}"], {1}),
        (["Зоя, расскажи про импорт.", f"Форматов три. {RU}"], {0}),
        (["Mo, could you talk about the importer at the next call?", f"Sure. {EN}"], set()),
        (["Mo, could you give an update to the client?", "Sure."], set()),
        (["Зоя, расскажи завтра клиенту про импорт.", RU], set()),
    ],
)
def test_only_a_request_to_speak_that_is_met_at_once_is_a_handover(turns, numbers):
    segments = [Segment(id=at, speaker="AB"[at % 2], text=text) for at, text in enumerate(turns)]
    sentences = split_sentences(segments, "en" if turns[0].isascii() else "ru")
    assert set(handovers(sentences)) == numbers
