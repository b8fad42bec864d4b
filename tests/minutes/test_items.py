"""Owners, wording and figures, through the real models."""

import pytest


@pytest.mark.parametrize(
    ("passage", "owner", "text"),
    [
        (
            """Денис: Там ротацию логов надо настроить.
            Марина: И кто возьмёт?
            Павел: Ну, тогда на мне. К пятнице.""",
            "Павел",
            "Настроить ротацию логов",
        ),
        (
            """Марина: Паш, закажешь пропуска для подрядчиков?
            Денис: Давно пора.
            Павел: Да, закажу.""",
            "Павел",
            "Заказать пропуска для подрядчиков",
        ),
        (
            """Павел Гринёв: Я пока свободен.
            Денис Орлов: А я занят.
            Марина Ким: Надо собрать отзывы клиентов. Отдадим это Паше, до пятницы.""",
            "Павел Гринёв",
            "Собрать отзывы клиентов",
        ),
        (
            """Анна Петровна: Иван Ильич, подготовьте приказ об инвентаризации.
            Иван Сергеевич: Давно пора.
            Иван Ильич: Хорошо, подготовлю.""",
            "Иван Ильич",
            "Подготовить приказ об инвентаризации",
        ),
        (
            """Марина: Глеба сегодня нет, но мы с ним говорили.
            Марина: Глеб проверит проводку в цехе до четверга.
            Павел: Хорошо.""",
            "Глеб",
            "Проверить проводку в цехе",
        ),
        (
            """Марина: Надо обязательно обновить прайс на сайте. Кто возьмёт?
            Павел: Тишина.
            Марина: Ладно, пока без исполнителя.""",
            None,
            "Обновить прайс на сайте",
        ),
        (
            """Павел: Если банк одобрит кредит, я, э-э, закажу второй станок.
            Марина: Договорились.""",
            "Павел",
            "Заказать второй станок, если банк одобрит кредит",
        ),
        (
            """Mary: Bob, could you book the venue for the workshop?
            Robert Hale: Sure, I'll do it tomorrow.""",
            "Robert Hale",
            "Book the venue for the workshop",
        ),
        (
            """Mary: Priya is off today, but Priya will update the price list by Thursday.
            Robert: Good.""",
            "Priya",
            "Update the price list",
        ),
        (
            """Robert: Um, I'll, uh, order the second printer if the budget is approved.
            Mary: Thanks.""",
            "Robert",
            "Order the second printer if the budget is approved",
        ),
    ],
)
def test_a_task_has_its_owner_and_stands_alone(minutes_of, passage, owner, text):
    task = minutes_of(passage).only("task")
    assert (task.owner, task.text) == (owner, text)


@pytest.mark.parametrize(
    ("passage", "text"),
    [
        (
            """Марина: Ну всё, решено, в субботу магазин не открываем.
            Павел: Согласен.""",
            "В субботу магазин не открываем",
        ),
        (
            """Mary: So, we're not renewing the billboard contract.
            Robert: Agreed.""",
            "We're not renewing the billboard contract",
        ),
    ],
)
def test_a_decision_keeps_its_negation(minutes_of, passage, text):
    assert minutes_of(passage).only("decision").text == text


@pytest.mark.parametrize(
    ("passage", "text"),
    [
        (
            "Павел: За март мы продали двести сорок абонементов. Ой, нет, вру, двести шестьдесят.",
            "За март мы продали 260 абонементов",
        ),
        (
            "Павел: Бюджет на рекламу пятьсот, то есть шестьсот тысяч рублей.",
            "Бюджет на рекламу 600 000 рублей",
        ),
        (
            "Robert: Churn last month was twelve percent. Sorry, no, fourteen.",
            "Churn last month was 14%",
        ),
    ],
)
def test_a_correction_replaces_the_wrong_figure(minutes_of, passage, text):
    assert minutes_of(passage).only("fact").text == text


@pytest.mark.parametrize(
    "passage",
    [
        """Марина: Меня слышно? Сейчас экран покажу.
        Павел: Слышно. Как выходные?
        Марина: Отлично, на даче были, погода чудесная.""",
        """Mary: Can you hear me? Let me share my screen.
        Robert: Yes. How was your weekend?
        Mary: Lovely, thanks, we went to the seaside.""",
    ],
)
def test_small_talk_gives_nothing(minutes_of, passage):
    assert minutes_of(passage).items == []


def test_a_line_that_is_only_a_name_beside_a_task_does_no_harm(minutes_of):
    passage = """Mary: Robert
    Mary: Could you book the venue for the workshop?
    Robert: Sure, I'll do it tomorrow."""
    assert minutes_of(passage).only("task").owner == "Robert"


def test_a_report_is_no_task(minutes_of):
    passage = """Mary: I raised one PR to fix a bug and I'm trying to find more time.
    Robert: I have some scripts that extract the sections. I'll send you the scripts."""
    assert minutes_of(passage).only("task").text == "Send you the scripts"


@pytest.mark.parametrize(
    "passage",
    [
        "Mary: We need to order chairs for the hall.\nRobert: No need to order the chairs.",
        "Марина: Надо заказать стулья в зал.\nПавел: Стулья заказывать не надо, возьмём у соседей.",
    ],
)
def test_a_task_called_needless_does_not_stand(minutes_of, passage):
    assert not minutes_of(passage).open("task")


def test_a_recap_of_two_tasks_gives_its_date_to_one(minutes_of):
    passage = """Ирина: Я проведу инвентаризацию склада до двадцатого апреля.
    Ольга: Хорошо. Ещё нужна инструкция для кассиров.
    Ирина: Инструкцию для кассиров я напишу до тридцатого апреля.
    ...
    Ольга: Ира, у тебя инвентаризация до двадцатого апреля, и инструкция тоже у тебя."""
    days = {
        "нструкци" in one.text: one.due.date.day for one in minutes_of(passage, True).open("task")
    }
    assert days == {False: 20, True: 30}


def test_a_common_noun_that_opens_a_sentence_is_no_owner(minutes_of):
    passage = """Mary: The importer is half done. Steps will be to add support for spreadsheets.
    Robert: Good."""
    assert "Steps" not in [task.owner for task in minutes_of(passage).open("task")]
