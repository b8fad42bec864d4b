"""Requests and promises to speak that are carried out at once: these only run the meeting."""

import re
from collections.abc import Iterator, Sequence

from itogi.language.sentences import Sentence, numbers_by_turn
from itogi.language.words import fold_phrase

SPEAKING = re.compile(
    r"\b(?:you|i|i'll|i'm|me|wanna|want to)\b.{0,40}\b(?:talk (?:to us |a (?:little )?bit )?about"
    r"|(?:tell|show) us|(?:walk|take|talk) (?:us|you|everyone) through|give (?:us )?an? (?:\w+ )?"
    r"(?:update|overview|rundown|demo)|introduce yourself|take it away|have the floor)\b"
    r"|\b(?:расскаж(?:у|и|ите|ешь|ете)|долож(?:у|и|ите)|(?:вам|тебе) слово)\b"
)
LATER = re.compile(
    r"\b(?:next|tomorrow|later|after\w*|once|when|by|\w+day|calls?|meetings?|week"
    r"|завтра|потом|после|позже|когда|следующ\w+|недел\w+|до|к|ему|ей|им)\b"
)
ASSENT = re.compile(r"(?:\W*\b(?:uh|um|oh|sure|yes|yeah|okay|i|can|will|да|хорошо|конечно))+\W*")
# In words: a turn that carries the request out, and one that only interrupts it.
SPEECH, INTERJECTION = 50, 20
LAST_SENTENCES = 2


def handovers(sentences: Sequence[Sentence]) -> Iterator[int]:
    """The numbers of those sentences, and of the assent that follows."""
    turns = numbers_by_turn(sentences)

    def length(numbers: Sequence[int]) -> int:
        return sum(len(sentences[number].text.split()) for number in numbers)

    def spoken(place: int) -> list[int]:
        """A turn, and the rest of it after somebody's interjection."""
        near = [number for turn in turns[place : place + 3 : 2] for number in turn]
        is_broken = place + 1 < len(turns) and length(turns[place + 1]) < INTERJECTION
        return [
            one
            for one in near
            if sentences[one].speaker == sentences[near[0]].speaker
            and (is_broken or one in turns[place])
        ]

    for place, turn in enumerate(turns):
        for at, number in enumerate(turn):
            text = fold_phrase(sentences[number].text)
            if not SPEAKING.search(text) or LATER.search(text):
                continue
            following = spoken(place + 1)
            if at >= len(turn) - LAST_SENTENCES and length(following) >= SPEECH:
                yield number
                yield from (
                    one
                    for one in following[:2]
                    if ASSENT.fullmatch(fold_phrase(sentences[one].text))
                )
            elif at < LAST_SENTENCES and length(spoken(place)[at + 1 :]) >= SPEECH:
                yield number
