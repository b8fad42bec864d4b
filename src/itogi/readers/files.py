"""Open an input, tell its kind by its content, and hold it to the limits."""

import io
import re
import sys
import unicodedata
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, Literal

import filetype
from charset_normalizer import from_bytes

from itogi.domain.errors import InputError, first_words

Kind = Literal["text", "pdf", "office", "image", "recording"]

STANDARD_INPUT = Path("-")
# A day-long sitting is about 1 MB of plain text, or 4 MB of subtitles.
MAX_MEGABYTES: dict[Kind, int] = {
    "text": 20,
    "pdf": 200,
    "office": 100,
    "image": 100,
    "recording": 8192,
}
# A pipe is held in memory.
MAX_PIPED_MEGABYTES = 200
ENCODINGS = ["utf_8", "utf_16", "cp1251", "cp1252"]
OLD_OFFICE = b"\xd0\xcf\x11\xe0"
HEAD = 8192


@dataclass(frozen=True)
class Input:
    path: Path
    file: BinaryIO
    kind: Kind

    def __str__(self) -> str:
        return "standard input" if self.path == STANDARD_INPUT else printable(str(self.path))

    def damaged(self, what: str, reason: Exception | str) -> InputError:
        told = reason if isinstance(reason, str) else first_words(reason)
        return InputError(f"{self} is a damaged {what} ({told})", "Save or download it again")

    def encrypted(self) -> InputError:
        return InputError(f"{self} is encrypted", "Save a copy without the password")


def printable(name: str) -> str:
    """A file's name may hold bytes that are not text."""
    return unicodedata.normalize("NFC", name.encode(errors="replace").decode())


@contextmanager
def opened(path: Path) -> Iterator[Input]:
    with ExitStack() as held:
        try:
            is_piped = path == STANDARD_INPUT
            file = sys.stdin.buffer if is_piped else held.enter_context(path.open("rb"))
            if is_piped or not path.is_file():
                file = io.BytesIO(file.read(MAX_PIPED_MEGABYTES * 2**20 + 1))
            kind, size = _kind(file.read(HEAD)), file.seek(0, io.SEEK_END)
            file.seek(0)
        except OSError as error:
            raise InputError(f"Cannot open {path}: {error.strerror}", "Check the path") from error
        given, limit = Input(path, file, kind), MAX_MEGABYTES[kind]
        limit = min(limit, MAX_PIPED_MEGABYTES) if isinstance(file, io.BytesIO) else limit
        if size > limit * 2**20:
            raise InputError(f"{given} is over the limit of {limit} MB", "Split it into parts")
        yield given


def _kind(head: bytes) -> Kind:
    if head.lstrip().startswith(b"%PDF-"):
        return "pdf"
    if head.startswith((b"PK\x03\x04", OLD_OFFICE)):
        return "office"
    # Some signatures are plain letters ("BM", "ID3"), with which a transcript may begin too.
    media_type = (filetype.guess_mime(head) if b"\0" in head else None) or ""
    if media_type.startswith("image/"):
        return "image"
    return "recording" if media_type.startswith(("audio/", "video/")) else "text"


def read_text(given: Input) -> str:
    # Odd characters are no reason to doubt an encoding, so the threshold lets all of them by.
    readings = from_bytes(given.file.read(), cp_isolation=ENCODINGS, threshold=100)
    decoded = min(readings, key=lambda one: "utf_8" not in one.could_be_from_charset, default=None)
    if decoded is None or re.search("[\0-\x08]", text := str(decoded)):
        raise InputError(f"{given} is not a text file", "Save it as UTF-8 text, DOCX or PDF")
    if text.startswith("{\\rtf"):
        raise InputError(f"{given} is RTF, which Itogi does not read", "Save it as DOCX or text")
    return unicodedata.normalize("NFC", text.replace("\ufeff", ""))


def text_of(path: Path) -> str:
    with opened(path) as given:
        return read_text(given)
