"""Minutes written as prose: each line is checked, and none is mended."""

import pytest

from tests.fake_server import Http
from tests.minutes.reading.conftest import standing

MINUTES = """Вот протокол:

## Ключевые тезисы
- Вторая печь греет неровно, багеты подгорают.
- Пекарня открывает филиал на Марсе.

**Принятые решения и задачи**
1. Решение: вечернюю партию круассанов больше не печь.
2. **Задача:** Вызвать мастера по печам. Исполнитель: Паша. Срок: к пятнице.
3. Задача: Посчитать стоимость доставки в кофейни (исполнитель: Аркадий, срок: не указан)

### Открытые вопросы
Нет.

## Цифры и факты
- Выручка за февраль — 2,4 млн рублей.
- Списали 15% выпечки.
"""


@pytest.mark.parametrize("strategy", ["stuff", "map-reduce", "refine"])
def test_each_line_gets_its_evidence_or_a_mark(server, run_minutes, example, strategy):
    server.reply = [MINUTES]
    result, document = run_minutes(example, "--strategy", strategy)
    assert (result.exit_code, document["run"]["strategy"], len(server.requests)) == (0, strategy, 1)
    assert [(one["kind"], one["supported"]) for one in document["items"]] == [
        *[("point", True), ("point", False), ("decision", True)],
        *[("task", True), ("task", False), ("fact", True), ("fact", False)],
    ]
    oven, delivery = standing(document, "task")
    assert (oven["text"], oven["owner"]) == ("Вызвать мастера по печам", "Павел")
    assert oven["due"] == {"said": "к пятнице", "date": "2026-03-13"}
    assert oven["evidence"][0]["quote"] == "Надо вызвать мастера по печам."
    assert (delivery["owner"], delivery["due"]) == ("Аркадий", None)
    assert standing(document, "fact")[1]["text"] == "Списали 15% выпечки"
    assert standing(document, "point")[1]["evidence"] == []
    assert document["run"]["ungrounded"] == 3


def test_the_reader_sees_the_mark(encoder, server, cli, example):
    server.reply = [MINUTES]
    printed = cli("minutes", example, "--base-url", server.url, "--strategy", "stuff").stdout
    assert "- Пекарня открывает филиал на Марсе. **⚠ Не подтверждено записью.**\n" in printed
    assert printed.count("⚠") == 3 and "Вот протокол" not in printed


@pytest.mark.parametrize("strategy", ["stuff", "map-reduce", "refine"])
@pytest.mark.parametrize("reply", [Http(500), "Извините, я не могу помочь."])
def test_lite_stands_in_when_the_model_fails(server, run_minutes, example, strategy, reply):
    server.reply = [reply]
    result, document = run_minutes(example, "--strategy", strategy)
    assert (result.exit_code, len(standing(document, "task"))) == (3, 3)
    assert document["problems"][0].startswith("00:0")
