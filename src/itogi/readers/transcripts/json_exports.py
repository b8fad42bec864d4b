"""Whisper, WhisperX, whisper.cpp, Контур.Толк and Telegram."""

import datetime
import re
from collections.abc import Callable
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError
from pydantic_core import from_json

from itogi.domain.errors import InputError
from itogi.readers.files import Input
from itogi.readers.layout import CLOCK, Layout, Turn, day_of, moment, seconds
from itogi.readers.transcripts.phantoms import without_phantoms

OPENING = re.compile(r"\s*+(?://.*+\s*+)*+(?=\{\s*[\"}]|\[\s*[\[\]{])")
MAX_DEPTH = 200  # the parser's own limit
LONGEST = 10**10


def _time(value: object) -> float | None:
    if isinstance(value, str) and re.fullmatch(rf"{CLOCK}|\d{{1,10}}(?:\.\d{{1,20}})?", value):
        return seconds(value)
    return value if isinstance(value, int | float) and 0 <= value < LONGEST else None


Time = Annotated[float | None, BeforeValidator(_time)]


class Lenient(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)


class Offsets(Lenient):
    milliseconds: Time = Field(default=None, alias="from")


class Heard(Lenient):
    text: str | None
    start: Time = None
    offsets: Offsets | None = None
    speaker: str | None = None


class UserInfo(Lenient):
    surname: str | None = None
    firstname: str | None = None
    login: str | None = None


class TrackSpeaker(Lenient):
    user: UserInfo | None = Field(default=None, alias="userInfo")
    anonymous_name: str | None = Field(default=None, alias="anonymousName")


class Chunk(Lenient):
    text: str | None = None
    milliseconds: Time = Field(default=None, alias="startTimeOffsetInMillis")


class Track(Lenient):
    speaker: TrackSpeaker | None = None
    chunks: list[Chunk] | None = None


class Part(Lenient):
    text: str


class Message(Lenient):
    type: str = "message"
    date: datetime.datetime | None = None
    sender: str | None = Field(default=None, alias="from")
    media_type: str | None = None
    text: str | list[str | Part] | None = None


def read_json(text: str, given: Input) -> Layout | None:
    if not (opening := OPENING.match(text)):
        return None
    try:
        data = from_json(text[opening.end() :])
    except ValueError as error:
        if "recursion" in str(error):
            raise InputError(
                f"{given} is JSON nested over the limit of {MAX_DEPTH} levels",
                "Give the transcript as its tool exported it",
            ) from error
        raise given.damaged("JSON file", error) from error
    top = data if isinstance(data, dict) else {"segments": data}
    for holder in (top, *(value for value in top.values() if isinstance(value, dict))):
        for key, read in EXPORTS.items():
            if isinstance(holder.get(key), list):
                try:
                    return read(holder[key], holder)
                except ValidationError as error:
                    first = error.errors()[0]
                    where = ".".join(map(str, [key, *first["loc"]]))
                    raise given.damaged("export", f"{where}: {first['msg']}") from error
    if isinstance(top.get("text"), str):
        return _whisper([top], top)
    if "chats" in top:
        raise InputError(f"{given} holds a whole Telegram account", "Export the one chat")
    raise InputError(
        f"{given} is JSON, but not a transcript",
        "Itogi reads the JSON of Whisper, Контур.Толк and Telegram",
    )


def _scaled(milliseconds: float | None) -> float | None:
    return None if milliseconds is None else milliseconds / 1000


def _whisper(segments: list[Any], _: dict[str, Any]) -> Layout:
    turns = [
        Turn(one.speaker, _scaled(one.offsets.milliseconds) if one.offsets else one.start, [text])
        for one in map(Heard.model_validate, segments)
        if (text := " ".join((one.text or "").split()))
    ]
    return without_phantoms(Layout(turns))


def _kontur(tracks: list[Any], _: dict[str, Any]) -> Layout:
    """Each speaker has a track. A chunk with no time stays after the one before it."""
    ordered: list[tuple[float, Turn]] = []
    for track in map(Track.model_validate, tracks):
        speaker, place = track.speaker or TrackSpeaker(), 0.0
        user = speaker.user or UserInfo()
        name = " ".join(filter(None, [user.surname, user.firstname]))
        for chunk in track.chunks or ():
            start = _scaled(chunk.milliseconds)
            place = place if start is None else start
            if text := " ".join((chunk.text or "").split()):
                ordered.append(
                    (place, Turn(name or speaker.anonymous_name or user.login, start, [text]))
                )
    return Layout([turn for _, turn in sorted(ordered, key=lambda pair: pair[0])])


def _telegram(messages: list[Any], chat: dict[str, Any]) -> Layout:
    layout, unheard = Layout([], is_wall_clock=True), 0
    for one in map(Message.model_validate, messages):
        parts = one.text if isinstance(one.text, list) else [one.text or ""]
        words = "".join(part if isinstance(part, str) else part.text for part in parts).split()
        unheard += one.media_type in ("voice_message", "video_message")
        if words and one.type != "service":
            start = moment(one.date) if one.date else None
            layout.turns.append(Turn(one.sender, start, [" ".join(words)]))
    layout.title = chat["name"] if isinstance(chat.get("name"), str) else None
    layout.date = day_of(layout.turns)
    if unheard:
        layout.notes.append(f"voice and video messages, whose speech is not in the file: {unheard}")
    return layout


EXPORTS: dict[str, Callable[[list[Any], dict[str, Any]], Layout]] = {
    "segments": _whisper,
    "transcription": _whisper,
    "tracks": _kontur,
    "messages": _telegram,
}
