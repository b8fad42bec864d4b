"""The use cases `spec`, `lint` and `okpd2`. Heavy imports wait until they are needed."""

import datetime
import logging
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from itogi.app.inputs import Inputs
from itogi.app.models import Models
from itogi.app.use_cases import as_date
from itogi.domain.document import Document
from itogi.domain.errors import InputError, ItogiError, require
from itogi.domain.source import Source
from itogi.domain.spec import Code, Lint

Place = str | os.PathLike[str]
MOST_CHARACTERS, MOST_CODES = 20_000, 100

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Wishes:
    date: datetime.date | None = None
    ranges: bool = False
    gosts: bool = False
    search: str | None = None
    allow_private: bool = False
    templates: Place | None = None


def spec(
    text: str | None = None,
    *,
    source: Place | Document | None = None,
    date: datetime.date | str | None = None,
    ranges: bool = False,
    gosts: bool = False,
    search: str | None = None,
    allow_private: bool = False,
    templates: Place | None = None,
    tier: str = "auto",
    base_url: str | None = None,
    model: str | None = None,
    prompts: Place | None = None,
    cache: bool = True,
) -> Document:
    """A draft техническое задание. The arguments are the command's options; `source` is --from.

    Given both, the text has the last word. `itogi.keep` stores the result for editing.
    """
    wishes = Wishes(as_date(date), ranges, gosts, search, allow_private, templates)
    with Models(tier, base_url, model, prompts, cache) as models:
        return draft_of(text, source, wishes, Inputs(models))


def draft_of(
    text: str | None, source: Place | Document | Source | None, wishes: Wishes, inputs: Inputs
) -> Document:
    from itogi.app.drafting import Drafting

    if wishes.search and not wishes.gosts:
        raise InputError("--search is for checking standards", "Add --gosts")
    templates = Path(wishes.templates) if wishes.templates else None
    drafting, read = (
        Drafting(inputs.models, templates, wishes.allow_private),
        _source(text, source, inputs),
    )
    today = wishes.date or read.date or (None if source else datetime.date.today())
    return drafting.draft(read, today, wishes.ranges, wishes.gosts, wishes.search)


def _source(text: str | None, given: Place | Document | Source | None, inputs: Inputs) -> Source:
    from itogi.app.documents import document_at
    from itogi.app.summaries import read_summary, summary_lines
    from itogi.readers.files import printable
    from itogi.specs.reading.lines import typed_source
    from itogi.specs.reading.sources import source_of_minutes, source_of_written, with_fields

    if len(text or "") > MOST_CHARACTERS:
        raise InputError(
            f"The text is over {MOST_CHARACTERS:,} characters", "Give a file, with --from"
        )
    typed = typed_source(printable(text or ""))
    if given is None:
        if not typed.segments:
            raise InputError("There is nothing to draft from", "Say what to buy, or give --from")
        return typed
    if not isinstance(given, Document | Source):
        given = document_at(given, inputs.models) or given
    if isinstance(given, Source):
        source = given
    elif isinstance(given, Document):
        if given.spec:
            raise InputError("That is a specification already", "Change it with `itogi edit`")
        source = source_of_minutes(given)
    else:
        source = with_fields(inputs.read(str(given)))
        is_page = Path(str(given)).suffix.lower() in (".html", ".htm")
        written = (
            read_summary(str(given), inputs.models) if is_page else "\n".join(summary_lines(source))
        )
        source = source_of_written(written, source)
    if source.language != "ru":
        raise InputError(
            "Specifications are drafted from Russian only", "Say what to buy in Russian"
        )
    count = len(source.segments)
    added = (one.model_copy(update={"id": count + one.id}) for one in typed.segments)
    return source.model_copy(update={"segments": (*source.segments, *added)})


def lint(document: Place | Document) -> Lint:
    """What article 33 of 44-ФЗ forbids or requires, in our draft or in any file that we read."""
    from itogi.app.documents import document_at
    from itogi.specs.lint import Passage, findings_in, place_of
    from itogi.writers.captions import plain
    from itogi.writers.spec.layout import Paragraph, blocks_of, lines_of

    with Models() as models:
        own = document if isinstance(document, Document) else document_at(document, models)
        if own is None:
            source = Inputs(models).read(str(document))
            if source.language != "ru":
                raise InputError(f"{document} is not in Russian", "Give a техническое задание")
            passages = [Passage(plain(one.text), place_of(one)) for one in source.segments]
            return Lint(findings=tuple(findings_in(passages)), problems=source.problems)
    if not own.spec:
        raise InputError("That document is not a specification", "Draft one with `itogi spec new`")
    passages, heading = [], None
    for block in blocks_of(own):
        if isinstance(block, Paragraph) and block.style in ("heading", "caption"):
            heading = block.text
        passages += (Passage(line, heading) for line in lines_of([block]))
    return Lint(findings=tuple(findings_in(passages)))


def load_references(**places: Place) -> dict[str, int]:
    """Give a file or URL as `table`, `pairs`, `notes`, `characteristics`, `units` or `standards`.

    With none, it fetches the published ОКПД2 table. Gives the number of rows of each.
    """
    with Models() as models:
        return load_tables(places, models)


def load_tables(places: Mapping[str, Place], models: Models) -> dict[str, int]:
    from itogi.app.references import PUBLISHED, References
    from itogi.okpd2.tables import READERS

    for name in places:
        require("table", name, tuple(READERS))
    wanted = {name: os.fspath(places[name]) for name in READERS if name in places}
    counts = References(models).load(wanted or {"table": PUBLISHED})
    return {str(name): count for name, count in counts.items()}


def find_codes(
    names: str | Iterable[str],
    top: int = 5,
    *,
    tier: str = "auto",
    base_url: str | None = None,
    model: str | None = None,
    prompts: Place | None = None,
    cache: bool = True,
) -> list[list[Code]]:
    """For each name, the likeliest ОКПД2 codes, best first. A model only reorders them."""
    with Models(tier, base_url, model, prompts, cache) as models:
        return codes_for([names] if isinstance(names, str) else list(names), top, models)


def codes_for(names: Sequence[str], top: int, models: Models) -> list[list[Code]]:
    from itogi.app.drafting import Drafting
    from itogi.app.references import HOW_TO_LOAD
    from itogi.specs.characteristics import CANDIDATES

    if not 0 < top <= MOST_CODES:
        raise InputError(f"Cannot list {top} codes", f"Give --top from 1 to {MOST_CODES}")
    drafting = Drafting(models)
    if not (finder := drafting.references.finder):
        raise ItogiError("No ОКПД2 table is loaded", HOW_TO_LOAD)
    found = [finder.find(name, max(top, CANDIDATES)) for name in names]
    if consult := drafting.drafter.consult:
        pairs = list(zip(names, found, strict=True))
        chosen = consult(lambda it: it.gateway.each("Codes", (it.code(*one) for one in pairs)))
        found = [
            sorted(some, key=lambda one: one is not best)
            for some, best in zip(found, chosen, strict=True)
        ]
    for problem in drafting.problems:
        log.warning("%s", problem)
    return [some[:top] for some in found]
