import numpy as np
import pytest

from itogi.language.words import detect_language, split_words
from itogi.minutes.stretch import stretch
from itogi.minutes.wording.text import ACTIONS
from itogi.minutes.wording.tidy import capitalised, tidy, write


@pytest.mark.parametrize(
    ("said", "tidied"),
    [
        ("Ну, короче, вчера я, э-э, добил импорт", "вчера я добил импорт"),
        ("Так вот, это, в общем, станок, ну, который сломался", "станок, который сломался"),
        ("зазор пять мм", "зазор пять мм"),
        ("Так делать нельзя", "Так делать нельзя"),
        ("So, um, we we need, like, a tr- a new… supplier and", "we need a new supplier"),
        ("it is sort of slow, what kind of chip is it", "it is slow, what kind of chip is it"),
        ("У нас же завтра релиз", "У нас завтра релиз"),
        ("I like the ER plan", "I like the ER plan"),
        ("twenty twenty was hard", "twenty twenty was hard"),
    ],
)
def test_the_noise_of_speech_is_dropped(said, tidied):
    assert write(tidy(split_words(said), detect_language(said))) == tidied


@pytest.mark.parametrize(
    ("said", "action"),
    [
        ("Дубли пушей я уберу", "Убрать дубли пушей"),
        ("Я им рассылку отправлю", "Отправить им рассылку"),
        ("проверю договор и напишу юристам", "Проверить договор и написать юристам"),
        ("прошу подготовить справку", "Подготовить справку"),
        ("Глеб проверит проводку", "Проверить проводку"),
        ("афишу нарисует Глеб", "Нарисовать афишу"),
        ("афишу нарисует Варя", "Афишу нарисует Варя"),
        ("он обещал починить мотор", "Починить мотор"),
        ("ты не посмотришь договор?", "Посмотреть договор"),
        ("старую базу не удаляйте", "Не удалять старую базу"),
        ("не надо звонить клиенту", "Не надо звонить клиенту"),
        ("если дадут кредит, закажу станок", "Заказать станок, если дадут кредит"),
        ("узнаю, когда привезут плитку", "Узнать, когда привезут плитку"),
        ("медиаплан будет у вас", "Медиаплан будет у вас"),
        ("I'll just call the vendor", "Call the vendor"),
        ("could you please book the room", "Book the room"),
        ("Priya is going to draft the memo", "Draft the memo"),
        ("you'll be working on the casing", "Work on the casing"),
        ("If it rains, I'll move the stall", "Move the stall, if it rains"),
        ("I don't think I can fix it", "I don't think I can fix it"),
    ],
)
def test_a_task_is_led_by_its_verb(said, action):
    words = split_words(said)
    owner = [word for word in words if word.text in ("Глеб", "Priya")]
    language = detect_language(said)
    result = ACTIONS[language](tidy(words, language), owner, said.endswith("?"))
    assert capitalised(write(result)) == action


@pytest.mark.parametrize(
    ("sentence", "likely", "kept"),
    [
        ("Ну, смотрите, берём станок, вот и всё.", "берём станок", "берём станок"),
        ("Берём станок, если дадут кредит.", "Берём станок", "Берём станок, если дадут кредит"),
        ("Я не уверен, что берём станок.", "что берём станок", "Я не уверен, что берём станок"),
        ("Okay, we won't ship the beta.", "ship the beta", "we won't ship the beta"),
        ("I don't think we ship the beta", "we ship the beta", "I don't think we ship the beta"),
        ("I wanted to say that we ship the beta", "we ship the beta", "we ship the beta"),
        ("the cache is stale and I went home", "the cache is stale", "the cache is stale"),
        (
            "Напомню, что склад закрыт на ремонт.",
            "что склад закрыт на ремонт",
            "склад закрыт на ремонт",
        ),
        (
            "Треть опрошенных сказали, что уедут.",
            "Треть опрошенных сказали",
            "Треть опрошенных сказали, что уедут",
        ),
        (
            "Выписывают штраф за то, что участок пуст.",
            "Выписывают штраф за то",
            "Выписывают штраф за то, что участок пуст",
        ),
        (
            "Приняты нормы, обязывающие хранить записи.",
            "обязывающие хранить записи",
            "Приняты нормы, обязывающие хранить записи",
        ),
        (
            "Когда кончится мука, печь встанет.",
            "Когда кончится мука",
            "Когда кончится мука, печь встанет",
        ),
        (
            "Внесён закон «О лесах, полях и реках».",
            "Внесён закон О лесах",
            "Внесён закон «О лесах, полях и реках»",
        ),
        ("Металл подорожал на 40—70%.", "Металл подорожал на 40", "Металл подорожал на 40—70%"),
    ],
)
def test_a_cut_leaves_a_whole_statement_with_its_negation_and_condition(sentence, likely, kept):
    words = split_words(sentence)
    chances = np.array([word.text in likely.split() for word in words], np.float32)
    place = stretch(words, chances, np.zeros(len(words)), detect_language(sentence))
    assert write(words[place.start : place.stop]) == kept
