import json
import subprocess
import sys

import pytest
from typer.testing import CliRunner

import itogi
from itogi.cli import app
from itogi.readers.files import MAX_MEGABYTES


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


def test_help_loads_no_model_library():
    command = [sys.executable, "-X", "importtime", "-m", "itogi", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "typer" in loaded
    assert not loaded & {"ctranslate2", "tokenizers", "numpy", "pymorphy3", "huggingface_hub"}
    assert not loaded & {"docx", "pypdfium2", "PIL", "icalendar", "av"}
    assert not loaded & {"asyncio", "ssl", "sqlalchemy", "jinja2"}


def test_read_gives_the_segments_as_json(saved):
    result = json.loads(run("read", saved("[Ирина 00:12] Привет."), "--format", "json").stdout)
    assert result["language"] == "ru"
    assert result["segments"] == [{"id": 0, "speaker": "Ирина", "start": 12.0, "text": "Привет."}]


@pytest.mark.parametrize("command", ["read", "minutes"])
@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda saved: saved(""), "is empty"),
        (lambda saved: saved(" \n\n"), "is empty"),
        (lambda saved: saved("WEBVTT\n\n"), "is empty"),
        (lambda saved: saved(bytes(range(256)) * 8), "not a text file"),
        (lambda saved: saved(b"\0" * 64), "not a text file"),
        (lambda saved: saved("").with_name("absent.txt"), "No such file"),
        (lambda saved: saved("").parent, "is a folder"),
        (
            lambda saved: saved(b"a" * (MAX_MEGABYTES["text"] * 2**20 + 1)),
            "over the limit of 20 MB",
        ),
    ],
)
def test_bad_input_gets_one_line_and_exit_2(saved, command, make, cause):
    result = run(command, make(saved))
    assert (result.exit_code, result.stdout) == (2, "")
    (line,) = result.stderr.splitlines()
    assert cause in line


def test_a_bad_date_is_refused(example):
    result = run("minutes", example, "--date", "14.04.2026")
    assert result.exit_code == 2
    assert "YYYY-MM-DD" in result.stderr


def test_an_input_is_never_overwritten(saved):
    path = saved("Ann: Hello.", "notes.md")
    assert run("minutes", path, "-o", path).exit_code == 2
    assert run("minutes", path, "-o", path.parent).exit_code == 2
    assert path.read_text() == "Ann: Hello."


def test_two_inputs_cannot_share_an_output(saved, tmp_path):
    result = run("minutes", saved("A: Hi.", "a.txt"), saved("A: Hi.", "a.vtt"), "-o", tmp_path)
    assert result.exit_code == 2
    assert "2 inputs would be written to" in result.stderr


@pytest.mark.usefixtures("encoder")
class TestMinutes:
    def test_the_command_prints_what_the_api_gives(self, example):
        result = run("minutes", example)
        assert (result.exit_code, result.stdout) == (0, itogi.render(itogi.minutes(example)))

    def test_no_break_spaces_change_nothing(self, example, saved):
        copy = saved(example.read_text("utf-8").replace(" ", "\u00a0"), example.name)
        assert run("minutes", copy).stdout == run("minutes", example).stdout

    def test_json_follows_the_contract(self, example):
        document = json.loads(run("minutes", example, "--format", "json").stdout)
        segments = itogi.read(example).segments
        assert document["format_version"] == 1
        assert (document["complete"], document["date"]) == (True, "2026-03-10")
        assert document["participants"] == ["Нина", "Павел", "Алла Сергеевна"]
        assert document["run"]["tier"] == "lite"
        items = document["items"]
        assert {one["kind"] for one in items} == {"point", "decision", "task", "question", "fact"}
        assert len({one["id"] for one in items}) == len(items)
        for one in items:
            assert one["evidence"]
            assert all(said["quote"] in segments[said["segment"]].text for said in one["evidence"])

    def test_deadlines_get_dates_only_from_a_known_day(self, example, saved):
        def dues(**options):
            items = itogi.minutes(saved(example.read_bytes()), **options).items
            return {one.due.said: str(one.due.date) for one in items if one.due}

        assert dues()["К пятнице"] == "None"
        assert dues(date="2026-04-14")["К пятнице"] == "2026-04-17"

    @pytest.mark.parametrize("content", ["Ann: Hello.\nBob: Hi.", "Ира: …", "?", "Ann: \u200b"])
    def test_a_meeting_with_nothing_in_it_gives_four_dashes(self, saved, content):
        result = run("minutes", saved(content))
        assert result.exit_code == 0
        assert [line for line in result.stdout.splitlines() if line[:2] not in ("", "##")] == [
            "—"
        ] * 4

    def test_one_bad_file_of_several_leaves_the_rest_written(self, example, saved, tmp_path):
        folder = tmp_path / "out"
        result = run("minutes", saved(""), example, "--format", "json", "-o", folder)
        assert result.exit_code == 3
        assert "meeting.txt is empty" in result.stderr
        assert [path.name for path in folder.iterdir()] == [f"{example.stem}.json"]

    def test_a_partly_read_file_warns_and_exits_3(self, saved):
        result = run(
            "minutes", saved("WEBVTT\n\n00:01.0 --> 00:02.0\nHi.\n\n00:0x --> 00:04\nBye.")
        )
        assert result.exit_code == 3
        assert result.stdout.startswith("> **These minutes are incomplete:** line 6")
