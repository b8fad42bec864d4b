import pytest

import itogi

BILL = '"О внесении изменений в закон о паромных переправах"'
DOCKS = '"О новых правилах для речных причалов"'
COUNT = """\
Включите режим голосования.
Покажите результаты.
Результаты голосования (12 час. 27 мин. 41 сек.)
Проголосовало за\t{} чел.\t60,0 %
Проголосовало против\t{} чел.\t4,0 %
Воздержалось\t1 чел.\t2,0 %
Не голосовало\t17 чел.\t34,0 %
Результат: {}
"""
SITTING = f"""\
Председательствующий. Просьба зарегистрироваться.
Результаты регистрации (12 час. 00 мин. 55 сек.)
Присутствует\t44 чел.\t88,0 %
Отсутствует\t6 чел.\t12,0 %
Результат: кворум есть
Рассматривается проект закона {BILL}.
Орлова Т. Н., председатель комитета. Паромы ходят без расписания. Просим поддержать законопроект.
Председательствующий. Ставится на голосование таблица поправок № 2.
{COUNT.format(3, 29, "не принято")}Коллеги, ставлю законопроект на голосование.
{"Прошу тишины в зале. " * 9}Зачем было избираться, если не ходить на заседания?
{COUNT.format(30, 2, "принято")}Принят в первом чтении.
4-й вопрос, проект закона {DOCKS}.
Орлова Т. Н. Комитет просит его отклонить.
Председательствующий. Спасибо.
{COUNT.format(2, 30, "не принято")}Повторно ставится на голосование проект закона {BILL}.
{COUNT.format(33, 0, "принято")}Проект постановления ставится на голосование.
{COUNT.format(31, 1, "принято")}Заседание закрыто.
"""


@pytest.fixture
def sitting(encoder, saved):
    path = saved(SITTING)
    return itogi.minutes(path, tier="lite"), itogi.read(path)


def test_each_recorded_vote_is_one_decision_with_its_subject_and_count(sitting):
    decisions = [item.text for item in sitting[0].items if item.kind == "decision"]
    assert decisions == [
        f"Не принято: таблица поправок № 2 ({BILL}); за — 3, против — 29, воздержалось — 1",
        f"Принято в первом чтении: законопроект ({BILL}); за — 30, против — 2, воздержалось — 1",
        f"Не принято: проект закона {DOCKS}; за — 2, против — 30, воздержалось — 1",
        f"Принято: проект закона {BILL}; за — 33, против — 0, воздержалось — 1",
        f"Принято: Проект постановления ({DOCKS}); за — 31, против — 1, воздержалось — 1",
    ]


def test_the_rows_of_a_count_are_no_figures_or_points(sitting):
    assert not [item.text for item in sitting[0].items if "чел" in item.text]


def test_a_vote_quotes_its_motion_and_count_verbatim(sitting):
    document, source = sitting
    evidence = next(item.evidence for item in document.items if item.kind == "decision")
    assert evidence[0].quote == "Ставится на голосование таблица поправок № 2."
    assert evidence[1].quote.endswith("Результат: не принято")
    assert all(one.quote in source.segments[one.segment].text for one in evidence)
