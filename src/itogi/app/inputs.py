"""Read inputs as a command was told to, with the speech and vision models of the settings."""

import hashlib
import json
import logging
import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from itogi.app.errands import current_errand
from itogi.app.models import Models
from itogi.domain.errors import InputError, require
from itogi.domain.source import Language, Source, Team

if TYPE_CHECKING:
    from itogi.readers.files import Input
    from itogi.readers.layout import Layout
    from itogi.readers.recordings.whisper import Heard, Whisper

PAGE_PROMPTS = Path(__file__).parent.parent / "readers" / "prompts"
PAGE_TOKENS = 3000
# Whisper takes about 200 tokens of hints.
HINT_CHARACTERS = 400

log = logging.getLogger(__name__)


@dataclass
class Inputs:
    """`speakers` renames labels, `team` is a team file, and `vision` a tier that reads scans."""

    models: Models
    language: Language | None = None
    speakers: Mapping[str, str] = field(default_factory=dict)
    team: str | os.PathLike[str] | None = None
    vision: str | None = None

    def check(self) -> None:
        """Refuse a bad request before any long work."""
        if self.language is not None:
            require("language", self.language, get_args(Language))
        if not all(label.strip() and name.strip() for label, name in self.speakers.items()):
            raise InputError("A speaker's label or name is empty", "Write it as LABEL=NAME")
        _ = self.known_team, self._seeing

    def read(self, path: str | os.PathLike[str]) -> Source:
        from itogi.readers.any_file import Aids, read_layout
        from itogi.readers.source import source_of

        self.check()
        aids = Aids(self._hear, self._see if self._seeing else None, self.models.report)
        layout = read_layout(Path(path), aids)
        return source_of(layout, Path(path), self.language, self.speakers, self.known_team)

    @property
    def signature(self) -> list[object]:
        """All that a reading depends on, beside the file."""
        seeing = self._seeing and self._seeing.choice.chain[0].model_dump_json(exclude={"api_key"})
        return [self.language, dict(self.speakers), self.known_team.model_dump_json(), seeing]

    @cached_property
    def known_team(self) -> Team:
        from itogi.readers.team import read_team

        path = self.team or self.models.settings.team
        return read_team(Path(path)) if path else Team()

    @cached_property
    def _seeing(self) -> Models | None:
        tier = self.vision or self.models.settings.vision
        seeing = self.models.of_tier(tier) if tier else None
        return seeing if seeing and seeing.choice.chain else None

    def _see(self, png: bytes) -> str:
        from itogi.llm.messages import Image, Question
        from itogi.llm.prompts import Prompts

        assert self._seeing
        folders = [*self.models.prompt_folders("readers"), PAGE_PROMPTS]
        *opening, last = Prompts(folders, self.language or "en").render("page")
        shown = last.model_copy(update={"images": (Image(media_type="image/png", data=png),)})
        question = Question("page", [*opening, shown], lambda reply: reply.text, PAGE_TOKENS)
        return self._seeing.engine.run("page", lambda gateway: gateway.ask(question))

    @cached_property
    def _whisper(self) -> "Whisper":
        from itogi.readers.recordings.whisper import Whisper

        settings = self.models.settings
        return Whisper(
            settings.speech_model, settings.models, settings.speech_device, self.models.report
        )

    def _hear(self, given: "Input", is_track: bool) -> "Layout":
        from itogi.readers.files import printable
        from itogi.readers.layout import Layout, Turn
        from itogi.readers.problems import Problem
        from itogi.readers.transcripts.phantoms import without_phantoms

        heard = self._heard(given, is_track)
        layout = Layout([Turn(None, start, [text]) for start, text in heard.phrases])
        if not heard.is_whole:
            layout.problems.append(Problem("cut_short", "file", printable(given.path.name)))
        return without_phantoms(layout)

    def _heard(self, given: "Input", is_track: bool) -> "Heard":
        from itogi.readers.recordings.whisper import Heard
        from itogi.store.transcripts import StoredTranscripts
        from itogi.writers.files import write_atomically

        settings, team = self.models.settings, self.known_team
        words = [*(one.name for one in team.people), *(one.term for one in team.glossary)]
        asked = self.language, ", ".join(words)[:HINT_CHARACTERS], is_track
        if not settings.keep_calls:
            return self._whisper.hear(given, *asked)
        key = hashlib.sha256(json.dumps([settings.speech_model, *asked]).encode())
        while block := given.file.read(2**20):
            key.update(block)
        given.file.seek(0)
        place = StoredTranscripts(current_errand().folder or settings.home).place_for(
            key.hexdigest()
        )
        if self.models.cache:
            with suppress(OSError, ValueError):
                heard = Heard.model_validate_json(place.read_bytes())
                log.info("Using the stored transcript of %s", given)
                return heard
        heard = self._whisper.hear(given, *asked)
        write_atomically(place, heard.model_dump_json())
        return heard
