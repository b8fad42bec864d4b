from hypothesis import given
from hypothesis import strategies as st

from itogi import Segment
from itogi.strategies.chunks import MOST_CHARACTERS, chunks_of, turns_of

SAID = st.tuples(st.sampled_from(["Ann", "Bob", None]), st.integers(0, 400), st.integers(0, 500))


def segments_of(said, is_timed):
    clock, made = 0, []
    for number, (speaker, pause, words) in enumerate(said):
        clock += pause
        text = " ".join(f"w{number}x{at}" for at in range(words))
        made.append(
            Segment(id=number, speaker=speaker, start=clock if is_timed else None, text=text)
        )
    return made


def chunked(segments):
    return chunks_of(turns_of(segments), 20, 6000)


@given(st.lists(SAID, max_size=30), st.booleans())
def test_every_word_is_in_one_chunk_in_order_and_in_one_of_its_halves(said, is_timed):
    segments = segments_of(said, is_timed)
    chunks = chunked(segments)
    turns = [turn for chunk in chunks for turn in chunk.turns]
    assert (
        " ".join(turn.text for turn in turns).split()
        == " ".join(one.text for one in segments).split()
    )
    assert all(len(turn.text) <= MOST_CHARACTERS for turn in turns)
    for chunk in chunks:
        assert sum((half.turns for half in chunk.halves() or [chunk]), ()) == chunk.turns
        if is_timed:
            assert chunk.turns[-1].start - chunk.turns[0].start < 20 * 60
        else:
            assert sum(len(turn.text) for turn in chunk.turns) <= 6000


@given(st.lists(SAID, min_size=2, max_size=30), st.booleans())
def test_a_longer_text_keeps_its_earlier_chunks(said, is_timed):
    segments = segments_of(said, is_timed)
    settled = chunked(segments[:-1])[:-2]
    assert chunked(segments)[: len(settled)] == settled
