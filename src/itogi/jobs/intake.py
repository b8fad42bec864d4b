"""An order and its uploads into jobs. What can be refused at once is refused here."""

import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import BinaryIO

from itogi.app.long_texts import question_of
from itogi.app.models import Models
from itogi.app.tiers import AUTO, LITE
from itogi.app.use_cases import check_request
from itogi.bench.meetings import find_meetings
from itogi.bench.plan import TEXTRANK, WITHOUT_MODEL
from itogi.domain.errors import InputError, require
from itogi.jobs.orders import BenchOrder, DigestOrder, MinutesOrder, Order, ResearchOrder, SpecOrder
from itogi.readers.files import printable
from itogi.store.jobs import NewJob
from itogi.workspace.space import Workspace
from itogi.writers.captions import in_brief, plain

INPUTS, PASTED = "in", "pasted-text.txt"
MOST_FILES, LONGEST_NAME_BYTES, LONGEST_TITLE = 200, 200, 200


@dataclass(frozen=True)
class Upload:
    """`name` is whatever the sender called it."""

    name: str
    file: BinaryIO


@dataclass(frozen=True)
class Intake:
    """`tiers` are those that something will run."""

    workspace: Workspace
    tiers: Sequence[str]

    def jobs_for(self, order: Order, uploads: Sequence[Upload]) -> list[NewJob]:
        order = order.model_copy(update={"tier": self._tier(order.tier)})
        if isinstance(order, MinutesOrder | DigestOrder):
            if order.text and order.text.strip():
                uploads = [*uploads, Upload(PASTED, io.BytesIO(order.text.encode()))]
            order = order.model_copy(update={"text": None})  # a file is deleted once it is read
        match order:
            case MinutesOrder():
                _need(uploads, "Give a file, or paste the text")
                pointing = self.workspace.pool.pointing(order.tier)
                check_request(Models(order.tier, *pointing), order.strategy, order.reading)
                return [self._job(order, [one], order.title) for one in uploads]
            case DigestOrder():
                _need(uploads or order.urls, "Give files, a text or addresses")
                urls = (re.sub(r"//[^/]*@", "//", one) for one in order.urls)  # no passwords
                return [self._job(order, uploads, order.focus or in_brief([*urls]))]
            case ResearchOrder():
                _need(uploads or order.web, "Give files, or allow a search of the web")
                return [self._job(order, uploads, question_of(order.question))]
            case SpecOrder():
                return [self._spec(order, uploads)]
            case BenchOrder():
                return self._bench(order, uploads)

    def _tier(self, name: str) -> str:
        require("tier", name, (AUTO, *self.tiers))
        return self.workspace.pool.usual_tier if name == AUTO else name

    def _job(self, order: Order, uploads: Sequence[Upload], title: str | None) -> NewJob:
        if len(uploads) > MOST_FILES:
            raise InputError(f"There are over {MOST_FILES} files", "Send fewer")
        files = dict(zip(_names(uploads), (one.file for one in uploads), strict=True))
        title = plain(title or in_brief(sorted(files.keys() - {PASTED})))
        return NewJob(
            self.workspace.documents.new_key(),
            order.kind,
            order.tier,
            title[:LONGEST_TITLE],
            order.model_dump_json(),
            {f"{INPUTS}/{name}": file for name, file in files.items()},
        )

    def _spec(self, order: SpecOrder, uploads: Sequence[Upload]) -> NewJob:
        _need(uploads or order.meeting or (order.text or "").strip(), "Say what to buy")
        if len(uploads) + bool(order.meeting) > 1:
            raise InputError("A specification has one source", "Give one file, or one meeting")
        if order.meeting and self.workspace.cards.get(order.meeting).genre != "minutes":
            raise InputError(f"Document {order.meeting} is not a meeting", "Name a meeting")
        return self._job(order, uploads, order.text)

    def _bench(self, order: BenchOrder, uploads: Sequence[Upload]) -> list[NewJob]:
        """Each configuration is a part, which goes to the workers of its own tier."""
        if any("**" in one for one in order.only):
            raise InputError("A pattern cannot have **", "Use one *")
        if not uploads:
            find_meetings((), order.only)
        tiers = dict.fromkeys(one if one == TEXTRANK else self._tier(one) for one in order.tiers)
        whole, parts = self._job(order, uploads, ", ".join(tiers)), []
        for tier in tiers:
            strategies = ["ledger"] if tier in WITHOUT_MODEL else dict.fromkeys(order.strategies)
            for strategy in strategies:
                own = {"tier": LITE if tier == TEXTRANK else tier, "strategies": (strategy,)}
                part = self._job(order.model_copy(update={**own, "tiers": (tier,)}), (), tier)
                parts.append(replace(part, parent=whole.id))
        return [whole, *parts]


def _need(given: object, remedy: str) -> None:
    if not given:
        raise InputError("There is nothing to work on", remedy)


def _names(uploads: Sequence[Upload]) -> Iterator[str]:
    """Each is one harmless name in a folder, and differs from the others on any disk."""
    taken = set()
    for one in uploads:
        last = re.split(r"[/\\]", printable(one.name))[-1]
        path = PurePosixPath(re.sub(r'[<>:"|?*]', "_", plain(last)).strip(". ~") or "file")
        suffix = path.suffix if len(path.suffix) < 10 else ""
        stem = path.name.removesuffix(suffix).encode()[:LONGEST_NAME_BYTES].decode(errors="ignore")
        name, number = f"{stem}{suffix}", 1
        while name.casefold() in taken:
            number += 1
            name = f"{stem} ({number}){suffix}"
        taken.add(name.casefold())
        yield name
