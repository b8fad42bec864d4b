"""The grammar of a sentence that may state an item.

On talk unlike its training, the spotter takes reports and musings for tasks. Their form tells.
"""

import math
import re
from collections.abc import Sequence

from itogi.domain.source import Language
from itogi.language.words import Word, find_listed
from itogi.minutes.chooser import Traits
from itogi.minutes.spot import Spot
from itogi.minutes.statements import Statement
from itogi.minutes.wording.text import cleaned
from itogi.minutes.wording.tidy import tidy

AHEAD = re.compile(r"\b(?:will|going to|gonna|needs? to|ha(?:s|ve) to|should|supposed to)\b|'ll\b")
BEHIND = re.compile(r"\b(?:i|we|he|she|they)(?:'ve| have)? (?:\w+ed|was|were|had|did|said|been)\b")
MUSING = re.compile(
    r"\b(?:i (?:don't )?know|i wonder|might|feel free|hope|trying"
    r"|наверное|может)\b"
)
TELLING = re.compile(r"(?:i|we|it|that|this|there|the|an?|my|they|just an?)\b")
WANTING = re.compile(
    r"\b(?:need\w*|want\w*|wanna|plan\w*|next|must|ought|got|gotta|can|could|would|might|may|owe"
    r"|mine|yours|on (?:it|me|you)|happy|job|list|still|worth|somebody|someone"
    r"|mind\w*|meaning|idea|yet|up for)\b|'d\b"
)
OPENING_WORDS = 4


def form_traits(statement: Statement) -> Traits:
    words, language = cleaned(statement), statement.language
    said = " ".join(word.form for word in words)
    is_past = any("past" in word.tags for word in words) or BEHIND.search(said)
    return {
        "ahead": _looks_ahead(words, language),
        "opens ahead": _looks_ahead(words[:OPENING_WORDS], language),
        "behind": bool(is_past),
        "musing": bool(MUSING.search(said)),
        "own": any(
            word.form.partition("'")[0] == "i" or "1per" in word.tags
            for word in words[:OPENING_WORDS]
        ),
        "length": math.log(len(words)),
        "long": max(math.log(len(words) / 20), 0),
        "noise": 1 - len(words) / len(statement.words),
        "asks": statement.is_question,
    }


def is_report(spot: Spot, language: Language) -> bool:
    """English that tells how things are or were, and asks or promises nothing."""
    if language != "en" or spot.line.times:
        return False
    words = tidy(spot.sentence.words, language)
    if _looks_ahead(words, language):
        return False
    said = " ".join(word.form for word in words)
    return bool(TELLING.match(said)) and not WANTING.search(said)


def _looks_ahead(words: Sequence[Word], language: Language) -> bool:
    if language == "ru":
        return any(word.tags & {"futr", "impr", "INFN"} for word in words)
    is_framed = any(True for _ in find_listed(words, "task_frames", language))
    return is_framed or bool(AHEAD.search(" ".join(word.form for word in words)))
