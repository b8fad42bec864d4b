import json
import os

import docx
import pytest

import itogi
from itogi.app import digesting
from itogi.digests.coverage import lines_by_fifth
from tests.readers.papers import pdf_of
from tests.texts import BEES, BRIDGE, OVEN, page, survey, texts_of

pytestmark = pytest.mark.usefixtures("encoder")


@pytest.fixture
def folder(saved, tmp_path):
    saved(BRIDGE, "bridge.txt")
    saved(pdf_of(["A survey of the town."], BEES.split("\n\n")), "bees.pdf")
    return tmp_path


def statuses(document):
    return {one.name: one.status for one in document.sources}


@pytest.mark.parametrize("words", [60, 150, 300])
def test_a_digest_keeps_to_its_length_quotes_exactly_and_cites_every_fifth(saved, words):
    path = saved(survey())
    digest, source = itogi.digest(path, words=words), itogi.read(path)
    assert 0.6 * words <= len(texts_of(digest).split()) <= 1.15 * words
    assert all(lines_by_fifth(digest.items, source))
    assert texts_of(digest).count("Nothing else") <= 1
    for one in (one for item in digest.items for one in item.evidence):
        assert one.quote in source.segments[one.segment].text


def test_a_focus_keeps_only_what_bears_on_it(folder):
    text = texts_of(itogi.digest(folder, focus="How much honey was harvested?"))
    assert "85 kilograms" in text
    assert "bridge" not in text


def test_a_focus_that_nothing_bears_on_gives_no_points(folder):
    digest = itogi.digest(folder, focus="quantum chromodynamics lectures")
    assert (digest.items, digest.complete) == ((), True)


def test_points_cite_file_and_page_and_every_file_is_heard(folder):
    digest = itogi.digest(folder, words=40)
    assert {item.evidence[0].source for item in digest.items} == {"bees.pdf", "bridge.txt"}
    assert "(bees.pdf, p. 2)" in itogi.render(digest)


def test_an_unreadable_file_is_listed_and_makes_the_digest_incomplete(folder, saved, cli):
    saved(b"%PDF-1.4 and no more", "torn.pdf")
    saved(page("Error 404. The page was not found."), "saved.html")
    result = cli("digest", folder, "--format", "json")
    digest = itogi.Document.model_validate_json(result.stdout)
    assert (result.exit_code, digest.complete, len(digest.problems)) == (3, False, 2)
    assert statuses(digest) == {
        "bees.pdf": "read",
        "bridge.txt": "read",
        "saved.html": "skipped",
        "torn.pdf": "skipped",
    }
    assert "404" not in texts_of(digest)
    assert "torn.pdf" in itogi.render(digest).splitlines()[0]


def test_what_is_no_document_is_listed_and_is_no_loss(folder, saved, cli):
    saved(BRIDGE, "copy of bridge.txt")
    saved(b"\0\0", ".DS_Store")
    os.mkfifo(folder / "pipe")
    (folder / "loop").symlink_to(folder)
    for _ in range(2):  # the second run meets the first one's result
        assert cli("digest", folder, "-o", folder / "digest.json").exit_code == 0
    sources = json.loads((folder / "digest.json").read_bytes())["sources"]
    assert [one["name"] for one in sources if not one["reason"]] == ["bees.pdf", "bridge.txt"]
    assert len(sources) == 7


def test_only_a_changed_file_is_redone(folder, saved, monkeypatch):
    first, redone, extract = itogi.digest(folder), [], digesting.extract

    def watched(text, *rest):
        redone.append(text.source.segments[0].source)
        return extract(text, *rest)

    monkeypatch.setattr(digesting, "extract", watched)
    assert itogi.digest(folder).items == first.items
    saved(BRIDGE.replace("4.2", "5.7"), "bridge.txt")
    assert "5.7 million" in texts_of(itogi.digest(folder))
    assert redone == ["bridge.txt"]


def test_purging_the_cache_removes_the_text_of_files(folder, home, cli):
    def has_text():
        return any(b"Larch" in path.read_bytes() for path in home.rglob("*") if path.is_file())

    itogi.digest(folder)
    assert has_text()
    assert cli("cache", "purge").exit_code == 0
    assert not has_text()


def test_what_is_off_the_record_stays_out(saved):
    meeting = saved(
        "Нина: Выручка пекарни за февраль составила два миллиона рублей.\n"
        "Павел: Не для протокола: кондитера Глеба мы увольняем в апреле.\n"
        "Нина: Теперь для протокола. Вторая печь греет неровно, багеты подгорают.\n"
    )
    assert "Глеб" not in itogi.digest(meeting).model_dump_json()
    assert "Глеба мы" not in itogi.ask("Кого увольняют в апреле?", meeting).model_dump_json()


def test_names_and_words_stay_text_in_every_format(saved, tmp_path):
    saved(OVEN.replace("из Твери", "<script>alert(1)</script>"), "<b>[печь](x).txt")
    saved(BEES, "=cmd().txt")
    digest = itogi.digest(tmp_path)
    assert "<script>" in texts_of(digest)
    assert not any(tag in itogi.render(digest, "html") for tag in ("<script>", "<b>["))
    assert r"\<b\>\[печь\](x).txt" in itogi.render(digest)
    assert ";=cmd" not in itogi.render(digest, "csv")
    itogi.save(digest, tmp_path / "digest.docx")
    paragraphs = docx.Document(tmp_path / "digest.docx").paragraphs
    assert any("<script>alert(1)" in one.text for one in paragraphs)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--words", "3"], "cannot have 3 words"),
        (["--strategy", "refine"], "needs a model"),
        (["--rules", "Be brief"], "needs a model"),
        (["--focus", "x" * 3000], "over the limit"),
    ],
)
def test_a_bad_request_is_refused(folder, cli, options, cause):
    result = cli("digest", folder, *options)
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr


def test_nothing_readable_is_an_error_and_no_digest(tmp_path, cli):
    for place in (tmp_path, tmp_path / "missing.txt"):
        result = cli("digest", place)
        assert (result.exit_code, result.stdout) == (2, "")
        assert "Nothing could be read" in result.stderr
