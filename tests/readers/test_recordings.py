"""Real speech from espeak-ng through whisper-tiny. These say nothing about the default model."""

import importlib.util
import io
import json
import subprocess
import wave

import numpy as np
import pytest

import itogi
from itogi.app.settings import load_settings
from itogi.readers.layout import Layout, Turn
from itogi.readers.recordings.tracks import read_tracks
from tests.conftest import lacking
from tests.readers.papers import need

RATE = 22050  # espeak-ng's


@pytest.fixture(scope="module")
def tiny(unconfigured):
    need("espeak-ng")
    if not importlib.util.find_spec("faster_whisper"):
        lacking("the speech extra is not installed")
    from tests.readers.whisper_model import converted

    try:
        return converted(load_settings().models)
    except OSError as error:
        lacking(f"whisper-tiny cannot be downloaded: {error}")


@pytest.fixture
def record(tiny, monkeypatch, tmp_path):
    """Write a file in which each phrase is spoken at its second."""
    import av

    monkeypatch.setenv("ITOGI_SPEECH_MODEL", str(tiny))

    def write(name, phrases, codec="aac", format=None, voice="en-us"):
        sound = np.zeros(0, np.int16)
        for second, text in phrases.items():
            command = ["espeak-ng", "-v", voice, "-s", "135", "--stdout", text]
            with wave.open(io.BytesIO(subprocess.check_output(command))) as spoken:
                samples = np.frombuffer(spoken.readframes(60 * RATE), np.int16)
            sound = np.concatenate([np.pad(sound, (0, second * RATE - len(sound))), samples])
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        with av.open(str(path), "w", format) as container:
            stream = container.add_stream(codec, rate=48000, layout="mono")
            frame = av.AudioFrame.from_ndarray(sound[None], "s16", "mono")
            frame.rate = RATE
            container.mux([*stream.encode(frame), *stream.encode(None)])
        return path

    return write


def test_a_mixed_track_is_heard_once_and_said_to_have_no_names(record, cli, caplog):
    path = record("call.TXT", {1: "Good morning. I will send the report on Friday."}, format="mp4")
    first = cli("read", path, "--format", "json")
    segments = json.loads(first.stdout)["segments"]
    assert "friday" in segments[-1]["text"].lower() and segments[0]["speaker"] is None
    assert "one mixed track has no speaker names" in caplog.text
    assert "Transcribing" in first.stderr
    again = cli("read", path, "--format", "json")
    assert again.stdout == first.stdout and "Transcribing, " not in again.stderr
    assert "and 1 transcripts" in cli("cache", "purge").stdout


def test_russian_speech_is_heard_as_russian(record):
    path = record("call.ogg", {0: "Добрый день. Это очень хорошо. Спасибо."}, "libopus", voice="ru")
    assert itogi.read(path, language="ru").segments[0].text[0] in "ДЭС"


def test_zoom_tracks_are_merged_by_time(record):
    folder = "2026-04-14 10.00.00 Weekly/Audio Record"
    ann = {0: "Good morning, who will send the report?", 12: "Thank you very much, that is all."}
    record(f"{folder}/audioAnnLee11759316641.m4a", ann)
    path = record(f"{folder}/audioBob21759316641.m4a", {6: "I will do it on Friday."})
    source = itogi.read(path.parent.parent)
    assert (source.title, str(source.date)) == ("2026-04-14 10.00.00 Weekly", "2026-04-14")
    assert [one.speaker for one in source.segments] == ["Ann Lee", "Bob", "Ann Lee"]
    assert [one.start for one in source.segments] == pytest.approx([0, 6, 12], abs=1)


def test_a_recording_cut_short_says_so(record):
    path = record("call.flac", {0: "Good morning to you all.", 9: "Good night. " * 5}, "flac")
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    assert "only part was heard" in itogi.read(path).problems[0]


def test_a_damaged_or_silent_recording_is_refused(record, saved):
    whole = record("call.m4a", {0: "Hello."}).read_bytes()
    with pytest.raises(itogi.InputError, match="damaged recording"):
        itogi.read(saved(whole[:200]))
    with pytest.raises(itogi.InputError, match="holds no speech"):
        itogi.read(record("silence.m4a", {3: "."}))


def test_a_missing_model_is_named(record, monkeypatch, tmp_path):
    path = record("call.m4a", {0: "Hello."})
    monkeypatch.setenv("ITOGI_SPEECH_MODEL", str(tmp_path))
    with pytest.raises(itogi.ModelError, match=r"lacks model\.bin"):
        itogi.read(path)


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (
            {
                "audioИринаОрлова11759316641.m4a": "",
                "audio_only_2_Bob Lee.m4a": "",
                "audio1759316641.m4a": "",
            },
            [("Bob Lee", 2), ("Ирина Орлова", 2)],
        ),
        (
            {
                "room-ann-2026-04-14T100030.ogg": "",
                "room-bob-TR_AMa1b2c3d4-2026-04-14T100000.ogg": "",
            },
            [("bob", 2), ("ann", 32)],
        ),
        (
            {
                "TR_AMaaaaaaaa.ogg": "",
                "TR_AMaaaaaaaa.ogg.json": {"started_at": 10**10, "publisher_identity": "Ann"},
                "TR_AMbbbbbbbb.ogg": "",
                "EG_1.json": {
                    "started_at": 10**9,
                    "publisher_identity": "Bob",
                    "files": [{"filename": "out/TR_AMbbbbbbbb.ogg"}],
                },
            },
            [("Bob", 2), ("Ann", 11)],
        ),
        (
            {"Анна Орлова.wav": "", "Анна_Сомова.WAV": "", "chat.txt": ""},
            [("Анна Орлова", 2), ("Анна Сомова", 2)],
        ),
    ],
)
def test_names_and_starts_come_from_the_files(tmp_path, files, expected):
    for name, content in files.items():
        (tmp_path / name).write_text(json.dumps(content))
    layout = read_tracks(tmp_path, lambda given, is_track: Layout([Turn(None, 2, ["Hi."])]))
    assert [(turn.speaker, turn.start) for turn in layout.turns] == expected
