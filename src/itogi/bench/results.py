"""A folder of results. Each file is written whole, so a killed run leaves it fit to resume."""

import datetime
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from filelock import FileLock, Timeout
from pydantic import Field

from itogi.bench.files import store, stored
from itogi.bench.fingerprint import Fingerprint
from itogi.bench.meetings import Meeting
from itogi.domain.errors import InputError, OutputError
from itogi.domain.source import Frozen

INDEX = "bench.json"
MEETINGS_STEP = "Meetings"
Stage = Literal["finished", "parsed", "complete"]


class Entrant(Frozen):
    """A configuration with one fingerprint. `name` is its folder."""

    name: str
    fingerprint: Fingerprint
    repeats: int = 1


class Judging(Frozen):
    """How the results were scored. `id` changes with the judge's model, prompts or calibration.

    `questions` is their folder, if it is not in the results.
    """

    judge: str | None
    id: str
    questions: Path | None = None


class Index(Frozen):
    """`skipped` and `unreadable` give the reasons, by configuration and by meeting."""

    format_version: Literal[1] = 1
    meetings: tuple[Meeting, ...] = ()
    entrants: tuple[Entrant, ...] = ()
    skipped: dict[str, str] = Field(default={})
    unreadable: dict[str, str] = Field(default={})
    judging: Judging | None = None


class Stop(Frozen):
    """The stage of the gate that a summary did not pass."""

    stage: Stage
    reason: str


class Attempt(Frozen):
    """One configuration's go at one meeting. `retries` are failed calls that it got over.

    `transcript` and `given` are digests of the meeting and of a summary made elsewhere.
    """

    transcript: str
    given: str | None = None
    stop: Stop | None = None
    repairs: tuple[str, ...] = ()
    retries: int = 0
    seconds: float | None = None
    memory_mb: int | None = None
    calls: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    cost: float | None = None


class Review(Frozen):
    """A person's word on the summary whose digest is `summary`."""

    summary: str
    is_accepted: bool
    reason: str
    by: str | None = None
    at: datetime.datetime


@dataclass(frozen=True)
class Place:
    """The files of one attempt."""

    root: Path
    entrant: str
    meeting: str
    repeat: int = 1

    @property
    def folder(self) -> Path:
        return self.root / self.entrant / (f"repeat-{self.repeat}" if self.repeat > 1 else "")

    @property
    def summary(self) -> Path:
        return self.folder / f"{self.meeting}.md"

    @property
    def document(self) -> Path:
        return self.folder / f"{self.meeting}.json"

    def detail(
        self, kind: Literal["run.json", "calls.jsonl", "score.json", "review.json", "started"]
    ) -> Path:
        return self.folder / "details" / f"{self.meeting}.{kind}"

    def attempt(self, meeting: Meeting) -> Attempt | None:
        """None if there is none, or if the transcript has changed since."""
        attempt = stored(Attempt, self.detail("run.json"))
        return attempt if attempt and attempt.transcript == meeting.digest else None


class Results:
    def __init__(self, root: Path) -> None:
        self.root = root
        index = stored(Index, root / INDEX)
        if index is None:
            raise InputError(f"There are no bench results in {root}", "Run `itogi bench run`")
        self.index = index

    def update(self, **fields: object) -> None:
        self.index = self.index.model_copy(update=fields)
        store(self.root / INDEX, self.index)

    def questions(self, meeting: Meeting) -> Path:
        shared = self.index.judging and self.index.judging.questions
        return (shared or self.root / "questions") / f"{meeting.name}.md"

    def places(self, entrant: Entrant, meeting: Meeting) -> Iterator[Place]:
        for repeat in range(1, entrant.repeats + 1):
            yield Place(self.root, entrant.name, meeting.name, repeat)

    def enter(self, name: str, fingerprint: Fingerprint, repeats: int) -> Entrant:
        """A name that another fingerprint has taken gets this one's id added."""
        known = {one.name: one for one in self.index.entrants}
        skipped = {other: why for other, why in self.index.skipped.items() if other != name}
        if name in known and known[name].fingerprint != fingerprint:
            name = f"{name}@{fingerprint.id}"
        most = max(repeats, known[name].repeats if name in known else 1)
        known[name] = Entrant(name=name, fingerprint=fingerprint, repeats=most)
        self.update(entrants=tuple(known.values()), skipped=skipped)
        return known[name]


@contextmanager
def held(root: Path, create: bool = False) -> Iterator[Results]:
    """The results, which no other process may change meanwhile."""
    try:
        if create and not (root / INDEX).exists():
            root.mkdir(parents=True, exist_ok=True)
            if any(not path.name.startswith(".") for path in root.iterdir()):
                raise InputError(f"{root} holds other files", "Give -o a new or empty folder")
            store(root / INDEX, Index())
        Results(root)
        lock = FileLock(root / ".lock", blocking=False).acquire()
    except Timeout as error:
        raise OutputError(f"Another bench is at work in {root}", "Wait for it") from error
    except OSError as error:
        raise OutputError(f"Cannot write {root}: {error.strerror}", "Choose another -o") from error
    with lock:
        yield Results(root)
