import json

import pytest

from itogi.bench.meetings import CORPUS

NOTES = """\
## Key points
- The returns are piling up.

## Decisions and tasks
- Decision: Keep holds for seven days.

## Open questions
—

## Figures and facts
—
"""
ONE, THREE = "en-library-standup", "en-library-standup,en-brewery-planning,en-clinic-handover"


@pytest.fixture
def out(tmp_path):
    return tmp_path / "results"


@pytest.fixture
def bench(encoder, cli, out):
    """Run the bench on bundled meetings, and give its report."""

    def run(*options, only=ONE, into=out, code=0):
        result = cli("bench", "run", "-o", into, "--only", only, *options)
        assert result.exit_code == code, result.output
        report = json.loads((into / "report.json").read_text("utf-8"))
        return report | {"rows": {row["name"]: row for row in report["rows"]}}

    return run


@pytest.fixture
def prose(server):
    """The options of a model that writes `NOTES`."""
    server.reply = [NOTES]
    return "--base-url", server.url, "--model", "fake", "--strategy", "stuff"


@pytest.fixture
def theirs(tmp_path):
    """A folder of another product's summaries."""

    def write(text, name="theirs", meetings=ONE):
        folder = tmp_path / name
        folder.mkdir(exist_ok=True)
        for meeting in meetings.split(","):
            assert (CORPUS / f"{meeting}.txt").exists()
            (folder / f"{meeting}.md").write_text(text, "utf-8")
        return folder

    return write
