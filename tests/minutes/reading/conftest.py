import json

import pytest

from tests.minutes.conftest import other_talk
from training.datasets import CORPUS
from training.markup import parse_meeting


@pytest.fixture
def long_meeting(saved):
    """A file with the passages 21 minutes apart, and each passage's first line number.

    Between them is talk with no item in it, so each passage falls in a chunk of its own.
    """

    def write(*passages, name="long-2026-04-14.txt"):
        language = "en" if passages[0].isascii() else "ru"
        lines, firsts, filler = [], [], iter(other_talk(language))
        for number, passage in enumerate(passages):
            firsts.append(len(lines))
            turns = [line.strip().split(": ", 1) for line in passage.strip().splitlines()]
            people = ["Chair", "Clerk"] if language == "en" else ["Ведущий", "Секретарь"]
            turns += [(people[at % 2], next(filler)) for at in range(10)]
            lines += [
                f"[{who} {21 * number + at}:00] {text}" for at, (who, text) in enumerate(turns)
            ]
        return saved("\n".join(lines), name), firsts

    return write


@pytest.fixture
def run_minutes(encoder, server, cli):
    """The command's result, and the JSON that it printed."""

    def run(path, *options):
        result = cli("minutes", path, "--base-url", server.url, "--format", "json", *options)
        assert result.stdout, result.stderr or result.exception
        return result, json.loads(result.stdout)

    return run


def standing(document, kind):
    return [one for one in document["items"] if (one["kind"], one["status"]) == (kind, "open")]


@pytest.fixture
def held_out(saved):
    """A meeting that the spotter never trained on, and so has doubts about."""
    turns = parse_meeting(CORPUS / "en" / "farm-2.txt").turns
    return saved("\n".join(f"{turn.speaker}: {turn.text}" for turn in turns))
