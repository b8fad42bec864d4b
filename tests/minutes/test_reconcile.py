import pytest

from itogi.minutes.reconcile import Event, fold


@pytest.mark.parametrize(
    ("kind", "acts", "status"),
    [
        ("task", "ask decline", "cancelled"),
        ("task", "ask decline accept", "open"),
        ("task", "commit due done", "done"),
        ("task", "commit cancel recap", "cancelled"),
        ("decision", "propose reject", "cancelled"),
        ("decision", "decide agree reverse", "superseded"),
        ("question", "ask unknown", "open"),
        ("question", "ask unknown answer", "answered"),
    ],
)
def test_the_last_act_that_changes_an_item_sets_its_status(kind, acts, status):
    assert fold(Event(f"{kind}.{act}", spot=None) for act in acts.split()) == status
