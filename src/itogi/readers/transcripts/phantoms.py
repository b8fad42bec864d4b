"""Phrases that Whisper invents on silence, having learned them from the ends of subtitles."""

import re

from itogi.readers.layout import Layout

MAX_PHANTOM = 120
PHANTOM = re.compile(
    r"\W*(?:продолжение следует|спасибо за (?:просмотр|субтитры.*)|подписывайтесь на (?:наш )?канал"
    r"|субтитры (?:с?делал|создавал|подготов|подогнал|добавил|предоставл|создан|сделан)\w*"
    r" \S+(?: \S+){0,2}"
    r"|редактор субтитров \w\..*|корректор \w\. ?\w+|thank(?:s| you) for watching"
    r"|(?:subtitles|captions|transcription|transcribed) by \S+(?: \S+){0,2}|please subscribe)\W*",
    re.IGNORECASE,
)


def without_phantoms(layout: Layout) -> Layout:
    texts = {" ".join(turn.lines).strip() for turn in layout.turns}
    invented = {text for text in texts if len(text) <= MAX_PHANTOM and PHANTOM.fullmatch(text)}
    if invented:
        layout.turns = [one for one in layout.turns if " ".join(one.lines).strip() not in invented]
        shown = ", ".join(map(repr, sorted(invented)[:3]))
        layout.notes.append(f"left out what Whisper invents on silence: {shown}")
    return layout
