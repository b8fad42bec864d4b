"""Gather a document's paragraphs, each under the heading before it."""

import re
from collections.abc import Sequence

from itogi.readers.documents.cover import COVER_LINES, IMPRINT, title_in
from itogi.readers.layout import Layout, Turn
from itogi.readers.problems import Problem

MAX_HEADING = 200
ANNEX = re.compile(r"(?:приложение|appendix|annex)\s+(?:№\s*)?(?:\d\d?|\w)\.?", re.IGNORECASE)


class Outline:
    def __init__(self) -> None:
        self.layout = Layout([], is_document=True)
        self._heading: str | None = None

    def add(
        self, text: str, is_heading: bool = False, page: int | None = None, label: str = ""
    ) -> None:
        if lines := [line.strip() for line in text.splitlines() if line.strip()]:
            is_heading |= bool(
                self._heading and not self._is_on_cover and ANNEX.fullmatch(text.strip())
            )
            # «Москва, 2020» at the foot of a cover heads nothing.
            if is_heading and not (self._is_on_cover and IMPRINT.fullmatch(text.strip())):
                self._heading = " ".join(f"{label} {text}".split())[:MAX_HEADING]
                lines = [" ".join(line.split()) for line in lines]
            self.layout.turns.append(Turn(None, None, lines, page, self._heading, label=label))

    @property
    def _is_on_cover(self) -> bool:
        return 0 < len(self.layout.turns) < 2 * COVER_LINES

    def titled(self) -> Layout:
        self.layout.title = title_in(self.layout.turns)
        return self.layout

    def add_row(self, cells: Sequence[str]) -> None:
        texts = [" ".join(cell.split()) for cell in cells]
        # A row with one cell filled is there for the page's layout.
        self.add((" | " if sum(map(bool, texts)) > 1 else "").join(texts))

    def add_page(
        self, paragraphs: Sequence[str], problem: Problem | None, page: int | None = None
    ) -> None:
        for paragraph in paragraphs:
            self.add(re.sub(r"(?<=[^\W\d])-\n(?=[a-zа-яё])", "", paragraph), page=page)
        self.layout.problems += filter(None, [problem])
