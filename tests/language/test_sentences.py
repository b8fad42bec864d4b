from hypothesis import given
from hypothesis import strategies as st

from itogi import Segment
from itogi.language.sentences import MAX_CHARACTERS, split_sentences


def sentences(*turns, language="en"):
    segments = [Segment(id=at, speaker=who, text=text) for at, (who, text) in enumerate(turns)]
    return split_sentences(segments, language)


def test_a_sentence_is_rejoined_across_cues_and_a_listeners_yeah():
    first, second = sentences(("A", "I'll send Dr. Lee"), ("B", "Yeah."), ("A", "the report."))
    assert (first.text, second.text) == ("I'll send Dr. Lee the report.", "Yeah.")
    assert [(one.segment.id, one.text) for one in first.locate(14, 21)] == [(0, "Lee"), (2, "the")]


def test_unpunctuated_speech_is_cut_to_size():
    found = sentences(("A", "и вот мы едем дальше " * 200), language="ru")
    assert max(len(one.text) for one in found) <= MAX_CHARACTERS


@given(
    st.lists(st.text("аб Aa.,?…\u00a0", max_size=500), max_size=4), st.sampled_from(["ru", "en"])
)
def test_no_character_of_speech_is_lost(texts, language):
    found = sentences(*(("A", text) for text in texts), language=language)
    assert "".join("".join(one.text for one in found).split()) == "".join("".join(texts).split())


def test_a_run_on_is_cut_where_a_new_thought_starts():
    first = "the importer drops every row that has a blank date and nobody noticed it for a month "
    second = "so we rewrote the parser last week and it keeps those rows now "
    second += "and logs a warning for each of them as it goes along the file"
    assert [one.text for one in sentences(("A", first + second))] == [first.strip(), second]


def test_a_long_written_russian_sentence_stays_whole():
    text = (
        "Комитет рассмотрел поправки, "
        + "касающиеся учёта и перевозки древесины, " * 10
        + "и одобрил их."
    )
    assert [one.text for one in sentences(("A", text), language="ru")] == [text]
