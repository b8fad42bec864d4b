import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import itogi
from itogi.specs.reading.lines import typed_source
from itogi.specs.reading.purchase import read_purchase
from tests.purchases import MEETING, values


def read(text):
    return read_purchase(typed_source(text), None)


def items(purchase):
    return [f"{one.name} {one.quantity.text} {one.unit.text}" for one in purchase.positions]


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("10 ноутбуков для бухгалтерии, доставка до 1 марта", ["Ноутбук 10 шт."]),
        ("нужно двадцать пять офисных стульев", ["Офисный стул 25 шт."]),
        ("1. Бумага А4 — 200 пачек\n2. Степлеры 6шт", ["Бумага А4 200 пач.", "Степлер 6 шт."]),
        (
            "ручки синие — 10 шт.\nручки красные — 5 шт.",
            ["Ручка синяя 10 шт.", "Ручка красная 5 шт."],
        ),
        ("цемент по 50 кг 80 мешков, песок 12 тонн", ["Цемент 80 меш.", "Песок 12 т"]),
        ("Столы, штук 30. Нет, давайте 35.", ["Стол 35 шт."]),
        ("Нужен проектор. Экран покупать не надо.", ["Проектор  шт."]),
        ("нужно 10 ноутбуков, нет, лучше 12", ["Ноутбук 12 шт."]),
        ("20 кресел. И ещё пять кресел.", ["Кресло 25 шт."]),
        ("4 КОНДИЦИОНЕРА", ["Кондиционер 4 шт."]),
        ("2 макбука для отдела продаж", ["Ноутбук 2 шт."]),
        ("Бумага А4, 500 листов в пачке, 200 пачек", ["Бумага А4 200 пач."]),
        ("Молоко 400 пакетов и полтонны моркови", ["Молоко 400 пакет", "Морковь 500 кг"]),
        ("натрия хлорид 250 мл — 1000 флаконов", ["Натрия хлорид 1000 флак."]),
        ("Техническое обслуживание 4 лифтов", ["Техническое обслуживание лифтов 4 шт."]),
        ("Прошу закупить для отдела кадров сейф. С уважением", ["Сейф  шт."]),
        ("Лампы 300 шт по цене 120 р/шт", ["Лампа 300 шт."]),
        ("Рации охране, полсотни штук", ["Рация 50 шт."]),
        ("Вместо имеющихся 4 тележек нужно 6 тележек", ["Тележка 6 шт."]),
        ("Вчера писала про 10 тумб, так вот нужно 17", ["Тумба 17 шт."]),
        ("Краска, 35 вёдер по 10 л, слив в ёмкость", ["Краска 35 ведро"]),
        ("3 стола, 2 стула. Столы не нужны, столы вычёркиваем.", ["Стул 2 шт."]),
        ("5 принтеров Kyocera", ["Принтер 5 шт."]),
        ("Надо отремонтировать крышу", ["Ремонт крыши  усл. ед."]),
        ("Оказание услуг по уборке помещений", ["Уборка помещений  усл. ед."]),
    ],
)
def test_items_and_quantities(text, wanted):
    assert items(read(text)) == wanted


@pytest.mark.parametrize(
    ("text", "name", "wanted"),
    [
        ("не позднее 15 сентября", "deadline", "до 15 сентября"),
        ("поставка до 01.03.2027", "deadline", "до 1 марта 2027 г."),
        (
            "срок 21 рабочий день",
            "deadline",
            "в течение 21 рабочего дня с даты заключения контракта",
        ),
        (
            "адрес: г. Пермь, ул. Мира, д. 12, корп. 2",
            "address",
            "г. Пермь, ул. Мира, д. 12, корп. 2",
        ),
        ("везти не на Садовую, 3, а на Лесную, 5", "address", "Лесная, 5"),
        ("бюджет 1,2 млн с НДС", "budget", "1 200 000 руб. с НДС"),
        ("в «Ромашке» по 78 000 руб.", "budget", None),
        ("бюджет 150 000,50 руб.", "budget", "150 000,50 руб."),
        ("бюджет миллион двести", "budget", "1 200 000 руб."),
        ("по цене 1200 р/шт", "budget", None),
        ("«Ромашка» называла 700 тысяч за всё", "budget", None),
        ("На улице минус 15", "address", None),
        ("до 31 февраля", "deadline", None),
        ("с 1 января по 31 декабря", "deadline", "с 1 января по 31 декабря"),
        ("гарантия три года", "warranty", "не менее 3 лет"),
        ("заказчик: МБОУ СОШ № 5", "customer", "МБОУ СОШ № 5"),
    ],
)
def test_parameters(text, name, wanted):
    found = read(f"3 стола, {text}").parameters.get(name)
    assert (found and found.text) == wanted


def test_characteristics_keep_their_bounds_and_the_rest_is_reported():
    purchase = read(
        "2 сервера, процессор от 2,0 до 3,2 ГГц, память не менее 64 гигабайт, шумят тихо"
    )
    assert values(purchase.positions[0]) == {
        "Частота процессора": "от 2,0 до 3,2 ГГц",
        "Объём оперативной памяти": "не менее 64 ГБ",
    }
    assert purchase.unused == ("шумят тихо",)


def test_a_meeting_gives_its_last_word_and_no_offer(saved):
    path = saved(MEETING)
    draft = itogi.spec(source=path, date="2026-01-12")
    assert [one.text for one in draft.items] == [
        "Кресло — 12 шт.",
        "Бюджет: 200 000 руб.",
        "Адрес: улица Речная, дом 5",
        "Срок: до 12 марта 2026 г.",
    ]
    written = "".join(itogi.render(draft, form) for form in ("md", "json", "html", "csv"))
    assert not [
        one for one in ("Ромашка", "Ikea", "одиннадцать", "11 000", "7 лет") if one in written
    ]
    segments = itogi.read(path).segments
    assert all(
        one.quote in segments[one.segment].text for item in draft.items for one in item.evidence
    )


def test_what_is_off_the_record_is_not_drafted(saved):
    secret = "[Глеб 02:20] Не для протокола: бюджет на самом деле девятьсот тысяч рублей.\n"
    assert itogi.spec(source=saved(MEETING + secret)).spec.value("budget").text == "200 000 руб."


def test_the_planning_meeting(shared_data):
    spec = itogi.spec(source=shared_data / "meetings-ru/02-planning.txt").spec
    assert items(spec) == ["Сервер 3 шт.", "Коммутатор 2 шт."]
    assert values(spec.positions[0])["Объём накопителя"] == "7,68 ТБ"
    assert {name: one.text for name, one in spec.parameters.items()} == {
        "budget": "4 000 000 руб. с НДС",
        "address": "улица Монтажников, дом 14, корпус 2",
        "deadline": "до 16 июня",
    }


WORDS = (
    "купить 10 две тысячи ноутбуков бумага шт. по на с для и не до 1 марта ул. Ленина , . : — ("
    " ) « » ремонт гарантия года ГБ памяти х 0 2,5 3х4 штук руб. без Dell услуги \n"
)


@settings(max_examples=400)
@given(st.lists(st.sampled_from(WORDS.split(" ")), max_size=14))
def test_any_jumble_is_read_and_quoted_exactly(words):
    source = typed_source(" ".join(words))
    purchase = read_purchase(source, None)
    found = [*purchase.parameters.values(), *(one.quantity for one in purchase.positions)]
    assert all(one.name for one in purchase.positions)
    assert all(
        one.quote in source.segments[one.segment].text for value in found for one in value.evidence
    )
