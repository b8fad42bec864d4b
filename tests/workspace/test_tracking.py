import datetime
import json

import pytest

import itogi
from itogi.domain.workspace import Card
from itogi.followups.finder import FollowupFinder
from itogi.readers.any_file import source_in
from itogi.workspace.tracking import _related
from tests.servers import API

OVEN, COST = "Вызвать мастера по печам", "Посчитать стоимость доставки в кофейни"


def proposals(api):
    return {one["followup"]["relation"]: one for one in api.get("/links")["items"]}


def tasks(api, **query):
    return {one["item"]["text"]: one["item"] for one in api.get("/tasks", **query)["items"]}


@pytest.mark.parametrize("order", [1, -1])
def test_links_are_proposed_with_both_quotes_whichever_meeting_came_first(
    api, example, sequel, order
):
    api.taken(*[example, sequel][::order])
    found = proposals(api)
    assert {name: one["item"]["id"] for name, one in found.items()} == {
        "done": "t1",
        "moved": "t3",
        "answered": "q2",
    }
    assert found["done"]["item"]["evidence"][0]["quote"] == "Надо вызвать мастера по печам."
    assert found["done"]["followup"]["evidence"][-1]["quote"].startswith("Мастер приезжал")
    assert OVEN in tasks(api) and tasks(api)[COST]["due"]["date"] == "2026-03-20"


def test_a_person_confirms_or_dismisses_each_once(either_store, api, example, sequel):
    first, later = api.taken(example, sequel)
    found = {name: one["id"] for name, one in proposals(api).items()}
    api.post(f"/links/{found['done']}/confirm")
    api.post(f"/links/{found['moved']}/confirm")
    api.post(f"/links/{found['answered']}/dismiss")
    assert api.http.post(f"{API}/links/{found['moved']}/confirm").status_code == 409
    assert tasks(api, status="closed")[OVEN]["status"] == "done"
    assert tasks(api)[COST]["due"]["date"] == "2026-03-27"
    assert "Срок: 27.03.2026." in itogi.render(itogi.load(first))
    assert len(tasks(api, kind="question")) == 1
    api.post(f"/documents/{later}/details", version=1, title="", date="2026-03-18")
    assert not proposals(api)
    api.http.delete(f"{API}/documents/{later}")
    assert api.get("/links", state="confirmed")["total"] == 0


def test_undoing_a_confirmation_brings_the_proposal_back(api, example, sequel):
    first, _ = api.taken(example, sequel)
    for relation in ("done", "moved"):
        api.post(f"/links/{proposals(api)[relation]['id']}/confirm")
    api.post(f"/documents/{first}/undo", version=3)
    assert set(proposals(api)) == {"moved", "answered"}


def test_a_meeting_stored_twice_is_flagged_and_is_no_report_on_itself(api, example):
    first, second = api.taken(example, example)
    assert [one["id"] for one in api.get(f"/documents/{second}")["same_as"]] == [first]
    for opening in ("Привет", "Здравствуйте"):
        api.made(text=f"Иван: {opening}. Я пришлю отчёт по складу к пятнице.\nОля: Хорошо.")
    assert not proposals(api)


def test_tasks_by_owner_and_date(api, example, sequel):
    api.taken(example, sequel)
    dates = [one["due"]["date"] for one in tasks(api).values()]
    assert dates == sorted(dates) and len(dates) == 4
    assert list(tasks(api, owner="алла")) == ["Обновить ценники на витрине"]
    assert list(tasks(api, owner="Павел", due_by="2026-03-13")) == [OVEN]
    assert not tasks(api, owner="") and not tasks(api, owner="Пётр")
    assert api.get("/owners") == {"Алла Сергеевна": 1, "Нина": 1, "Павел": 2}


def test_on_the_command_line(encoder, cli, example, sequel):
    cli("minutes", example, sequel, "--store")
    shown = cli("tasks").stdout
    assert "moved to 2026-03-27" in shown and "Мастер приезжал в четверг" in shown
    [link] = json.loads(cli("tasks", "--owner", "Павел", "--format", "json").stdout)["links"]
    assert cli("tasks", "confirm", link["id"]).exit_code == 0
    assert OVEN not in cli("tasks").stdout and OVEN in cli("tasks", "--status", "closed").stdout
    assert cli("tasks", "dismiss", "nothing").exit_code == 2


@pytest.mark.parametrize(
    ("said", "relation"),
    [
        ("Bob: I sent the invoice to the hotel on Monday.", "done"),
        ("Ann: What about the hotel invoice?\nBob: Done.", "done"),
        ("Bob: The hotel invoice slips to Thursday.", "moved"),
        ("Bob: I haven't sent the invoice to the hotel yet.", None),
        ("Bob: The hotel invoice is on track for Friday.", None),
        ("Ann: Did you send the invoice to the hotel?", None),
        ("Bob: If I sent the invoice to the hotel, they would pay.", None),
        ("Bob: I sent the flowers.", None),
    ],
)
def test_what_counts_as_a_report(encoder, said, relation):
    due = itogi.Due(said="by Friday", date=datetime.date(2026, 4, 17))
    task = itogi.Item(
        id="t1", kind="task", text="Send the invoice to the hotel", due=due, evidence=()
    )
    later = source_in(f"Ann: Good morning.\nBob: Hello.\n{said}")
    [found] = FollowupFinder(
        later.model_copy(update={"date": datetime.date(2026, 4, 14)}), encoder
    ).find([task])
    assert (found and found.relation) == relation


def test_an_initial_or_the_floor_is_no_shared_participant():
    def card(key, *participants):
        return Card.model_construct(id=key, participants=participants)

    others = [card("b", "Орлова А. Б.", "Из зала"), card("c", "Сомов")]
    assert _related(card("a", "Сомов А. Б.", "Из зала"), others, ()) == others[1:]
