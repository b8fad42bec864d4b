"""What was said to the meeting and for the record. Only this reaches a model or a document."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from itogi.domain.source import GAP, Segment, Source
from itogi.language.sentences import Piece
from itogi.language.talk import Line, Talk, analyze
from itogi.language.words import content_stems, fold_phrase, split_words

OMIT = (
    r"(?:пиши|пишем|вноси|вносим|заноси|заносим|записывай|записываем|включай|включаем|надо|нужно)"
)
OFF = re.compile(
    r"\b(?:не (?:для (?:протокола|записи|стенограммы)(?! (?:испытаний|разногласий|на|в) )"
    r"|под (?:запись|протокол)|в протокол)|вне протокола|(?:давайте|это|только) без протокола"
    rf"|в протокол[^.?!,]{{0,20}} не (?:{OMIT}(?:те)?|пойдет|идет)"
    rf"|не {OMIT}(?:те)?[^.?!,]{{0,20}} в протокол"
    r"|(?:строго|только|это) между нами(?= ?[^\w ]|$)|между нами говоря|^между нами(?= ?[,:—])"
    r"|(?<!not )off[- ]the[- ]record|not for the (?:minutes|record|notes)"
    r"|(?:don't|do not) (?:minute|(?:put|write|include)[^.?!,]{0,20} in the (?:minutes|notes))"
    r"|(?:keep|leave) (?:this|that|it) (?:out of|off) the (?:minutes|notes)"
    r"|(?:just|strictly|stays) between (?:us|you and me))\b"
)
BACK_ON = re.compile(
    r"\b(?:(?:снова|опять|теперь|дальше|обратно|верн\w+|возвраща\w+)[^.?!]{0,25}"
    r" (?:для протокола|под запись|под протокол|к протоколу)"
    r"|back (?:on|to) (?:the )?(?:record|minutes)|on the record again"
    r"|now,? (?:for|on) the (?:record|minutes))\b"
)
FOR_THE_RECORD = re.compile(
    r"(?:\w+,? ){0,3}(?:для протокола|под запись|for the (?:record|minutes))"
)
NEW_TOPIC = re.compile(
    r"(?:(?:ну|так|а|хорошо|все|ok|okay|so|right|well),? ){0,2}"
    r"(?:ладно|теперь|дальше|далее|итак|следующ\w+|вернемся|возвраща\w+|переходим|идем|поехали"
    r"|по делу|к делу|что касается|anyway|moving on|next|back to|now|as for|let's (?:move|get))\b"
)
THAT = re.compile(r"\b(?:это|этого|последнее|that|this|it)\b")
WAS = re.compile(r"\b(?:было|сказал|сказала|говорил|говорила|was)\b")
HE_OR_SHE = re.compile(r"\b(?:он|она|н?его|н?ему|н?ее|н?ей|ним|he|she|him|his|her)\b")
# In sentences: how far ahead an explicit return to the record, or a mere «для протокола», counts;
# the most of a named speaker's turn to take on trust; and the same where nobody is named.
RETURN_REACH, HINT_REACH, MOST_OF_TURN, MOST_UNNAMED = 60, 12, 15, 3
MOST_MURMURS = 4
# The weight of one word that the meeting uses only a few times.
SAME_SUBJECT = 0.7


def on_the_record(source: Source) -> tuple[Source, list[tuple[Segment, Segment]]]:
    """The source without the rest, and the first and last segment of each passage declared off.

    Segments keep their numbers, and what is left of one is still a part of its text.
    """
    segments = [
        one.model_copy(update={"text": one.text[one.speech_from :], "speech_from": 0})
        if one.speech_from
        else one
        for one in source.segments
    ]
    source = source.model_copy(update={"segments": tuple(segments)})
    everything = fold_phrase(" ".join(one.text for one in segments))
    if not OFF.search(everything) and "между нами" not in everything:
        return source, []
    talk = analyze(source)
    cuts: dict[int, list[Piece]] = defaultdict(list)
    places = []
    for passage in _passages(talk):
        pieces = [piece for at in passage for piece in talk.lines[at].sentence.pieces]
        places.append((pieces[0].segment, pieces[-1].segment))
        for piece in pieces:
            cuts[piece.segment.id].append(piece)
    kept = tuple(_without(one, cuts[one.id]) if one.id in cuts else one for one in segments)
    return source.model_copy(update={"segments": kept}), places


def _without(segment: Segment, cuts: Sequence[Piece]) -> Segment:
    edges = [0, *sorted(edge for cut in cuts for edge in (cut.start, cut.end)), len(segment.text)]
    left = (segment.text[a:b].strip() for a, b in zip(edges[::2], edges[1::2], strict=True))
    return segment.model_copy(update={"text": GAP.join(filter(None, left))})


def _passages(talk: Talk) -> Iterator[range]:
    texts = [fold_phrase(line.sentence.text) for line in talk.lines]
    current = range(0)
    for at, text in enumerate(texts):
        if declared := OFF.search(text):
            found = _passage(talk, texts, at, declared)
            if current and found.start <= current.stop:
                found = range(min(current.start, found.start), max(current.stop, found.stop))
            elif current:
                yield current
            current = found
    if current:
        yield current


def _passage(talk: Talk, texts: Sequence[str], at: int, declared: re.Match[str]) -> range:
    """The declaration may come before the secret or after it. In doubt, more is left out."""
    text, lines = texts[at], talk.lines
    before, after = (
        len(content_stems(split_words(part), talk.language)) > 1
        for part in (text[: declared.start()], text[declared.end() :])
    )
    ends_turn = at + 1 == len(lines) or not _is_one_turn(lines[at], lines[at + 1])
    opens_turn = at == 0 or not _is_one_turn(lines[at - 1], lines[at])
    is_announced = after or text.endswith((":", "?"))
    looks_back = not is_announced and (
        before or THAT.search(text) or (ends_turn and not opens_turn)
    )
    looks_ahead = is_announced or not (looks_back and (before or ends_turn or WAS.search(text)))
    earlier = range(at - 1, max(at - MOST_MURMURS, 0) - 1, -1)
    meant = at if before else next((one for one in earlier if len(lines[one].stems) > 1), at)
    start = _start_of_turn(lines, texts, meant) if looks_back else at
    for later in range(at + 1, min(at + RETURN_REACH, len(lines))):
        if OFF.search(texts[later]):
            continue
        is_hint = later - at <= HINT_REACH and FOR_THE_RECORD.match(texts[later])
        if BACK_ON.search(texts[later]) or (is_hint and looks_ahead):
            return range(start, later)
    stop = at + 1
    if looks_ahead and not after:  # «Можно не для протокола?» «Давай.» And then it comes.
        upcoming = range(stop, min(stop + MOST_MURMURS, len(lines)))
        speaker = lines[at].sentence.speaker
        stop = 1 + next((one for one in upcoming if lines[one].sentence.speaker == speaker), at)
    return range(start, _end_of_subject(talk, texts, range(start, stop), bool(looks_ahead)))


def _is_one_turn(one: Line, other: Line) -> bool:
    return one.sentence.turn == other.sentence.turn


def _most_of_turn(line: Line) -> int:
    return MOST_OF_TURN if line.sentence.speaker else MOST_UNNAMED


def _start_of_turn(lines: Sequence[Line], texts: Sequence[str], at: int) -> int:
    start = at
    while (
        start > max(at - _most_of_turn(lines[at]), 0)
        and _is_one_turn(lines[start - 1], lines[at])
        and not NEW_TOPIC.match(texts[start])
    ):
        start -= 1
    return start


def _end_of_subject(talk: Talk, texts: Sequence[str], secret: range, takes_turn: bool) -> int:
    """The rest of the speaker's turn, then whatever the others say about the same thing."""
    lines, stop = talk.lines, secret.stop
    stems = frozenset[str]().union(*(lines[at].stems for at in secret))
    absent = set[str]().union(*(_absent(lines[at]) for at in secret))
    last = lines[stop - 1]
    for at in range(stop, min(stop + RETURN_REACH, len(lines))):
        line, previous = lines[at], lines[at - 1]
        is_about_it = (
            talk.weigh(stems & line.stems) >= SAME_SUBJECT
            or absent & _absent(line)
            or HE_OR_SHE.search(texts[at])
        )
        if at - stop >= MOST_MURMURS or (NEW_TOPIC.match(texts[at]) and not is_about_it):
            break
        is_own = takes_turn and _is_one_turn(line, last) and at - secret.stop < _most_of_turn(last)
        is_asking = len(line.stems) <= 2 and texts[at].endswith("?") and not line.names
        is_answer = at == stop and texts[at - 1].endswith("?") and not _is_one_turn(line, previous)
        if is_own or is_about_it or is_answer or (is_asking and not line.times):
            stop = at + 1
            if is_own:
                stems, absent = stems | line.stems, absent | _absent(line)
        elif len(line.stems) > 1:
            break
    return stop


def _absent(line: Line) -> set[str]:
    return {person for name in line.names if name.is_absent for person in name.people}
