"""An instruction about minutes, read by rule, in Russian or English."""

import re
from dataclasses import dataclass
from typing import Literal, cast

from itogi.domain import edits
from itogi.domain.document import Document, Kind
from itogi.editing.lookup import roots
from itogi.editing.minutes import KIND_WORDS, KINDS, nominative
from itogi.editing.orders import ADD, PRONOUN, REMOVE, RENAME, SET, has, match, unquoted
from itogi.language.dates import find_times
from itogi.language.names import cases
from itogi.language.words import detect_language, fold, split_words

OWNER = r"(?:исполнител\w+|ответственн\w+|owner|assignee)"
DUE = r"(?:срок\w?|дедлайн\w?|дат[ау]|deadline|due date|due|date)"
GIVE = r"(?:переда|назнач|поруч|отда|переназнач|перевес|повес|перекин)\w+|assign|reassign|give|hand"
DOES = r"(?:с?дела\w+|бер[её]т|возьм[её]т|отвеча\w+|займ[её]тся|takes?|owns?|will do)"
DONE = (
    r"закр[оы]\w+|выполнен\w*|сделан\w*|готов[аоы]?|реш[её]н[аоы]?|отвечен\w*|ответили|close|closed|done"
    r"|completed?|finished|answered|resolved"
)
GLUE = re.compile(
    rf"(?i)(?<!\w)(?:не успева\w+|can wait|{SET}|{GIVE}|{DOES}|{OWNER}|{DUE}|{DONE}"
    r"|отмет\w+|помет\w+|mark|как|уже|теперь|будет"
    r"|по|для|у|на|за|в|as|is|now|for|of|on|to|the|be|should|already|been|has)(?!\w)|[:—–,]|\s-\s"
)
SET_APART = re.compile(r"(?:[,;(]| [—–-] )([^,;()—–]+)")
ISO_DATE = r"\d{4}-\d\d-\d\d|\d\d?\.\d\d\.\d{4}"


@dataclass(frozen=True)
class MinutesOrders:
    """`last` is the item that the dialogue was last about."""

    document: Document
    last: str | None

    def read(self, step: str) -> edits.Edit | None:
        rules = (
            self._rename,
            self._add,
            self._merge,
            self._reword,
            self._status,
            self._due,
            self._owner,
        )
        return next(filter(None, (rule(step) for rule in rules)), None)

    def _item(self, text: str) -> str:
        ids = {one.id for one in self.document.items}
        # «т1» is typed for t1 as often as not.
        named: list[str] = re.findall(
            r"\b[a-z]\d+\b", text.lower().translate(str.maketrans("тр", "tp"))
        )
        if named:
            return next((one for one in named if one in ids), named[0])
        told = roots(" ".join(one.text for one in self.document.items))
        text = max(text.split(", "), key=lambda clause: len(roots(clause) & told))
        bare = unquoted(" ".join(GLUE.sub(" ", text).split()))
        words = KIND_WORDS.sub("", bare).split()
        is_pointing = all(PRONOUN.fullmatch(one) for one in words)
        return (self.last or bare or "?") if is_pointing else bare

    def _person(self, text: str) -> tuple[str, str]:
        """The last person named, and the text without them."""
        people = [*self.document.participants, *(one.owner or "" for one in self.document.items)]
        known = {form for name in people for part in fold(name).split() for form in cases(part)}
        words = split_words(text)
        is_name = [
            one.form in known
            or (
                one.text.istitle()
                and at > 0
                and (one.form.isascii() or bool(one.tags & {"Name", "Surn", "Patr"}))
            )
            for at, one in enumerate(words)
        ]
        # In «с Павла на Нину» and «Нине вместо Павла» the old owner is not the one meant.
        for stop in reversed(range(len(words))):
            start = stop
            while is_name[stop] and start and is_name[start - 1]:
                start -= 1
            is_old = start and words[start - 1].form in (
                "вместо",
                "не",
                "с",
                "от",
                "from",
                "not",
                "of",
            )
            if is_name[stop] and not is_old and not any(is_name[stop + 1 : stop + 2]):
                first, last = words[start].start, words[stop].end
                rest = re.sub(
                    r"(?:вместо|(?:а )?не|с|от|from|instead of|not) [А-ЯA-Z]\w+",
                    "",
                    f"{text[:first]} {text[last:]}",
                )
                return text[first:last], rest
        return "", text

    def _rename(self, step: str) -> edits.Edit | None:
        who = r"(?:(?:спикер|участни[кц]|говорящ)\w* (?!\d)|speaker (?!\d))?"
        found = match(rf"{RENAME} {who}(.+?) (?:в|на|как|to|as) (.+)", step)
        if found and not match(r"[a-z]\d+", found[1]) and not KIND_WORDS.search(found[1]):
            return edits.RenameSpeaker(speaker=unquoted(found[1]), name=self._named(found[2]))
        found = match(
            rf"(?:замени\w* |replace )?{who}(.+?) (?:[—–-] )?(?:это|на самом деле|на"
            r"|with|is really|is actually|is) (.+)",
            step,
        )
        people = [fold(one) for one in self.document.participants]
        if (
            found
            and any(fold(unquoted(found[1])) in cases(one) for one in people)
            and found[2].istitle()
        ):
            return edits.RenameSpeaker(speaker=unquoted(found[1]), name=self._named(found[2]))
        return None

    def _named(self, text: str) -> str:
        return text[1:-1] if text != unquoted(text) else nominative(text, is_object=True)

    def _add(self, step: str) -> edits.Edit | None:
        kinds = "|".join(f"(?P<{kind}>{words})" for kind, words in KINDS.items())
        found = match(
            rf"(?:{ADD} (?:\w+ ){{0,3}}?|нов\w+ |new )(?:{kinds})\b[:,]? (?P<text>.+)", step
        )
        if not found:
            return None
        kind, text = next(one for one in KINDS if found[one]), found["text"]
        owner = due = ""
        if kind == "task":
            due, text = _deadline(text)
            owner, text = self._assignee(text)
            text = re.sub(
                rf"(?i)\b(?:{OWNER}|{DUE})\b[\s:—–,-]*(?=$|{DUE}|{OWNER})|^(?:для|на|for) (?= |:)",
                "",
                text,
            )
            text = re.sub(r"\s+(?=[,;])|\(\s*\)", "", text).strip(" ,;-")
            text = re.sub(r"(?i)^(?:to|will|долж\w+) ", "", unquoted(" ".join(text.split())))
        text = unquoted(re.sub(r"(?i)^(?:что|that) ", "", unquoted(text)))
        return (
            edits.AddItem(kind=cast(Kind, kind), text=text, owner=owner, due=due) if text else None
        )

    def _assignee(self, text: str) -> tuple[str, str]:
        """A new task's owner, and its text. In «позвонить Павлу» he is no owner."""
        for part in reversed(list(SET_APART.finditer(text))):
            name = re.sub(rf"(?i)^(?:{OWNER}:?|{DOES}|for) | (?:{DOES})$", "", part[1].strip())
            owner, rest = self._person(f"- {name}")
            before = split_words(text[: part.start()])[-1:]
            # «Пригласить Нину, Павла» lists whom to invite.
            is_listed = nominative(owner) != owner or (
                part[0].startswith(",")
                and any(one.text.istitle() for one in before if one.start)
                and owner.isascii()
            )
            if owner and not rest.strip("- ") and (not is_listed or name != part[1].strip()):
                after = text[part.end() :]
                after = after.replace(")", "", 1) if part[0].startswith("(") else after
                return owner, text[: part.start()] + after
        owner, rest = self._person(f"- {text}")
        if marked := re.fullmatch(r"((?:для |на |for )?\S+(?: [А-ЯA-Z]\w+)?)[:,]? (.+)", text):
            first, left = self._person(f"- {marked[1]}")
            # «Павлу позвонить Нине»
            is_bare = left.strip("- :,") in ("", "для", "на", "for")
            if first and first != owner and is_bare and not has(OWNER, text):
                return first, marked[2]
        is_marked = re.search(
            rf"(?i)(?:^(?:для |на |for )?|{OWNER}:? (?:[—–-] )?){re.escape(owner)}", text
        )
        return (owner, rest[2:]) if owner and is_marked else ("", text)

    def _merge(self, step: str) -> edits.Edit | None:
        found = match(
            r"(?:объедини\w*|слей\w*|склей\w*|merge|combine) (.+?) (?:и|с|со|and|with|into) (.+)",
            step,
        )
        return found and edits.MergeItems(item=self._item(found[1]), other=self._item(found[2]))

    def _reword(self, step: str) -> edits.Edit | None:
        figure = r"(\d+(?:[.,]\d+)?)%?"
        ours = re.search(rf"\bне {figure},? а {figure}", step)
        theirs = re.search(rf"{figure}\b\D*, not {figure}", step)
        if pair := (ours and ours.groups()) or (theirs and theirs.groups()[::-1]):
            old = re.compile(rf"(?<![\d,.]){re.escape(pair[0])}(?![,.]?\d)")
            holding = [one for one in self.document.items if len(old.findall(one.text)) == 1]
            if len(holding) == 1:
                return edits.RewordItem(item=holding[0].id, text=old.sub(pair[1], holding[0].text))
        verb = (
            rf"переформулиру\w+|перепиши\w*|reword|rephrase|{RENAME}"
            rf"|{SET} (?:the )?(?:текст|формулировку|text|wording)"
        )
        found = match(rf"(?:{verb}) (.+?)(?: (?:на|в|как|так|to|as))?(?:: | (?=[«\"“]))(.+)", step)
        found = found or match(rf"(?:{verb}) (.+?) (?:на|как|to|as) (.+)", step)
        return found and edits.RewordItem(item=self._item(found[1]), text=unquoted(found[2]))

    def _status(self, step: str) -> edits.Edit | None:
        if (
            found := match(r"(?:сними|убери|снять)\w* (.+?) (?:с|из) (.+?)(?:,.*)?", step)
        ) and self._person(found[1])[0]:
            return edits.SetOwner(item=self._item(found[2]), owner="")
        field = rf"(?:({OWNER})|({DUE}))"
        found = match(rf"{REMOVE} (?:the )?{field}(.*)", step)
        if found := found or match(rf"{REMOVE} (?=[ув] .+ {field}$)(.+)", step):
            item = self._item(re.sub(r"\b(?:from|с|из)\b", "", found[3]))
            return (
                edits.SetOwner(item=item, owner="") if found[1] else edits.SetDue(item=item, due="")
            )
        if found := match(rf"{REMOVE} (.+?)(?: из протокола| from the minutes)?", step):
            return edits.DropItem(item=self._item(found[1]))
        changes: dict[Literal["open", "cancelled", "closed"], str] = {
            "open": (
                r"reopen|переоткр\w+|снова откр\w+|откр\w+ (?:снова"
                r"|заново)|верни(?= .* в работу)"
            ),
            "cancelled": r"отмен\w+|cancel\w*",
            "closed": DONE,
        }
        for status, words in changes.items():
            if (found := has(words, step)) and not has("не|not|решили|agreed|decided", step):
                return edits.CloseItem(
                    item=self._item(step.replace(found[0], "").replace("в работу", "")),
                    status=status,
                )
        is_past = any({"VERB", "past"} <= one.tags for one in split_words(step))
        if is_past and has("уже", step) and not has("не", step):
            return edits.CloseItem(item=f"задача {self._item(step)}")
        return None

    def _due(self, step: str) -> edits.Edit | None:
        due, rest = _deadline(step)
        if (
            due
            and (has(rf"{DUE}|{SET}|can wait", step) or re.search(r"\b[a-z]\d+\b", step))
            and not has(GIVE, step)
        ):
            return edits.SetDue(item=self._item(rest), due=due)
        return None

    def _owner(self, step: str) -> edits.Edit | None:
        owner, rest = self._person(step)
        if owner and re.search(rf"[А-ЯA-Z]\w+(?: и| and|,) {re.escape(owner)}", step):
            return None  # a task has one owner
        if owner and self.last and not rest.strip():  # «нет, лучше Анне»
            return edits.SetOwner(item=self.last, owner=owner)
        errand = owner and match(r"поручи\w* +([а-яё]+(?:ть|ти|чь)\b.*)", rest)
        if errand and not any(
            roots(errand[1]) & roots(one.text) for one in self.document.items if one.kind == "task"
        ):
            due, text = _deadline(errand[1])
            return edits.AddItem(kind="task", text=unquoted(text), owner=owner, due=due)
        if owner and has(rf"{GIVE}|{OWNER}|{DOES}|пусть", step) and not _deadline(step)[0]:
            return edits.SetOwner(item=self._item(rest), owner=owner)
        return None


def _deadline(text: str) -> tuple[str, str]:
    """The last time named, and the text without any."""
    words = split_words(text)
    phrases = [one for one in find_times(words, detect_language(text)) if one.names_a_day]
    spans = [one.span() for one in re.finditer(ISO_DATE, text)]
    spans = spans or [(words[one.place.start].start, words[one.place[-1]].end) for one in phrases]
    due = re.sub(r"^(?:на|to) ", "", text[slice(*spans[-1])]) if spans else ""
    for start, end in reversed(spans):
        text = re.sub(r"\b(?:с|со|from) $", "", text[:start]) + text[end:]
    return due, text
