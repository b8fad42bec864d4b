from itogi.workspace.finding import MEETINGS
from tests.servers import API
from tests.slow_model import meeting


def test_one_meeting_is_found_among_more_than_are_searched_in_full(either_store, api, example):
    [wanted] = api.taken(example)
    for key in api.upload(*((f"{at}.txt", meeting(at).encode()) for at in range(MEETINGS + 3))):
        api.done(key)
    [hit] = api.get("/search", q="уплотнителем")
    assert hit["meeting"]["id"] == wanted
    assert [one["quote"] for one in hit["evidence"]] == [
        "Уплотнитель я вчера уже поменял, не помогло."
    ]
    assert api.get("/search", q="the oven burns the baguettes")[0]["meeting"]["id"] == wanted
    assert api.get("/search", q="house 107")[0]["meeting"]["title"] == "7"
    assert api.get("/search", q="ТЕПЛЫЙ угол")[0]["meeting"]["id"] == wanted
    assert api.get("/search", q="quantum chromodynamics") == []


def test_an_answer_cites_its_meeting_and_knows_peoples_corrections(api, example, sequel):
    assert api.http.post(f"{API}/answers", json={"question": "Кто?"}).status_code == 422
    key, _ = api.taken(example, sequel)
    api.post(f"/documents/{key}/chat", version=1, instruction="передай t1 Нине")
    first = api.post("/answers", question="Кто вызовет мастера?")["items"][0]
    assert (first["owner"], first["evidence"][0]["source"][-9:]) == ("Нина", f"#{key}")
    assert api.post("/answers", question="Сколько стоит билет до Марса?")["items"] == []
