"""A summary's entries, whoever laid it out: lists, tables, fields, and tasks grouped by owner."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Literal, get_args

from itogi.domain.document import Kind
from itogi.domain.source import Language
from itogi.language.words import fold, fold_phrase
from itogi.minutes.reading.fields import is_blank
from itogi.strategies.notes import NOTHING
from itogi.writers.captions import SECTIONS, captions

EntryKind = Kind | Literal["participants", "date"]
HEADER_KINDS = ("participants", "date")

OUR_HEADINGS = {
    fold(captions(language)[name]): name for language in get_args(Language) for name in SECTIONS
}
# Under these stand the source's own words, and no claims.
APPENDICES = {
    fold(captions(language)[name])
    for language in get_args(Language)
    for name in ("quotes", "timeline", "glossary", "transcript", "sources", "method")
}
OUR_MARKS = "|".join(
    re.escape(captions(one)[name])
    for one in get_args(Language)
    for name in ("unsupported", "unsourced")
)
OUR_NOTICES = tuple(
    f"{captions(one)[name]}:"
    for one in get_args(Language)
    for name in ("incomplete", "result_incomplete", "focus")
)
# What a heading or a line's label may call each kind.
KIND_WORDS: dict[EntryKind, str] = {
    "task": r"tasks?|action(?: item)?s?|next steps?|to-?dos?|задач[аи]|поручени[ея]|следующие шаги",
    "decision": r"decisions?|решени[ея]|решено|решили|договоренности",
    "question": r"(?:open |deferred )?questions?|(?:открыты[йе] |отложенны[йе] )?вопросы?",
    "fact": r"figures?|facts?|цифры|факты?",
    "participants": r"participants|attendees|present|участники|присутствовали",
    "date": r"date|дата",
}
OWNER = r"owners?|assignees?|responsible|assigned to|исполнител[ьи]|ответственн\w+|отв\.?"
DUE = r"due(?: date)?|deadline|сроки?|дедлайн"
FIELD = re.compile(rf"[.,;(—–\s-]{{0,6}}\b(?:(?P<owner>{OWNER})|{DUE}) ?:\s*", re.IGNORECASE)
LABEL = re.compile(r"(?P<label>[^\W\d][^\W\d ]*(?: [^\W\d]+)?)(?: \d+)?(?: \(\w+\))?:\s+")
BULLET = re.compile(
    r"(?:>\s*)*(?:(?:[-*+]|\d{1,3}(?:\.\d{1,2})*[.)])\s+|\d{1,2}\.\d{1,2} (?=[A-ZА-ЯЁ«“])"
    r"|[•–—◦▪·]\s*)?(?:\[[ xX]\]\s)?"
)
HEADING = re.compile(r"#{1,6}\s.*|\*\*[^*]{1,80}\*\*:?|[^.!?]{1,80}:")
EMPHASIS = re.compile(r"\\([^\w\s]|_)|\*+|__|`")
LINK = re.compile(r"\[([^\[\]]{1,300})\]\([^()\s]{1,500}\)")
# Who said it and when, or where it stands: a pointer, and no claim.
CITATION = re.compile(
    r"\s?[(\[](?:[^()\[\]]|\([^()]{0,40}\)){0,100}?"
    r"(?:(?:(?<=, )|(?<=[(\[]))\d{1,4}:\d\d(?::\d\d)?"
    r"|(?:line|para\.|абз\.|p\.|с\.|стр\.|реплика) \d+)[)\]]$"
    r"|(?:\s?\[\d{1,3}\])+(?=\.?$)"
)
# In our own layout, a line of a document ends with the heading that it stands under.
OUR_CITATION = re.compile(r"(?<=[.?!]) \([^()]{1,140}\)$")
UNSUPPORTED = re.compile(rf"\s?⚠ (?:{OUR_MARKS})\.")
RULE = re.compile(r"[\s|:=*_`-]*|```\w*")


@dataclass(frozen=True)
class Entry:
    """`text` is the line without its markup and fields. `kind` is None unless the layout tells.

    `lead` is a line above that may name whose entry it is.
    """

    line: int
    text: str
    kind: EntryKind | None = None
    owner: str | None = None
    due: str | None = None
    lead: str | None = None

    @property
    def whole(self) -> str:
        return " — ".join(filter(None, [self.text, self.owner, self.due]))


@dataclass
class Summary:
    """`sections` are those of our four that it has. `bare_headings` have not even a dash."""

    entries: list[Entry] = field(default_factory=list)
    sections: list[str] = field(default_factory=list)
    bare_headings: list[str] = field(default_factory=list)

    @property
    def body(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.kind not in HEADER_KINDS]


def parse_summary(text: str) -> Summary:
    reader = _Reader()
    lines = re.split(r"\r\n|\r|\n", text)
    for number, line in enumerate(lines):
        below = lines[number + 1].strip() if number + 1 < len(lines) else ""
        reader.take(number, line.strip(), is_underlined=bool(re.fullmatch("={3,}", below)))
    reader.close_heading(level=0)
    return reader.summary


@dataclass
class _Reader:
    summary: Summary = field(default_factory=Summary)
    kind: EntryKind | None = None
    lead: str | None = None
    columns: list[str] = field(default_factory=list)
    bare: tuple[int, str] | None = None
    is_in_appendix: bool = False

    def take(self, number: int, line: str, is_underlined: bool) -> None:
        text = _plain(line)
        if RULE.fullmatch(line) or text.startswith(OUR_NOTICES):
            self.bare = None if line == "-" else self.bare
            return
        is_listed = BULLET.sub("", line, count=1) != line
        is_named = fold(text) in OUR_HEADINGS or (not is_listed and _kind_named(text))
        is_title = is_underlined or (text.isupper() and not is_listed and text[-1].isalpha())
        if is_title or is_named or HEADING.fullmatch(line if line[0] in "#*" else text):
            self._open_heading(line, BULLET.sub("", text.strip("#: "), count=1))
            return
        self.bare = None
        if line.startswith("|") or line.count(" | ") > 1:
            cells = text.strip("|").split("|")
            text = self._row([self._without_citation(cell.strip()) for cell in cells])
        is_nothing = len(text) < 100 and NOTHING.fullmatch(text) and text not in ("...", "…", "???")
        if text and not is_nothing and not self.is_in_appendix:
            self._add(number, text)

    def close_heading(self, level: int) -> None:
        if self.bare and level <= self.bare[0]:
            self.summary.bare_headings.append(self.bare[1])
        self.bare = None

    def _open_heading(self, line: str, heading: str) -> None:
        level = len(line) - len(line.lstrip("#"))
        self.close_heading(level or 7)
        # The top heading may be a title, with the first section right under it.
        self.bare = (level, heading) if level > 1 else None
        self.columns, self.lead, self.is_in_appendix = [], None, fold(heading) in APPENDICES
        if section := OUR_HEADINGS.get(fold(heading)):
            self.summary.sections.append(section)
            self.kind = SECTIONS[section][0] if len(SECTIONS[section]) == 1 else None
        elif kind := _kind_named(heading, is_whole=False):
            self.kind = kind
        elif self.kind == "task" and len(heading.split()) <= 3 and level not in (1, 2):
            self.lead = heading
        else:
            self.kind = None

    def _row(self, cells: list[str]) -> str:
        """A table's row as a line with fields; nothing for the row that names the columns."""
        names = "|".join([OWNER, DUE, *KIND_WORDS.values(), "who|what|when|кто|что|когда|№|#"])
        if sum(bool(re.fullmatch(names, fold(cell))) for cell in cells) > 1:
            self.columns = list(map(fold, cells))
            return ""
        own, fields = [], []
        for name, cell in zip([*self.columns, *[""] * len(cells)], cells, strict=False):
            if re.fullmatch(f"{OWNER}|who|кто", name):
                fields.append(f"Owner: {cell}")
            elif re.fullmatch(f"{DUE}|when|когда", name):
                fields.append(f"Due: {cell}")
            elif cell and not re.fullmatch(r"№|#|no\.|source|источник|where|где", name):
                own.append(cell)
        return ". ".join([" — ".join(own), *fields])

    def _without_citation(self, text: str) -> str:
        start, end = text[:-200], CITATION.sub("", text[-200:])
        if self.summary.sections and end == text[-200:]:
            end = OUR_CITATION.sub("", end)
        return UNSUPPORTED.sub("", start + end)

    def _add(self, number: int, text: str) -> None:
        entries, kind, text = self.summary.entries, self.kind, self._without_citation(text)
        label = LABEL.match(text)
        if label and (named := _kind_named(label["label"])):
            kind, text = named, text[label.end() :]
        fields = dict(_fields(text))
        wording = FIELD.split(text)[0].strip() if fields else text
        if wording:
            kind = "task" if fields and kind in (None, "point") else kind
            entries.append(Entry(number, wording, kind, lead=self.lead))
        if entries and fields:  # on a line of their own, they are the last entry's
            owner, due = fields.get("owner", entries[-1].owner), fields.get("due", entries[-1].due)
            entries[-1] = replace(
                entries[-1], kind=entries[-1].kind or "task", owner=owner, due=due
            )


def _plain(line: str) -> str:
    text = LINK.sub(r"\1", BULLET.sub("", line, count=1))
    return " ".join(EMPHASIS.sub(lambda mark: mark[1] or "", text).split())


def _kind_named(text: str, is_whole: bool = True) -> EntryKind | None:
    """None where it names several, as "Decisions and tasks" does."""
    find, folded = re.fullmatch if is_whole else re.search, fold_phrase(text)
    kinds = [kind for kind, words in KIND_WORDS.items() if find(rf"\b(?:{words})\b", folded)]
    if not is_whole:
        kinds = [kind for kind in kinds if kind not in HEADER_KINDS or _kind_named(text)]
    return kinds[0] if len(kinds) == 1 else None


def _fields(text: str) -> Iterator[tuple[str, str | None]]:
    found = list(FIELD.finditer(text))
    for one, following in zip(found, [*found[1:], None], strict=False):
        value = text[one.end() : following.start() if following else None].strip(" .,;")
        value = value.removesuffix(")") if value.count(")") > value.count("(") else value
        is_empty = len(value) < 100 and is_blank(value)
        yield "owner" if one["owner"] else "due", None if is_empty else value
