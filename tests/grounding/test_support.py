import pytest

from itogi.grounding.support import is_supported, keeps_sense
from itogi.language.words import detect_language, split_words

QUOTES = ["Аренда у Лебедевой сто двадцать тысяч."]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Аренда 120 000", True),
        ("Сдаёт Лебедева за 120 тыс.", True),
        ("Аренда 130 000", False),
        ("Аренда у Кравцова", False),
    ],
)
def test_figures_and_names_must_be_in_the_quotes(text, expected):
    assert is_supported(text, QUOTES, "ru") is expected


@pytest.mark.parametrize(
    ("wording", "said", "expected"),
    [
        ("включать поиск", "поиск не включаем", False),
        ("заказать станок", "закажу станок, если дадут кредит", False),
        ("ship it", "we won't ship it", False),
        ("посмотреть договор", "ты не посмотришь договор?", True),
        ("заказать станок", "нет, если честно, закажу станок", True),
        ("book the room", "if you could book the room", True),
    ],
)
def test_a_negation_or_condition_may_not_be_lost(wording, said, expected):
    assert keeps_sense(split_words(wording), split_words(said), detect_language(said)) is expected
