"""Contracts and the like, in digests and answers. The texts are fictional and model-written."""

import pytest

import itogi
from tests.texts import BRIDGE, survey, texts_of

pytestmark = pytest.mark.usefixtures("encoder")

FORMULAS = """\
Стороны исполняют обязательства надлежащим образом и в соответствии с законодательством.

Споры по настоящему договору стороны решают путём переговоров.

Приложения являются неотъемлемой частью настоящего договора.
"""
CONTRACT = f"""\
Приложение № 4

# Договор поставки № 17

## 1. Общие положения.

{FORMULAS}
1.4. Поставщик обязуется поставить пекарне тестомесы со спиральным крюком и съёмной дежой.

## 2. Товар.

| № | Наименование | Количество | Обоснование |
|---|---|---|---|
| 1 | Тестомес спиральный | 3 | Так решил технолог |

Цена договора составляет 840 000 рублей.

Срок поставки: до 15 мая 2027 года.

Место поставки: г. Тверь, ул. Мира, д. 5.

## 3. Прочие условия.

{FORMULAS * 6}"""
LEASE = """\
Warehouse Lease Agreement

The parties shall comply with all applicable laws and act in a timely manner.

The landlord agrees to lease the brick warehouse on Mill Lane to the cheese makers.

The monthly rent is £2,400.

This is the entire agreement of the parties, and may be signed in counterparts.
"""


def test_in_a_folder_a_paper_tells_what_it_is_and_its_particulars(saved, tmp_path):
    for name, text in {"a.md": CONTRACT, "b.txt": LEASE, "c.txt": survey()}.items():
        saved(text, name)
    page = itogi.render(itogi.digest(tmp_path, words=80))
    assert "## a.md — Договор поставки № 17\n\n- Поставщик обязуется поставить пекарне" in page
    assert "## b.txt — Warehouse Lease Agreement\n\n- The landlord agrees" in page
    assert "## c.txt\n" in page
    for words in ("840 000", "15 мая", "Тестомес спиральный: количество — 3.", "£2,400"):
        assert words in page
    assert "переговоров" not in page


def test_one_paper_has_its_title_and_cites_clauses_and_bare_headings(saved):
    path = saved(CONTRACT, "a.md")
    digest = itogi.digest(path, words=80)
    page, source = itogi.render(digest), itogi.read(path)
    assert page.startswith("# Договор поставки № 17\n")
    assert "(a.md, п. 1.4)" in page
    assert "г. Тверь, ул. Мира, д. 5. (a.md, 2. Товар)" in page
    for one in (one for item in digest.items for one in item.evidence):
        assert one.quote in source.segments[one.segment].text


def test_a_heading_or_a_row_does_not_run_into_the_next_line(saved):
    table = "| Setting | Meaning |\n|---|---|\n| toll | The price of crossing the bridge by car |"
    digest = itogi.digest(saved(f"# Bridge\n\nvans may cross the bridge.\n\n{table}\n\n{BRIDGE}"))
    assert not any(words in texts_of(digest) for words in ("Bridge vans", "Setting", "|"))


def test_a_long_sentence_is_answered_whole(saved):
    things = ", ".join(f"ящики с номером {at}" for at in range(100, 125))
    sentence = f"На складе запрещено хранить керосин, {things}, если нет разрешения пожарных."
    answer = itogi.ask("Можно ли хранить керосин на складе?", saved(sentence))
    assert texts_of(answer) == sentence


def test_the_contents_answer_nothing(saved):
    text = "1.1. Срок поставки тестомесов\t6\n\nСрок поставки тестомесов истекает 15 мая."
    answer = itogi.ask("Какой срок поставки тестомесов?", saved(text))
    assert texts_of(answer) == "Срок поставки тестомесов истекает 15 мая."
