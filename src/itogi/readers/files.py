"""A path into text, or a clear refusal."""

import re
import unicodedata
from pathlib import Path

from charset_normalizer import from_bytes

from itogi.domain.errors import InputError

# A day-long sitting is about 1 MB of plain text, or 4 MB of subtitles.
MAX_MEGABYTES = 20
MAX_BYTES = MAX_MEGABYTES * 2**20
ENCODINGS = ["utf_8", "utf_16", "cp1251", "cp1252"]


def read_text(path: Path) -> str:
    if path.is_dir():
        raise InputError(f"{path} is a folder", "Name the transcript files in it")
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot open {path}: {error.strerror}", "Check the path") from error
    if len(data) > MAX_BYTES:
        raise InputError(
            f"{path} is over the limit of {MAX_MEGABYTES} MB", "Split it into separate meetings"
        )
    # Odd characters are no reason to doubt an encoding, so the threshold lets all of them by.
    readings = from_bytes(data, cp_isolation=ENCODINGS, threshold=100)
    decoded = min(readings, key=lambda one: "utf_8" not in one.could_be_from_charset, default=None)
    if decoded is None or re.search("[\0-\x08]|^%PDF-", text := str(decoded)):
        raise InputError(
            f"{path} is not a text file", "Save the transcript as UTF-8 text, WebVTT or SRT"
        )
    return unicodedata.normalize("NFC", text.replace("\ufeff", ""))
