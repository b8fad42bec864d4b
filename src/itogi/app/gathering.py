"""Files, folders, pages and Drive folders into texts, with an account of every one."""

import hashlib
import logging
import os
import tempfile
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path

from itogi.app.inputs import Inputs
from itogi.app.memo import FileMemo
from itogi.app.settings import Settings
from itogi.app.use_cases import for_the_record
from itogi.domain.document import Consulted
from itogi.domain.errors import InputError, ItogiError, ModelError, OutputError
from itogi.domain.source import Source
from itogi.fetch.addresses import identity, is_url
from itogi.fetch.client import AT_ONCE, Fetcher, FetchError, in_parallel
from itogi.fetch.drive import LINK, Drive, Entry
from itogi.fetch.pages import Page, stand_in, without_furniture
from itogi.readers.files import STANDARD_INPUT, opened, printable, text_of
from itogi.search.passages import Text

MOST_FILES = 5000
SYSTEM_FILES = ("thumbs.db", "desktop.ini", "__macosx")

log = logging.getLogger(__name__)


@dataclass
class Gathered:
    """`problems` are about those that should have been read and were not, or not whole.

    `failures` are the errors of the user's own files, and of any source that needs a model.
    """

    texts: dict[str, Text] = field(default_factory=dict)
    sources: list[Consulted] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    failures: list[ItogiError] = field(default_factory=list)

    def add(self, name: str, text: Text) -> None:
        twin = next((other for other, one in self.texts.items() if one.digest == text.digest), None)
        if twin:
            self.skip(name, f"it is the same as {twin}", is_loss=False)
            return
        self.texts[name], source = text, text.source
        unread = "; ".join(source.problems) or None
        self.sources.append(
            Consulted(
                name=name,
                status="partly read" if unread else "read",
                reason=unread,
                title=source.title,
            )
        )
        self.problems += [f"{name}: {unread}"] * bool(unread)

    def skip(self, name: str, reason: str, is_loss: bool = True) -> None:
        self.sources.append(Consulted(name=name, status="skipped", reason=reason))
        self.problems += [f"{name}: {reason}"] * is_loss

    def unused(self, name: str) -> str:
        taken = {one.name for one in self.sources}
        numbered = (f"{name} ({number})" for number in range(2, len(taken) + 3))
        return name if name not in taken else next(one for one in numbered if one not in taken)

    def require_some(self) -> None:
        if not self.texts:
            told = "; ".join(self.problems[:3]) or "there are no files"
            cause = f"Nothing could be read ({told})"
            if lack := self.lack:
                raise ModelError(cause, lack.remedy)
            raise InputError(cause, self.failures[0].remedy if self.failures else "Check the paths")

    @property
    def lack(self) -> ModelError | None:
        """What this machine needs in order to read them all."""
        return next((one for one in self.failures if isinstance(one, ModelError)), None)


@dataclass
class Gatherer:
    """Files in `written` are where the result goes, and are no input to it.

    With `is_remote`, the places come from someone whose addresses may not be private either.
    """

    inputs: Inputs
    allow_private: bool = False
    written: Collection[Path] = ()
    gathered: Gathered = field(default_factory=Gathered)
    is_remote: bool = False

    @cached_property
    def fetcher(self) -> Fetcher:
        return fetcher_of(self.inputs.models.settings, self.allow_private)

    def gather(self, places: Iterable[str]) -> Gathered:
        self.inputs.check()
        named = list(dict.fromkeys(places))
        files = [one for place in named if not is_url(place) for one in _files(Path(place), named)]
        if len(files) > MOST_FILES:
            raise InputError(f"There are over {MOST_FILES} files", "Give smaller folders")
        for done, (name, path, reason) in enumerate(files):
            self._report(done, len(files))
            name = self.gathered.unused(name)
            if any(path.absolute() == one.absolute() for one in self.written):
                reason = "the result is written to it"
            if reason:
                self.gathered.skip(name, reason, is_loss=False)
            else:
                self._take(name, path, str(path.absolute()))
        self._report(len(files), len(files))
        self.fetch([one for one in named if is_url(one) and not LINK.match(one)], is_users=True)
        for link in filter(LINK.match, named):
            self._from_drive(link)
        # The remedy names this machine's paths, so it stays out of the document.
        if self.gathered.texts and (lack := self.gathered.lack):
            log.warning("%s.", lack.remedy)
        return self.gathered

    def fetch(self, urls: Sequence[str], is_users: bool) -> None:
        """Of pages that the user did not name, only text is read."""
        urls = list({identity(url): url for url in reversed(urls)}.values())[::-1]
        for start in range(0, len(urls), 2 * AT_ONCE):
            some = urls[start : start + 2 * AT_ONCE]
            is_trusted = is_users and not self.is_remote
            pages = in_parallel(partial(self.fetcher.get, url, is_trusted) for url in some)
            for url, page in zip(some, pages, strict=True):
                if isinstance(page, Page) and not (is_users or page.is_text):
                    page = FetchError(f"it is not text ({page.media_type or 'of no stated type'})")
                self._take_page(_without_password(url), page, url)

    def _from_drive(self, link: str) -> None:
        drive = Drive(self.fetcher, self.inputs.models.settings.drive_url)

        async def listed() -> list[Entry]:
            entries = []
            async for entry in drive.entries(link):
                entries.append(entry)
                if len(entries) > MOST_FILES:
                    raise FetchError(f"it has over {MOST_FILES} files")
            return entries

        (entries,) = in_parallel([listed])
        entries = [Entry(link, link, entries)] if isinstance(entries, FetchError) else entries
        for start in range(0, len(entries), AT_ONCE):
            self._report(start, len(entries))
            some = entries[start : start + AT_ONCE]
            pages = in_parallel(partial(drive.download, entry) for entry in some)
            for entry, page in zip(some, pages, strict=True):
                self._take_page(entry.name, page, entry.link)

    def _take_page(self, name: str, page: Page | FetchError, place: str) -> None:
        name = self.gathered.unused(printable(name))
        if isinstance(page, FetchError):
            self.gathered.skip(name, page.cause)
            return
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "page")  # a remote name is no safe path
            path.write_bytes(page.recoded())
            if page.is_html:
                with suppress(InputError):  # reading it will say what is wrong
                    path.write_text(without_furniture(text_of(path)), "utf-8")
            self._take(name, path, place, is_page=page.is_html)

    def _take(self, name: str, path: Path, place: str, is_page: bool = False) -> None:
        try:
            source = self._read(path)
        except OutputError:
            raise
        except ItogiError as error:
            cause = error.cause.replace(str(path), "it").replace(f"{path.name} is", "it is")
            self.gathered.skip(name, cause[0].lower() + cause[1:])
            if isinstance(error, ModelError) or not is_url(place):
                self.gathered.failures.append(error)
            return
        said = "\n".join(one.text for one in source.segments[:200])
        is_page |= path.suffix.lower() in (".html", ".htm")
        if is_page and (words := stand_in(source.title or "", said)):
            self.gathered.skip(name, f"it is an error page or a barrier (“{words}”)")
            return
        segments = tuple(one.model_copy(update={"source": name}) for one in source.segments)
        title = None if source.title == path.stem == "page" else source.title
        source = source.model_copy(update={"segments": segments, "title": title})
        if any(one.speaker or one.start is not None for one in segments):
            source = for_the_record(source)
        self.gathered.add(name, Text(source, place, FileMemo(self.inputs.models)))

    def _read(self, path: Path) -> Source:
        inputs, memo = self.inputs, FileMemo(self.inputs.models)
        if path == STANDARD_INPUT or not path.is_file():
            return inputs.read(path)
        with opened(path) as given:
            if given.kind == "recording":  # what was heard is kept anyway
                return inputs.read(path)
            content = hashlib.sha256(given.file.read()).hexdigest()
        key = ["source", content, printable(path.name), inputs.signature]
        with suppress(ValueError):
            kept = Source.model_validate_json(memo.get(key) or b"")
            return kept.model_copy(update={"team": inputs.known_team})
        source = inputs.read(path)
        if not source.problems:  # what failed today may be read once a program is installed
            memo.put(key, source.model_dump_json().encode())
        return source

    def _report(self, done: int, total: int) -> None:
        if total > 1:
            self.inputs.models.report("Opening", done, total)


def _files(place: Path, all_places: Sequence[str]) -> Iterator[tuple[str, Path, str | None]]:
    """Each with its name, and the reason if it is not to be read."""
    if not os.path.isdir(place):  # noqa: PTH112  Path.is_dir can raise
        yield "standard input" if place == STANDARD_INPUT else printable(place.name), place, None
        return
    base = place.absolute().parent if len(all_places) > 1 else place.absolute()
    waiting, count = [place.absolute()], 0
    while waiting and count <= MOST_FILES:
        path = waiting.pop()
        name, reason = printable(path.relative_to(base).as_posix()), None
        is_top = path == place.absolute()
        if not is_top and (path.name.startswith((".", "~$")) or path.name.lower() in SYSTEM_FILES):
            reason = "it is a hidden or system file"
        elif os.path.isdir(path):  # noqa: PTH112
            if path.is_symlink() and not is_top:
                reason = "it is a link to a folder"
            else:
                with suppress(OSError):  # reading it will say what is wrong
                    waiting += sorted(path.iterdir(), reverse=True)
                    continue
        elif os.path.exists(path) and not path.is_file():  # noqa: PTH110
            reason = "it is not a regular file"
        count += 1
        yield name, path, reason


def fetcher_of(settings: Settings, allow_private: bool = False) -> Fetcher:
    limits = settings.fetch_megabytes, settings.fetch_seconds, settings.fetch_redirects
    return Fetcher(*limits, allow_private)


def _without_password(url: str) -> str:
    scheme, _, rest = url.partition("://")
    host, slash, path = rest.partition("/")
    return f"{scheme}://{host.rpartition('@')[2]}{slash}{path}" if rest else url
