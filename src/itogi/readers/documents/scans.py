"""Pictures of text, read by a vision model or by tesseract."""

import io
import logging
import os
import shutil
import subprocess
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from statistics import fmean
from typing import BinaryIO

from PIL import Image, ImageOps, ImageSequence, UnidentifiedImageError

from itogi.domain.errors import InputError, ModelError
from itogi.domain.progress import Progress, unheard
from itogi.readers.documents.outline import Outline
from itogi.readers.files import Input
from itogi.readers.layout import Layout
from itogi.readers.problems import Problem, Trouble

MAX_PAGES, MAX_MEGAPIXELS = 2000, 100
# The longer side in pixels: an A4 page at 300 dpi for tesseract, and at 170 for a model.
OCR_SIDE, VISION_SIDE = 3508, 2000
LANGUAGES = ("rus", "eng")
TIMEOUT = 300
# Tesseract's mean confidence is over 85 on a fair scan, and under 50 on noise.
LEAST_CONFIDENCE = 65
# A page with fewer shades than this between its lightest and darkest is blank.
LEAST_CONTRAST = 32

log = logging.getLogger(__name__)

Reading = tuple[list[str], Trouble | None]


@dataclass
class Scanner:
    """`see` is a vision model: a PNG into its text. `progress` hears of each page."""

    see: Callable[[bytes], str] | None = None
    progress: Progress = unheard

    def read(self, picture: Image.Image) -> Reading:
        """Its paragraphs, and what is wrong with them."""
        page = _on_white(picture)
        shades = [shade for shade, count in enumerate(page.histogram()) if count]
        if not shades or shades[-1] - shades[0] < LEAST_CONTRAST:
            return [], None
        if self.see:
            try:
                return self.see(_encoded(page, VISION_SIDE, "PNG")).split("\n\n"), None
            except ModelError as error:
                log.warning("The vision model did not read a page: %s", error.cause)
                if not self._installed:
                    return [], "illegible"
        return self._tesseract(page) if self._installed else ([], "no_ocr")

    @cached_property
    def _installed(self) -> set[str]:
        """Tesseract's data files, if it has one for a language of ours."""
        listing = _run("--list-langs") if shutil.which("tesseract") else ""
        names = set(listing.split())
        return names if names.intersection(LANGUAGES) else set()

    def _tesseract(self, page: Image.Image) -> Reading:
        languages = [one for one in LANGUAGES if one in self._installed]
        mode = "1" if "osd" in self._installed else "3"  # 1 turns a sideways page upright
        options = ["-l", "+".join(languages), "--psm", mode, "-c", "tessedit_create_tsv=1"]
        table = _run("stdin", "stdout", *options, picture=_encoded(page, OCR_SIDE, "PPM"))
        # Columns 2 to 4 number the block, paragraph and line; the last are confidence and word.
        rows = (line.split("\t") for line in table.splitlines()[1:])
        words = [row for row in rows if len(row) == 12 and row[11].strip()]
        paragraphs = [
            "\n".join(
                " ".join(row[11] for row in line)
                for _, line in groupby(paragraph, key=lambda row: row[4])
            )
            for _, paragraph in groupby(words, key=lambda row: row[2:4])
        ]
        if words and fmean(float(row[10]) for row in words) >= LEAST_CONFIDENCE:
            return paragraphs, None
        return paragraphs, "illegible" if len(languages) == len(LANGUAGES) else "no_language"


def _run(*arguments: str, picture: bytes = b"") -> str:
    try:
        return subprocess.run(
            ["tesseract", *arguments],
            input=picture,
            capture_output=True,
            timeout=TIMEOUT,
            env=os.environ | {"OMP_THREAD_LIMIT": "1"},  # its threads cost more than they give
        ).stdout.decode(errors="replace")
    except (OSError, subprocess.TimeoutExpired) as error:
        log.warning("Tesseract failed: %s", error)
        return ""


def _on_white(picture: Image.Image) -> Image.Image:
    if picture.mode.startswith("I"):  # 16-bit grey, which a plain conversion clips to white
        picture = picture.convert("I").point(lambda shade: shade / 256)
    if picture.has_transparency_data:
        white = Image.new("RGBA", picture.size, "white")
        picture = Image.alpha_composite(white, picture.convert("RGBA"))
    return picture.convert("L")


def _encoded(page: Image.Image, side: int, format: str) -> bytes:
    smaller, data = page.copy(), io.BytesIO()
    smaller.thumbnail((side, side))
    smaller.save(data, format)
    return data.getvalue()


def check_pages(count: int, given: Input) -> None:
    if count > MAX_PAGES:
        raise InputError(
            f"{given} has {count} pages, over the limit of {MAX_PAGES}", "Split it into parts"
        )


@contextmanager
def opened_picture(file: BinaryIO, given: Input) -> Iterator[Image.Image]:
    """Raises `InputError` for any fault that shows while the picture is in use."""
    try:
        with warnings.catch_warnings(action="ignore"):
            picture = Image.open(file, formats=["PNG", "JPEG", "TIFF", "WEBP", "BMP", "GIF"])
        yield picture
    except Image.DecompressionBombError as error:
        raise _too_large(given) from error
    except UnidentifiedImageError as error:
        raise InputError(
            f"{given} is a damaged picture, or of a kind that Itogi does not read",
            "Save it as PNG or JPEG",
        ) from error
    except InputError:
        raise
    except Exception as error:  # Each of Pillow's decoders has errors of its own.
        raise given.damaged("picture", error) from error


def upright(picture: Image.Image, given: Input) -> Image.Image:
    if picture.width * picture.height > MAX_MEGAPIXELS * 10**6:
        raise _too_large(given)
    return ImageOps.exif_transpose(picture)


def _too_large(given: Input) -> InputError:
    return InputError(f"{given} is over the limit of {MAX_MEGAPIXELS} megapixels", "Scale it down")


def read_image(given: Input, scanner: Scanner) -> Layout:
    outline = Outline()
    with opened_picture(given.file, given) as picture:
        count = getattr(picture, "n_frames", 1) if picture.format == "TIFF" else 1
        check_pages(count, given)
        for page, frame in zip(range(1, count + 1), ImageSequence.Iterator(picture), strict=False):
            scanner.progress("Scanning", page - 1, count)
            paragraphs, trouble = scanner.read(upright(frame, given))
            outline.add_page(paragraphs, trouble and Problem(trouble, "page", page), page)
        scanner.progress("Scanning", count, count)
    return outline.titled()
