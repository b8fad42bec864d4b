"""What a claim asserts: its subject, who does or says it, its figures and its times."""

import datetime
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from itogi.checking.cues import is_cue
from itogi.checking.layout import Entry
from itogi.domain.source import Language
from itogi.grounding.claims import Claim, claims_of
from itogi.grounding.record import Record, Text
from itogi.language.dates import Atom, TimePhrase, resolve, stated_date
from itogi.language.names import Mention
from itogi.language.polarity import is_negation
from itogi.language.talk import Line
from itogi.language.words import Word, fold

FULL_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{4}")
# Atoms that tell one time from another. Prepositions do not: «к пятнице» is «до пятницы».
NUMBERED = "wmrno"
SEPARATORS = ("—", "–", "-", "(", "[", "@", ":")
LEADING_WORDS = 3
MORNING = ("morn", "утро", "утра", "утру")
UNDERTAKINGS = ("volunteered", "promised", "offered", "committed", "tasked")
OPENINGS = ("start", "begin", "начал")


@dataclass(frozen=True)
class When:
    """`marks` are what any wording of this time holds. `day` needs the meeting's date."""

    text: str
    marks: frozenset[tuple[str, object]]
    day: datetime.date | None
    hours: frozenset[str] = frozenset()
    place: range = range(0)

    @property
    def is_calendar(self) -> bool:
        return any(letter == "m" for letter, _ in self.marks)

    def agrees_with(self, said: "When") -> bool:
        if self.day and said.day and self.marks:
            return self.day == said.day or self.marks == said.marks
        if not self.marks or not said.marks:
            return not self.hours.isdisjoint(said.hours)
        is_day_said = any(letter in "nw" for letter, _ in said.marks)
        return self.marks <= said.marks or (is_day_said and said.marks <= self.marks)


@dataclass(frozen=True)
class Doer:
    """`people` has each person that the name could mean. An owner does the work; others speak."""

    people: tuple[str, ...]
    is_owner: bool
    is_absent: bool = False


@dataclass(frozen=True)
class Assertion:
    """`subject` is the claim without its doer, figures, times and framing words."""

    entry: Entry
    line: Line
    subject: Text
    doers: tuple[Doer, ...]
    figures: tuple[Claim, ...]
    times: tuple[When, ...]
    names: tuple[Claim, ...]

    @property
    def is_work(self) -> bool:
        return self.entry.kind == "task" or any(one.is_owner for one in self.doers)


def assertion_of(entry: Entry, record: Record, today: datetime.date | None) -> Assertion:
    language = record.talk.language
    line = record.analysed(" — ".join(filter(None, [entry.text, entry.due])))
    words, mentions = line.sentence.words, _mentions(line, record)
    doing = [] if entry.owner else _doing(words, mentions, language)
    is_report = any(is_cue(word, "reporting", language) for word in words)
    is_report |= any(_is_past(word) for one in doing for word in words[one.place.stop :][:2])
    doers = [Doer(one.people, not is_report, one.is_absent) for one in doing]
    if given := entry.owner or (None if doers else entry.lead):
        doers = _owners(given, record, is_sure=bool(entry.owner))
    dated = {at for at, word in enumerate(words) if FULL_DATE.fullmatch(word.text)}
    dated |= {
        at
        for time in filter(_is_a_time, line.times)
        for atom in time.atoms
        if not _is_amount(atom)
        for at in atom.place
    }
    aside = dated | {
        at for one in mentions if one in doing or not one.is_absent for at in one.place
    }
    counted = {at for number in line.numbers if number.value != 1 for at in number.place}

    def without(places: set[int]) -> str:
        kept = (word for at, word in enumerate(words) if at not in places)
        return re.sub(r" (?=[,.?!:)])", "", " ".join(word.text for word in kept))

    framing = {
        at
        for at, word in enumerate(words)
        if is_cue(word, "frames", language) or is_cue(word, "reporting", language)
    }
    for at, word in enumerate(words[1:], 1):  # «исполнитель не назначен» denies no deed
        if is_cue(word, "giving", language) and is_negation(words[at - 1], language):
            framing |= {at - 1, at}
    details = list(claims_of(record.analysed(without(aside)), language))
    subject = without(aside | counted | framing).strip(" —–-,.:()") or entry.text
    return Assertion(
        entry,
        line,
        record.text(subject),
        tuple(doers),
        tuple(one for one in details if one.kind == "figure"),
        # Beside a deadline's own field, a time in the wording tells only how the task came about.
        tuple(whens(record.analysed(entry.due) if entry.due else line, today)),
        tuple(one for one in details if one.kind in ("name", "person")),
    )


def _is_past(word: Word) -> bool:
    """Who did a thing is whoever tells of it, and the ledger's owners say nothing of that."""
    if word.tags:
        return {"VERB", "past"} <= word.tags and not is_cue(word, "frames", "ru")
    is_past = word.form.endswith("ed") or word.form in ("had", "did", "didn't")
    return is_past and not is_cue(word, "frames", "en") and word.form not in UNDERTAKINGS


def whens(line: Line, today: datetime.date | None) -> Iterator[When]:
    words, text = line.sentence.words, line.sentence.text
    for word in words:
        if FULL_DATE.fullmatch(word.text) and (day := stated_date(word.text)):
            yield When(word.text, frozenset({("m", day.month - 1), ("n", day.day)}), day)
    for time in filter(_is_a_time, line.times):
        said = text[words[time.place[0]].start : words[time.place[-1]].end]
        if not FULL_DATE.search(said):
            hours = frozenset(atom.name[:4] for atom in time.atoms if atom.letter == "d")
            marks = frozenset(_marks(time))
            # With no meeting's date, two wordings agree only by what they say.
            day = resolve(time, today) if today else None
            if today and not marks and not day and not hours.isdisjoint(MORNING):
                day = today + datetime.timedelta(1)  # "I'll ring him in the morning"
            yield When(said, marks, day, hours, time.place)


def _is_a_time(time: TimePhrase) -> bool:
    """«За три месяца», «до 52» and "every week" are figures and habits."""
    is_span = time.atoms[0].name in ("за", "for") and set(time.shape).isdisjoint("wmrDo")
    return not time.is_past and not is_span and not set(time.shape) <= set("png")


def _is_amount(atom: Atom) -> bool:
    """In "peaked at 46,000 on Saturday", the figure is no time of day."""
    return atom.letter == "n" and atom.value > 60 and not 1900 < atom.value < 2200


def _marks(time: TimePhrase) -> Iterator[tuple[str, object]]:
    has_day = any(letter in "wmrDo" for letter in time.shape)
    for atom, after in zip(time.atoms, [*time.shape[1:], ""], strict=True):
        if atom.letter == "D":
            day, month = map(int, atom.name.split(".")[:2])
            yield from [("n", day), ("m", month - 1)]
        elif atom.letter == "n" and (atom.value > 60 or (has_day and after in ("h", "d"))):
            continue
        elif atom.letter in NUMBERED:
            yield atom.letter.replace("o", "n"), atom.value
        elif atom.letter == "c" and not has_day:
            yield "n", int(atom.name.partition(":")[0])
        elif atom.letter == "u" and not has_day:
            yield "u", atom.name
        elif atom.letter in "xes" and not has_day:
            yield atom.letter, 0
        elif atom.letter == "s" and "m" in time.shape and atom.name.startswith(OPENINGS):
            yield "n", 1


def _mentions(line: Line, record: Record) -> list[Mention]:
    """A speaker's whole label counts first: it alone tells "Speaker 1" from "Speaker 2"."""
    forms, found = [word.form for word in line.sentence.words], []
    for speaker in record.talk.speakers:
        label = fold(speaker).split()
        found += [
            Mention(range(at, at + len(label)), (speaker,))
            for at in range(len(forms))
            if forms[at : at + len(label)] == label
            and (len(label) > 1 or (at and forms[at - 1] in (*SEPARATORS, ".")))
        ]
    taken = {at for one in found for at in one.place}
    found += [one for one in line.names if taken.isdisjoint(one.place)]
    return sorted(found, key=lambda one: one.place.start)


def _owners(given: str, record: Record, is_sure: bool) -> list[Doer]:
    """A field names an owner whoever that is; a heading, only if it is a participant."""
    known = [one for one in _mentions(record.analysed(given), record) if not one.is_absent]
    absent = [Doer((given,), is_owner=True, is_absent=True)] if is_sure else []
    return [Doer(one.people, is_owner=True) for one in known] or absent


def _doing(words: Sequence[Word], mentions: Sequence[Mention], language: Language) -> list[Mention]:
    """The mention that fits best as the one who acts or speaks, and any joined to it by "and"."""
    is_given = any(is_cue(word, "giving", language) for word in words)

    def fitness(mention: Mention) -> int:
        start, stop = mention.place.start, mention.place.stop
        before = [word for word in words[max(start - 2, 0) : start] if word.text not in ".:"]
        name, after = words[start], words[stop].text if stop < len(words) else "."
        if words[stop - 1].form.endswith("'s"):
            return 0
        if any(is_cue(word, "before_doer", language) for word in before[-1:]) or (
            len(before) == 2 and before[1].form == "to" and is_cue(before[0], "before_doer", "en")
        ):
            return 4 if not mention.is_absent or before[-1].form != "by" else 0
        if start and words[start - 1].text in SEPARATORS and after in ",.)];—–-(":
            return 3 if not mention.is_absent or language == "ru" else 1
        if language == "ru":
            is_subject = "nomn" in name.tags or (not start and not is_given)
            is_place = mention.is_absent and name.tags.isdisjoint({"Name", "Surn"})
            return 0 if is_place else 2 if is_subject or is_given else 0
        is_leading = start <= LEADING_WORDS and (not start or words[start - 1].form != "to")
        following = words[stop : stop + 2]
        if any(is_cue(word, "reporting", language) for word in following):
            return 3 - mention.is_absent
        if mention.is_absent:
            return 2 * (not start and after in ("will", "to", ":", "said", "is"))
        return 2 if is_leading or after in ("will", "should", "must") else 0

    best = max(mentions, key=fitness, default=None)
    if best is None or fitness(best) < 2:
        return []
    joined = (
        one
        for one in mentions
        if one.place.start == best.place.stop + 1 and words[best.place.stop].form in ("and", "и")
    )
    return [best, *joined]
