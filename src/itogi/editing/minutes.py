"""Edits of minutes. Quotes are never changed."""

import datetime
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from itogi.domain import edits
from itogi.domain.document import Document, Due, Item, Status
from itogi.editing.lookup import UnclearError, pick
from itogi.language.dates import find_times, resolve, stated_date
from itogi.language.names import cases
from itogi.language.words import detect_language, fold, parses, split_words
from itogi.specs.grammar import capitalised

CLOSED: dict[str, Status] = {"task": "done", "question": "answered"}
FULL_DATE = re.compile(r"\d{4}-\d\d?-\d\d?|\d\d?\.\d\d?\.\d{4}")


@dataclass(frozen=True)
class MinutesEditor:
    document: Document

    def apply(self, edit: edits.Edit) -> tuple[Document, str | None]:
        """The new document, and the id of the item that was changed."""
        if isinstance(edit, edits.AddItem):
            item = self._new(edit)
            return self._with([*self.document.items, item]), item.id
        if isinstance(edit, edits.RenameSpeaker):
            return self._renamed(edit), None
        match edit:
            case edits.SetOwner():
                item = self.find(edit.item, "task")
                change: dict[str, object] = {"owner": self._person(edit.owner)}
            case edits.SetDue():
                item = self.find(edit.item, "task")
                change = {"due": self._due(edit.due)}
            case edits.RewordItem():
                item = self.find(edit.item)
                change = {"text": " ".join(edit.text.split()), "tentative": False}
            case edits.CloseItem():
                item = self.find(edit.item, is_open=edit.status != "open")
                closed = CLOSED.get(item.kind, "superseded")
                change = {"status": closed if edit.status == "closed" else edit.status}
            case edits.DropItem():
                item = self.find(edit.item, is_open=None)
                return self._with(one for one in self.document.items if one is not item), None
            case edits.MergeItems():
                return self._merged(self.find(edit.item), self.find(edit.other))
            case _:
                raise UnclearError("wrong_tool", self.document.language, tool=edit.tool())
        changed = item.model_copy(update=change)
        return self._with(changed if one is item else one for one in self.document.items), item.id

    def find(self, wanted: str, kind: str | None = None, is_open: bool | None = True) -> Item:
        """Any item by its id; by its words, only one that the edit could be for."""
        items, language = self.document.items, self.document.language
        item = next((one for one in items if one.id == wanted.lower()), None)
        if item and kind and item.kind != kind:
            raise UnclearError("not_a_task", language, item=item.id)
        if item:
            return item
        kind = kind or _kind_named(wanted)
        fitting = [
            one
            for one in items
            if kind in (None, one.kind) and is_open in (None, one.status == "open")
        ]
        names = [" ".join(filter(None, [one.text, one.owner])) for one in fitting]
        bare = KIND_WORDS.sub("", wanted).strip()
        if kind and re.fullmatch(r"\d{1,4}", bare) and 0 < int(bare) <= len(fitting):
            return fitting[int(bare) - 1]
        return fitting[pick(bare, names, "item", language, [one.id for one in fitting])]

    def _with(self, items: Iterable[Item]) -> Document:
        return self.document.model_copy(update={"items": tuple(items)})

    def _person(self, name: str) -> str | None:
        """As the participants are spelled, from any case: «Нине» is Нина."""
        known = [*self.document.participants, *(one.owner for one in self.document.items)]
        said = fold(name).split()
        matching = [
            one
            for one in dict.fromkeys(filter(None, known))
            if said and all(any(word in cases(part) for part in fold(one).split()) for word in said)
        ]
        if len(matching) > 1 and name not in matching:
            return matching[pick("", matching, "speaker", self.document.language)]
        if matching:
            return name if name in matching else matching[0]
        return nominative(name) or None

    def _due(self, text: str) -> Due | None:
        language, today = detect_language(text), self.document.date
        date, words = stated_date(text), split_words(text)
        for phrase in find_times(words, language):
            is_calendar = re.search("D|[no]g*m|mg?[no]", phrase.shape)
            if is_calendar and not resolve(phrase, today or datetime.date(2000, 1, 1)):
                raise UnclearError("bad_date", self.document.language, value=text)
            date = date or (resolve(phrase, today) if today else None)
        if FULL_DATE.search(text) and not date:
            raise UnclearError("bad_date", self.document.language, value=text)
        return Due(said=text, date=date) if text else None

    def _new(self, edit: edits.AddItem) -> Item:
        letter = edit.kind[0]
        taken = (one.id[1:] for one in self.document.items if one.id.startswith(letter))
        return Item(
            id=f"{letter}{max((int(one) for one in taken if one.isdigit()), default=0) + 1}",
            kind=edit.kind,
            text=capitalised(" ".join(edit.text.split())),
            owner=self._person(edit.owner),
            due=self._due(edit.due),
            evidence=(),
        )

    def _merged(self, item: Item, other: Item) -> tuple[Document, str]:
        language, ids = self.document.language, {"item": item.id, "other": other.id}
        if item is other:
            raise UnclearError("merge_itself", language)
        if item.kind != other.kind:
            raise UnclearError("merge_kinds", language, **ids)
        dues = {one.due.date or one.due.said for one in (item, other) if one.due}
        if len({item.owner, other.owner} - {None}) > 1 or len(dues) > 1:
            raise UnclearError("merge_conflict", language, **ids)
        joined = item.model_copy(
            update={
                "owner": item.owner or other.owner,
                "due": item.due or other.due,
                "tentative": item.tentative and other.tentative,
                "evidence": tuple(dict.fromkeys([*item.evidence, *other.evidence])),
            }
        )
        kept = (one for one in self.document.items if one is not other)
        return self._with(joined if one is item else one for one in kept), item.id

    def _renamed(self, edit: edits.RenameSpeaker) -> Document:
        """Under a name that is taken, the two become one person."""
        document, new = self.document, " ".join(edit.name.split())
        speakers = (one.speaker for item in document.items for one in item.evidence)
        owners = (item.owner for item in document.items)
        known = list(dict.fromkeys(filter(None, [*document.participants, *owners, *speakers])))
        old = self._person(edit.speaker)
        old = (
            old if old in known else known[pick(edit.speaker, known, "speaker", document.language)]
        )
        pattern = re.compile(rf"(?<!\w){re.escape(str(old))}(?!\w)")

        def named(name: str | None) -> str | None:
            return new if name == old else name

        def renamed(item: Item) -> Item:
            quotes = (
                one.model_copy(update={"speaker": named(one.speaker)}) for one in item.evidence
            )
            text = pattern.sub(lambda _: new, item.text)
            return item.model_copy(
                update={"owner": named(item.owner), "text": text, "evidence": tuple(quotes)}
            )

        people = {named(one.name): one for one in reversed(document.introductions)}
        change: dict[str, object] = {
            "items": tuple(map(renamed, document.items)),
            "participants": tuple(dict.fromkeys(map(named, document.participants))),
            "introductions": tuple(
                one.model_copy(update={"name": name}) for name, one in reversed(people.items())
            ),
        }
        if document.timeline:
            lanes: dict[str | None, tuple[tuple[float, float], ...]] = {}
            for name, spans in document.timeline.speakers.items():
                lanes[named(name)] = tuple(sorted([*lanes.get(named(name), ()), *spans]))
            change["timeline"] = document.timeline.model_copy(update={"speakers": lanes})
        return document.model_copy(update=change)


KINDS = {
    "task": r"задач\w*|поручени\w+|tasks?|action",
    "decision": r"решени\w+|decisions?",
    "question": r"вопрос\w*|questions?",
    "point": r"тезис\w*|points?",
    "fact": r"факт\w*|цифр\w+|facts?|figures?",
}
KIND_WORDS = re.compile(
    rf"\b(?:{'|'.join(KINDS.values())}|пункт\w*|items?|номер|про|about)\b|№", re.I
)


def _kind_named(text: str) -> str | None:
    return next(
        (kind for kind, words in KINDS.items() if re.search(rf"\b(?:{words})\b", text, re.I)), None
    )


def nominative(name: str, is_object: bool = False) -> str:
    """«Александра» is a woman's name, unless the sentence makes it a man's in another case."""
    first, *others = name.split() or [""]
    given = _nominative(first, is_object)
    if given == first:
        return " ".join([first, *others])
    gender = _names(first)[0].tag.gender
    return " ".join([given, *(_nominative(word, True, gender) for word in others)])


def _names(word: str) -> list[Any]:
    return [one for one in parses(word.lower()) if one.tag.grammemes & {"Name", "Surn", "Patr"}]


def _nominative(word: str, is_object: bool, gender: str | None = None) -> str:
    names = [one for one in _names(word) if gender is None or gender in one.tag]
    if not names or any(
        one.tag.case == "nomn" and one.tag.number == "sing"
        for one in names[: 1 if is_object else None]
    ):
        return word
    form = names[0].inflect({"nomn"})
    return form.word.title() if form else word
