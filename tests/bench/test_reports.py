import re

import pytest

from benchmarks import damage
from itogi.bench.labelled_claims import read_claims
from itogi.bench.meetings import find_meetings
from itogi.bench.reporting.statistics import difference, estimate
from itogi.writers.markdown import write_markdown
from tests.bench.conftest import NOTES, ONE, THREE


def by_name(*values):
    return dict(zip("abcdefgh", values, strict=False))


@pytest.mark.parametrize(
    ("own", "other", "outcome"),
    [
        ((0.9, 0.5, 0.7), (0.6, 0.25, 0.4), "better"),
        ((0.6, 0.25, 0.4), (0.9, 0.5, 0.7), "worse"),
        ((0.9, 0.5, 0.7), (0.6, 0.49, 0.68), "no clear difference"),
        ((0.9, 0.5), (0.9, 0.5), "no clear difference"),
        ((0.9,), (0.1,), "no clear difference"),
    ],
)
def test_a_difference_is_clear_only_if_it_holds_from_meeting_to_meeting(own, other, outcome):
    assert difference(by_name(*own), by_name(*other)).outcome == outcome


def test_an_interval_holds_the_mean_and_narrows_with_more_meetings():
    few, many = estimate(by_name(0.2, 0.8)), estimate(by_name(*[0.2, 0.8] * 4))
    assert few.low < many.low < many.mean == 0.5 < many.high < few.high
    assert estimate(by_name(0.5)).low is None


def test_a_regression_exits_with_4_and_an_improvement_does_not(bench, cli, theirs, tmp_path):
    for run, share in (("before", 0), ("after", 0.5)):
        for meeting in find_meetings([], THREE.split(",")):
            minutes = damage.damaged(damage.good_minutes(meeting), "dropped", share)
            folder = theirs(write_markdown(minutes, True), meetings=meeting.name)
        bench("--summaries", folder, only=THREE, into=tmp_path / run)
    before, after = tmp_path / "before", tmp_path / "after"
    worse = cli("bench", "report", after, "--against", before)
    assert worse.exit_code == 4 and "REGRESSION: recall fell" in worse.stdout
    assert cli("bench", "report", before, "--against", after).exit_code == 0
    same = cli("bench", "report", before, "--against", before)
    assert same.exit_code == 0 and "no clear difference" in same.stdout
    (after / "questions" / f"{ONE}.md").write_text("## tasks\n- Is anything fixed?")
    cli("bench", "score", after)
    assert "different questions" in cli("bench", "report", after, "--against", before).stderr


def test_failing_the_gate_is_a_regression(bench, cli, theirs, tmp_path):
    for run, text in (("before", NOTES), ("after", "")):
        bench("--summaries", theirs(text), "--judge", "none", into=tmp_path / run)
    result = cli("bench", "report", tmp_path / "after", "--against", tmp_path / "before")
    assert result.exit_code == 4 and "fewer summaries are complete" in result.stdout


def test_a_persons_word_holds_for_the_summary_that_they_read(bench, cli, out, theirs):
    def funnel(text):
        row = bench("--summaries", theirs(text), "--judge", "none")["rows"]["theirs"]
        return row["funnel"]["accepted"], row["funnel"]["reviewed"]

    def accept(*options):
        return cli("bench", "accept", out, "theirs", ONE, *options).exit_code

    assert funnel(NOTES) == (0, 0)
    assert (accept(), accept("--reason", " "), accept("--reason", "Fit to send")) == (2, 2, 0)
    assert funnel(NOTES) == (1, 1) and "Fit to send" in (out / "report.md").read_text("utf-8")
    assert accept("--reason", "No tasks", "--reject") == 0 and funnel(NOTES) == (0, 1)
    assert funnel(NOTES.replace("seven", "six")) == (0, 0)
    assert funnel("") == (0, 0) and accept("--reason", "Short") == 2


def test_the_page_stands_alone_and_a_summary_stays_text_in_it(bench, out, theirs):
    folder = theirs("The <script>alert(1)</script> fleet | sails ![x](http://example.org/x y).")
    bench("--tiers", "lite", "--summaries", folder)
    page, markdown = ((out / f"report.{one}").read_text("utf-8") for one in ("html", "md"))
    assert "&lt;script&gt;alert(1)" in page and "<svg" in page and "Missed" in page
    assert not re.search(r"<script|<link|\bsrc=|href=", page)
    assert r"\<script\>" in markdown and "![x]" not in markdown


@pytest.mark.parametrize("name", ["diasumfact.jsonl", "summedits_sales_call.json", "lidirus.jsonl"])
def test_the_halves_of_a_labelled_set_share_no_document(shared_data, name):
    tune, report = (
        {one.source for one in read_claims(shared_data / "claims" / name, half)}
        for half in ("tune", "report")
    )
    assert tune and report and not tune & report
