import numpy as np
import pytest

from itogi.language.words import split_words
from itogi.minutes.stretch import stretch
from itogi.minutes.wording.tidy import write


def kept(marked):
    """What is left of a sentence when the spotter wants only the words in square brackets."""
    start, end = marked.index("["), marked.index("]") - 1
    words = split_words(marked.replace("[", "").replace("]", ""))
    chances = np.array([float(start <= word.start < end) for word in words])
    place = stretch(words, chances, np.zeros(len(words)), "ru", whole=True)
    return write(words[place.start : place.stop]).rstrip(".")


@pytest.mark.parametrize(
    "marked",
    [
        "Поставщик, к сожалению, [поднял цену на муку].",
        "В Тверской, [Псковской областях склады закрыты].",
        "В соседних странах, в Финляндии например, [государство платит 40% цены].",
        "Порядок описан в трёх разных приказах, [что создаёт путаницу].",
        "[Если норма брака составляет 2%], у нас он вдвое выше.",
        "[Подрядчика, которому заплатили 5 миллионов], отстранили от работ.",
        "Это улица Садовая, [дом 3, корпус 1].",
    ],
)
def test_a_cut_never_takes_the_subject_or_the_end_of_a_thought(marked):
    assert kept(marked) == marked.replace("[", "").replace("]", "").rstrip(".")


@pytest.mark.parametrize(
    "marked",
    [
        "Уважаемые коллеги, [выручка выросла на треть].",
        "Следует отметить, что [на проект пришло 26 отзывов].",
        "Таким образом, [склад заполнен].",
        "Я вчера проверил отчёт, [выручка выросла на треть], а погода была плохая.",
    ],
)
def test_a_whole_thought_is_cut_from_its_lead_in_and_tail(marked):
    assert kept(marked) == marked[marked.index("[") + 1 : marked.index("]")]
