"""Speech into timed text, with faster-whisper."""

import importlib.util
import logging
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from itogi.domain.errors import ModelError, first_words
from itogi.domain.extras import how_to_install
from itogi.domain.progress import Progress
from itogi.domain.source import Frozen, Language
from itogi.readers.files import Input

# On one person's track, a pause of so many seconds is where someone else may have spoken.
PAUSE = 1.0
NEEDED = ("model.bin", "config.json", "tokenizer.json")
SUPPLY = "Set ITOGI_SPEECH_MODEL to a folder with a Whisper model for CTranslate2"

log = logging.getLogger(__name__)


class Heard(Frozen):
    """Phrases, each with the second at which it starts."""

    phrases: tuple[tuple[float, str], ...]
    is_whole: bool


@dataclass
class Whisper:
    """`name` is one of faster-whisper's models, a repository, or a folder."""

    name: str
    models: Path
    device: str
    progress: Progress

    def hear(self, given: Input, language: Language | None, hints: str, is_track: bool) -> Heard:
        if not importlib.util.find_spec("faster_whisper"):
            raise ModelError(
                f"{given} is a recording, which needs faster-whisper", how_to_install("speech")
            )
        from itogi.readers.recordings.sound import RATE, decode

        sound, is_whole = decode(given)
        total, step = max(round(len(sound) / RATE), 1), "Transcribing, seconds"
        log.info("Transcribing %s (%d:%02d) with Whisper %s", given, *divmod(total, 60), self.name)
        phrases: list[tuple[float, str]] = []
        try:
            segments, _ = self._model.transcribe(
                sound,
                language=language or self._language(sound),
                hotwords=hints or None,
                vad_filter=True,
                # Fed its own text, Whisper can repeat one phrase for the rest of an hour.
                condition_on_previous_text=False,
                word_timestamps=True,
            )
            reported = 0
            for segment in segments:
                phrases += _phrases(segment) if is_track else [(segment.start, segment.text)]
                for second in range(reported, reported := min(int(segment.end), total)):
                    self.progress(step, second, total)
        except (RuntimeError, ValueError) as error:
            raise ModelError(
                f"Whisper {self.name} failed ({error})",
                'Check speech_model, or set speech_device = "cpu"',
            ) from error
        self.progress(step, total, total)
        said = ((round(float(start), 2), text.strip()) for start, text in phrases if text.strip())
        return Heard(phrases=tuple(said), is_whole=is_whole)

    def _language(self, sound: Any) -> str:  # noqa: ANN401
        """Left to choose among all, Whisper takes some Russian for Ukrainian."""
        if not self._model.model.is_multilingual:
            return "en"
        try:
            chances = dict(self._model.detect_language(sound, vad_filter=True)[2])
        except ValueError:  # there is no speech to judge by
            return "en"
        return max(("ru", "en"), key=lambda one: chances.get(one, 0))

    @cached_property
    def _model(self) -> Any:  # noqa: ANN401
        from faster_whisper import WhisperModel

        return WhisperModel(str(self._folder()), device=self.device, compute_type="auto")

    def _folder(self) -> Path:
        """Downloaded once; afterwards no network is touched."""
        own = Path(self.name).expanduser()
        is_own = own.is_dir() or own.is_absolute()
        folder = own if is_own else self.models / f"whisper-{self.name.replace('/', '--')}"
        if not is_own and not all((folder / name).is_file() for name in NEEDED):
            from faster_whisper import download_model

            log.info("Downloading Whisper %s, once", self.name)
            try:
                download_model(self.name, output_dir=str(folder))
            except Exception as error:  # The hub client's transports share no base class.
                raise ModelError(
                    f"Cannot download Whisper {self.name} ({first_words(error)})", SUPPLY
                ) from error
        if missing := [name for name in NEEDED if not (folder / name).is_file()]:
            raise ModelError(f"{folder} lacks {', '.join(missing)}", SUPPLY)
        return folder


def _phrases(segment: Any) -> Iterator[tuple[float, str]]:  # noqa: ANN401
    """Whisper hears a track with its silences cut out, so one segment may span minutes."""
    words, first = segment.words or [], 0
    for at, word in enumerate(words, 1):
        if at == len(words) or words[at].start - word.end > PAUSE:
            yield words[first].start, "".join(one.word for one in words[first:at])
            first = at
