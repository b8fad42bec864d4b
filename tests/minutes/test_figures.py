import pytest

import itogi
from itogi.language.words import detect_language, split_words
from itogi.minutes.wording.figures import corrected, in_digits, is_about_another, without_slips
from itogi.minutes.wording.tidy import write


@pytest.mark.parametrize(
    ("spoken", "written"),
    [
        ("тридцать семь обращений", "37 обращений"),
        ("около трёхсот сорока штук", "около 340 штук"),
        ("из ста сорока программ", "из 140 программ"),
        ("с двумястами девяноста тремя людьми", "с 293 людьми"),
        ("полтора процента", "1,5%"),
        ("два с половиной миллиона рублей", "2,5 млн рублей"),
        ("миллион сто пятьдесят тысяч", "1,15 млн"),
        ("семь целых пять сотых", "7,05"),
        ("две тысячи триста заказов", "2300 заказов"),
        ("двадцать восьмого мая", "28 мая"),
        ("120 тысяч и 1 500 рублей", "120 тысяч и 1 500 рублей"),
        ("один из нас", "один из нас"),
        ("несколько тысяч человек", "несколько тысяч человек"),
        ("миллион двести", "миллион двести"),
        ("версия четыре два", "версия четыре два"),
        ("привезёт семью", "привезёт семью"),
        ("two hundred and fifty units", "250 units"),
        ("twenty-five thousand euros", "25,000 euros"),
        ("twelve point five percent", "12.5%"),
        ("fifteen hundred seats", "1500 seats"),
        ("twelve fifty each", "twelve fifty each"),
        ("half a million", "half a million"),
        ("two thousand and three thousand", "2000 and 3000"),
    ],
)
def test_spoken_numbers_become_digits_unless_in_doubt(spoken, written):
    assert write(in_digits(split_words(spoken), detect_language(spoken), least=2)) == written


@pytest.mark.parametrize(
    ("spoken", "mended"),
    [
        ("там сорок, вернее тридцать рулонов", "там тридцать рулонов"),
        ("там сорок рулонов, ой, нет, тридцать", "там тридцать рулонов"),
        ("три тонны, то есть сто мешков", "три тонны, то есть сто мешков"),
        ("сорок, а потом тридцать", "сорок, а потом тридцать"),
        ("we sold forty, sorry, thirty boxes", "we sold thirty boxes"),
    ],
)
def test_a_slip_of_the_tongue_is_dropped(spoken, mended):
    assert write(without_slips(split_words(spoken), detect_language(spoken))) == mended


@pytest.mark.parametrize(
    ("statement", "correction", "result"),
    [
        ("аренда двести тысяч за три месяца", "Вру, двести двадцать", "аренда 220 000 за 3 месяца"),
        ("пять машин и сорок водителей", "Не пять, а шесть", "6 машин и 40 водителей"),
        ("списали одиннадцать коробок", "Одиннадцать, это много", "списали 11 коробок"),
        ("ten vans cover twelve towns", "No, eleven towns", "10 vans cover 11 towns"),
        (
            "a dozen had ten missed calls today",
            "Sorry, nine missed",
            "a dozen had 9 missed calls today",
        ),
    ],
)
def test_a_correction_replaces_the_figure_that_it_means(statement, correction, result):
    language = detect_language(statement)
    words = corrected(split_words(statement), split_words(correction), language)
    assert write(in_digits(words, language, least=2)) == result


@pytest.mark.parametrize(
    ("statement", "later", "is_another"),
    [
        ("Бюджет 60 тысяч", "Лука хватит 150", True),
        ("Нужно 20 кресел и 10 столов", "Столы шириной 140 см", True),
        ("Доставят за 5 дней", "Восьми мало, давайте 16", True),
        ("Объект на проспекте Мира, 14", "Их офис на улице Гагарина, 2", True),
        ("Бюджет 60 тысяч", "Бюджет уже 70", False),
        ("Нужно 20 кресел", "По накладной 22 кресла", False),
    ],
)
def test_a_figure_about_another_thing_corrects_nothing(statement, later, is_another):
    assert is_about_another(split_words(statement), split_words(later), "ru") == is_another


GENITIVES = """
двух трёх четырёх пяти шести семи восьми девяти
десяти двадцати тридцати сорока пятидесяти шестидесяти семидесяти восьмидесяти девяноста
ста двухсот трёхсот четырёхсот пятисот шестисот семисот восьмисот девятисот
"""


def test_every_numeral_is_known_in_an_oblique_case():
    written = [write(in_digits(split_words(word), "ru", least=2)) for word in GENITIVES.split()]
    assert list(map(int, written)) == [*range(2, 10), *range(10, 100, 10), *range(100, 1000, 100)]


def test_minutes_do_not_put_a_later_figure_into_another_fact(encoder, saved):
    talk = (
        "Ольга: Закупаем 200 килограммов лука.\nОльга: Срок поставки до"
        " 10 сентября, бюджет 60 тысяч.\n"
    )
    talk += "Пётр: Лука хватит 150.\nОльга: Согласна."
    text = itogi.render(itogi.minutes(saved(talk)))
    assert "бюджет 60 тысяч" in text or "бюджет 60 000" in text
    assert "бюджет 150" not in text
