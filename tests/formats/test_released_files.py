"""What each released version wrote must open whole. Nothing here extracts minutes afresh."""

import json
import re
import shutil
import zipfile
from pathlib import Path
from typing import get_args

import pytest

import itogi
from itogi.app.models import Models
from itogi.llm.messages import Message, Question
from itogi.search.embedders import Embedded
from itogi.writers.formats import Format
from tests.formats.write import model_server

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/expected.json"))
DOCUMENTS = ("minutes.json", "digest.json", "spec.json")


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request, tmp_path):
    return shutil.copytree(request.param, tmp_path / "release")


@pytest.fixture
def expected(release):
    return json.loads((release / "expected.json").read_bytes())


@pytest.fixture
def ids(release, expected, home):
    """The released store is in place."""
    shutil.copytree(release / "home", home, dirs_exist_ok=True)
    return expected["ids"]


@pytest.fixture
def site(ids, new_site):
    return new_site()


def known(now, then):
    """`now` without the fields that were added since."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {name: known(now[name], then[name]) for name in then if name in now}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(known, now, then))
    return now


def assert_whole(now, then):
    now = now.model_dump(mode="json") if isinstance(now, itogi.Document) else now
    assert known(now, then) == then


def test_the_first_release_is_kept_and_no_file_names_a_machines_path():
    assert RELEASES[0].name == "0.1.0"
    for path in (one for folder in RELEASES for one in folder.rglob("*") if one.is_file()):
        assert not re.search(rb"/(?:tmp|work|root|home|Users)/", path.read_bytes()), path


def test_every_version_of_every_document_is_as_it_was_written(ids, expected):
    assert [len(expected["versions"][name]) for name in ids] == [5, 1, 1, 1]
    for name, key in ids.items():
        for number, then in enumerate(expected["versions"][name], 1):
            assert_whole(itogi.load(key, number), then)
        assert_whole(itogi.load(key), then)


def test_cards_jobs_tasks_links_transcripts_histories_and_chats_are_whole(site, expected):
    for path, then in expected["replies"].items():
        assert_whole(site.http.get(f"/api/v1{path}").json(), then)


def test_what_people_did_still_stands(site, ids):
    tasks = site.get("/tasks", status="all")["items"]
    assert {
        (one["item"]["text"], one["item"]["owner"], one["item"]["status"]) for one in tasks
    } == {
        ("Вызвать мастера по печам", "Павел", "done"),
        ("Обновить ценники на витрине", "Нина", "open"),
        ("Посчитать стоимость доставки в кофейни", "Нина", "open"),
        ("Заказать формы для куличей", "Павел", "open"),
    }
    (link,) = site.get("/links", state="confirmed")["items"]
    assert (link["meeting"]["id"], link["later"]["id"]) == (ids["first"], ids["second"])
    assert site.get(f"/documents/{ids['second']}")["card"]["accepted"] == 1
    assert {site.get(f"/jobs/{key}")["state"] for key in ids.values()} == {"done"}


def test_every_page_opens(site, ids):
    for path in ["/", "/library", "/tasks", *(f"/documents/{key}" for key in ids.values())]:
        assert site.http.get(path).status_code == 200, path


@pytest.mark.parametrize(
    ("query", "name", "quote"),
    [
        ("ржаная мука", "first", "Ржаной муки осталось четырнадцать мешков."),
        ("формы для куличей", "second", "Я закажу формы для куличей до пятницы."),
    ],
)
def test_the_search_runs_on_the_stored_index(site, ids, monkeypatch, query, name, quote):
    embedded, embed = [], Embedded.embed
    monkeypatch.setattr(
        Embedded, "embed", lambda self, texts: embedded.extend(texts) or embed(self, texts)
    )
    best = site.get("/search", q=query)[0]
    assert best["meeting"]["id"] == ids[name]
    assert quote in [one["quote"] for one in best["evidence"]]
    assert set(embedded) == {query}


def test_work_goes_on_from_where_it_stopped(site, ids, expected):
    first = ids["first"]
    site.post(f"/documents/{first}/undo", version=5)
    assert_whole(itogi.load(first), expected["versions"]["first"][1])
    (link,) = site.get("/links")["items"]
    site.post(f"/links/{link['id']}/confirm")
    (moved,) = (one for one in itogi.load(first).items if one.id == link["item"]["id"])
    assert str(moved.due.date) == "2026-03-27"
    assert "ноутбук — 12" in itogi.edit(ids["spec"], "ноутбуков нужно 12").diff


def test_the_cached_call_is_served_and_goes_with_its_document(ids, expected, server, cli):
    request = expected["call"]["request"]
    messages = [Message(role=one["role"], text=one["content"]) for one in request["messages"]]
    question = Question(
        "notes", messages, lambda reply: reply.text, request["max_tokens"], None, request["grammar"]
    )
    with Models(base_url=model_server(server).url) as models:
        reply = models.engine.run("again", lambda gateway: gateway.ask(question))
    assert (reply, server.requests) == (expected["call"]["reply"], [])
    assert cli("cache", "info").stdout.split()[-6:] == ["fake", "1", "0", "100", "10", "—"]
    assert cli("doc", "delete", ids["digest"]).exit_code == 0
    assert "fake" not in cli("cache", "info").stdout


def test_the_loaded_classifier_is_used(ids, encoder):
    assert itogi.find_codes("ноутбук")[0][0].code == "26.20.11.110"


@pytest.mark.parametrize("name", DOCUMENTS)
def test_json_loses_no_field(release, name):
    then = json.loads((release / name).read_bytes())
    assert then["items"]
    assert_whole(json.loads(itogi.render(itogi.load(release / name), "json")), then)


@pytest.mark.parametrize(
    ("name", "words"),
    [("minutes.json", "Вызвать мастера"), ("digest.json", "Вторая печь"), ("spec.json", "кресел")],
)
def test_json_is_exported(release, name, words, cli):
    for format in get_args(Format):
        target = release / f"exported.{format}"
        result = cli("doc", "show", release / name, "-o", target)
        if format == "ics" and name != "minutes.json":
            continue  # only minutes have tasks
        assert result.exit_code == 0, result.stderr
        if format == "docx":
            with zipfile.ZipFile(target) as archive:
                text = archive.read("word/document.xml").decode()
        else:
            text = target.read_text("utf-8")
        assert ("Кресло" if (name, format) == ("spec.json", "csv") else words) in text, format


@pytest.mark.parametrize(
    ("name", "change", "words"),
    [
        ("minutes.json", itogi.edits.SetOwner(item="t1", owner="Нина"), "печам. Исполнитель: Нина"),
        ("digest.json", itogi.edits.RewordItem(item="p1", text="Печь чинят"), "Печь чинят"),
        ("spec.json", itogi.edits.SetParameter(name="quantity", value="15"), "— 15"),
    ],
)
def test_json_is_edited_and_an_undo_gives_all_of_it_back(release, encoder, name, change, words):
    path = release / name
    then = json.loads(path.read_bytes())
    assert words in itogi.apply(path, change).diff
    assert known(json.loads(path.read_bytes()), then) != then
    itogi.apply(path, itogi.edits.Undo())
    assert_whole(json.loads(path.read_bytes()), then)


def test_bench_results_are_reported_as_they_were(release, expected, cli):
    result = cli("bench", "report", release / "bench", "--format", "json")
    # The judge's own accuracy is not in the folder, and moves with its calibration.
    then = {name: one for name, one in expected["bench"].items() if name != "judge_accuracy"}
    assert_whole(json.loads(result.stdout), then)
    assert then["rows"][0]["funnel"]["accepted"] == 1
    assert cli("bench", "report", release / "bench", "--against", release / "bench").exit_code == 0
