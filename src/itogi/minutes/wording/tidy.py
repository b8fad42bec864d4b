"""Take the noise of speech out of a run of words, and write the rest as text."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from itogi.domain.source import Language
from itogi.language.lexicon import listed
from itogi.language.names import NAME_PARTS
from itogi.language.numerals import find_numbers
from itogi.language.polarity import is_negation
from itogi.language.words import PAUSES, Word, find_listed, is_content

CLOSING = frozenset(",;:?!)»%")
ELLIPSES = ("…", "...")
IDLE_WORDS = 4


def _not_after(words: str) -> str:
    return "".join(rf"(?<!\b{word} )" for word in words.split()) + r"(?<![\w'-])"


PADDING = re.compile(
    "|".join(
        [
            _not_after("what this that some same any the a new other different")
            + "(?:sort|kind) of(?= )",
            _not_after("do did if as let") + "you know(?= (?:,|i |you |we |it|like ))",
            _not_after("what") + r"(?:obviously|basically|i mean)(?= (?!that|it\b))",
            *(f"(?<=^{word} )же?(?= )" for word in ("у нас", *"там это он она они мы я".split())),
        ]
    )
)
COMMA = Word(",", -1, -1, ",", ",", ",", frozenset())


def tidy(words: Sequence[Word], language: Language) -> list[Word]:
    words = without(words, _broken_off(words), language)
    words = without(words, _hesitations(words, language), language)
    words = without(words, _fillers(words, language), language)
    words = without(words, _padding(words), language)
    words = without(words, _stutters(words, language), language)
    clauses = list(split_clauses(trim(words, language)))
    for end in (0, -1):
        while len(clauses) > 1 and _is_idle(clauses[end], clauses[1] if end == 0 else [], language):
            del clauses[end]
    return trim([word for clause in clauses for word in clause], language)


def is_noise(words: Sequence[Word], language: Language) -> bool:
    """Only "um, well, yeah"."""
    places = (find_listed(words, name, language) for name in ("hesitations", "fillers", "openers"))
    idle = {at for some in places for place in some for at in place}
    return all(word.is_mark or at in idle for at, word in enumerate(words))


def _is_idle(clause: Sequence[Word], following: Sequence[Word], language: Language) -> bool:
    """A clause that says nothing, and that nothing hangs on: «делаем,», ", I guess"."""
    linking = listed("subordinators", language) | listed("question_words", language)
    linking |= listed("conditions", language)
    return len(clause) <= IDLE_WORDS and not (
        any(is_content(word, language) or is_negation(word, language) for word in clause)
        or any(
            word.text[0].isdigit() or word.form in listed("telling", language) for word in clause
        )
        or any(word.lemma in linking or word.form in linking for word in [*clause, *following[:2]])
    )


def _padding(words: Sequence[Word]) -> set[int]:
    """Fillers that come without commas, known by their neighbours."""
    text = " ".join(word.form for word in words)
    return {
        at
        for found in PADDING.finditer(text)
        for first in [text.count(" ", 0, found.start())]
        for at in range(first, first + found[0].count(" ") + 1)
    }


def trim(words: Sequence[Word], language: Language) -> list[Word]:
    """Without the linking words and pauses at either end."""
    words = list(words)
    while len(words) > 1:
        opener = next(find_listed(words[:5], "openers", language), range(1, 1))
        dangler = [
            place
            for place in find_listed(words, "danglers", language)
            if place.stop == len(words) and words[place.start].text.islower()
        ]
        if words[0].text in PAUSES:
            del words[0]
        elif words[-1].text in PAUSES:
            del words[-1]
        elif opener.start == 0 and opener.stop < len(words):
            del words[: opener.stop]
        elif dangler and dangler[0].start:
            del words[dangler[0].start :]
        else:
            break
    return words


def without(words: Sequence[Word], dropped: Collection[int], language: Language) -> list[Word]:
    """Also drops the commas that only set the dropped words off."""
    kept: list[Word] = []
    is_gap = False
    for at, word in enumerate(words):
        if at in dropped:
            is_gap = True
        elif word.text == "," and (not kept or kept[-1].text in PAUSES):
            following = [one for near, one in enumerate(words) if near > at and near not in dropped]
            if (
                is_gap
                and kept
                and kept[-1].text == ","
                and _runs_on(kept[:-1], following, language)
            ):
                kept.pop()
        else:
            kept.append(word)
            is_gap = False
    return kept


def _runs_on(before: Sequence[Word], after: Sequence[Word], language: Language) -> bool:
    """Whether two runs of words belong to one clause."""
    linking = listed("subordinators", language) | listed("conjunctions", language)
    if not before or not after or after[0].lemma in linking or after[0].form in linking:
        return False
    clauses = (next(split_clauses(before[::-1])), next(split_clauses(after)))
    both_have_verbs = all(any("VERB" in word.tags for word in clause) for clause in clauses)
    both_are_content = is_content(before[-1], language) and is_content(after[0], language)
    is_apposition = both_are_content and "NOUN" in before[-1].tags and "VERB" not in after[0].tags
    return not both_have_verbs and not is_apposition


def split_clauses(words: Sequence[Word]) -> Iterator[list[Word]]:
    """Each clause keeps the mark that ends it."""
    clause: list[Word] = []
    for word in words:
        clause.append(word)
        if word.text in PAUSES:
            yield clause
            clause = []
    if clause:
        yield clause


def is_set_off(words: Sequence[Word], place: range) -> bool:
    beside = (at for at in (place.start - 1, place.stop) if 0 <= at < len(words))
    return all(words[at].text in PAUSES for at in beside)


def _hesitations(words: Sequence[Word], language: Language) -> set[int]:
    """Not the ER, and not «пять мм»."""
    return {
        at
        for place in find_listed(words, "hesitations", language)
        for at in place
        if not (len(words[at].text) > 1 and words[at].text.isupper())
        and not (words[at].form in ("мм", "mm") and at and _is_number(words[at - 1], language))
    }


def _is_number(word: Word, language: Language) -> bool:
    return any(find_numbers([word], language))


def _fillers(words: Sequence[Word], language: Language) -> set[int]:
    places = find_listed(words, "fillers", language)
    return {at for place in places if is_set_off(words, place) for at in place}


def _broken_off(words: Sequence[Word]) -> set[int]:
    """Ellipses, and half-said words such as "tr-"."""
    dropped = {at for at, word in enumerate(words) if word.text in ELLIPSES}
    for at, word in enumerate(words[1:], 1):
        is_attached = word.text == "-" and words[at - 1].end == word.start
        is_last = at + 1 == len(words)
        is_compound = not is_last and (
            words[at + 1].form in ("и", "или") or words[at + 1].start == word.end
        )
        if is_attached and not is_compound and not words[at - 1].text[0].isdigit():
            dropped |= {at - 1, at}
    return dropped


def _stutters(words: Sequence[Word], language: Language) -> set[int]:
    """The first of two identical runs: "we need, we need to". Numbers repeat for a reason."""
    spoken = [at for at, word in enumerate(words) if word.text != ","]
    forms = [words[at].form for at in spoken]
    dropped: set[int] = set()
    for size in (4, 3, 2, 1):
        for start in range(len(forms) - 2 * size + 1):
            first = words[spoken[start]]
            is_repeat = forms[start : start + size] == forms[start + size : start + 2 * size]
            if is_repeat and not first.is_mark and not _is_number(first, language):
                dropped.update(range(spoken[start], spoken[start + size]))
    return dropped


def lowered(word: Word, language: Language) -> Word:
    """A sentence's first word, for use further in. Names keep their capital."""
    is_proper = word.tags & (NAME_PARTS | {"Geox", "Orgn", "Trad"}) or (
        language == "ru" and not word.tags
    )
    is_first = word.start == 0 and word.text[1:] == word.text[1:].lower()
    return replace(word, text=word.text.lower()) if is_first and not is_proper else word


def write(words: Sequence[Word]) -> str:
    text = ""
    for at, word in enumerate(words):
        is_attached = at == 0 or word.start == words[at - 1].end or word.text in CLOSING
        text += word.text if is_attached or text.endswith(("(", "«")) else f" {word.text}"
    return text


def capitalised(text: str) -> str:
    """Names such as iOS and eth_call are left as they are."""
    first = text.partition(" ")[0]
    return text[0].upper() + text[1:] if first.islower() and "_" not in first else text
