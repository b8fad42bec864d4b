"""Plain text, Markdown and HTML."""

import re
from collections.abc import Iterator, Mapping, Sequence

from itogi.readers.documents.outline import Outline
from itogi.readers.documents.wrapping import unwrapped
from itogi.readers.layout import Layout

HTML = re.compile(
    r"\s*<(?:!doctype html|!--|\?xml[^<]{0,200}<(?:!doctype )?html"
    r"|(?:html|head|body|meta|title|h1|h2|p|div|table|article|main|section)[\s>])",
    re.IGNORECASE,
)
MARKDOWN = re.compile(r"^(?:#{1,6} \S|={3,}\s?$|\|? ?:?-{3,99}:? ?\|)", re.MULTILINE)
QUOTED = re.compile(r"^(?:> ?)+", re.MULTILINE)
ITEM = re.compile(r"[ \t]*(?:[-*+] |(?=(\d{1,3})[.)] ))")
# Plain text has no other sign of a heading.
DIVISION = re.compile(
    r"(?i:статья|глава|раздел|article|chapter|section) (?:\d[\d.]{0,8}|[IVXLC]{1,7}\.?)"
    r"(?: [А-ЯЁA-Z][^.!?;]{0,150})?"
)
HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
BLOCKS = HEADINGS | set(
    "p div li dt dd tr pre blockquote section article header footer main aside table caption "
    "figure figcaption details summary address hr ul ol dl form body".split()
)
UNSEEN = {"script", "style", "template", "noscript", "svg", "nav", "select", "button"}


def read_prose(lines: Sequence[str]) -> Layout:
    outline = Outline()
    for paragraph in unwrapped(lines):
        text = " ".join(paragraph)
        outline.add(text, bool(DIVISION.fullmatch(text)))
    return outline.titled()


def read_markdown(text: str) -> Layout:
    from markdown_it import MarkdownIt

    outline, cells, opener = Outline(), [], ""
    # The parser drops what is nested too deep, so lists and quotes are made plain paragraphs.
    # The limit is low because a run of "[" costs time in proportion to it.
    parser = MarkdownIt("js-default", {"maxNesting": 3})
    parser.disable(["list", "blockquote", "code", "reference"])
    for token in parser.parse("\n".join(_unlisted(QUOTED.sub("", text)))):
        words = "".join(
            "\n" if part.type.endswith("break") else part.content for part in token.children or ()
        )
        if token.type == "inline" and opener in ("th", "td"):
            cells.append(words)
        elif token.type == "tr_close":
            outline.add_row(cells)
            cells = []
        elif token.type in ("inline", "fence"):
            outline.add(words or token.content, opener in HEADINGS and token.type == "inline")
        opener = token.tag if token.nesting == 1 else ""
    return outline.titled()


def _unlisted(text: str) -> Iterator[str]:
    """A wrapped sentence may end on a line that opens with its last figure: "120. Then…"."""
    is_list, before = False, ""
    for line in text.split("\n"):
        item = ITEM.match(line)
        if item and item[1] not in (None, "1") and not is_list and before[-1:].islower():
            item = ITEM.match(line) if before.startswith("#") else None
        is_list = bool(item) or (is_list and bool(line.strip()))
        before = line.strip()
        yield f"\n{line[item.end() :]}" if item else line


def read_html(text: str) -> Layout:
    """All that a reader of the page sees, bar its menus: nothing guesses at the "main" text."""
    from lxml import etree

    page = _Page()
    parser = etree.HTMLParser(target=page, huge_tree=True, no_network=True, encoding="utf-8")
    parser.feed(text.encode())
    parser.close()
    layout = page.outline.titled()
    layout.title = layout.title or " ".join("".join(page.title).split()) or None
    return layout


class _Page:
    """lxml calls these as it parses, and builds no tree."""

    def __init__(self) -> None:
        self.outline = Outline()
        self.title: list[str] = []
        self._words: list[str] = []
        self._cells: list[str] = []
        self._open = dict.fromkeys(["unseen", "title", "pre", "heading"], 0)

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if tag == "br":
            self._words.append("\n")
        self._cross(tag, 1)

    def end(self, tag: str) -> None:
        if tag in ("td", "th"):
            self._cells.append("".join(self._words))
            self._words = []
        self._cross(tag, -1)

    def data(self, text: str) -> None:
        if self._open["unseen"]:
            return
        kept = self.title if self._open["title"] else self._words
        kept.append(text if self._open["pre"] else re.sub(r"[ \t\r\n]+", " ", text))

    def close(self) -> None:
        self._flush()

    def _cross(self, tag: str, step: int) -> None:
        # A row stays one paragraph, unless its cells hold a whole page.
        if tag in ("p", "div", "li") and self._open.get("td") and len(self._words) < 20:
            self._words.append(" ")
        elif tag in BLOCKS:
            self._flush()
        kind = "unseen" if tag in UNSEEN else "heading" if tag in HEADINGS else tag
        self._open[kind] = max(self._open.get(kind, 0) + step, 0)

    def _flush(self) -> None:
        self.outline.add_row(self._cells)
        self.outline.add("".join(self._words), bool(self._open["heading"]))
        self._words, self._cells = [], []
