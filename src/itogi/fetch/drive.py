"""Public Google Drive folders and files. There is no API without a key, so this reads its pages."""

import re
from collections.abc import AsyncIterator
from dataclasses import dataclass
from urllib.parse import urlencode, urljoin

from lxml import etree, html

from itogi.fetch.client import Fetcher, FetchError
from itogi.fetch.pages import Page

DRIVE, DOCS = "https://drive.google.com", "https://docs.google.com"
LINK = re.compile(
    r"https?://(?:drive|docs)\.google\.com/(?:"
    r"(?:drive/(?:u/\d+/|mobile/)?folders/|(?:embedded)?folderview\?id=)(?P<folder>[-\w]{10,})"
    r"|(?:file/(?:u/\d+/)?d/|(?:open|uc)\?(?:\w+=\w+&)*id=)(?P<file>[-\w]{10,})"
    r"|(?P<app>\w+)/(?:u/\d+/)?d/(?P<native>[-\w]{10,}))"
)
EXPORTS = {"document": "docx", "presentation": "pdf", "spreadsheets": "pdf"}
MOST_DEPTH = 10
NOT_SHARED = "it is not shared with anyone who has the link"


@dataclass(frozen=True)
class Entry:
    """`name` is as Drive gives it, and is no safe path. `failure` is a folder's."""

    name: str
    link: str
    failure: FetchError | None = None


@dataclass(frozen=True)
class Drive:
    """With a `mirror`, requests go there in place of Google's hosts."""

    fetcher: Fetcher
    mirror: str | None = None

    async def entries(
        self, link: str, name: str = "", above: tuple[str, ...] = ()
    ) -> AsyncIterator[Entry]:
        found = LINK.match(link)
        if not found or not (folder := found["folder"]):
            yield Entry(name or link, link)
            return
        if folder in above:  # a shortcut back to a folder that is being listed
            return
        try:
            if len(above) >= MOST_DEPTH:
                raise FetchError(f"it is over {MOST_DEPTH} folders deep")
            children = await self._children(folder)
        except FetchError as error:
            yield Entry(name or link, link, error)
            return
        for child, own in children:
            async for entry in self.entries(
                child, f"{name}/{own}" if name else own, (*above, folder)
            ):
                yield entry

    async def _children(self, folder: str) -> list[tuple[str, str]]:
        tree = _tree(await self._get(DRIVE, f"/embeddedfolderview?id={folder}"))
        links = [one for one in tree.xpath("//a[@href]") if LINK.match(one.get("href"))]
        if not links:
            raise FetchError(f"it is empty, or {NOT_SHARED}")
        titles = ((one.find_class("flip-entry-title") or [one])[0].text_content() for one in links)
        return [(one.get("href"), title.strip()) for one, title in zip(links, titles, strict=True)]

    async def download(self, entry: Entry) -> Page:
        found = LINK.match(entry.link)
        assert found
        if entry.failure:
            raise entry.failure
        if found["file"]:
            page = await self._get(DRIVE, f"/uc?export=download&id={found['file']}")
        elif form := EXPORTS.get(found["app"]):
            page = await self._get(
                DOCS, f"/{found['app']}/d/{found['native']}/export?format={form}"
            )
        else:
            raise FetchError(f"Google {found['app']} cannot be exported as text")
        # A large file comes after a page that warns of viruses.
        for form in _tree(page).xpath("//form[@id='download-form']") if page.is_html else ():
            action = urljoin(page.url, form.get("action", ""))
            is_own = bool(self.mirror and action.startswith(f"{self.mirror.rstrip('/')}/"))
            page = await self.fetcher.get(f"{action}?{urlencode(form.form_values())}", is_own)
        if page.is_html and (
            b"uc-error" in page.body or not entry.name.endswith((".html", ".htm"))
        ):
            is_quota = b"uc-error-subcaption" in page.body
            raise FetchError(
                "Drive refuses it for now: too many downloads" if is_quota else NOT_SHARED
            )
        return page

    async def _get(self, host: str, path: str) -> Page:
        return await self.fetcher.get(f"{(self.mirror or host).rstrip('/')}{path}", is_users=True)


def _tree(page: Page) -> html.HtmlElement:
    try:
        return html.document_fromstring(page.recoded(), html.HTMLParser(encoding="utf-8"))
    except etree.ParserError as error:
        raise FetchError("Drive sent an empty page") from error
