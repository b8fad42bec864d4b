"""Run every configuration over every meeting, doing only what is not done yet."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

from itogi.app.errands import report_progress
from itogi.app.inputs import Inputs
from itogi.bench.files import store
from itogi.bench.makers import Maker, UnavailableError, maker_for, models_for
from itogi.bench.meetings import Meeting
from itogi.bench.plan import Configuration, check_names
from itogi.bench.results import MEETINGS_STEP, Attempt, Place, Results, Stop
from itogi.domain.errors import InputError
from itogi.domain.source import Source
from itogi.llm.faults import SERVER_LOST, faults_told
from itogi.writers.files import write_atomically

log = logging.getLogger(__name__)

# One death is taken for the user's doing. More on one meeting are the meeting's.
MOST_DEATHS = 2


def check_plan(configurations: Sequence[Configuration]) -> None:
    """Refuse a mistake before any long work."""
    check_names(configurations)
    for one in configurations:
        if one.summaries and not one.summaries.is_dir():
            raise InputError(f"{one.summaries} is not a folder", "Give a folder of summaries")
        if not one.summaries:
            models_for(one)


@dataclass(frozen=True)
class Runner:
    """With `retry`, attempts that did not finish are made again."""

    results: Results
    inputs: Inputs
    repeats: int = 1
    timeout: float | None = None
    retry: bool = False

    def run(self, configurations: Sequence[Configuration], meetings: Sequence[Meeting]) -> None:
        known = {one.name: one for one in (*self.results.index.meetings, *meetings)}
        unreadable = self.results.index.unreadable
        self.results.update(
            meetings=tuple(known.values()),
            unreadable={
                name: why for name, why in unreadable.items() if known[name] not in meetings
            },
        )
        for configuration in configurations:
            repeats = 1 if configuration.summaries else self.repeats
            try:
                for repeat in range(1, repeats + 1):
                    self._run_once(configuration, meetings, repeat)
            except UnavailableError as why:
                log.warning("Skipping %s: %s", configuration.label, why)
                skipped = self.results.index.skipped | {configuration.label: str(why)}
                self.results.update(skipped=skipped)

    def _run_once(self, one: Configuration, meetings: Sequence[Meeting], repeat: int) -> None:
        """A server of our own is started anew for each repeat, and after it has died."""
        waiting = list(meetings)
        while waiting:
            with maker_for(one, self.timeout, self.inputs.models.progress) as maker:
                name = self.results.enter(one.label, maker.fingerprint, repeat).name
                if name != one.label:
                    log.warning("%s has another fingerprint now, so it goes to %s", one.label, name)
                while waiting:
                    report_progress(MEETINGS_STEP, len(meetings) - len(waiting), len(meetings))
                    meeting = waiting.pop(0)
                    place = Place(self.results.root, name, meeting.name, repeat)
                    if not self._is_due(maker, meeting, place):
                        continue
                    if not (source := self._read(meeting)):
                        continue
                    attempt = _attempt(maker, meeting, source, place)
                    count = f"{len(meetings) - len(waiting)}/{len(meetings)}"
                    log.info("%s %s %s: %s", name, count, meeting.name, _told(attempt))
                    if attempt.stop and SERVER_LOST & set(faults_told(attempt.stop.reason)):
                        break

    def _is_due(self, maker: Maker, meeting: Meeting, place: Place) -> bool:
        attempt = place.attempt(meeting)
        if attempt is None or not maker.is_current(attempt, meeting):
            return True
        return self.retry and attempt.stop is not None and attempt.stop.stage == "finished"

    def _read(self, meeting: Meeting) -> Source | None:
        unreadable = self.results.index.unreadable
        try:
            return None if meeting.name in unreadable else meeting.read(self.inputs)
        except InputError as error:
            log.warning("%s", error)
            self.results.update(unreadable=unreadable | {meeting.name: error.cause})
            return None


def _attempt(maker: Maker, meeting: Meeting, source: Source, place: Place) -> Attempt:
    """The mark `started` outlives only a process that dies, and counts its deaths."""
    mark, record = place.detail("started"), place.detail("run.json")
    if record.exists():
        for old in (place.summary, place.document, place.detail("calls.jsonl"), mark, record):
            old.unlink(missing_ok=True)
    deaths = mark.stat().st_size if mark.exists() else 0
    write_atomically(mark, "x" * (deaths + 1))
    try:
        if deaths < MOST_DEATHS:
            attempt = maker.make(meeting, source, place)
        else:
            reason = f"the process died {deaths} times here, perhaps for lack of memory"
            attempt = Attempt(transcript=meeting.digest, stop=Stop(stage="finished", reason=reason))
        store(record, attempt)
    finally:
        mark.unlink()
    return attempt


def _told(attempt: Attempt) -> str:
    outcome = f"not {attempt.stop.stage}, {attempt.stop.reason}" if attempt.stop else "complete"
    return outcome if attempt.seconds is None else f"{outcome} ({attempt.seconds:.1f} s)"
