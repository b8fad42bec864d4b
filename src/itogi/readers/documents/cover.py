"""A document's title, out of the lines that it opens with."""

import re
from collections.abc import Sequence
from textwrap import shorten

from itogi.language.words import split_words
from itogi.readers.layout import Turn

COVER_LINES, LONGEST_LINE, LONGEST_TITLE = 15, 300, 200
# A line that names a kind of document is the title, whatever stands above it.
KIND = re.compile(
    r"(?:(?:федеральн|государственн|муниципальн|техническ|коммерческ|должностн|трудов|годов"
    r"|служебн|пояснительн|дополнительн)\w+ ){0,2}(?:задание|закон|кодекс|договор|контракт"
    r"|соглашение|приказ|постановление|распоряжение|положение|регламент|инструкция|устав|отч[её]т"
    r"|предложение|записка|спецификация)\b(?!:)"
    r"|(?:\w+ ){0,3}(?:agreement|contract|specification|licen[sc]e|policy|report)"
    r"(?:$| (?:for|of|on|no)\b)",
    re.IGNORECASE,
)
# Where it is filed, and who signed it.
STAMP = re.compile(
    r"(?:приложение|appendix|annex)(?: №| \w\b|$)|часть \d+ документации|утвержд(?:аю|ено?)\b"
    r"|согласовано\b",
    re.IGNORECASE,
)
IMPRINT = re.compile(
    r"(?:г\. ?[А-ЯЁ][\w-]+,?|[А-ЯЁA-Z][\w-]+,|Москва|Санкт-Петербург)[\s–—-]+(?:19|20)\d\d"
    r"(?: ?г\.?| год)?"
)
CARRIES_ON = re.compile(r"[a-zа-яё]{1,9} |[«\"]|(?:О|Об|ОБ|В|НА|ПО|ДЛЯ) ")
PROSE = re.compile(r"(?:\S+ ){4}.*\w{3}[»”\")]?[.!?;:]")


def title_in(turns: Sequence[Turn]) -> str | None:
    lines, headings = list[str](), list[int]()
    for turn in turns[:COVER_LINES]:
        line = " ".join(" ".join(turn.lines).split())
        is_heading = bool(turn.heading and turn.heading.endswith(line))
        if not is_heading and (len(line) > LONGEST_LINE or " | " in line or PROSE.fullmatch(line)):
            break
        headings += [len(lines)] * is_heading
        lines.append(line)
    free = [at for at, line in enumerate(lines) if not STAMP.match(line)]
    heading = next((at for at in headings if at in free and at < 3 + len(lines) - len(free)), None)
    kinds = (
        at
        for at in free
        if _names_a_kind(lines[at]) and len(turns) > 1
        if heading is None or at <= heading
    )
    capitals = (
        at for at in free[:3] if lines[at].isupper() and " " in lines[at] and len(turns) > 3
    )
    start = next(kinds, next(capitals, None) if heading is None else heading)
    if start is None:
        first = next((one.heading for one in turns[:3] if one.heading), None)
        return first and first.rstrip(".")
    title = [lines[start]]
    is_open = _names_a_kind(title[0]) or title[0].isupper()
    for line in lines[start + 1 :] if is_open else ():
        is_shouted = len(title) > 1 and title[-1].isupper() and line.isupper()
        is_field = ": " in line[:25] or "__" in line
        if is_field or not (CARRIES_ON.match(line) or is_shouted) or re.match(r"от \d", line):
            break
        title.append(line)
    return shorten(" ".join(title), LONGEST_TITLE, placeholder="…").removesuffix(".")


def _names_a_kind(line: str) -> bool:
    """«Договор подписан» and "Send the report" are statements."""
    kind = KIND.match(line)
    if not kind or not line[0].isupper() or line.endswith((".", "!", "?")):
        return False
    if kind[0].isascii():
        return all(word[0].isupper() for word in kind[0].split() if len(word) > 3)
    return not any(word.tags & {"VERB", "INFN", "PRTS", "ADJS"} for word in split_words(line))
