import io

import docx
import pytest
from lxml import html

from itogi import Document, Evidence, Item, Participant, Segment, Timeline
from itogi.writers import captions as say
from itogi.writers.markdown import write_markdown
from itogi.writers.page import in_paragraphs, write_page
from itogi.writers.word import write_word

NAMES = [f"Депутат{number} А. Б." for number in range(30)]
SITTING = Document(
    language="ru",
    participants=("Из зала", *NAMES),
    introductions=[Participant(name=name, role="член комитета") for name in NAMES],
    items=(Item(id="p1", kind="point", text="Кворум есть", evidence=[]),),
    timeline=Timeline(
        unit="segments",
        length=100,
        speakers={"Из зала": ((40, 100),)} | {one: ((at, at + 1),) for at, one in enumerate(NAMES)},
    ),
)


def word_text(document):
    return "\n".join(one.text for one in docx.Document(io.BytesIO(write_word(document))).paragraphs)


def page_text(document):
    return html.fromstring(write_page(document)).body.text_content()


@pytest.mark.parametrize("write", [word_text, page_text, lambda one: write_markdown(one, True)])
def test_a_crowd_is_listed_after_the_minutes_and_the_floor_is_nobody(write):
    header, rest = write(SITTING).split("Кворум есть")
    assert "член комитета" not in header and rest.count("член комитета") == len(NAMES)
    assert "Из зала" not in header + rest
    few = write(SITTING.model_copy(update={"participants": ("С места", NAMES[0])}))
    assert few.index("член комитета") < few.index("Кворум есть") and "С места" not in few


def test_a_timeline_with_no_clock_counts_turns():
    axis = html.fromstring(write_page(SITTING)).find_class("axis")[0]
    assert [one.text for one in axis] == ["1", "21", "41", "61", "81"]


def test_a_brief_list_cuts_no_name():
    assert say.in_brief([]) == ""
    assert say.in_brief(["Doe, Jane", "Roe, Rick"]) == "Doe, Jane; Roe, Rick"
    assert say.in_brief(["a" * 90, "b", "c"]) == "a" * 90 + " (+2)"


@pytest.mark.parametrize(
    "texts", [["Слово имеет В. В. Сомов, г. Тверь, комитет. " * 99], ["and so we went on"] * 200]
)
def test_a_long_speech_gets_paragraphs_and_keeps_its_words(texts):
    turn = [Segment(id=at, text=text) for at, text in enumerate(texts)]
    shown = " ".join(text for _, text in in_paragraphs(turn))
    assert shown.split() == " ".join(texts).split()
    for paragraph in shown.split("\n\n"):
        assert len(paragraph) < 1400 and paragraph.startswith(texts[0][:5])


def test_a_file_is_not_named_again_under_its_own_heading():
    quote = Evidence(
        segment=3, speaker=None, start=None, source="a.docx", quote="2.1. Срок — месяц."
    )
    item = Item(id="p1", kind="point", text="Срок", topic="a.docx", evidence=[quote])
    assert say.source_in_section(item, "ru", "digest") == "п. 2.1"
    by_topic = item.model_copy(update={"topic": "Сроки"})
    assert say.source_in_section(by_topic, "ru", "digest") == "a.docx, п. 2.1"
