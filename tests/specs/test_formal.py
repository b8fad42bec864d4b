"""Drafting from a finished specification."""

import pytest

import itogi

pytestmark = pytest.mark.usefixtures("encoder")

CLAUSES = "\n\n".join(f"1.{at}. Запасные части должны быть новыми." for at in range(1, 9))
PAPER = f"""\
# Техническое задание

на поставку оборудования для пекарни

{CLAUSES}

| № | Наименование товара | Значение |
|---|---|---|
| 2.1 | Тестомес спиральный Sigma T-60 или эквивалент | Х |
| 2.1.1 | Количество | 3 |
| 2.1.2 | Цена за ед., руб. | 280 000 |
| 2.1.3 | Объём дежи | не менее 60 л |

3.1. Срок поставки: до 15 мая 2027 года.
"""


def stated(document):
    return [
        (one.name, one.quantity.text, [row.value.text for row in one.rows if row.value.text])
        for one in document.spec.positions
    ]


@pytest.mark.parametrize(("text", "count"), [(None, "3"), ("5 тестомесов", "5")])
def test_only_its_table_names_items(saved, text, count):
    draft = itogi.spec(text, source=saved(PAPER, "paper.md"))
    assert stated(draft) == [("Тестомес спиральный", count, ["не менее 60 л"])]
    assert "15 мая 2027" in draft.spec.value("deadline").text


def test_our_own_docx_reads_back(tmp_path):
    draft = itogi.spec("10 ноутбуков с памятью 16 ГБ и 2 принтера, бюджет 900 тысяч рублей")
    itogi.save(draft, tmp_path / "spec.docx")
    again = itogi.spec(source=tmp_path / "spec.docx")
    assert stated(again) == stated(draft)
    assert again.spec.value("budget").text == draft.spec.value("budget").text
