import pytest

import itogi
from itogi.language.talk import analyze
from itogi.minutes.introductions import introductions


@pytest.mark.parametrize(
    ("talk", "expected"),
    [
        (
            "Ира: У нас в гостях Олег. Это Зоя, наш юрист.\n"
            "Олег: Я главный инженер завода.\nЗоя: Да.",
            [("Олег", "главный инженер завода", True), ("Зоя", "юрист", False)],
        ),
        (
            "Ann: Our guest today is Bob.\nBob: Hi, I'm Bob, the site manager at Acme.",
            [("Bob", "site manager", True)],
        ),
        ("Ира: Я не юрист. Олег, бухгалтер звонил.\nОлег: Я юристу передам.", []),
        ("Ann: Bob, the manager called.\nBob: I'm not a lawyer.", []),
    ],
)
def test_roles_and_guests_are_taken_only_from_introductions(saved, talk, expected):
    found = introductions(analyze(itogi.read(saved(talk))))
    assert [(one.name, one.role, one.is_guest) for one in found] == expected
