"""What came back from the web, and whether it is content at all."""

import re
from contextlib import suppress
from dataclasses import dataclass

from lxml import etree, html

TEXT_TYPES = ("text/html", "application/xhtml+xml", "text/plain", "text/markdown", "text/vtt")
DOCUMENT_TYPES = ("application/pdf", "application/vnd.openxmlformats-officedocument.word")
FURNITURE = (
    "//footer | //aside | //nav | //dialog | //*[@hidden] | //header[not(.//h1)]"
    " | //*[@role='navigation' or @role='banner' or @role='contentinfo' or @role='dialog']"
)
# What servers send with status 200 in place of a page.
STAND_IN = re.compile(
    r"\b(?:error|ошибка) ?:? ?[45]\d\d\b|\b[45]\d\d\W{1,3}(?:error|not found|forbidden|ошибка)"
    r"|^404$|(?:page|file) (?:was |is |could |can)?not (?:be )?found"
    r"|page (?:does not|doesn.t) exist"
    r"|access (?:is )?denied|you need (?:access|permission)|internal server error|bad gateway"
    r"|service (?:is )?(?:temporarily )?unavailable|too many (?:requests|users)|quota exceeded"
    r"|just a moment\W*$|checking your browser|captcha"
    r"|(?:you are|you.re) (?:not )?(?:a )?(?:robot|human)"
    r"|(?:enable|turn on|requires) javascript|(?:sign|log) in to (?:continue|view|read)"
    r"|(?:страница|файл) не (?:найден|существует)|доступ (?:запрещ|ограничен)|вы не робот|капч"
    r"|(?:сервис|сайт) временно недоступен|слишком много запросов|включите javascript"
    r"|(?:войдите|авторизуйтесь),? чтобы",
    re.IGNORECASE | re.MULTILINE,
)
# A page that is about such errors is longer than one that is one.
STAND_IN_WORDS = 120


@dataclass(frozen=True)
class Page:
    url: str
    media_type: str
    charset: str | None
    body: bytes
    is_attachment: bool = False

    @property
    def is_html(self) -> bool:
        return "html" in self.media_type

    @property
    def is_text(self) -> bool:
        """A server that does not say may be sending a document."""
        is_untold = self.media_type in ("", "application/octet-stream")
        return self.media_type.startswith((*TEXT_TYPES, *DOCUMENT_TYPES)) or (
            is_untold and self.body.startswith((b"%PDF", b"PK"))
        )

    def recoded(self) -> bytes:
        """As UTF-8, where the server names an encoding."""
        with suppress(LookupError, UnicodeError):
            if self.charset and self.media_type.startswith(TEXT_TYPES):
                return self.body.decode(self.charset).encode()
        return self.body


def without_furniture(page: str) -> str:
    """A site's menus, banners and footers are on every page, and say nothing of this one."""
    try:
        tree = html.document_fromstring(page.encode(), html.HTMLParser(encoding="utf-8"))
    except etree.ParserError:
        return ""
    for element in tree.xpath(FURNITURE):
        if element.getparent() is not None:
            element.drop_tree()
    return str(html.tostring(tree, encoding="unicode", doctype="<!doctype html>"))


def stand_in(title: str, text: str) -> str | None:
    """The words that show a short page to be an error or a barrier."""
    is_short = len(text.split()) <= STAND_IN_WORDS
    found = STAND_IN.search(f"{title}\n{text}") if is_short else None
    return found[0] if found else None
