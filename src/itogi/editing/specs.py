"""Edits of a specification. Each ends by writing again only the chapters that it affects."""

import datetime
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import cast

from itogi.domain import edits
from itogi.domain.spec import (
    Chapter,
    Clause,
    Parameter,
    Position,
    Row,
    Specification,
    Value,
    stated,
)
from itogi.editing.lookup import UnclearError, best_matches, phrase, pick
from itogi.editing.values import code_in, parameter_in, position_in, quantity_in, value_in
from itogi.language.words import fold_phrase
from itogi.specs.chapters import clause_of, place_for, recomposed
from itogi.specs.drafter import Drafter
from itogi.specs.grammar import capitalised
from itogi.specs.reading.traits import PURPOSE
from itogi.specs.subject import subject_phrase
from itogi.specs.vocabulary import unit_named

RowEdit = edits.EditCell | edits.UpdateRow | edits.RenameRow | edits.RemoveRow


@dataclass(frozen=True)
class SpecEditor:
    spec: Specification
    drafter: Drafter
    today: datetime.date

    def apply(self, edit: edits.Edit) -> tuple[Specification, str | None]:
        """The new specification, and the name of the item that was changed."""
        at, positions = None, list(self.spec.positions)
        match edit:
            case edits.AddChapter() | edits.ChangeChapter() | edits.RemoveChapter():
                return self.spec.model_copy(update={"chapters": tuple(self._chapters(edit))}), None
            case edits.SetParameter(name="quantity" | "unit" | "okpd2"):
                at = self._position(edit.item)
                positions[at] = self._set(positions[at], edit)
            case edits.SetParameter():
                value = parameter_in(edit.name, edit.value, self.today)
                name = cast(Parameter, edit.name)
                is_same = value.text == self.spec.value(name).text
                is_same &= self.spec.value(name).origin == "stated"
                parameters = {**self.spec.parameters, **({} if is_same else {name: value})}
                return self._changed(parameters=parameters), None
            case edits.AddRow():
                at = self._position(edit.item)
                positions[at] = _with_rows(
                    positions[at], [*positions[at].rows, _new(positions[at], edit)]
                )
            case edits.EditCell() | edits.UpdateRow() | edits.RenameRow() | edits.RemoveRow():
                at = self._owner_of(edit)
                positions[at] = _with_rows(positions[at], _edited(positions[at].rows, edit))
            case edits.SwapItem():
                at = self._position(edit.item)
                positions[at] = self._described(edit.name, "", positions[at])
            case edits.AddPosition():
                at = len(positions)
                positions.append(self._described(edit.name, edit.quantity, None))
            case edits.DropPosition():
                del positions[self._position(edit.item)]
                if not positions:
                    raise UnclearError("last_position", "ru")
            case _:
                raise UnclearError("wrong_tool", "ru", tool=edit.tool())
        names = [one.name for one in positions]
        standards = (one for one in self.spec.standards if one.position in (None, *names))
        spec = self._changed(positions=tuple(positions), standards=tuple(standards))
        if names != [one.name for one in self.spec.positions]:
            spec = self.drafter.with_proposals(spec)
        return spec, None if at is None else names[at]

    def _changed(self, **fields: object) -> Specification:
        return recomposed(self.spec, self.spec.model_copy(update=fields), self.drafter.templates)

    def _position(self, wanted: str) -> int:
        return pick(wanted, [one.name for one in self.spec.positions], "position", "ru")

    def _owner_of(self, edit: RowEdit) -> int:
        """With no item named, the one that alone has such a row."""
        rows = [(at, row.name) for at, one in enumerate(self.spec.positions) for row in one.rows]
        having = {rows[at][0] for at in best_matches(edit.row, [name for _, name in rows])}
        return having.pop() if len(having) == 1 and not edit.item else self._position(edit.item)

    def _set(self, position: Position, edit: edits.SetParameter) -> Position:
        if edit.name == "okpd2":
            code, title = code_in(edit.value, self.drafter.catalogues.finder())
            others = tuple(one for one in position.other_codes if one.code != code)
            change = {"okpd2": stated(code), "okpd2_title": title, "other_codes": others}
            if code == position.okpd2.text:
                return position.model_copy(update=change)
            own = tuple(one for one in position.rows if one.value.origin == "stated")
            coded = position.model_copy(update={**change, "rows": own})
            rebuilt = self.drafter.with_rows([coded], self.spec.has_ranges)[0]
            return _with_rows(
                rebuilt, [*own, *(one for one in rebuilt.rows if one.value.origin != "stated")]
            )
        quantity, unit = position.quantity, edit.value
        if edit.name == "quantity":
            count, unit = quantity_in(edit.value)
            quantity = quantity if count == quantity.text else stated(count)
        return self._counted(position, quantity, unit)

    def _counted(self, position: Position, quantity: Value, unit: str) -> Position:
        unit = known.symbol if (known := unit_named(unit)) else unit
        if unit in ("", position.unit.text):
            return position.model_copy(update={"quantity": quantity})
        okei = self.drafter.catalogues.okei(unit)
        return position.model_copy(
            update={"quantity": quantity, "unit": stated(unit), "okei": okei}
        )

    def _described(self, name: str, count: str, old: Position | None) -> Position:
        """In a swap the quantity and the purpose stay, unless they are given anew."""
        new = position_in(name)
        if any(
            fold_phrase(one.name) == fold_phrase(new.name)
            for one in self.spec.positions
            if one is not old
        ):
            raise UnclearError("has_position", "ru", name=new.name)
        if count:
            count, unit = quantity_in(count)
            new = self._counted(new, stated(count), unit)
        if old and not new.quantity.text and (old.subject == "goods") == (new.subject == "goods"):
            new = new.model_copy(update={"quantity": stated(old.quantity.text), "unit": old.unit})
        if old and not any(one.name == PURPOSE for one in new.rows):
            new = _with_rows(new, [*new.rows, *(one for one in old.rows if one.name == PURPOSE)])
        return self.drafter.described([new], self.spec.has_ranges)[0]

    def _chapters(
        self, edit: edits.AddChapter | edits.ChangeChapter | edits.RemoveChapter
    ) -> list[Chapter]:
        chapters = list(self.spec.chapters)
        if isinstance(edit, edits.AddChapter):
            chapters.insert(*self._new_chapter(edit))
            return chapters
        wanted, number = edit.chapter, edit.clause
        if found := re.fullmatch(r"\D*(\d+)\.(\d{1,4})\.?", wanted):
            wanted, number = found[1], int(found[2])
        at = pick(wanted, [one.title for one in chapters], "chapter", "ru")
        clauses, title = list(chapters[at].clauses), chapters[at].title
        if number > len(clauses):
            raise UnclearError("no_clause", "ru", chapter=at + 1, clause=f"{at + 1}.{number}")
        if isinstance(edit, edits.RemoveChapter):
            if not number:
                return chapters[:at] + chapters[at + 1 :]
            del clauses[number - 1]
        elif edit.text:
            start = number - 1 if number else 0 if edit.replace else len(clauses)
            clauses[start : number or None] = self._written(edit.text)
        elif not edit.title:
            raise UnclearError("no_text", "ru", name=title)
        title = capitalised(getattr(edit, "title", "")) or title
        chapters[at] = chapters[at].model_copy(update={"clauses": tuple(clauses), "title": title})
        return chapters

    def _written(self, text: str) -> list[Clause]:
        lines = (" ".join(one.split()) for one in text.splitlines() if one.strip())
        whole = (one if one.endswith((".", "!", "?", ":", ";")) else f"{one}." for one in lines)
        return [clause_of(capitalised(one), self.spec, "user") for one in whole]

    def _new_chapter(self, edit: edits.AddChapter) -> tuple[int, Chapter]:
        chapters, templates = self.spec.chapters, self.drafter.templates
        title = capitalised(" ".join(edit.title.split()))
        if any(fold_phrase(one.title) == fold_phrase(title) for one in chapters):
            raise UnclearError("has_chapter", "ru", name=title)
        if edit.text:
            return len(chapters), Chapter(title=title, clauses=tuple(self._written(edit.text)))
        found = best_matches(title, [one.title for one in templates])
        for template in (templates[at] for at in found if len(found) == 1):
            if template.id in (one.id for one in chapters):
                raise UnclearError("has_chapter", "ru", name=template.title)
            return place_for(template, chapters, templates), template.chapter(self.spec)
        chapter, subject = Chapter(title=title), subject_phrase(self.spec, "nomn")
        if self.drafter.consult:
            chapter = self.drafter.consult(lambda adviser: adviser.clauses(chapter, title, subject))
        if not chapter.clauses:
            raise UnclearError("no_text", "ru", name=title)
        return len(chapters), chapter


def _with_rows(position: Position, rows: Sequence[Row]) -> Position:
    ordered = sorted(rows, key=lambda one: not one.is_main)
    return position.model_copy(update={"rows": tuple(ordered)})


def _check_free(rows: Sequence[Row], name: str) -> None:
    if any(fold_phrase(one.name) == fold_phrase(name) for one in rows):
        raise UnclearError("has_row", "ru", name=capitalised(name))


def _new(position: Position, edit: edits.AddRow) -> Row:
    _check_free(position.rows, edit.name)
    value, unit = value_in(edit.value, edit.unit)
    return Row(
        name=capitalised(edit.name), value=stated(value), unit=unit, is_main=edit.group == "main"
    )


def _edited(rows: Sequence[Row], edit: RowEdit) -> list[Row]:
    at = pick(edit.row, [one.name for one in rows], "row", "ru")
    change: dict[str, object] = {}
    if isinstance(edit, edits.RemoveRow):
        return [*rows[:at], *rows[at + 1 :]]
    if isinstance(edit, edits.RenameRow):
        _check_free([*rows[:at], *rows[at + 1 :]], edit.name)
        change["name"] = capitalised(edit.name)
    elif isinstance(edit, edits.EditCell) and edit.column != "value":
        change = {"comment": edit.comment or rows[at].comment, edit.column: edit.value}
    else:
        value, unit = value_in(edit.value, getattr(edit, "unit", ""))
        is_same = (value, "stated") == (rows[at].value.text, rows[at].value.origin)
        change = {"value": stated(value)} if value and not is_same else {}
        change["unit"] = unit or rows[at].unit
        if isinstance(edit, edits.EditCell):
            change["comment"] = capitalised(edit.comment) or rows[at].comment
        elif edit.group != "same":
            change["is_main"] = edit.group == "main"
    return [*rows[:at], rows[at].model_copy(update=change), *rows[at + 1 :]]


def stale_notes(before: Specification, after: Specification) -> Iterator[str]:
    """The user's own text is never rewritten, so it may still hold a value that has changed."""
    pairs = [(value, after.value(name)) for name, value in before.parameters.items()]
    if len(before.positions) == len(after.positions):
        same = zip(before.positions, after.positions, strict=True)
        pairs += [(old.quantity, new.quantity) for old, new in same]
    gone = [re.sub(r"^до | \d{4} г\.$", "", old.text) for old, new in pairs if old.text != new.text]
    for number, chapter in enumerate(after.chapters, 1):
        for at, clause in enumerate(chapter.clauses, 1):
            for value in filter(None, gone if clause.origin == "user" else ()):
                if re.search(
                    rf"(?<![\w,.]){re.escape(value)}(?!\w)", clause.template or clause.text
                ):
                    yield phrase("stale", "ru", place=f"{number}.{at}", value=value)
