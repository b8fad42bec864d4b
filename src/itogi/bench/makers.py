"""Make one configuration's summaries: with our pipelines, or by taking another product's."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import psutil

from itogi.app import use_cases
from itogi.app.models import Models
from itogi.app.tiers import ENDPOINT, LITE
from itogi.app.upkeep import tier_state
from itogi.bench import gate
from itogi.bench.files import digest_of
from itogi.bench.fingerprint import Fingerprint, with_model, without_model
from itogi.bench.meetings import Meeting
from itogi.bench.plan import TEXTRANK, Configuration
from itogi.bench.replies import Replies
from itogi.bench.results import Attempt, Place, Stop
from itogi.bench.textrank import textrank
from itogi.domain.calls import Trial
from itogi.domain.document import Document
from itogi.domain.errors import InputError, ModelError, OutputError, first_words
from itogi.domain.progress import Progress
from itogi.domain.source import Segment, Source
from itogi.llm.gateway import Gateway
from itogi.llm.hardware import this_machine
from itogi.writers.files import write_atomically
from itogi.writers.formats import Output

log = logging.getLogger(__name__)

WARM_UP = Source(language="ru", segments=(Segment(id=0, speaker="Анна", text="Начнём в пять."),))


class UnavailableError(Exception):
    """The configuration cannot run here and now; the text says why."""


class Maker(Protocol):
    @property
    def fingerprint(self) -> Fingerprint: ...

    def is_current(self, attempt: Attempt, meeting: Meeting) -> bool: ...

    def make(self, meeting: Meeting, source: Source, place: Place) -> Attempt: ...


def models_for(configuration: Configuration, progress: Progress | None = None) -> Models:
    """Raises `InputError` for a configuration that could run nowhere."""
    one = configuration
    tier = LITE if one.tier == TEXTRANK else one.tier or ENDPOINT
    models = Models(tier, one.base_url, one.model, one.prompts, True, progress, fallbacks=False)
    use_cases.check_request(models, one.strategy, one.reading)
    return models


@contextmanager
def maker_for(
    configuration: Configuration, timeout: float | None, progress: Progress | None
) -> Iterator[Maker]:
    """With its models loaded, so that no meeting's time includes that."""
    if configuration.summaries:
        yield _Folder(configuration.summaries, Fingerprint(model=configuration.label))
        return
    with models_for(configuration, progress) as models:
        fingerprint = without_model(configuration.tier or LITE)
        if models.choice.chain:
            state = tier_state(models.choice.chain[0], models.settings, this_machine())
            if not state.is_available:
                raise UnavailableError(state.why)
            try:
                server = models.engine.run("bench", Gateway.open)
            except ModelError as error:
                raise UnavailableError(error.cause) from error
            fingerprint = with_model(configuration, models, server)
        use_cases.minutes_of(WARM_UP, Models(LITE))
        yield _Pipeline(configuration, models, fingerprint, timeout)


@dataclass(frozen=True)
class _Pipeline:
    configuration: Configuration
    models: Models
    fingerprint: Fingerprint
    timeout: float | None

    def is_current(self, attempt: Attempt, meeting: Meeting) -> bool:
        return True

    def make(self, meeting: Meeting, source: Source, place: Place) -> Attempt:
        replies = Replies(place.detail("calls.jsonl"))
        # Those of an attempt that was killed: their time counts, though they are not asked again.
        earlier = [call for call in replies.calls if call.fault != "interrupted"]
        known, spent = len(replies.calls), sum(call.seconds for call in earlier)
        started = time.perf_counter()
        document, stop = self._tried(source, replies, self.timeout and self.timeout - spent)
        seconds = time.perf_counter() - started + spent
        if document:
            text = Output("md", header=True).write(document)
            write_atomically(place.summary, text)
            write_atomically(place.document, Output("json").write(document))
            stop = gate.stop_of_document(document) or gate.stop_of_text(str(text), source)
        if self.timeout and seconds > self.timeout:
            stop = Stop(stage="finished", reason=f"timed out after {self.timeout:g} s")
        calls = [*earlier, *replies.calls[known:]]
        costs = [call.cost for call in calls if call.cost is not None]
        return Attempt(
            transcript=meeting.digest,
            stop=stop,
            repairs=gate.repairs_in(calls),
            retries=0 if stop else sum(bool(call.fault) for call in calls),
            seconds=round(seconds, 2),
            memory_mb=psutil.Process().memory_info().rss // 10**6,
            calls=len(calls),
            prompt_tokens=sum(call.prompt_tokens for call in calls),
            completion_tokens=sum(call.completion_tokens for call in calls),
            cost=sum(costs) if costs else None,
        )

    def _tried(
        self, source: Source, replies: Replies, timeout: float | None
    ) -> tuple[Document | None, Stop | None]:
        one = self.configuration
        try:
            if one.tier == TEXTRANK:
                return textrank(source), None
            trial = Trial(replies, timeout, one.raw)
            return use_cases.minutes_of(
                source, self.models, None, one.strategy, one.reading, trial
            ), None
        except (InputError, OutputError):
            raise  # a broken prompt or a full disk is no measure of the model
        except TimeoutError:
            reason = "timed out"
        except MemoryError:
            reason = "ran out of memory"
        except ModelError as error:
            reason = error.cause
        except Exception as error:
            log.exception("The pipeline crashed")
            reason = f"crashed ({first_words(error)})"
        return None, Stop(stage="finished", reason=reason)


@dataclass(frozen=True)
class _Folder:
    folder: Path
    fingerprint: Fingerprint

    def is_current(self, attempt: Attempt, meeting: Meeting) -> bool:
        path = self._file(meeting)
        return attempt.given == (digest_of([path]) if path else None)

    def make(self, meeting: Meeting, source: Source, place: Place) -> Attempt:
        from itogi.app.summaries import read_summary

        path, repairs = self._file(meeting), list[str]()
        given = digest_of([path]) if path else None
        try:
            if path is None:
                stop: Stop | None = Stop(stage="finished", reason="there is no summary")
            else:
                text = gate.unwrapped(read_summary(path, Models()), repairs)
                write_atomically(place.summary, text)
                stop = gate.stop_of_text(text, source)
        except InputError as error:
            stop = Stop(stage="parsed", reason=error.cause)
        return Attempt(transcript=meeting.digest, given=given, stop=stop, repairs=tuple(repairs))

    def _file(self, meeting: Meeting) -> Path | None:
        """Markdown, where there are several."""
        named = (one for one in self.folder.iterdir() if one.stem == meeting.name and one.is_file())
        return min(named, key=lambda one: (one.suffix != ".md", one.suffix), default=None)
