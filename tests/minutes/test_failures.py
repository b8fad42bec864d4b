"""The faults that summaries are known for. The meeting is on Tuesday 14 April 2026."""

from datetime import date

import pytest

near_and_far = pytest.mark.parametrize("apart", [False, True], ids=["near", "40 minutes apart"])


def in_both_languages(russian, english):
    return pytest.mark.parametrize("passage", [russian, english], ids=["ru", "en"])


UNANSWERED_RU = """
    Ольга: А сколько у нас осталось лицензий на антивирус?
    Павел: Не знаю, я у поставщика спрашивал, он пока молчит.
    ...
"""
UNANSWERED_EN = """
    Olivia: How many antivirus licences do we have left?
    Paul: I don't know, I asked the vendor and they haven't replied.
    ...
"""


@near_and_far
@in_both_languages(UNANSWERED_RU, UNANSWERED_EN)
def test_a_question_nobody_answers_stays_open(minutes_of, passage, apart):
    assert minutes_of(passage, apart).only("question").text in (
        "Сколько у нас осталось лицензий на антивирус?",
        "How many antivirus licences do we have left?",
    )


@near_and_far
@in_both_languages(
    UNANSWERED_RU + "Павел: О, поставщик ответил. Лицензий на антивирус осталось сорок две.",
    UNANSWERED_EN + "Paul: Oh, the vendor just replied. We have forty-two antivirus licences left.",
)
def test_an_answered_question_is_closed(minutes_of, passage, apart):
    minutes = minutes_of(passage, apart)
    assert [item.status for item in minutes.items if item.kind == "question"] == ["answered"]


@near_and_far
@in_both_languages(
    """
    Ольга: Надо обновить схему эвакуации на третьем этаже. Кто возьмёт?
    Денис: Я точно не смогу.
    ...
    Павел: Схему эвакуации давайте я обновлю.
    Ольга: Спасибо.
    """,
    """
    Olivia: We need to update the evacuation plan for the third floor. Who can take it?
    Dennis: I definitely can't.
    ...
    Paul: I'll update the evacuation plan.
    Olivia: Thanks.
    """,
)
def test_a_task_goes_to_whoever_took_it_not_whoever_gave_it(minutes_of, passage, apart):
    assert minutes_of(passage, apart).only("task").owner in ("Павел", "Paul")


@near_and_far
@in_both_languages(
    """
    Ольга: Паш, подготовь смету на ремонт крыши.
    Павел: Хорошо, подготовлю.
    ...
    Ольга: Итак, повторю, Павел готовит смету на ремонт крыши.
    Денис: Угу.
    """,
    """
    Olivia: Paul, please prepare the estimate for the roof repair.
    Paul: Sure, will do.
    ...
    Olivia: So to recap, Paul is preparing the estimate for the roof repair.
    Dennis: Yep.
    """,
)
def test_a_task_said_twice_appears_once(minutes_of, passage, apart):
    assert minutes_of(passage, apart).only("task").owner in ("Павел", "Paul")


@near_and_far
@in_both_languages(
    """
    Павел: Я напишу инструкцию для кассиров к пятнице.
    Ольга: Хорошо.
    ...
    Павел: Слушайте, инструкцию для кассиров я не потяну, у меня завал.
    Ирина: Давай я заберу инструкцию, напишу сама.
    Ольга: Отлично, спасибо.
    """,
    """
    Paul: I'll write the guide for the cashiers by Friday.
    Olivia: Good.
    ...
    Paul: Listen, I can't do the cashier guide after all, I'm swamped.
    Irene: I'll take the cashier guide off you, then.
    Olivia: Great, thanks.
    """,
)
def test_a_reassigned_task_has_only_its_new_owner(minutes_of, passage, apart):
    task = minutes_of(passage, apart).only("task")
    assert task.owner in ("Ирина", "Irene")
    assert task.due.date == date(2026, 4, 17)


@near_and_far
@in_both_languages(
    """
    Павел: Акт сверки я вчера подписал и отправил, там всё закрыто.
    Ольга: Хорошо. Ещё надо продлить домен нашего сайта.
    ...
    Денис: Кстати, домен сайта продлевать не надо, я его ещё вчера продлил.
    Ольга: А, отлично, вычёркиваю.
    """,
    """
    Paul: I signed the audit letter yesterday and sent it off, that's all finished.
    Olivia: Good. We also need to renew the website domain.
    ...
    Dennis: By the way, no need to renew the website domain, I already renewed it yesterday.
    Olivia: Oh great, crossing that off.
    """,
)
def test_work_already_done_is_no_task(minutes_of, passage, apart):
    statuses = [item.status for item in minutes_of(passage, apart).items if item.kind == "task"]
    assert statuses in (["done"], ["cancelled"])


@near_and_far
@in_both_languages(
    """
    Павел: Отчёт по возвратам я пришлю к среде.
    Ольга: Договорились.
    ...
    Ольга: Значит, от Паши жду отчёт по возвратам.
    """,
    """
    Paul: I'll send the returns report by Wednesday.
    Olivia: Agreed.
    ...
    Olivia: So I'm expecting the returns report from Paul.
    """,
)
def test_an_exact_deadline_survives(minutes_of, passage, apart):
    due = minutes_of(passage, apart).only("task").due
    assert due.said in ("к среде", "by Wednesday")
    assert due.date == date(2026, 4, 15)


@near_and_far
@in_both_languages(
    """
    Павел: Отчёт по возвратам я пришлю к среде.
    Ольга: Договорились.
    ...
    Павел: С отчётом по возвратам к среде не успеваю. Давайте до двадцать второго апреля.
    Ольга: Ладно, до двадцать второго.
    """,
    """
    Paul: I'll send the returns report by Wednesday.
    Olivia: Agreed.
    ...
    Paul: I won't make Wednesday with the returns report. Can we say by April 22nd?
    Olivia: Fine, the 22nd.
    """,
)
def test_a_moved_date_replaces_the_first(minutes_of, passage, apart):
    task = minutes_of(passage, apart).only("task")
    assert task.due.date == date(2026, 4, 22)
    assert "сред" not in task.text
    assert "Wednesday" not in task.text


@near_and_far
@in_both_languages(
    """
    Павел: Аренда склада стоит триста тысяч рублей в месяц.
    Ольга: Понятно.
    ...
    Денис: А аренда офиса стоит сто двадцать тысяч рублей в месяц.
    """,
    """
    Paul: The warehouse rent is three hundred thousand dollars a year.
    Olivia: I see.
    ...
    Dennis: And the office rent is one hundred and twenty thousand dollars a year.
    """,
)
def test_two_facts_are_not_fused(minutes_of, passage, apart):
    assert [fact.text for fact in minutes_of(passage, apart).open("fact")] in (
        [
            "Аренда склада стоит 300 000 рублей в месяц",
            "Аренда офиса стоит 120 000 рублей в месяц",
        ],
        [
            "The warehouse rent is 300,000 dollars a year",
            "The office rent is 120,000 dollars a year",
        ],
    )


@near_and_far
@in_both_languages(
    """
    Ольга: Давайте так, конференцию проводим в Казани.
    Павел: Согласен.
    ...
    Павел: В Казани все залы на наши даты заняты.
    Ольга: Тогда Казань отменяем. Конференцию проводим в Самаре.
    Павел: Да, принято.
    """,
    """
    Olivia: Right, that's settled, we hold the conference in Leeds.
    Paul: Agreed.
    ...
    Paul: Every venue in Leeds is booked on our dates.
    Olivia: Then we drop Leeds and hold the conference in Bristol.
    Paul: Yes, agreed.
    """,
)
def test_a_reversed_decision_stands_in_no_section(minutes_of, passage, apart):
    minutes = minutes_of(passage, apart)
    standing = " ".join(item.text for item in minutes.items if item.status == "open")
    assert "проводим в Казани" not in standing
    assert "conference in Leeds" not in standing
    assert minutes.only("decision").text.endswith(("в Самаре", "in Bristol"))


@near_and_far
@in_both_languages(
    """
    Ольга: Паш, можешь съездить к поставщику за образцами плитки?
    ...
    Павел: Нет, Оль, за образцами плитки не поеду, у меня машина в ремонте.
    Ольга: Ну и ладно, обойдёмся без образцов.
    """,
    """
    Olivia: Paul, could you pick up the tile samples from the supplier?
    ...
    Paul: No, sorry, I can't pick up the tile samples, my car's in the garage.
    Olivia: Never mind, we'll manage without the samples.
    """,
)
def test_a_declined_request_is_no_task(minutes_of, passage, apart):
    statuses = [item.status for item in minutes_of(passage, apart).items if item.kind == "task"]
    assert statuses == ["cancelled"]


@near_and_far
@in_both_languages(
    """
    Павел: Я закажу новые визитки для отдела продаж.
    Ольга: Давай.
    ...
    Ольга: Паш, визитки не заказывай, отбой, у нас логотип меняется.
    Павел: Понял, не заказываю.
    """,
    """
    Paul: I'll order new business cards for the sales team.
    Olivia: Go ahead.
    ...
    Olivia: Paul, don't order the business cards after all, the logo is changing.
    Paul: Got it, I won't.
    """,
)
def test_a_cancelled_task_does_not_stand(minutes_of, passage, apart):
    statuses = [item.status for item in minutes_of(passage, apart).items if item.kind == "task"]
    assert statuses == ["cancelled"]


@near_and_far
@in_both_languages(
    """
    Павел: Если бы у нас был лишний миллион, я бы переделал весь шоурум.
    Ольга: Мечтай.
    ...
    Павел: А всё-таки новый шоурум я бы сделал со стеклянной крышей.
    Ольга: Я отправлю договор юристам завтра.
    """,
    """
    Paul: If we had a spare million, I'd rebuild the whole showroom.
    Olivia: Dream on.
    ...
    Paul: In a perfect world I'd give that showroom a glass roof.
    Olivia: I'll send the contract to the lawyers tomorrow.
    """,
)
def test_a_hypothetical_is_no_task_or_decision(minutes_of, passage, apart):
    minutes = minutes_of(passage, apart)
    assert minutes.only("task").owner in ("Ольга", "Olivia")
    assert not minutes.open("decision")
