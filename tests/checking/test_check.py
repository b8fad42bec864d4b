import json

import pytest

import itogi
from itogi.bench.accuracy import SHIPPED, Record, measure
from itogi.bench.judges import judge_named, judge_of
from tests.fake_server import Http

MEETING = """\
[Ann 00:05] Morning. We had forty-two complaints about the boiler last month.
[Ann 00:20] Bob, can you call a plumber about the boiler by Friday?
[Bob 00:31] Sure, I'll call the plumber by Friday.
[Cora 00:50] The new menus cost three hundred pounds to print.
[Cora 01:10] And I'll send the invoice to the landlord on Monday.
[Ann 01:30] Good. Then we've decided, we will not open on Sundays.
[Bob 01:40] Agreed.
"""


@pytest.fixture
def check(encoder, saved, cli):
    def run(summary, *options, source=MEETING):
        result = cli(
            "check", saved(summary, "summary.md"), "--source", saved(source), "--format", "json",
            *options,
        )  # fmt: skip
        return result.exit_code, json.loads(result.stdout) if result.stdout else result.stderr

    return run


@pytest.mark.parametrize(
    ("claim", "flaw"),
    [
        ("Bob will call a plumber about the boiler by Friday.", None),
        ("Send the invoice to the landlord (Cora, due 2026-04-20)", None),
        ("There were 42 complaints about the boiler.", None),
        ("We will not open on Sundays.", None),
        ("Cora will call a plumber about the boiler by Friday.", "person"),
        ("Task: Send the invoice to the landlord. Owner: Zed.", "person"),
        ("Bob will call a plumber about the boiler by Wednesday.", "deadline"),
        ("Send the invoice to the landlord (Cora, due 2026-04-17)", "deadline"),
        ("There were 24 complaints about the boiler.", "figure"),
        ("There were 300 complaints about the boiler.", "figure"),
        ("We will open on Sundays.", "negation"),
        ("The warehouse moves to Leeds.", "subject"),
    ],
)
def test_the_embedded_judge_names_what_is_wrong(check, claim, flaw):
    code, result = check(claim, "--date", "2026-04-14")
    assert [(one["supported"], one["flaw"]) for one in result["claims"]] == [(not flaw, flaw)]
    assert (code, result["precision"]) == ((4, 0) if flaw else (0, 1))
    said = [line.partition("] ")[2] for line in MEETING.splitlines()]
    evidence = result["claims"][0]["evidence"]
    assert bool(evidence) == (flaw != "subject")
    assert all(one["quote"] in said[one["segment"]] for one in evidence)


def test_russian_claims_are_checked_and_explained_in_russian(encoder, example, saved):
    summary = saved(
        "Павел вызовет мастера по печам к пятнице.\n\n"
        "Нина вызовет мастера по печам к пятнице.\nСписали 14% выпечки.",
        "summary.txt",
    )
    claims = itogi.check(summary, example).claims
    assert [(one.line, one.supported) for one in claims] == [(0, True), (2, False), (3, False)]
    assert claims[1].reason == "По источнику исполнитель — Павел, а не Нина."


def test_a_line_with_two_claims_gets_two_verdicts(check):
    _, result = check(
        "Bob will call a plumber about the boiler, and the new menus cost 500 pounds."
    )
    assert [(one["line"], one["supported"]) for one in result["claims"]] == [(0, True), (0, False)]


def test_a_calendar_date_is_not_judged_without_the_meetings(check):
    code, result = check("Cora will send the invoice to the landlord on 20 April.")
    assert (code, result["precision"], result["claims"][0]["supported"]) == (3, None, None)


def test_an_invented_participant_is_found(check):
    _, result = check(
        "Participants: Ann (chair), Bob, Zed\nThe new menus cost 300 pounds to print."
    )
    assert [one["text"] for one in result["claims"] if not one["supported"]] == ["Zed"]


@pytest.mark.parametrize("name", ["minutes.md", "minutes.json", "minutes.docx", "minutes.html"])
def test_our_own_minutes_pass_in_any_format(encoder, example, tmp_path, name):
    itogi.save(itogi.minutes(example), tmp_path / name)
    result = itogi.check(tmp_path / name, example)
    assert [one.text for one in result.claims if not one.supported] == []
    assert any("мастера по печам" in one.text for one in result.claims)


@pytest.mark.parametrize(
    ("summary", "cause"),
    [
        ("## Key points\n\n—\n", "no claims"),
        ('{"items": 3}', "not a whole document"),
        ("word " * 70_000, "over the limit"),
        (
            "Сантехника вызовет Борис, а счёт арендодателю отправит Кора. " * 2,
            "different languages",
        ),
    ],
    ids=range(4),
)
def test_a_summary_that_cannot_be_checked_says_why(check, summary, cause):
    code, message = check(summary)
    assert code == 2 and cause in message


@pytest.mark.parametrize("format", ["md", "html"])
def test_a_claim_stays_text(encoder, saved, cli, format):
    summary = saved("The <script>alert(1)</script> moves to Leeds.", "summary.txt")
    result = cli("check", summary, "--source", saved(MEETING), "--format", format)
    assert "alert(1)" in result.stdout and "<script>" not in result.stdout


def test_an_unreadable_verdict_is_unscored_and_a_made_up_quote_is_dropped(check, server):
    def reply(request):
        claim = request.prompt.partition("<claim>")[2]
        if "plumber" in claim:
            return {
                "quote": "I'll call the plumber by Friday",
                "reason": "",
                "verdict": "supported",
            }
        wrong = {"quote": "Nobody said this sentence.", "reason": "No.", "verdict": "unsupported"}
        return wrong if "Leeds" in claim else "Probably?"

    server.reply = reply
    summary = "Bob calls the plumber.\nThe shop moves to Leeds.\nThe menus are costly."
    code, result = check(summary, "--base-url", server.url)
    assert [(one["supported"], len(one["evidence"])) for one in result["claims"]] == [
        (True, 1), (False, 0), (None, 0),
    ]  # fmt: skip
    assert (code, result["precision"], result["judge"]) == (4, 0.5, "fake")


def test_a_judge_that_fails_gives_no_precision(check, server):
    server.reply = [Http(500)]
    code, result = check("Bob calls the plumber.", "--base-url", server.url)
    assert (code, result["precision"]) == (3, None)


def test_a_long_source_is_searched_to_its_end(check, server):
    filler = "".join(f"[Ann 00:01] Shelf number {n} holds the spare towels.\n" for n in range(300))
    server.as_llama_cpp(context=2048)
    server.reply = [{"quote": "", "reason": "", "verdict": "supported"}]
    check("Cora sends the invoice on Monday.", "--base-url", server.url, source=filler + MEETING)
    (request,) = server.requests
    assert "invoice to the landlord" in request.prompt and len(request.prompt.split()) < 1000


def test_what_is_off_the_record_reaches_no_judge(check, server):
    secret = (
        "[Ann 02:00] This is off the record. We are selling the shop to Zorvex.\n"
        "[Ann 02:20] Back on the record.\n"
    )
    server.reply = [{"quote": "", "reason": "", "verdict": "unsupported"}]
    check("The shop is being sold.", "--base-url", server.url, source=MEETING + secret)
    assert "plumber" in server.requests[0].prompt and "Zorvex" not in server.requests[0].prompt


def test_the_shipped_accuracy_is_that_of_todays_judge(encoder, shared_data):
    shipped, models = Record.model_validate_json(SHIPPED.read_bytes()), judge_named(None)
    measured = measure(models, shared_data / "claims" / "diasumfact.jsonl")
    assert shipped.judge == judge_of(models).id
    assert measured.balanced_accuracy == pytest.approx(shipped.sets[0].balanced_accuracy, abs=0.015)
