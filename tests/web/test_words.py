import re
from importlib.resources import files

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
