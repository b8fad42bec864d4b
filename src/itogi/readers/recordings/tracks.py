"""A folder with a track for each speaker, as Zoom and LiveKit record them."""

import datetime
import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, ValidationError

from itogi.domain.errors import InputError
from itogi.readers.files import Input, opened, printable, read_text
from itogi.readers.layout import Layout, Turn, moment
from itogi.readers.problems import Problem

ZOOM_TRACKS = "Audio Record"
# audioIvanPetrov21759316641; earlier, audio_only_16778240_Ivan Petrov and "Audio only - Ivan".
ZOOM_NAME = re.compile(r"audio(?:[_ ]only[-_ \d]*(.*)|(.*?)[-_ ]?\d{7,}(?:_\d+)?)", re.IGNORECASE)
LIVEKIT_TIME = re.compile(r"(20\d\d)-(\d\d)-(\d\d)T(\d\d)[-_:]?(\d\d)[-_:]?(\d\d)")
LIVEKIT_ID = re.compile(r"(?<![^\W_])(?:TR|EG|RM|PA)_[A-Za-z\d]{8,}")
AUDIO = {".m4a", ".mp3", ".wav", ".ogg", ".opus", ".flac", ".aac", ".webm", ".mp4", ".mka"}
MAX_TRACKS = 200

Hear = Callable[[Input, bool], Layout]


class ManifestFile(BaseModel):
    filename: str = ""


class Manifest(BaseModel):
    """LiveKit writes one beside each track. `started_at` is in nanoseconds."""

    started_at: int
    publisher_identity: str | None = None
    track_kind: str = "audio"
    files: list[ManifestFile] = []


@dataclass(frozen=True)
class Track:
    path: Path
    speaker: str | None
    start: float | None


def read_tracks(folder: Path, hear: Hear) -> Layout:
    """`hear` is told whether the file is one voice among several."""
    tracks = _tracks(folder / ZOOM_TRACKS if (folder / ZOOM_TRACKS).is_dir() else folder)
    if not tracks:
        raise InputError(f"{folder} is a folder with no recordings", "Name the files in it")
    if len(tracks) > MAX_TRACKS:
        raise InputError(f"{folder} has over the limit of {MAX_TRACKS} tracks", "Split it")
    if len(tracks) > 1 and not any(track.speaker for track in tracks):
        raise InputError(
            f"The recordings in {folder} are not named after speakers",
            "Give one of them, or name each track after the person in it",
        )
    first = min((track.start for track in tracks if track.start is not None), default=0)
    layout, failures = Layout([]), []
    for track in tracks:
        if len(tracks) > 1 and not track.speaker:
            layout.notes.append(f"{track.path.name} is a mixed track, and was passed over")
            continue
        try:
            with opened(track.path) as given:
                heard = hear(given, len(tracks) > 1)
        except InputError as error:
            failures.append(error)
            layout.notes.append(error.cause)
            layout.problems.append(Problem("damaged", "file", printable(track.path.name)))
            continue
        late = 0 if track.start is None else track.start - first
        layout.turns += (
            Turn(track.speaker, round(late + (turn.start or 0), 2), turn.lines)
            for turn in heard.turns
        )
        layout.problems += heard.problems
        layout.notes += heard.notes
    if failures and not layout.turns:
        raise failures[0]
    layout.turns.sort(key=lambda turn: turn.start or 0)
    return layout


def _tracks(folder: Path) -> list[Track]:
    try:
        files = sorted(one for one in folder.iterdir() if one.is_file() and one.name[0] != ".")
    except OSError as error:
        raise InputError(f"Cannot open {folder}: {error.strerror}", "Check the path") from error
    manifests = dict(_manifests(files))
    paths = [
        path
        for path in files
        if _is_recording(path)
        and manifests.get(path.name, Manifest(started_at=0)).track_kind == "audio"
    ]
    # Manifests count in UTC and names in local time, so the two are never mixed.
    by_manifest = all(path.name in manifests for path in paths)
    tracks = []
    for path, name in zip(paths, _names([printable(path.stem) for path in paths]), strict=True):
        told = manifests.get(path.name)
        start = told.started_at / 1e9 if told and by_manifest else _time_in(path.stem)
        tracks.append(Track(path, (told and told.publisher_identity) or name, start))
    return tracks


def _is_recording(path: Path) -> bool:
    """A damaged track is known by its extension, so that it is reported."""
    with suppress(InputError), opened(path) as given:
        if given.kind == "recording":
            return True
    return path.suffix.lower() in AUDIO


def _manifests(files: Sequence[Path]) -> Iterator[tuple[str, Manifest]]:
    for path in (one for one in files if one.suffix.lower() == ".json"):
        with suppress(InputError, ValidationError), opened(path) as given:
            manifest = Manifest.model_validate_json(read_text(given))
            for name in [path.stem, *(Path(one.filename).name for one in manifest.files)]:
                yield name, manifest


def _names(stems: Sequence[str]) -> Iterator[str | None]:
    rests = [LIVEKIT_ID.sub("", LIVEKIT_TIME.sub("", stem)).strip("-_ ") for stem in stems]
    is_livekit = rests != list(stems) and len(set(rests)) > 1
    # What LiveKit's names all begin with is the room.
    room = re.sub(r"[^-]*$", "", os.path.commonprefix(rests)) if is_livekit else ""  # noqa: RUF071
    for stem, rest in zip(stems, rests, strict=True):
        if zoom := ZOOM_NAME.fullmatch(stem):
            name = zoom[1] or re.sub(r"(?<=[a-zа-яё]{2})(?<!Mac)(?=[A-ZА-ЯЁ])", " ", zoom[2] or "")
        elif re.fullmatch(r"video\d{7,}|zoom_\d+", stem):
            name = ""
        else:
            name = rest.removeprefix(room) or stem
        yield " ".join(name.replace("_", " ").split()) or None


def _time_in(stem: str) -> float | None:
    if found := LIVEKIT_TIME.search(stem):
        with suppress(ValueError):
            return moment(
                datetime.datetime.fromisoformat("{}-{}-{}T{}:{}:{}".format(*found.groups()))
            )
    return None
