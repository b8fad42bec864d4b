import io
from contextlib import suppress
from itertools import accumulate

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PIL import Image

import itogi
from tests.readers.layouts import LAYOUTS
from tests.readers.papers import pdf_of

NAMES = ["Анна Петровна", "Павел", "Bob Lee", "Zoë O'Neil", "Ирина (голос 1)", "SPEAKER_00"]
WORDS = (
    'отчёт ещё пятницу решили 42 1,5 10:30 note budget "ship" R&D <5 >9 a;b 50% — итог, (да) =1+1'
).split()

sentences = st.builds(
    lambda first, rest, end: " ".join([first, *rest, "всё"]) + end,
    st.sampled_from(["Надо", "Ну", "Note", "We", "15"]),
    st.lists(st.sampled_from(WORDS), max_size=12),
    st.sampled_from([".", "?", ""]),
)


@st.composite
def meetings(draw):
    said = draw(st.lists(st.tuples(st.sampled_from(NAMES), sentences), min_size=3, max_size=8))
    pauses = draw(st.lists(st.integers(2, 900), min_size=len(said) - 1, max_size=len(said) - 1))
    starts = accumulate(pauses, initial=0)
    return [(who, at, text) for (who, text), at in zip(said, starts, strict=True)]


SAVINGS = [
    lambda text: text.encode(),
    lambda text: text.replace("\r\n", "\n").replace("\n", "\r\n").encode("utf-8-sig"),
    lambda text: text.encode("utf-16"),
    lambda text: text.replace("\n", "\n\n").encode(),
]
quick = settings(max_examples=15, suppress_health_check=list(HealthCheck))


@pytest.mark.parametrize("name", LAYOUTS)
@quick
@given(turns=meetings(), save=st.sampled_from(SAVINGS))
def test_a_meeting_reads_back_the_same_from_every_layout(saved, name, turns, save):
    layout = LAYOUTS[name]
    content = layout.write(turns)
    source = itogi.read(saved(save(content) if isinstance(content, str) else content, "file.DAT"))
    assert [(one.speaker, one.start, one.text) for one in source.segments] == [
        (who if layout.has_speakers else None, at if layout.has_times else None, text)
        for who, at, text in turns
    ]
    assert not source.problems


TURNS = [("Анна", 0, "Начнём."), ("Bob Lee", 65, "Yes: fine."), ("Анна", 4000, "Всё, спасибо.")]
SHARDS = [
    *b'\n " , ; : [ ] { } < > \t \0 \xff --> 99:99 null -1 1e999 | ** \r NOTE <v \\ud800'.split(
        b" "
    ),
    b" ",
    "٣:٤٥".encode(),
    b"9" * 5000,
]


def blank_picture(format):
    data = io.BytesIO()
    Image.new("L", (40, 40), 255).save(data, format)
    return data.getvalue()


SAMPLES = {name: layout.write(TURNS) for name, layout in LAYOUTS.items()} | {
    "html": "<html><title>T</title><h1>H</h1><table><tr><td>a<td>b</table><p>Text<br>more",
    "markdown": "# H\n\n- one\n> two\n\n| a | b |\n|---|---|\n| 1 | 2 |\n",
    "verbatim": "Председательствующий. Начнём.\nОрлова А. Б., депутат. Да.\nОрлова А. Б. Нет.",
    "pdf": pdf_of(["One page."], ["Another."]),
    "png": blank_picture("PNG"),
    "tiff": blank_picture("TIFF"),
}


@pytest.mark.parametrize("name", SAMPLES)
@quick
@given(
    edits=st.lists(
        st.tuples(st.floats(0, 1), st.integers(0, 20), st.sampled_from([b"", *SHARDS])),
        min_size=1,
        max_size=4,
    )
)
def test_a_mangled_file_is_read_or_refused_with_our_error(saved, name, edits):
    sample = SAMPLES[name]
    content = sample.encode() if isinstance(sample, str) else sample
    for share, length, shard in edits:
        at = int(share * len(content))
        content = content[:at] + shard + content[at + length :]
    with suppress(itogi.InputError):
        segments = itogi.read(saved(content)).segments
        assert [one.id for one in segments] == list(range(len(segments)))
        assert all(one.start is None or 0 <= one.start < 1e12 for one in segments)


@settings(quick, max_examples=150)
@given(
    st.binary(max_size=200)
    | st.text(max_size=200)
    | st.lists(st.sampled_from(SHARDS)).map(b"".join)
)
def test_any_bytes_are_read_or_refused_with_our_error(saved, content):
    with suppress(itogi.InputError):
        assert any(one.text for one in itogi.read(saved(content)).segments)
