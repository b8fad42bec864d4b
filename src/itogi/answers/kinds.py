"""Whether a text holds the kind of thing that a question asks for."""

import re
from collections.abc import Callable, Sequence

from itogi.language.dates import find_times
from itogi.language.numerals import find_numbers
from itogi.language.words import Word, detect_language, fold, is_content, split_words

MONEY = re.compile(
    r"[$€£₽]|\b(?:руб|коп|тыс|млн|миллион|млрд|доллар|евро|червон|бесплатн"
    r"|pound|dollar|euro|cent|pence|quid|buck|grand|thousand|million|free\b|cost|price|сто[ия])"
)


def _has_figure(words: Sequence[Word], text: str) -> bool:
    return any(find_numbers(words, detect_language(text))) or any(map(str.isdigit, text))


def _has_money(words: Sequence[Word], text: str) -> bool:
    return _has_figure(words, text) and bool(MONEY.search(fold(text)))


def _has_year(words: Sequence[Word], text: str) -> bool:
    return any(1000 < one.value < 2500 for one in find_numbers(words, detect_language(text)))


def _has_time(words: Sequence[Word], text: str) -> bool:
    return _has_figure(words, text) or any(find_times(words, detect_language(text)))


def _has_name(words: Sequence[Word], text: str) -> bool:
    language = detect_language(text)
    return any(
        word.text in '«“"'
        or (
            word.text[0].isupper()
            and is_content(word, language)
            and (word.start or not word.tags or "Name" in word.tags)
        )
        for word in words
    )


# The first pattern that a question fits says what it wants.
WANTS: dict[str, Callable[[Sequence[Word], str], bool]] = {
    r"сколько стои\w+|как\w+ (?:цен|стоимост)\w+|how much .*cost|what .*price": _has_money,
    r"скольк\w+|как долго|как\w+ (?:сумм|размер|процент|дол[яю]|числ)\w*"
    r"|how (?:many|much|long|old|big)|what (?:percent\w*|share|amount)": _has_figure,
    r"каком году|wh(?:at|ich) year": _has_year,
    r"когда|как\w+ (?:срок|дат|день|дня)\w*|when|what (?:date|day|time)": _has_time,
    r"как (?:зовут|звали|называ\w+)|what .*(?:name of|called)": _has_name,
}


def has_wanted_kind(question: str, text: str) -> bool:
    """What the question itself says cannot be its answer."""
    asked = {word.stem for word in split_words(question) if not word.is_mark}
    new = [word for word in split_words(text) if word.stem not in asked]
    tests = (
        test for wants, test in WANTS.items() if re.search(rf"\b(?:{wants})\b", fold(question))
    )
    test = next(tests, None)
    return test is None or test(new, text)
