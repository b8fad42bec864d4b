import io
from concurrent.futures import ThreadPoolExecutor

import docx
import pytest

from tests.minutes.reading.test_focused import editor
from tests.servers import API, until
from tests.slow_model import HeldModel, meeting


def owner(person, item="t1"):
    return {"tool": "set_owner", "arguments": {"item": item, "owner": person}}


def item(api, key, name):
    return next(
        one for one in api.get(f"/documents/{key}")["document"]["items"] if one["id"] == name
    )


@pytest.fixture
def key(api, example):
    return api.taken(example)[0]


def test_edits_make_one_version_or_none(api, key):
    due = {"tool": "set_due", "arguments": {"item": "t1", "due": "20 марта"}}
    refused = api.http.post(
        f"{API}/documents/{key}/edits", json={"version": 1, "edits": [due, owner("Нина", "t9")]}
    )
    assert refused.status_code == 422
    assert (
        api.post(f"/documents/{key}/edits", version=1, edits=[owner("Нина"), due])["version"] == 2
    )
    assert (item(api, key, "t1")["owner"], item(api, key, "t1")["due"]["date"]) == (
        "Нина",
        "2026-03-20",
    )
    api.post(f"/documents/{key}/undo", version=2)
    assert (item(api, key, "t1")["owner"], item(api, key, "t1")["due"]["date"]) == (
        "Павел",
        "2026-03-13",
    )


def test_of_people_editing_at_once_one_wins_and_the_rest_are_told(either_store, api, key):
    def edit(name):
        body = {"version": 1, "edits": [owner(name)]}
        return api.http.post(f"{API}/documents/{key}/edits", json=body).status_code

    names = [f"Person {letter}" for letter in "ABCDEFGH"]
    with ThreadPoolExecutor(len(names)) as people:
        statuses = list(people.map(edit, names))
    assert sorted(statuses) == [200] + [409] * 7
    assert item(api, key, "t1")["owner"] == names[statuses.index(200)]
    assert len(api.get(f"/documents/{key}/versions")) == 2


def test_nothing_is_done_to_a_version_that_was_not_seen(api, key):
    assert (
        api.post(f"/documents/{key}/chat", version=1, instruction="передай t1 Нине")["status"]
        == "changed"
    )
    stale = {
        "chat": {"instruction": "закрой t1"},
        "undo": {},
        "accept": {},
        "details": {"title": "x", "date": None},
    }
    for route, body in stale.items():
        assert (
            api.http.post(f"{API}/documents/{key}/{route}", json=body | {"version": 1}).status_code
            == 409
        )
    assert [one["instruction"] for one in api.get(f"/documents/{key}/chat")] == ["передай t1 Нине"]


def test_acceptance_is_of_one_version(api, key):
    api.post(f"/documents/{key}/accept", version=1)
    api.post(f"/documents/{key}/edits", version=1, edits=[owner("Нина")])
    card = api.get("/documents")["items"][0]
    assert (card["accepted"], card["version"]) == (1, 2)


def test_deadlines_follow_the_meetings_date(api, key):
    api.post(f"/documents/{key}/details", version=1, title="Планёрка", date="2026-03-03")
    assert item(api, key, "t1")["due"] == {"said": "К пятнице", "date": "2026-03-06"}


def test_a_renamed_speaker_is_renamed_beside_the_minutes_too(api, key):
    rename = {"tool": "rename_speaker", "arguments": {"speaker": "Павел", "name": "Павел Орлов"}}
    api.post(f"/documents/{key}/edits", version=1, edits=[rename])
    segments = api.get(f"/documents/{key}/transcript")["segments"]
    assert {one["speaker"] for one in segments} == {"Нина", "Павел Орлов", "Алла Сергеевна"}
    assert api.get("/search", q="уплотнитель")[0]["evidence"][0]["speaker"] == "Павел Орлов"


def test_every_format_downloads_under_a_safe_name(api, key):
    api.post(
        f"/documents/{key}/details", version=1, title='a"\r\nX-Evil: 1/../б', date="2026-03-10"
    )
    for format in ("md", "json", "html", "csv", "ics", "docx"):
        got = api.http.get(f"{API}/documents/{key}/export", params={"format": format})
        assert got.headers["content-disposition"] == (
            f'attachment; filename="{key}.{format}"; '
            f"filename*=UTF-8''a%20%20X-Evil%20%201%20..%20%D0%B1.{format}"
        )
        text = docx.Document(io.BytesIO(got.content)).element.xml if format == "docx" else got.text
        assert "Вызвать мастера" in text


def test_a_specification_is_linted_as_it_changes(api):
    key = api.made("spec", text="10 ноутбуков, доставка до 1 марта")
    assert "warranty" in str([one["rule"] for one in api.get(f"/documents/{key}/lint")["findings"]])
    api.post(f"/documents/{key}/chat", version=1, instruction="гарантия 24 месяца")
    assert "warranty" not in str(
        [one["rule"] for one in api.get(f"/documents/{key}/lint")["findings"]]
    )


def test_what_is_off_the_record_is_kept_nowhere(either_store, api, everything):
    text = f"{meeting(1)}\nAnn: This is off the record. We are buying Zanzibar Holdings."
    api.made(text=text)
    until(lambda: "Zanzibar" not in everything(), 10)
    assert "plumber" in everything()


def test_deleting_a_meeting_leaves_none_of_its_text(
    either_store, new_site, server, everything, cli
):
    server.reply = lambda request: (
        editor()(request) if request.task in ("word", "real", "pair") else "{}"
    )
    api = new_site("auto", server.url)
    gone, twin, kept = (
        api.made(
            text=meeting(number).replace("plumber", word), reading="focused", date=f"2026-04-0{day}"
        )
        for number, word, day in [(1, "zookeeper", 1), (1, "zookeeper", 2), (2, "plumber", 3)]
    )
    api.post(f"/documents/{gone}/chat", version=1, instruction="Make the zookeeper sound nicer")
    api.post("/answers", question="Who gets the zookeeper?")
    assert len({one.task for one in server.requests if "zookeep" in one.prompt}) >= 3
    assert "zookeep" in everything()
    assert api.http.delete(f"{API}/documents/{gone}").status_code == 204
    assert cli("doc", "delete", twin).exit_code == 0
    assert "zookeep" not in everything()
    assert {one["meeting"]["id"] for one in api.get("/search", q="boiler leaking")} == {kept}
    assert {one["meeting"]["id"] for one in api.get("/tasks")["items"]} == {kept}
    again = api.made(text=meeting(2), reading="focused", date="2026-04-03")
    assert api.get(f"/documents/{again}")["document"]["run"]["calls"] == 0


def test_deleting_a_job_in_the_middle_leaves_none_of_its_text(new_site, server, everything, home):
    model, api = HeldModel(server, after=1), new_site("auto", server.url)
    key = api.post("/jobs", kind="minutes", text=meeting(1), reading="focused")["id"]
    assert model.is_holding.wait(60)
    api.http.delete(f"{API}/jobs/{key}")
    # With the model's one slot, this ends only after the first has let go.
    api.made(text=meeting(2).replace("boiler", "kettle"), reading="focused")
    until(lambda: "house 101" not in everything(), 10)
    model.release()


def test_a_specification_outlives_its_meeting_without_the_quotes(api, everything):
    key = api.made(text="Ольга: Ну, коллеги, короче, покупаем три сервера.\nТимур: Согласен.")
    spec = api.made("spec", meeting=key)
    api.post(f"/documents/{spec}/chat", version=1, instruction="бюджет 2 млн рублей")
    api.http.delete(f"{API}/documents/{key}")
    [position] = api.get(f"/documents/{spec}")["document"]["spec"]["positions"]
    assert (position["name"], position["quantity"]["text"]) == ("Сервер", "3")
    assert "три сервера" not in everything() and "Ольга" not in everything()
