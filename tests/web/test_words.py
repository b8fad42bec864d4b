import re
from importlib.resources import files

import pytest
from lxml import html

from itogi.web.pages.words import table


def test_both_languages_have_every_word_with_the_same_blanks():
    russian, english = (
        {key: set(re.findall(r"{\w+}", text)) for key, text in table(one)["page"].items()}
        for one in ("ru", "en")
    )
    assert russian == english
    pages = "".join(one.read_text("utf-8") for one in (files("itogi.web") / "templates").iterdir())
    assert set(re.findall(r"""\bt\(["'](\w+)["'][,)]""", pages)) <= english.keys()


def test_the_language_is_the_browsers_until_one_is_chosen(api):
    prefers = {"accept-language": "de-DE,ru;q=0.8,en;q=0.5"}
    assert "Встреч пока нет" in api.http.get("/library", headers=prefers).text
    api.http.get("/?lang=en")
    assert "No meetings yet" in api.http.get("/library", headers=prefers).text


def test_a_common_error_is_told_in_russian(api):
    refused = api.http.post("/jobs?lang=ru", data={"kind": "minutes", "text": " "})
    assert "Не с чем работать. Выберите файл или вставьте текст." in refused.text


def english_in(text):
    return set(re.findall(r"\b[a-z]{3,}\b", text))


def russian_page(api, path):
    return html.fromstring(api.http.get(f"{path}?lang=ru").text).get_element_by_id("main")


@pytest.mark.parametrize(
    "name, content",
    [
        ("а.doc", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600)),
        ("а.json", b'{"a": 1}'),
        ("а.png", b"\x89PNG\r\n\x1a\n" + bytes(50)),
    ],
)
def test_a_wrong_file_is_refused_in_russian(api, name, content):
    [key] = api.upload((name, content))
    api.ended(key)
    [error] = russian_page(api, f"/jobs/{key}").find_class("error")
    assert english_in(error.text) <= {"doc", "xls", "json", "png"}


def test_a_bench_report_is_in_russian(api, example):
    order = '{"kind": "bench", "tiers": ["lite", "textrank"]}'
    key = api.done(api.upload(("а.txt", example.read_bytes()), order=order)[0])
    text = " ".join(russian_page(api, f"/benches/{key}").itertext())
    assert english_in(text) <= {"lite", "textrank", "ledger", "diasumfact"}
    assert "Встреч меньше 5" in text


def test_headings_are_the_interfaces_and_an_upload_day_is_marked(api):
    [key] = api.upload(("call.txt", b"Ann: I will send the plan.\nBob: Thanks.\nAnn: Bye."))
    assert "Ключевые тезисы" in russian_page(api, f"/documents/{api.done(key)}").text_content()
    assert "добавлена" in russian_page(api, "/library").text_content()


def test_a_digest_of_many_files_has_a_short_title(api, example):
    files = [(f"{at}-a-long-name-of-a-document.txt", example.read_bytes()) for at in (3, 2, 1)]
    key = api.done(api.upload(*files, order='{"kind": "digest"}')[0])
    title = russian_page(api, f"/documents/{key}").findtext(".//h1")
    assert title == f"{files[2][0]}, {files[1][0]} (+1)"
