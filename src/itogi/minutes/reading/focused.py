"""Focused reading: the spotter finds the passages, and the model is asked narrowly about each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from itogi.domain.document import Item, Kind
from itogi.domain.source import Frozen
from itogi.llm.messages import Question, object_schema
from itogi.llm.verdicts import is_convincing, yes_or_no
from itogi.minutes.reading.desk import Desk
from itogi.minutes.reading.events import Event, event_of
from itogi.minutes.reading.rewording import faithful, is_rough, pronouns
from itogi.minutes.reconcile import STANDS
from itogi.minutes.threads import Thread

# Between these chances the model is asked whether a task or decision is real.
FAINT, SURE = 0.05, 0.75
# A sentence outside every thread gets a passage of its own from this score up.
HINT = 0.1
DOUBTED_KINDS: tuple[Kind, ...] = ("task", "decision")
QUOTES_READ = 3
WORDING_SCHEMA = object_schema(text={"type": "string"})
WORDING_TOKENS = 160


class _Wording(Frozen):
    text: str


@dataclass(frozen=True)
class Passage:
    """`item` is what `lite` makes of the `sentences`. With no `chance`, it is not in doubt."""

    item: Item
    sentences: tuple[int, ...]
    chance: float | None = None
    is_kept: bool = True


async def read_focused(desk: Desk) -> list[Event]:
    """Questions of one kind go together, so that the server reads their common opening once."""
    found, gateway = list(passages(desk)), desk.gateway
    doubted = [passage for passage in found if passage.chance is not None]
    verdicts = await gateway.each("Checking", (_is_real(desk, passage) for passage in doubted))
    real = [passage for passage in found if passage.chance is None]
    real += [passage for passage, is_real in zip(doubted, verdicts, strict=True) if is_real]
    stated = {one.item.evidence[0] for one in real if one.item.kind != "point" and not one.is_kept}
    real = [one for one in real if one.item.kind != "point" or one.item.evidence[0] not in stated]
    real.sort(key=lambda passage: passage.item.kind == "point")
    rough = [passage for passage in real if _needs_wording(desk, passage.item)]
    worded = await gateway.each("Wording", (_worded(desk, passage) for passage in rough))
    items = dict(zip(rough, worded, strict=True))
    return [event_of(items.get(passage, passage.item), desk.record) for passage in real]


def passages(desk: Desk) -> Iterator[Passage]:
    ledger, read = desk.ledger, set[int]()
    for thread, chance in ledger.chances.items():
        is_kept = thread in ledger.kept
        is_doubted = thread.kind in DOUBTED_KINDS and chance < SURE
        if not is_kept and not (is_doubted and chance >= FAINT):
            continue
        item = ledger.entry(thread)
        # A thread can be kept on its events alone, whatever its chance.
        prior = max(chance, STANDS[thread.kind] + 0.1) if is_kept else chance
        is_doubted &= item.status == "open"
        passage = Passage(
            item, _sentences(desk, item, is_doubted), prior if is_doubted else None, is_kept
        )
        if thread.kind in DOUBTED_KINDS:
            read.update(passage.sentences, (spot.number for spot in thread.spots))
        yield passage
    for thread in sorted(_hints(desk), key=lambda thread: -thread.strength):
        if thread.lead.number not in read:
            item = ledger.entry(thread)
            sentences = _sentences(desk, item, is_doubted=True)
            read.update(sentences)
            yield Passage(item, sentences, min(thread.strength, HINT), is_kept=False)
    for item in ledger.items:
        if item.kind == "point":
            yield Passage(item, _point_sentences(desk, item))


def _hints(desk: Desk) -> Iterator[Thread]:
    for spot in desk.ledger.scribe.spots:
        for kind in DOUBTED_KINDS:
            if spot[f"{kind}.stands"] >= HINT and len(spot.line.stems) > 1:
                yield Thread(kind, {spot: spot[kind]})


def _sentences(desk: Desk, item: Item, is_doubted: bool) -> tuple[int, ...]:
    """The quotes; before them what "it" may mean; after them how the others took it."""
    quoted = desk.record.quoted(item.evidence)[:QUOTES_READ]
    draft = desk.record.analysed(item.text)
    is_vague = len(draft.stems) < 2 or (len(draft.stems) < 5 and pronouns(draft, desk.language))
    earlier = _naming(desk, range(quoted[0] - 1, quoted[0] - 9, -1))[: 4 if is_vague else 1]
    later = range(quoted[0] + 1, min(quoted[0] + 3, len(desk.record.lines))) if is_doubted else ()
    return tuple(sorted({*quoted, *earlier, *later}))


def _point_sentences(desk: Desk, item: Item) -> tuple[int, ...]:
    quoted = desk.record.quoted(item.evidence)
    earlier = _naming(desk, range(quoted[0] - 1, quoted[0] - 4, -1))[:1]
    return tuple(sorted({*quoted, *earlier, *_naming(desk, [quoted[0] + 1])}))


def _naming(desk: Desk, numbers: Sequence[int]) -> list[int]:
    lines = desk.record.lines
    return [number for number in numbers if 0 <= number < len(lines) and lines[number].stems]


async def _is_real(desk: Desk, passage: Passage) -> bool:
    item = passage.item
    lines = desk.passage(passage.sentences)
    messages = desk.prompts.render("real", lines=lines, kind=item.kind, draft=item.text)
    verdict = await desk.ask(yes_or_no("real", messages), _lead(desk, item), "unread")
    if verdict is None or passage.chance is None:
        return passage.is_kept
    if desk.is_raw:
        return verdict > 0.5
    return is_convincing(verdict, passage.chance, STANDS[item.kind])


def _needs_wording(desk: Desk, item: Item) -> bool:
    """A small model only copies a draft that already reads well, and that takes its time."""
    return item.status == "open" and is_rough(desk.record.analysed(item.text), desk.language)


async def _worded(desk: Desk, passage: Passage) -> Item:
    item = passage.item
    lines = desk.passage(passage.sentences)
    vague = pronouns(desk.record.analysed(item.text), desk.language)
    question = Question(
        "word",
        desk.prompts.render("word", lines=lines, kind=item.kind, draft=item.text, vague=vague),
        lambda reply: _Wording.model_validate_json(reply.text).text,
        WORDING_TOKENS,
        WORDING_SCHEMA,
    )
    text = await desk.ask(question, _lead(desk, item), "unread")
    if text is None:
        return item
    reworded = faithful(item, text, passage.sentences, desk.record)
    desk.ungrounded += reworded is None
    return item.model_copy(update={"text": text}) if desk.is_raw else reworded or item


def _lead(desk: Desk, item: Item) -> list[int]:
    return desk.record.quoted(item.evidence[:1])
