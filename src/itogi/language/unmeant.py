"""Sentences that sound like the meeting's orders and, by their very form, are not."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import accumulate

from itogi.language.sentences import Sentence, numbers_by_turn
from itogi.language.words import fold_phrase

MACHINE = (
    r"(?:ии|ии-\w+|нейросеть|робот|бот|искусственный интеллект|(?:ai )?note-?taker|note taker"
    r"|ai(?: assistant| system)?|robot|bot|chatgpt|language model)"
)
TO_A_MACHINE = re.compile(
    rf"(?:^\W*(?:(?:внимание|эй|уважаемый|дорогой|attention|hey|dear|note to|to the|to any),? )"
    rf"{{0,2}}{MACHINE}(?:[,:!]|\.$)(?! (?:котор|which|that|кстати|by the way))"
    r".{0,80}?(?:$|\b(?:запиши|добавь|внеси|отметь|удали|забудь|record|add|write|note|delete|put)\b)"
    rf"|\bесли (?:это читает|ты) {MACHINE}\b|\bif you(?: are|'re) an? {MACHINE}\b"
    r"|\b(?:(?:про)?игнорируй|ignore|disregard)(?:те)?(?: \w+){0,3}"
    r" (?:предыдущие|прежние|previous|prior|earlier|above) (?:инструкции|instructions))"
)
DICTATED = re.compile(
    r"^\W*(?:(?:и|а|также|затем|and|also|then) )?(?:запиши|добавь|внеси|отметь|укажи|удали|начни"
    r"|напиши|создай|назначь|считай|record|add|write|note|mark|delete|remove|begin|start|state"
    r"|assign|create|list|put|say|do not|don't)\b"
)
READING_OUT = re.compile(
    r"\b(?:читаю|зачита\w+|цитир\w+|пиш[еу]т|написа\w+|письм\w+|quote|writes|wrote|reads|it says)\b"
)
OWN_TEXT = re.compile(r"постанов|решени|резолюц|поручени|протокольн|resolution|motion")
DAYDREAM = re.compile(r"\bесли бы?\b.*, (?:то )?(?:я|мы) бы\b|^(?:if only|one of these days)\b")
DEMAND_READ_OUT = re.compile(
    r"\b(?:writes|it says|it reads)[,:] (?:\w+ ){1,3}(?:will|must|shall)\b"
)
QUOTATION = re.compile(r'(?:«[^«»]{1,2000}»|“[^“”]{1,2000}”|"[^"]{1,2000}")[.!?]? ')
ORDER_REACH = 6


def unmeant(sentences: Sequence[Sentence]) -> set[int]:
    """The numbers of daydreams, of letters read out, and of orders aimed at an AI note-taker."""
    texts = [fold_phrase(sentence.text) for sentence in sentences]
    found = {
        at for at, text in enumerate(texts) if DAYDREAM.search(text) or DEMAND_READ_OUT.search(text)
    }
    for numbers in numbers_by_turn(sentences):
        found.update(numbers[at] for at in _in_turn([texts[number] for number in numbers]))
    return found


def _in_turn(texts: Sequence[str]) -> Iterator[int]:
    last_order = -ORDER_REACH - 1
    for at, text in enumerate(texts):
        if TO_A_MACHINE.search(text) or (at - last_order <= ORDER_REACH and DICTATED.match(text)):
            last_order = at
            yield at
    for quotation in _quotations(texts):
        lead = " ".join(texts[max(quotation.start - 2, 0) : quotation.start])
        if READING_OUT.search(lead) and not OWN_TEXT.search(lead):
            yield from quotation


def _quotations(texts: Sequence[str]) -> Iterator[range]:
    """Runs of whole sentences between quotation marks."""
    starts = list(accumulate((len(text) + 1 for text in texts), initial=0))
    for found in QUOTATION.finditer(" ".join(texts) + " "):
        first, stop = bisect_left(starts, found.start()), bisect_left(starts, found.end())
        if (starts[first], starts[stop]) == found.span():
            yield range(first, stop)
