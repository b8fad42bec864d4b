"""Public Google Drive folders and files. There is no API without a key, so this reads its pages."""

import re
from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import parse_qsl, urlencode, urljoin, urlsplit

from lxml import etree, html

from itogi.fetch.client import Fetcher, FetchError
from itogi.fetch.pages import Page

DRIVE, DOCS = "https://drive.google.com", "https://docs.google.com"
LINK = re.compile(
    r"https?://(?:drive|docs)\.google\.com/(?:a/[-\w.]+/)?(?:u/\d+/)?(?:"
    r"(?:drive/(?:u/\d+/|mobile/)?folders/|(?:embedded)?folderview\?id=)(?P<folder>[-\w]{10,})"
    r"|(?:file/(?:u/\d+/)?d/|(?:(?P<any>open)|uc)\?(?:\w+=[-\w]*&)*id=)(?P<file>[-\w]{10,})"
    r"|(?P<app>\w+)/(?:u/\d+/)?d/(?P<native>[-\w]{10,}))"
)
EXPORTS = {"document": "docx", "presentation": "pdf", "spreadsheets": "pdf"}
MOST_DEPTH = 10
NOT_SHARED = "it is not shared with anyone who has the link"
OVER_QUOTA = "Drive refuses it for now: too many downloads"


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
        target = await self._resolved(link)
        found = LINK.match(target)
        if not found or not (folder := found["folder"]):
            yield Entry(name or link, target)
            return
        if folder in above:  # a shortcut back to a folder that is being listed
            return
        try:
            if len(above) >= MOST_DEPTH:
                raise FetchError(f"it is over {MOST_DEPTH} folders deep")
            children = await self._children(folder, target, is_top=not above)
        except FetchError as error:
            yield Entry(name or link, link, error)
            return
        for child, own in children:
            async for entry in self.entries(
                child, f"{name}/{own}" if name else own, (*above, folder)
            ):
                yield entry

    async def _resolved(self, link: str) -> str:
        """`open?id=` may be a file, a folder or a document: where it redirects to tells which."""
        if (found := LINK.match(link)) and found["any"]:
            with suppress(FetchError):  # downloading it will say what is wrong
                landed = urlsplit((await self._get(DRIVE, "/open", link, id=found["file"])).url)
                path = landed.path.removeprefix(urlsplit(self.mirror or "").path.rstrip("/"))
                target = f"{DRIVE}{path}?{urlencode(_key(link))}"
                if (known := LINK.match(target)) and not known["file"]:
                    return target
        return link

    async def _children(self, folder: str, link: str, is_top: bool) -> list[tuple[str, str]]:
        tree = _tree(await self._get(DRIVE, "/embeddedfolderview", link, id=folder))
        links = [one for one in tree.xpath("//a[@href]") if LINK.match(one.get("href"))]
        is_empty = tree.find_class("flip-entries") and not tree.find_class("flip-entry")
        if not links and (is_top or not is_empty):
            raise FetchError("it is empty" if is_empty else f"it is empty, or {NOT_SHARED}")
        titles = ((one.find_class("flip-entry-title") or [one])[0].text_content() for one in links)
        return [(one.get("href"), title.strip()) for one, title in zip(links, titles, strict=True)]

    async def download(self, entry: Entry) -> Page:
        found = LINK.match(entry.link)
        assert found
        if entry.failure:
            raise entry.failure
        if found["file"]:
            page = await self._get(DRIVE, "/uc", entry.link, export="download", id=found["file"])
        elif form := EXPORTS.get(found["app"]):
            path = f"/{found['app']}/d/{found['native']}/export"
            page = await self._get(DOCS, path, entry.link, format=form)
        else:
            raise FetchError(f"Google {found['app']} cannot be exported as text")
        if _is_drives_own(page):
            page = await self._confirmed(page)
        if _is_drives_own(page):
            raise FetchError(OVER_QUOTA if b"uc-error-subcaption" in page.body else NOT_SHARED)
        return page

    async def _confirmed(self, page: Page) -> Page:
        """A large file comes after a page that warns of viruses."""
        for form in _tree(page).xpath("//form[@id='download-form']"):
            action = urlsplit(urljoin(page.url, form.get("action", "")))
            query = urlencode(dict(parse_qsl(action.query)) | dict(form.form_values()))
            url = action._replace(query=query).geturl()
            is_own = bool(self.mirror and url.startswith(f"{self.mirror.rstrip('/')}/"))
            return await self.fetcher.get(url, is_own)
        return page

    async def _get(self, host: str, path: str, link: str, **query: str) -> Page:
        url = f"{(self.mirror or host).rstrip('/')}{path}?{urlencode(query | _key(link))}"
        try:
            return await self.fetcher.get(url, is_users=True)
        except FetchError as error:
            if error.status in (401, 404):
                raise FetchError(f"it is gone, or {NOT_SHARED} (HTTP {error.status})") from error
            raise


def _key(link: str) -> dict[str, str]:
    """What was shared before 2021 opens only with the key that its link carries."""
    query = parse_qsl(urlsplit(link).query)
    return {name.lower(): value for name, value in query if name.lower() == "resourcekey"}


def _is_drives_own(page: Page) -> bool:
    """A warning, or a call to sign in. A file that is itself a page comes as an attachment."""
    return page.is_html and not page.is_attachment


def _tree(page: Page) -> html.HtmlElement:
    try:
        return html.document_fromstring(page.recoded(), html.HTMLParser(encoding="utf-8"))
    except etree.ParserError as error:
        raise FetchError("Drive sent an empty page") from error
