import pytest

from itogi.language.names import People
from itogi.language.words import detect_language, split_words

RUSSIAN = ["Павел Гринёв", "Ольга", "Анна Петровна", "Анна Ильинична", "Вера", "Лев", "Женя"]
ENGLISH = ["Robert Hale", "Samantha", "Will", "Project Manager", "lightclient"]


def named(text):
    language = detect_language(text)
    people = People(RUSSIAN if language == "ru" else ENGLISH, language)
    return [mention.people for mention in people.find(split_words(text))]


@pytest.mark.parametrize(
    ("text", "person"),
    [
        ("Паш, глянешь?", "Павел Гринёв"),
        ("Отдадим Паше", "Павел Гринёв"),
        ("Это за Павлом", "Павел Гринёв"),
        ("Спроси у Гринева", "Павел Гринёв"),
        ("Оль, возьмёшь?", "Ольга"),
        ("Поручим Анне Петровне", "Анна Петровна"),
        ("Это к Лёве", "Лев"),
        ("Евгения сделает", "Женя"),
        ("Передам Глебу", "Глеб"),
        ("Попрошу Марину Орлову", "Марина Орлова"),
        ("Попрошу Анну Львовну", "Анна Львовна"),
        ("Bob, can you?", "Robert Hale"),
        ("That's Sam's job", "Samantha"),
        ("Ask Will", "Will"),
        ("the project manager does it", "Project Manager"),
        ("maybe lightclient can", "lightclient"),
        ("Priya will send it", "Priya"),
    ],
)
def test_a_name_is_known_in_any_form(text, person):
    assert named(text) == [(person,)]


def test_a_shared_name_stays_ambiguous():
    assert named("Аня сделает") == [("Анна Петровна", "Анна Ильинична")]


@pytest.mark.parametrize(
    "text", ["Нужна вера в успех", "Will you go on Monday?", "the project is late"]
)
def test_ordinary_words_are_not_names(text):
    assert named(text) == []
