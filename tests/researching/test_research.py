"""Research, against a search engine and a site of the tests' own on loopback."""

import ddgs
import pytest
from ddgs.exceptions import DDGSException

import itogi
from itogi.researching.plan import plan_by_rule
from tests.fake_server import Http, Say
from tests.texts import BEES, BRIDGE, copying, page, texts_of

pytestmark = pytest.mark.usefixtures("encoder")
QUESTION = "What will the bridge repairs cost?"
FUNDING = "The county will pay half of the cost of the bridge repairs from its road fund."
FAILING = ("gone", "blocked", "empty", "picture", "captcha")


@pytest.fixture
def site(new_server):
    site = new_server()
    site.routes |= {
        "/bridge": page(BRIDGE, "The old bridge"),
        "/funding": page(FUNDING, "Who pays"),
        "/blocked": Http(403, page("The bridge repairs will cost 13 pounds.")),
        "/empty": page(""),
        "/picture": Http(200, b"\x89PNG", {"Content-Type": "image/png"}),
        "/captcha": page("Prove that you are not a robot to read about bridge repairs."),
    }
    return site


@pytest.fixture
def searxng(new_server, site):
    engine = new_server()
    names = ["bridge", "bridge/?utm_source=x", *FAILING, "funding"]
    results = [{"url": f"{site.root}/{one}", "content": "Repairs cost 99 pounds."} for one in names]
    engine.routes["/search"] = {"results": results}
    return engine


def test_lite_reports_from_the_pages_read_and_lists_the_failures(site, searxng):
    report = itogi.research(QUESTION, search=searxng.root, allow_private=True)
    assert len({one.path for one in searxng.others}) == len(report.research.queries) > 2
    assert sorted(one.path[1:] for one in site.others) == sorted(["bridge", "funding", *FAILING])
    skipped = [one for one in report.sources if one.status == "skipped" and one.reason]
    assert tuple(one.name.rpartition("/")[2] for one in skipped) == FAILING
    assert all(words in texts_of(report) for words in ("4.2 million", "road fund"))
    assert not any(words in texts_of(report) for words in ("99", "13", "robot"))
    made = report.research
    assert (made.sources_tried, made.sources_used) == (7, 2)
    assert made.supported_claims == made.claims > 1
    assert "100%" in itogi.render(report).splitlines()[-1]


def test_results_may_not_lead_to_a_private_address(site, searxng, cli):
    result = cli("research", QUESTION, "--search", searxng.root)
    assert (result.exit_code, result.stdout, site.others) == (1, "", [])
    assert "--allow-private" in result.stderr


@pytest.mark.parametrize(
    ("reply", "cause"),
    [(Http(403), "search.formats"), (Http(429), "limiter"), ("<html>", "not SearXNG's JSON")],
)
def test_a_search_that_fails_says_why(searxng, reply, cause):
    searxng.routes["/search"] = reply
    with pytest.raises(itogi.ItogiError, match=cause):
        itogi.research(QUESTION, search=searxng.root)


def test_a_search_that_finds_nothing_gives_a_report_that_says_so(searxng):
    searxng.routes["/search"] = {"results": []}
    report = itogi.research(QUESTION, search=searxng.root)
    assert (report.items, report.research.sources_tried) == ((), 0)


def test_ddgs_is_the_usual_search(site, monkeypatch):
    class Engine:
        def __init__(self, timeout):
            pass

        def text(self, query, region, max_results):
            if query != QUESTION:
                raise DDGSException("No results found.")
            return [{"href": f"{site.root}/bridge"}]

    monkeypatch.setattr(ddgs, "DDGS", Engine)
    report = itogi.research(QUESTION, allow_private=True)
    assert report.complete
    assert "4.2 million" in texts_of(report)


def test_folders_are_searched_with_no_network(saved, tmp_path):
    saved(BRIDGE, "bridge.txt")
    saved(BEES, "bees.txt")
    report = itogi.research(QUESTION, search=tmp_path)
    assert [one.name for one in report.sources] == ["bridge.txt"]


def test_a_model_plans_searches_with_its_provider_and_its_inventions_lower_the_share(server, site):
    def reply(request):
        if request.task == "plan":
            return {"persona": "civil engineer", "queries": ["bridge repair budget"]}
        if "web_search_options" in request.body:
            cited = {"type": "url_citation", "url_citation": {"url": f"{site.root}/bridge"}}
            return Say("Repairs cost 99 pounds.", delta={"annotations": [cited]})
        assert "civil engineer" in request.body["messages"][0]["content"]
        return f"{copying(request)}\n- The mayor resigned over a scandal about penguins."

    server.reply = reply
    report = itogi.research(QUESTION, search="provider", base_url=server.url, allow_private=True)
    assert report.research.queries == (QUESTION, "bridge repair budget")
    assert report.run.calls == len(server.requests) == 4
    assert report.research.supported_claims == report.research.claims - 1 > 0
    assert "99" not in texts_of(report)


def test_the_persona_suits_the_question():
    plans = [
        plan_by_rule(question, "ru")
        for question in ("Какой штраф по закону за просрочку?", "Как лечить грипп у детей?")
    ]
    assert plans[0].persona != plans[1].persona
