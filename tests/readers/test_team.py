import json

import pytest
from typer.testing import CliRunner

import itogi
from itogi.cli import app

TEAM = """
[[people]]
name = "Ирина Соколова"
nicknames = ["SPEAKER_00"]
role = "руководитель"

[[people]]
name = "Глеб Орлов"
nicknames = ["Профессор"]

[[people]]
name = "Зоя Ким"

[[glossary]]
term = "Kubernetes"
said = ["кубер"]
meaning = "кластер, где работают сервисы"
"""
MEETING = """
SPEAKER_00: Доброе утро, начинаем.
Орлов Глеб: Доброе.
Павел: Привет всем.
SPEAKER_00: Профессор, обнови сертификаты в кубере до пятницы.
Павел: А я к среде подготовлю отчёт по продажам.
SPEAKER_00: Договор с типографией проверит Зоя, до понедельника.
"""


@pytest.fixture
def team(saved):
    return saved(TEAM.encode("cp1251"), "team.toml")


def test_a_team_file_gives_names_nicknames_roles_and_terms(encoder, saved, team):
    document = itogi.minutes(saved(MEETING), team=team)
    assert document.participants == ("Ирина Соколова", "Глеб Орлов", "Павел")
    assert document.introductions == (
        itogi.Participant(name="Ирина Соколова", role="руководитель"),
    )
    tasks = {item.owner: item for item in document.items if item.kind == "task"}
    assert tasks.keys() == {"Глеб Орлов", "Павел", "Зоя Ким"}
    assert tasks["Глеб Орлов"].text == "Обновить сертификаты в Kubernetes"
    assert "в кубере" in tasks["Глеб Орлов"].evidence[0].quote
    assert [one.term for one in document.glossary] == ["Kubernetes"]


def test_two_speakers_are_not_made_one_by_a_shared_name(saved, team):
    source = itogi.read(
        saved("Ирина: Да.\nИрина Соколова: Нет.\nЗоя: Да.\nSPEAKER_01: Нет."), team=team
    )
    assert source.speakers == ("Ирина", "Ирина Соколова", "Зоя Ким", "SPEAKER_01")


def test_speakers_are_renamed_on_standard_input(caplog):
    options = ["--format", "json", "--speaker", "speaker_00=Ирина", "--speaker", "Nobody=X"]
    result = CliRunner().invoke(app, ["read", "-", *options], input=MEETING.encode("utf-16"))
    assert json.loads(result.stdout)["segments"][3]["speaker"] == "Ирина"
    assert "no speaker 'Nobody'" in caplog.text


@pytest.mark.parametrize("pair", ["Ирина", "=Ирина", "SPEAKER_00= "])
def test_a_bad_renaming_is_refused(cli, saved, pair):
    assert cli("read", saved(MEETING), "--speaker", pair).exit_code == 2


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("[[people]]\nname = Ирина", "not valid TOML"),
        ("[[people]]\nname = 'A'\nnick = 'B'", "people 1 nick is unknown"),
        ("[[people]]\nrole = 'A'", "people 1 name is wrong"),
        ("[[glossary]]\nterm = ' '", "empty name or term"),
    ],
)
def test_a_bad_team_file_names_the_place(saved, content, cause):
    with pytest.raises(itogi.InputError, match=cause):
        itogi.read(saved(MEETING), team=saved(content, "team.toml"))
