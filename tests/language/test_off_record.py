import re

import pytest

import itogi
from itogi.language.off_record import on_the_record

# What stands between braces must go, and the rest must stay.
CASES = [
    """Анна: Отчёт пришлю в среду. {Не для протокола: Сергей увольняется в мае. Замены пока нет.}
    Павел: Я закажу пропуска к пятнице.""",
    """Анна: {Сергей увольняется. Ему предложили вдвое больше, но это не для протокола.}
    Павел: Я закажу пропуска к пятнице.""",
    """Анна: {Премий в этом году не будет. Только это не для протокола.}
    Павел: Я закажу пропуска к пятнице.""",
    """Анна: {Можно не под запись?}
    Павел: {Давай.}
    Анна: {Банк отказал нам в кредите.}
    Павел: {Ого. А почему?}
    Анна: {Залога мало.} Ладно, теперь о складе. Нужны стеллажи.""",
    """Анна: {Не для протокола, у Сергея оффер.}
    Павел: {Ему надо поднять оклад до трёхсот тысяч.}
    Олег: {Бюджет такого не выдержит никогда.}
    Анна: Теперь снова для протокола: Олег готовит смету.""",
    """Анна: Смета готова. {Между нами, подрядчик ворует цемент.} Дальше, про склад.""",
    """Анна: {В протокол это не пишите, но директора скоро снимут.}
    Павел: Олег, пришлёшь смету к пятнице?""",
    """Ann: {The board is selling the Leeds branch.}
    Bob: {Wow.}
    Ann: {That was off the record, by the way.}
    Bob: I'll order the badges by Friday.""",
    """Ann: {Off the record, Dana is leaving in May.}
    Bob: {Does her team know?}
    Ann: {Not yet.}
    Bob: I'll order the badges by Friday.""",
    """Анна: Не забудь внести в протокол срок. Без протокола испытаний не примем.
    Павел: Для протокола: между нами и складом три километра.""",
]


@pytest.mark.parametrize("case", CASES)
def test_what_is_left_out(saved, case):
    source, passages = on_the_record(itogi.read(saved(re.sub("[{}]", "", case))))
    kept = [re.sub("{.*?}", "", line).partition(": ")[2].split() for line in case.splitlines()]
    assert [one.text.split() for one in source.segments] == kept
    assert len(passages) == ("{" in case)


MEETING = """
[Анна 00:05] Начинаем, коллеги.
[Павел 00:20] Да. Не для протокола: я к пятнице уволю Сергея, он стоит нам 300 тысяч. \
Ладно, к делу. Я закажу пропуска к среде.
[Анна 00:50] Спасибо, хорошо.
"""


@pytest.mark.parametrize("format", [["json"], ["html", "--with-transcript"]])
def test_it_reaches_no_output_and_the_user_is_told(encoder, saved, command, format):
    printed, told = command("minutes", saved(MEETING), "--format", *format).communicate()
    assert "пропуска" in printed and not re.search("Серге|300 т|уволю|для протокола", printed)
    assert "A passage declared off the record was left out (00:20)" in told


def test_it_reaches_no_model_and_quotes_stay_exact(encoder, saved, server):
    server.reply = [{"events": [{"lines": [1], "type": "task", "text": "Заказать пропуска"}]}]
    document = itogi.minutes(saved(MEETING), base_url=server.url)
    assert server.requests and not any("Серге" in one.prompt for one in server.requests)
    quotes = [one.quote for item in document.items for one in item.evidence]
    assert quotes and all(quote in MEETING for quote in quotes)


def test_a_meeting_wholly_off_the_record_has_no_items(encoder, saved):
    assert not itogi.minutes(saved("Анна: Не для протокола: я завтра уволю Сергея.")).items
