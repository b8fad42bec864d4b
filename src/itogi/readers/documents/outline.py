"""Gather a document's paragraphs, each under the heading before it."""

import re
from collections.abc import Sequence

from itogi.readers.layout import Layout, Turn
from itogi.readers.problems import Problem

MAX_HEADING = 200


class Outline:
    def __init__(self) -> None:
        self.layout = Layout([], is_document=True)
        self._heading: str | None = None

    def add(self, text: str, is_heading: bool = False, page: int | None = None) -> None:
        if lines := [line.strip() for line in text.splitlines() if line.strip()]:
            if is_heading:
                self._heading = " ".join(text.split())[:MAX_HEADING]
                if len(self.layout.turns) < 3:
                    self.layout.title = self.layout.title or self._heading
            self.layout.turns.append(Turn(None, None, lines, page, self._heading))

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
