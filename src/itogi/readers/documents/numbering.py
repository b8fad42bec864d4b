"""The numbers and bullets that Word draws before a list's paragraphs, and does not store."""

import re
from collections.abc import Iterator
from contextlib import suppress
from string import ascii_lowercase
from typing import Any

from docx.oxml.ns import qn

Element = Any

BULLET, LEVELS, LONGEST_PATTERN = "•", 9, 60
ALPHABETS = {"Letter": ascii_lowercase, "russian": "абвгдежзиклмнопрстуфхцчшщыэюя"}
ROMAN = (
    ("", "m", "mm", "mmm"),
    *(
        ("", i, i * 2, i * 3, i + v, v, v + i, v + i * 2, v + i * 3, i + x)
        for i, v, x in ("cdm", "xlc", "ivx")
    ),
)
# Past this, Word's letters and Roman numerals are no longer readable.
MOST_SPELLED = 780


def value_of(parent: Element | None, *path: str) -> str | None:
    """The `w:val` of the element at the path."""
    found = None if parent is None else parent.find("/".join(map(qn, path)))
    return None if found is None else str(found.get(qn("w:val"), ""))


def _number(text: str | None, usual: int) -> int:
    with suppress(ValueError):
        return int((text or "")[:9])
    return usual


class Styles:
    def __init__(self, root: Element) -> None:
        self._by_id = {one.get(qn("w:styleId")): one for one in root.findall(qn("w:style"))}

    def of(self, paragraph: Element) -> Iterator[Element]:
        """Its style, then those that it is based on."""
        name, seen = value_of(paragraph, "w:pPr", "w:pStyle"), set[str | None]()
        while name in self._by_id and name not in seen and len(seen) < LEVELS:
            seen.add(name)
            yield self._by_id[name]
            name = value_of(self._by_id[name], "w:basedOn")

    def setting(self, paragraph: Element, *path: str) -> str | None:
        values = (value_of(one, *path) for one in (paragraph, *self.of(paragraph)))
        return next((one for one in values if one is not None), None)


class Numbering:
    """It counts, so it must be shown each paragraph once, in order."""

    def __init__(self, root: Element | None, styles: Styles) -> None:
        self._styles = styles
        parts = [] if root is None else list(root)
        self._lists = {one.get(qn("w:numId")): one for one in parts if one.tag == qn("w:num")}
        self._schemes = {
            one.get(qn("w:abstractNumId")): one for one in parts if one.tag == qn("w:abstractNum")
        }
        self._linked = {value_of(one, "w:styleLink"): one for one in self._schemes.values()}
        # Lists of one scheme count on from each other, unless one says where it starts.
        self._counts: dict[Element, dict[int, int]] = {}
        self._restarted: set[tuple[Element, int]] = set()

    def label(self, paragraph: Element) -> str:
        own = self._lists.get(self._styles.setting(paragraph, "w:pPr", "w:numPr", "w:numId"))
        scheme = self._schemes.get(value_of(own, "w:abstractNumId"))
        if link := value_of(scheme, "w:numStyleLink"):
            scheme = self._linked.get(link)
        if own is None or scheme is None or paragraph.find(_DELETED) is not None:
            return ""
        overrides = _by_level(own, "w:lvlOverride")
        levels = _by_level(scheme, "w:lvl")
        for override in overrides.values():
            levels |= _by_level(override, "w:lvl")
        depth = _number(self._styles.setting(paragraph, "w:pPr", "w:numPr", "w:ilvl"), 0)
        if depth not in levels or not 0 <= depth < LEVELS:
            return ""
        before = self._counts.get(scheme, {})
        counts = {
            at: before.get(at, _number(value_of(levels.get(at), "w:start"), 0))
            for at in range(depth + 1)
        }
        counts[depth] += depth in before
        for at in counts:
            start = value_of(overrides.get(at), "w:startOverride")
            if start and (own, at) not in self._restarted:
                self._restarted.add((own, at))
                counts[at] = _number(start, 1)
        self._counts[scheme] = counts
        return _drawn(levels, counts, depth)


_DELETED = "/".join(map(qn, ["w:pPr", "w:rPr", "w:del"]))


def _by_level(parent: Element, tag: str) -> dict[int, Element]:
    return {_number(one.get(qn("w:ilvl")), 0): one for one in parent.findall(qn(tag))}


def _drawn(levels: dict[int, Element], counts: dict[int, int], depth: int) -> str:
    pattern = (value_of(levels[depth], "w:lvlText") or "")[:LONGEST_PATTERN].strip()
    # A bullet's own sign is of a symbol font.
    if value_of(levels[depth], "w:numFmt") == "bullet" or not re.search(r"\w", pattern):
        return BULLET if pattern else ""
    is_legal = value_of(levels[depth], "w:isLgl") not in (None, "0", "false")

    def part(found: re.Match[str]) -> str:
        at = int(found[1]) - 1
        form = "" if is_legal else value_of(levels.get(at), "w:numFmt") or ""
        return _spelled(counts[at], form) if at in counts else ""

    return re.sub(r"%([1-9])", part, pattern)


def _spelled(count: int, form: str) -> str:
    if form == "none":
        return ""
    text = f"{count:02}" if form == "decimalZero" else str(count)
    if 0 < count <= MOST_SPELLED:
        if letters := next((ALPHABETS[name] for name in ALPHABETS if name in form), None):
            laps, at = divmod(count - 1, len(letters))
            text = letters[at] * (laps + 1)
        elif form.endswith("Roman"):
            text = "".join(ROMAN[at][int(digit)] for at, digit in enumerate(f"{count:04}"))
    return text.upper() if "upper" in form.lower() else text
