import json
import re
import threading

import pytest

from itogi.bench.meetings import CORPUS, find_meetings
from tests.bench.conftest import NOTES, ONE, THREE
from tests.fake_server import Http, Say

NO_JUDGE = ("--judge", "none")


def stop_of(row):
    return row["cases"][0]["attempt"]["stop"]


def test_it_works_out_of_the_box_and_skips_what_is_unavailable(bench, out, server, configure):
    configure(f'[tiers.other]\nbase_url = "{server.url}"\nmodel = "big"\n')
    report = bench("--tiers", "max,other,lite,textrank")
    assert list(report["rows"]) == ["lite", "textrank"]
    assert "not pulled" in report["skipped"]["max-ledger"]
    assert "another model" in report["skipped"]["other-ledger"]
    assert "**Participants:**" in (out / "lite" / f"{ONE}.md").read_text("utf-8")
    assert report["judge_accuracy"][0]["data"] == "diasumfact"


def test_with_nothing_available_there_is_no_result(bench):
    assert bench("--tiers", "max", code=1)["rows"] == {}


def test_the_bundled_labels_point_into_their_meetings():
    for meeting in find_meetings([]):
        lines, labels = meeting.path.read_text("utf-8").splitlines(), meeting.labels()
        for label in labels.items:
            assert max(label.segments) < len(lines)
            assert not label.owner or label.owner.split()[0][:4] in " ".join(lines)


def test_every_raw_reply_is_kept_and_repeats_ask_again(bench, out, server, prose):
    report = bench(*prose, "--repeat", 2, *NO_JUDGE)
    assert len(server.requests) == report["rows"]["fake-stuff"]["funnel"]["complete"] == 2
    kept = out / "fake-stuff" / "repeat-2" / "details" / f"{ONE}.calls.jsonl"
    assert "piling" in json.loads(kept.read_text("utf-8"))["raw_reply"]
    bench(*prose, "--repeat", 2, *NO_JUDGE)
    assert len(server.requests) == 2


def test_a_killed_run_resumes_without_repeating_a_call(bench, out, server, command, configure):
    configure("[defaults]\nchunk_minutes = 3\n")
    reached, options = threading.Event(), ["--base-url", server.url, "--strategy", "map-reduce"]

    def reply(request):
        if len(server.requests) == 2:
            reached.set()
            return Say(ending="silent")
        return NOTES

    server.reply = reply
    process = command("bench", "run", "-o", out, "--only", ONE, *options)
    assert reached.wait(120)
    process.kill()
    process.wait()
    (case,) = bench(*options, *NO_JUDGE)["rows"]["endpoint-map-reduce"]["cases"]
    assert [one.prompt for one in server.requests].count(server.requests[0].prompt) == 1
    assert case["attempt"]["stop"] is None
    assert case["attempt"]["calls"] == len(server.requests) - 1


def test_a_meeting_that_keeps_killing_the_process_counts_as_a_crash(bench, out):
    bench(*NO_JUDGE)
    (out / "lite" / "details" / f"{ONE}.run.json").unlink()
    (out / "lite" / "details" / f"{ONE}.started").write_text("xx")
    assert "died 2 times" in stop_of(bench(*NO_JUDGE)["rows"]["lite"])["reason"]
    assert stop_of(bench("--retry", *NO_JUDGE)["rows"]["lite"]) is None


@pytest.mark.parametrize(
    ("reply", "stage", "funnel"),
    [
        (Say(NOTES, finish="length"), "finished", (0, 0, 0)),
        (Http(500), "finished", (0, 0, 0)),
        ("I cannot help with that.", "parsed", (1, 0, 0)),
        ("## Key points\n" + "- The returns are piling up again.\n" * 30, "complete", (1, 1, 0)),
        ("## Key points\n- [Insert the key points]\n## Open questions\n—", "complete", (1, 1, 0)),
    ],
    ids=["cut off", "server error", "chatter", "loop", "placeholder"],
)
def test_a_failed_model_stops_at_its_stage_and_gets_no_score(
    bench, server, prose, reply, stage, funnel
):
    server.reply = [reply]
    row = bench(*prose)["rows"]["fake-stuff"]
    assert stop_of(row)["stage"] == stage
    assert tuple(row["funnel"][name] for name in ("finished", "parsed", "complete")) == funnel
    assert (row["estimates"], row["quality"]) == ({}, None)


def test_a_timeout_stops_the_model(bench, server, prose):
    server.reply = [Say(ending="silent")]
    row = bench(*prose, "--timeout", 0.2)["rows"]["fake-stuff"]
    assert stop_of(row) == {"stage": "finished", "reason": "timed out after 0.2 s"}


def test_a_repair_is_counted_apart(bench, server, prose):
    server.reply = [f"<think>Hm.</think>{NOTES}"]
    funnel = bench(*prose, *NO_JUDGE)["rows"]["fake-stuff"]["funnel"]
    assert (funnel["parsed"], funnel["repaired"], funnel["complete"]) == (1, 1, 1)


def test_no_fallback_model_is_asked(bench, new_server, configure):
    broken, spare = new_server(), new_server()
    broken.reply, spare.reply = [Http(500)], [NOTES]
    configure(
        f'[tiers.a]\nbase_url = "{broken.url}"\nfallbacks = ["b"]\n'
        f'[tiers.b]\nbase_url = "{spare.url}"\n'
    )
    row = bench("--tiers", "a", "--strategies", "stuff")["rows"]["a-stuff"]
    assert row["funnel"]["finished"] == 0 and not spare.requests


def test_a_server_that_dies_costs_one_meeting_and_the_rest_wait(bench, server, prose):
    def reply(request):
        threading.Thread(target=server.kill).start()
        return Say(ending="silent")

    server.reply = reply
    report = bench(*prose, *NO_JUDGE, only=THREE)
    assert report["rows"]["fake-stuff"]["funnel"]["attempted"] == 1
    assert "cannot be reached" in report["skipped"]["fake-stuff"]


def test_raw_keeps_what_grounding_would_mend(bench, out, server, saved):
    meeting = saved(
        "[Ann 00:01] I'll order twelve chairs for the hall by Friday.\n[Bob 00:09] Good."
    )
    event = {"lines": [0], "type": "task", "text": "Order 90 chairs", "owner": "Zed", "due": ""}
    server.reply = [{"events": [event]}]
    options = (meeting, "--base-url", server.url, "--reading", "full", *NO_JUDGE)
    bench(*options, only="*")
    rows = bench(*options, "--raw", only="*")["rows"]
    grounded, raw = (
        (out / name / "meeting.md").read_text("utf-8")
        for name in ("endpoint-ledger-full", "endpoint-ledger-full-raw")
    )
    assert "90 chairs. Owner: **Zed**" in raw and "90" not in grounded and "Zed" not in grounded
    assert rows["endpoint-ledger-full-raw"]["counts"]["figures found"] == [0, 1]


def test_results_with_another_fingerprint_are_not_pooled(bench, prose, tmp_path, cli):
    folder = tmp_path / "prompts"
    cli("prompts", folder)
    options = (*prose, "--prompts", folder, *NO_JUDGE)
    bench(*options)
    (folder / "minutes" / "rules.en.jinja").write_text("Be brief.")
    report = bench(*options)
    assert [row["funnel"]["attempted"] for row in report["rows"].values()] == [1, 1]
    assert "differ in prompts, so they are not pooled" in report["notes"][-1]


def test_a_plan_lists_configurations_and_keeps_no_password(bench, out, server, theirs, saved):
    server.reply = [NOTES]
    theirs("Holds are kept for seven days.")
    url = server.url.replace("//", "//ann:hunter2@")
    plan = saved(
        f'[[configuration]]\nname = "ours"\nbase_url = "{url}"\nstrategy = "stuff"\n'
        '[[configuration]]\nsummaries = "theirs"\n',
        "plan.toml",
    )
    assert set(bench("--plan", plan, *NO_JUDGE)["rows"]) == {"ours", "theirs"}
    assert not any(b"hunter2" in one.read_bytes() for one in out.rglob("*") if one.is_file())


@pytest.mark.parametrize(
    ("text", "stop"),
    [
        (NOTES, None),
        (f"```markdown\n{NOTES}```", None),
        ("Recap\n\nHolds are now kept for seven days.", None),
        ("", "it is empty"),
        (re.sub("- .*", "—", NOTES), "it is empty"),
        ("C:\\Users\\ann\\summary.md", "it is a bare file path"),
        ("/tmp/out/summary.md", "it is a bare file path"),
        (NOTES.replace("The returns are piling up.", "TBD"), "line 2 is a placeholder"),
        (NOTES.replace("The returns are piling up.", "..."), "line 2 is a placeholder"),
        (NOTES.partition("## Figures")[0], "the section “Figures and facts” is missing"),
        (NOTES.replace("questions\n—", "questions"), "nothing is under “Open questions”"),
        ("We keep holds for a week. " * 40, "it loops"),
    ],
    ids=range(12),
)
def test_another_products_summary_goes_through_the_gate(bench, theirs, text, stop):
    row = bench("--summaries", theirs(text), "--no-score")["rows"]["theirs"]
    assert stop_of(row) == (stop and {"stage": "complete", "reason": stop})


def test_a_missing_summary_did_not_finish_and_a_new_one_is_taken_up(bench, theirs):
    options = ("--summaries", theirs(NOTES), "--no-score")
    assert bench(*options, only=THREE)["rows"]["theirs"]["funnel"]["finished"] == 1
    theirs(NOTES, meetings=THREE)
    assert bench(*options, only=THREE)["rows"]["theirs"]["funnel"]["finished"] == 3


def test_an_unreadable_transcript_is_left_out_and_named(bench, saved, tmp_path):
    saved((CORPUS / f"{ONE}.txt").read_bytes(), "good.txt")
    saved(b"\0\1\2" * 99, "bad.txt")
    report = bench(tmp_path, only="*", code=3)
    assert (report["meetings"], list(report["unreadable"])) == (1, ["bad"])
    assert "favours lite" in report["notes"][0]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--tiers", "huge"], "no tier 'huge'"),
        (["--tiers", "min", "--strategies", "best"], "strategy"),
        (["--raw"], "for a tier with a model"),
        (["--only", "nothing"], "no such meetings"),
        (["--summaries", "../up=."], "cannot name a folder"),
        (["--summaries", "nowhere"], "not a folder"),
        (["--judge", "huge"], "no tier 'huge'"),
    ],
)
def test_a_mistake_is_refused_before_any_work(cli, out, options, cause):
    result = cli("bench", "run", "-o", out, *options)
    assert result.exit_code == 2 and cause in result.stderr and not out.exists()


def test_a_folder_with_other_files_is_not_written_into(cli, saved, tmp_path):
    saved("Mine.", "report.md")
    assert cli("bench", "run", "-o", tmp_path).exit_code == 2
    assert (tmp_path / "report.md").read_text() == "Mine."
