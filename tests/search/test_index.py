import json
from contextlib import closing
from types import SimpleNamespace

import pytest

import itogi
from itogi.app.models import Models
from itogi.app.searching import open_searcher
from itogi.search.embedders import Embedded
from itogi.search.library import Library
from itogi.search.passages import Text
from itogi.search.qdrant import Qdrant
from tests.fake_server import Http
from tests.texts import BEES, BRIDGE, OVEN, survey, texts_of

pytestmark = pytest.mark.usefixtures("encoder")


@pytest.fixture
def found(saved):
    """The places and scores of the hits, under the settings of the moment."""

    def search(query, collection=None, **texts):
        texts = texts or {"bridge": BRIDGE, "bees": BEES, "oven": OVEN, "survey": survey(12)}
        read = [Text(itogi.read(saved(text, f"{name}.txt")), name) for name, text in texts.items()]
        with Models() as models, open_searcher(models, collection) as searcher:
            hits = Library(read, searcher).passages(query, 5)
        return [(one.text.place, one.sentences.start, one.score) for one in hits]

    return search


@pytest.fixture
def embedded(monkeypatch):
    seen, embed = [], Embedded.embed
    monkeypatch.setattr(Embedded, "embed", lambda *given: seen.extend(given[1]) or embed(*given))
    return seen


@pytest.fixture
def qdrant(home, monkeypatch):
    monkeypatch.setenv("ITOGI_QDRANT", str(home / "qdrant"))
    return home / "qdrant"


@pytest.mark.parametrize(
    ("query", "place"),
    [("Твери", "oven"), ("печами", "oven"), ("students", "bees"), ("ремонт моста", "bridge")],
)
def test_a_rare_word_another_form_a_synonym_and_a_translation_are_found(
    found, monkeypatch, query, place
):
    monkeypatch.setenv("ITOGI_SEARCH_THRESHOLD", "0.05")
    assert found(query)[0][0] == place


def test_the_threshold_drops_weak_hits(found, monkeypatch):
    assert found("quantum chromodynamics") == []
    monkeypatch.setenv("ITOGI_SEARCH_THRESHOLD", "0")
    assert len(found("quantum chromodynamics")) == 5


@pytest.mark.parametrize("in_qdrant", [False, True])
def test_only_a_changed_file_is_embedded_again(found, embedded, request, in_qdrant):
    if in_qdrant:
        request.getfixturevalue("qdrant")
    found("honey", bridge=BRIDGE, bees=BEES)
    embedded.clear()
    assert found("honey", bridge=BRIDGE, bees=BEES.replace("85", "90"))[0][0] == "bees"
    assert any("90 kilograms" in text for text in embedded)
    assert not any("bridge" in text for text in embedded)


def test_qdrant_ranks_as_the_process_does(found, request):
    expected = found("Who ordered new ropes?")
    request.getfixturevalue("qdrant")
    hits = found("Who ordered new ropes?")
    assert [one[:2] for one in hits] == [one[:2] for one in expected] != []
    assert [one[2] for one in hits] == pytest.approx([one[2] for one in expected], abs=0.01)


def test_collections_are_apart_and_hold_no_text_or_old_versions(found, qdrant):
    from qdrant_client import QdrantClient

    found("honey", "town", bridge=BRIDGE)
    found("honey", "school", bees=BEES)
    found("honey", "school", bees=BEES.replace("85", "90"))
    client = QdrantClient(path=str(qdrant))
    points = {name: client.scroll(name)[0] for name in ("town", "school")}
    client.close()
    assert {name: len(some) for name, some in points.items()} == {"town": 4, "school": 3}
    assert "bees" not in json.dumps([one.payload for one in points["school"]])


def test_a_qdrant_of_ones_own_is_reached_directly_and_checked_once(server, new_server, monkeypatch):
    proxy = new_server()
    monkeypatch.setenv("http_proxy", proxy.root)
    for name in ("NO_PROXY", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
    server.routes["/collections/c/exists"] = {"result": {"exists": True}}
    server.routes["/collections/c/points"] = {"result": []}
    with closing(Qdrant(server.root, "c")) as store:
        assert not any(map(store.has, "abc"))
    assert (len(server.others), proxy.others) == (4, [])


def test_a_collection_needs_qdrant(saved, cli):
    result = cli("ask", "What?", saved(BEES), "--collection", "school")
    assert result.exit_code == 2
    assert "ITOGI_QDRANT" in result.stderr


@pytest.fixture
def endpoint(server, configure):
    configure(f'embeddings = "e"\ntier = "lite"\n[tiers.e]\nbase_url = "{server.url}"\nmodel = "m"')
    return server


def test_an_endpoints_vectors_are_used_in_the_order_of_their_indexes(endpoint, found):
    def embeddings(request):
        rows = [
            {"index": at, "embedding": [3.0, 0.0] if "xyzzy" in one or "Твери" in one else [0, 3]}
            for at, one in enumerate(request.body["input"])
        ]
        return {"data": rows[::-1]}

    endpoint.routes["/v1/embeddings"] = embeddings
    assert found("xyzzy") == [("oven", 0, pytest.approx(0.6))]


@pytest.mark.parametrize("reply", [Http(500), {"data": []}, {"data": [{"embedding": "x"}]}])
def test_an_endpoint_that_gives_no_vectors_is_an_error(endpoint, saved, reply):
    endpoint.routes["/v1/embeddings"] = reply
    with pytest.raises(itogi.ModelError, match="gave no embeddings"):
        texts_of(itogi.ask("How much honey?", saved(BEES)))


def test_an_endpoint_is_waited_for_as_it_asks_and_its_refusal_is_repeated(
    endpoint, found, monkeypatch
):
    async def note(seconds):
        waits.append(seconds)

    waits, busy = [], Http(429, "", {"Retry-After": 40})
    replies = iter([busy, Http(400, {"error": {"message": "input is too large"}})])
    endpoint.routes["/v1/embeddings"] = lambda _: next(replies)
    monkeypatch.setattr("itogi.search.embedders.asyncio", SimpleNamespace(sleep=note))
    with pytest.raises(itogi.ModelError, match="input is too large"):
        found("honey")
    assert waits == [40]
