"""Read a few sentences about an item as a report on it: done, moved, answered, or none."""

import datetime
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from itogi.domain.document import Due, Item
from itogi.domain.source import Language
from itogi.domain.workspace import Followup, Relation
from itogi.language.dates import resolve
from itogi.language.lexicon import table
from itogi.language.polarity import conditions, negations
from itogi.language.sentences import quote
from itogi.language.talk import Line
from itogi.language.words import fold


def is_question(line: Line) -> bool:
    return line.sentence.text.endswith("?")


def _is_same(old: Due, new: Due, is_moving: bool) -> bool:
    """Without both dates, only a word such as "postponed" tells one Friday from another."""
    if old.date and new.date:
        return old.date == new.date
    return not is_moving and (bool(old.date) or fold(old.said) == fold(new.said))


@dataclass(frozen=True)
class Report:
    """`lines` open with the one that names the item. `today` is their meeting's day."""

    lines: Sequence[Line]
    language: Language
    today: datetime.date | None

    def on(self, item: Item, is_sure: bool) -> Followup | None:
        """A bare new date moves an item only if it `is_sure` to be the one meant."""
        told = [one for one in self.lines if not is_question(one)]
        if item.kind == "question":
            is_answered = told and not self._says("unknown", told[:2])
            return self._as("answered", told[min(1, len(told) - 1)]) if is_answered else None
        if not told or self._says("kept", told):
            return None
        is_undone, is_moving = self._is_undone(told[0]), self._says("moved", self.lines)
        # After «А стяжка?», «Насос сломался» is in the past too, so a new date goes first.
        is_excuse = told[0] is not self.lines[0] and not self._says("done", told[:1])
        if not (is_undone or is_moving or is_excuse) and self._is_done(told[0]):
            return self._as("done", told[0])
        for line, due in reversed(list(self._deadlines())):
            if item.due and _is_same(item.due, due, is_moving):
                continue
            is_late = item.due and (is_sure or is_undone or is_question(self.lines[0]))
            return self._as("moved", line, due) if is_moving or is_late else None
        if not is_undone and self._is_done(told[0]):
            return self._as("done", told[0])
        return None

    @property
    def is_pending(self) -> bool:
        """It says that the work goes on."""
        told = [one for one in self.lines if not is_question(one)]
        return self._says("kept", told) or any(map(self._is_undone, told[:1]))

    def _as(self, relation: Relation, last: Line, due: Due | None = None) -> Followup:
        lines = self.lines[: self.lines.index(last) + 1]
        quotes = tuple(quote(piece) for one in lines for piece in one.sentence.pieces)
        return Followup(relation=relation, evidence=quotes, due=due)

    def _says(self, cue: str, lines: Sequence[Line]) -> bool:
        pattern = rf"\b(?:{table('followups', self.language)[cue]})\b"
        return any(re.search(pattern, fold(one.sentence.text)) for one in lines)

    def _is_undone(self, line: Line) -> bool:
        words = line.sentence.words
        return (
            words[0].form in ("нет", "no", "nope")
            or any(True for _ in negations(words, self.language))
            or any({"pres", "1per"} <= one.tags for one in words)
            or (self._says("unfinished", [line]) and not self._says("finished", [line]))
        )

    def _is_past(self, line: Line) -> bool:
        tags = (word.tags for word in line.sentence.words)
        return any({"past", "perf"} <= one and "PRTF" not in one for one in tags) or self._says(
            "past", [line]
        )

    def _looks_ahead(self, line: Line) -> bool:
        words = line.sentence.words
        return any("futr" in one.tags or one.form.endswith(("'ll", "will")) for one in words)

    def _is_done(self, line: Line) -> bool:
        if self._looks_ahead(line) or any(conditions(line.sentence.words, self.language)):
            return False
        return self._is_past(line) or any(self._says(cue, [line]) for cue in ("done", "finished"))

    def _deadlines(self) -> Iterator[tuple[Line, Due]]:
        for line in self.lines:
            if self._is_past(line) and not (self._looks_ahead(line) or self._says("moved", [line])):
                continue
            words, text = line.sentence.words, line.sentence.text
            denied = set(negations(words, self.language))
            for time in line.times:
                first, last = time.place[0], time.place[-1]
                if time.names_a_day and not time.is_past and first - 1 not in denied:
                    date = resolve(time, self.today) if self.today else None
                    yield line, Due(said=text[words[first].start : words[last].end], date=date)
