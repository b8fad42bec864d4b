import json

import docx
import pytest

import itogi
from itogi.specs.lint import Passage, findings_in

HEADER = "№ | Характеристика | Значение | Ед. изм."


def rules(*lines):
    return [one.rule for one in findings_in(list(map(Passage, lines)))]


@pytest.mark.parametrize(
    ("line", "rule"),
    [
        ("Процессор Intel Core i5.", "trademark"),
        ("Микроскоп Hirox RH-2000", "trademark"),
        ("Краска торговой марки «Радуга».", "trademark"),
        ("Бумага формат А4 SvetoCopy", "trademark"),
        ("Монитор Dell или эквивалент. Мышь Logitech.", "trademark"),
        ("Процессор Intel Core i5 или эквивалент.", None),
        ("Картриджи для принтеров Kyocera, используемых Заказчиком.", None),
        ("Разъёмы USB Type-C, HDMI, Wi-Fi, Full HD.", None),
        ("Участник закупки должен иметь опыт поставок не менее трёх лет.", "bidder"),
        ("Поставщик должен являться официальным дилером.", "bidder"),
        ("Наличие собственного склада в городе.", "bidder"),
        ("Поставщик должен передать паспорт на оборудование.", None),
        ("В штате подрядчика должно быть не менее 5 инженеров.", "bidder"),
        ("Процессор Intel Core i5, монитор Samsung или эквивалент", "trademark"),
        ("Товар должен быть произведён в Японии.", "origin"),
        ("Мебель итальянского производства", "origin"),
        ("1 | Длина | 200-100 | см", "range"),
        ("Страна происхождения: Германия", "origin"),
        ("Страна происхождения | Указывается участником", None),
        ("Частота от 3,2 до 2,0 ГГц", "range"),
        ("Масса не менее 10 кг и не более 5 кг", "range"),
        ("Объём от 512 ГБ до 1 ТБ", None),
        ("Температура от -20 до +40 °C", None),
        ("Перерыв от 23.00 до 07.00", None),
        ("Диагональ экрана: не менее 15,6", "unit"),
        ("Диагональ экрана, дюйм: не менее 15,6", None),
        ("1 | Масса | не более 2 | —", "unit"),
        ("1 | Масса | не более 2 | кг", None),
        ("1 | Количество портов | 24 | —", None),
        ("Масса: " + "1 " * 27 + "!", None),
        ("1 | Масса | | кг", "gap"),
        ("Срок поставки: ________", "gap"),
        ("Директор ________ И. О. Фамилия", None),
    ],
)
def test_a_line(line, rule):
    assert rules(HEADER, line) == [rule] * bool(rule)


@pytest.mark.parametrize(
    ("title", "clause", "is_flagged"),
    [
        ("на поставку серверов", "Гарантия: не требуется.", True),
        ("на поставку серверов", "Гарантийный срок — 12 (двенадцать) месяцев.", False),
        ("на поставку бумаги для принтеров", "", False),
        ("на оказание услуг по ремонту серверов", "", False),
    ],
)
def test_equipment_needs_a_warranty(title, clause, is_flagged):
    assert rules("Техническое задание", title, clause) == ["warranty"] * is_flagged


def test_any_docx_is_linted_and_the_clause_is_cited(cli, tmp_path):
    file = docx.Document()
    file.add_heading("Техническое задание на поставку бумаги")
    for cell, text in zip(file.add_table(1, 2).rows[0].cells, ["Бумага", "SvetoCopy"], strict=True):
        cell.text = text
    file.save(tmp_path / "spec.docx")
    result = cli("spec", "lint", tmp_path / "spec.docx", "--format", "json")
    [finding] = json.loads(result.stdout)["findings"]
    assert (result.exit_code, finding["clause"]) == (4, "п. 1 ч. 1 ст. 33 44-ФЗ")


def test_our_draft_gives_the_same_findings_in_any_form_and_none_once_filled(cli, tmp_path):
    key = itogi.keep(itogi.spec("3 сервера, память 64 ГБ, до 1 марта, ул. Речная, 5, бюджет 2 млн"))
    itogi.save(itogi.load(key), tmp_path / "spec.docx")
    for form in (key, tmp_path / "spec.docx"):
        assert [one.rule for one in itogi.lint(form).findings] == ["warranty", *["gap"] * 3]
    itogi.edit(
        key, "Поставь гарантию 3 года; укажи заказчика ООО «Пример»; поставь код 26.20.14.100"
    )
    while rows := [one for one in itogi.load(key).spec.positions[0].rows if not one.value.text]:
        itogi.apply(key, itogi.edits.RemoveRow(row=rows[0].name))
    assert cli("spec", "lint", key).exit_code == 0


@pytest.mark.parametrize("name", ["mgu_microscope_goods", "mgu_training_services"])
def test_sound_published_specifications_pass(shared_data, name):
    assert not itogi.lint(shared_data / f"procurement/specs/{name}.docx").findings
