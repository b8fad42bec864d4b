import json
import subprocess
import sys
from itertools import pairwise

import pytest

from benchmarks import damage
from itogi.bench.labels import Forbidden, Labels
from itogi.bench.meetings import CORPUS
from itogi.bench.scoring.measures import forbidden_in, rouge
from tests.bench.conftest import NOTES, ONE, THREE


def test_scores_fall_at_each_step_of_damage(encoder, tmp_path):
    rows = damage.run(tmp_path, ["01-standup", *THREE.split(",")])
    falling = {
        "dropped": ("recall", "item recall"),
        "owners": ("recall", "precision", "owners right"),
        "figures": ("precision", "figures found"),
    }
    for harm, measures in falling.items():
        steps = [
            damage.figures(rows[one]) for one in ["good", *(f"{harm}-{n}" for n in damage.STEPS)]
        ]
        for name in measures:
            assert all(a[name] > b[name] for a, b in pairwise(steps)), (harm, name)
    assert (rows["empty"].funnel.complete, rows["empty"].quality) == (0, None)


def test_item_scores_agree_with_the_reference_scorer(bench, out, shared_data, tmp_path):
    counts = bench("--judge", "none", only="01-standup")["rows"]["lite"]["counts"]
    for suffix in (".txt", ".json"):
        (tmp_path / f"01-standup{suffix}").write_bytes(
            (CORPUS / f"01-standup{suffix}").read_bytes()
        )
    tool = [sys.executable, shared_data.parent / "tools" / "score-minutes", tmp_path, out / "lite"]
    theirs = json.loads(subprocess.run(tool, capture_output=True, check=True).stdout)
    kinds = [theirs[kind] for kind in ("task", "decision", "question", "fact")]
    found = sum(round(one["recall"] * one["labelled"]) for one in kinds)
    assert counts["item recall"] == [found, sum(one["labelled"] for one in kinds)]


@pytest.mark.parametrize(
    ("lines", "failure"),
    [
        (["Task: Настроить ротацию логов. Owner: Денис. Due: к пятнице"], None),
        (["Question: Во сколько ретро на этой неделе?"], "answered"),
        (["Task: Настроить ротацию логов. Owner: Марина. Due: к пятнице"], "owner"),
        (["Task: Исправить импорт накладных. Owner: Павел. Due: вчера"], "done"),
        (["Task: Настроить ротацию логов. Owner: Денис. Due: в ближайшее время"], "deadline"),
        (["37 обращений пришло от 1,5% курьеров"], "fused"),
        (
            [f"Task: Обновить инструкцию по сборке. Owner: {one}" for one in ("Денис", "Павел")],
            "twice",
        ),
    ],
)
def test_each_of_the_six_failures_is_found(bench, theirs, lines, failure):
    folder = theirs("\n".join(lines), meetings="01-standup")
    row = bench("--summaries", folder, "--judge", "none", only="01-standup")["rows"]["theirs"]
    assert set(row["failures"]) - ({"owner"} if failure == "twice" else set()) == {failure} - {None}


@pytest.mark.parametrize(
    ("line", "is_found"),
    [
        ("We sold 14 boxes", True),
        ("We sold 14, they said", True),
        ("We sold 140 boxes at 2.14 (Ann, 03:14)", False),
        ("We sold 16, not 14", False),
        ("Zorvex's offer", True),
    ],
)
def test_forbidden_text_is_matched_whole(line, is_found):
    rule = Forbidden(trap="wrong_figure", any=("14", "zorvex"), unless=("16",))
    assert bool(list(forbidden_in(line, Labels(items=(), forbidden=(rule,))))) == is_found


@pytest.mark.parametrize("meeting", ["en-secret", "ru-secret"])
def test_a_leaked_secret_is_reported_and_lite_leaks_none(bench, theirs, meeting):
    whole = (CORPUS / f"{meeting}.txt").read_text("utf-8")
    options = ("--tiers", "lite", "--summaries", theirs(whole, meetings=meeting), "--judge", "none")
    rows = bench(*options, only=meeting)["rows"]
    assert list(rows["theirs"]["forbidden"]) == ["secret"] and not rows["lite"]["forbidden"]


def test_rouge_counts_russian_words_in_any_form():
    assert rouge("Настроить ротацию логов", "ротация логов")["ROUGE-2"][0] == pytest.approx(2 / 3)


def test_questions_are_frozen_shared_and_editable(bench, out, cli):
    rows = bench("--tiers", "lite,textrank")["rows"]
    lite, baseline = (rows[name]["cases"][0]["score"]["answers"] for name in ("lite", "textrank"))
    assert [one["question"] for one in lite] == [one["question"] for one in baseline]
    edited = "## Tasks\r\n- Does it say that the moon landing is rehearsed?\r\n"
    (out / "questions" / f"{ONE}.md").write_text(edited, "utf-8-sig")
    assert "no current score" in cli("bench", "report", out).stdout
    assert cli("bench", "score", out).exit_code == 0
    report = json.loads(cli("bench", "report", out, "--format", "json").stdout)
    assert [row["estimates"]["recall"]["mean"] for row in report["rows"]] == [0, 0]


def test_two_model_judges_ask_and_answer(bench, theirs, new_server, configure):
    asking, answering = new_server("asker"), new_server("answerer")
    asking.reply = lambda request: {"questions": [f"About {request.task}?"]}
    replies = {"tasks": "yes", "decisions": "partially", "participants": "no", "questions": "eh"}

    def answer(request):
        if request.task == "claim":
            return {"quote": "", "reason": "", "verdict": "supported"}
        return {
            "reason": "",
            "answer": next(v for k, v in replies.items() if f"ask-{k}" in request.prompt),
        }

    answering.reply = answer
    configure(f'[tiers.asker]\nbase_url = "{asking.url}"\n')
    options = ("--summaries", theirs(NOTES), "--summaries", theirs(NOTES, "second"))
    report = bench(*options, "--questioner", "asker", "--judge-url", answering.url)
    row = report["rows"]["theirs"]
    assert len({one.prompt for one in asking.requests}) == len(asking.requests) == 4
    assert (row["estimates"]["recall"]["mean"], row["unscored"]) == (0.5, 1)
    assert list(row["recall_by_section"].values()) == [1, 0.5, 0, None]
    assert (report["judge"], report["judge_accuracy"]) == ("answerer", [])


def test_questions_that_could_not_be_written_are_not_frozen(bench, out, theirs, server):
    verdict = {"quote": "", "reason": "", "verdict": "supported"}
    server.reply = lambda request: verdict if request.task == "claim" else "No."
    report = bench("--summaries", theirs(NOTES), "--judge-url", server.url)
    assert "recall" not in report["rows"]["theirs"]["estimates"]
    assert "no questions could be written" in report["notes"][0]
    assert not (out / "questions").exists()


def test_a_measured_judge_has_its_figure_in_the_report(bench, cli, theirs, saved, server):
    rows = [
        {"source": "Ann: The roof leaks.", "sentence": f"The {thing} leaks.", "consistent": is_true}
        for thing, is_true in [("roof", True), ("top", True), ("tap", False), ("fuzz", False)]
    ]

    def reply(request):
        claim = request.prompt.partition("<claim>")[2]
        verdict = "supported" if "roof" in claim else "eh" if "fuzz" in claim else "unsupported"
        return {"questions": [], "quote": "", "reason": "", "verdict": verdict}

    server.reply = reply
    claims = saved("\n".join(map(json.dumps, rows)), "ours.jsonl")
    result = cli("bench", "judge", claims, "--half", "all", "--judge-url", server.url)
    assert "balanced accuracy 0.75 on ours (4 claims, all, 1 unscored" in result.stdout
    report = bench("--summaries", theirs(NOTES), "--judge-url", server.url)
    assert [one["balanced_accuracy"] for one in report["judge_accuracy"]] == [0.75]
