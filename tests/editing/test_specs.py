import json

import pytest

import itogi
from itogi import edits
from itogi.editing.diff import document_lines
from tests.purchases import REQUEST, values


@pytest.fixture
def key(classifier):
    return itogi.keep(itogi.spec(REQUEST, date="2026-01-12"))


def added(outcome):
    return "\n".join(line[2:] for line in outcome.diff.splitlines() if line.startswith("+"))


def test_a_quantity_changes_every_place_that_holds_it_and_nothing_else(key):
    before, outcome = itogi.load(key), itogi.edit(key, "Измени количество ноутбуков на 12")
    pairs = zip(document_lines(before), document_lines(outcome.document), strict=True)
    changed = [(old, new) for old, new in pairs if old != new]
    assert [old.replace("— 10", "— 12").replace("| 10", "| 12") for old, _ in changed] == [
        new for _, new in changed
    ]
    assert len(changed) == 3
    assert "10 шт" not in itogi.render(outcome.document, "json") + itogi.render(outcome.document)


@pytest.mark.parametrize(
    ("instruction", "tool", "line"),
    [
        ("мониторов нужно не четыре, а шесть", "set_parameter", "монитор — 6 шт."),
        ("добавь ещё 2 монитора", "set_parameter", "монитор — 6 шт."),
        ("перенеси срок поставки на 15.04.2027", "set_parameter", "до 15 апреля 2027 г."),
        ("адрес: ул. Лесная, 7", "set_parameter", "Место поставки: ул. Лесная, 7."),
        ("Бюджет теперь 1,5 млн", "set_parameter", "1 500 000 руб."),
        ("увеличь бюджет до 2 млн", "set_parameter", "2 000 000 руб."),
        ("код ОКПД2 для ноутбуков 26.20.14.100", "set_parameter", "26.20.14.100 Серверы"),
        ("замени 16 ГБ на 32 ГБ", "edit_cell", "| 32 | ГБ"),
        ("гарантия 3 года", "set_parameter", "не менее 3 лет"),
        (
            "поставь память 32 гигабайта, потому что базы большие",
            "edit_cell",
            "| 32 | ГБ | Базы большие",
        ),
        ("добавь ноутбукам характеристику цвет: серый", "add_row", "Цвет | серый"),
        (
            "переименуй строку «Назначение» в «Пользователи»",
            "rename_row",
            "Пользователи | для бухг",
        ),
        ("перенеси назначение в дополнительные", "update_row", "Назначение"),
        ("добавь главу об оплате", "add_chapter", "Порядок оплаты"),
        (
            "добавь раздел «Пропуска»: заявка подаётся за день",
            "add_chapter",
            "Заявка подаётся за день.",
        ),
        (
            "добавь в главу про упаковку: коробки вывозит Поставщик",
            "change_chapter",
            "6.3. Коробки",
        ),
        ("замени пункт 6.2 на «Маркировка любая»", "change_chapter", "6.2. Маркировка любая."),
        ("добавь 5 кресел", "add_position", "кресло — 5 шт."),
        ("убери мониторы", "drop_position", "на поставку ноутбуков"),
        ("удали строку тип матрицы", "remove_row", ""),
        ("п. 6.2 лишний", "remove_chapter", ""),
        ("удали главу 6", "remove_chapter", ""),
    ],
)
def test_an_instruction_calls_its_tool_and_can_be_undone(key, instruction, tool, line):
    before, outcome = itogi.load(key), itogi.edit(key, instruction)
    assert (outcome.status, outcome.tools) == ("changed", (tool,))
    assert outcome.diff
    assert line in added(outcome)
    assert itogi.edit(key, "отмени").document == before


@pytest.mark.parametrize(
    "instruction",
    [
        "сделай получше",
        "количество 7",
        "количество ноутбуков 0",
        "количество ноутбуков -3",
        "количество ноутбуков 2,5",
        "срок 31 февраля",
        "код ноутбуков 99.99.99.999",
        "поставь память от 64 до 16",
        "увеличь бюджет на 100 тысяч",
        "увеличь количество ноутбуков в два раза",
        "продли срок на две недели",
        "в адресе поменяй дом на 7",
        "гарантия на мониторы 5 лет",
        "удали главу 40",
        "поставь гарантию 2 года и удали главу 40",
    ],
)
def test_an_unclear_or_invalid_one_changes_nothing_and_asks(key, cli, instruction):
    result = cli("edit", key, instruction)
    assert (result.exit_code, result.stdout, len(itogi.history(key))) == (2, "", 1)
    assert "Ничего не изменено" in result.stderr


def test_it_remembers_the_dialogue(key):
    assert "Ноутбук" in itogi.edit(key, "количество 7").message
    assert "монитор — 7 шт." in itogi.edit(key, "мониторы").diff
    assert "монитор — 8 шт." in itogi.edit(key, "нет, лучше 8").diff
    answer = itogi.edit(key, "Когда поставка?")
    assert (answer.status, "до 1 марта 2026 г." in answer.message) == ("answered", True)


def test_a_swap_classifies_again_and_keeps_the_users_text(key):
    itogi.apply(key, edits.ChangeChapter(chapter="гарантийные", text="Выезд за день."))
    itogi.edit(key, "убери мониторы")
    spec = itogi.edit(key, "замени ноутбуки на бумагу А4").document.spec
    [paper] = spec.positions
    assert (paper.okpd2.text, paper.quantity.text) == ("17.12.14.110", "10")
    assert (values(paper), "Белизна" in [row.name for row in paper.rows]) == (
        {"Назначение": "для бухгалтерии"},
        True,
    )
    assert [
        [clause.text for clause in one.clauses] for one in spec.chapters if one.id == "warranty"
    ] == [["Выезд за день."]]


def test_the_users_text_is_kept_and_flagged_unless_it_has_a_placeholder(key):
    itogi.apply(key, edits.AddChapter(title="Своё", text="Все 10 штук сразу.\nВсего: {items}."))
    outcome = itogi.edit(key, "ноутбуков 12")
    assert [one.text for one in outcome.document.spec.chapters[-1].clauses] == [
        "Все 10 штук сразу.",
        "Всего: ноутбук — 12 шт.; монитор — 4 шт.",
    ]
    assert "«10»" in outcome.notes[0]


def test_an_edit_that_breaks_the_law_is_made_with_a_warning(key):
    outcome = itogi.apply(key, edits.AddRow(name="Процессор", value="Intel", item="1"))
    assert "или эквивалент" in outcome.notes[0]


def test_a_model_reads_what_the_rules_cannot_and_may_not_invent(key, server):
    arguments = {"name": "quantity", "value": "14", "item": "Ноутбук"}
    server.reply = lambda request: json.dumps(
        {"tool": "set_parameter"} if request.task == "editing-tool" else arguments
    )
    assert itogi.edit(key, "бухгалтеров стало больше", base_url=server.url).status == "unclear"
    outcome = itogi.edit(key, "их уже четырнадцать человек в отделе", base_url=server.url)
    assert "ноутбук — 14 шт." in outcome.diff
    assert "бухгалтеров стало больше" in server.requests[-1].prompt
    server.requests.clear()
    itogi.edit(key, "ноутбуков 15", base_url=server.url)
    assert not server.requests


def test_a_model_cannot_undo_unasked(key, server):
    itogi.edit(key, "ноутбуков 15")
    server.reply = ['{"tool": "undo"}']
    assert itogi.edit(key, "бухгалтеров стало больше", base_url=server.url).status == "unclear"
    assert itogi.edit(key, "зря я это сделала", base_url=server.url).tools == ("undo",)
