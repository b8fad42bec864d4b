import csv
import datetime
import hashlib
import io
import json

import openpyxl
import pytest

import itogi
from itogi.app import references
from itogi.okpd2.tables import read_table
from itogi.readers.files import opened
from tests.fake_server import Http
from tests.purchases import TABLE

ROWS = [line.split("\t") for line in TABLE.splitlines()]


def first(name, **options):
    return itogi.find_codes(name, **options)[0][0].code


def as_csv(rows, delimiter):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue()


def as_xlsx(rows):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        TABLE.replace("\t", " \t").replace("\n", "\r\n").encode("utf-16"),
        as_csv([["Код", "Наименование"], *ROWS], ";").encode("cp1251"),
        as_csv([[title, code] for code, title in ROWS], ",").encode("utf-8-sig"),
        as_xlsx(
            [["ОКПД2"], ["№", "Код", "Название"], *([at, *row] for at, row in enumerate(ROWS, 10))]
        ),
    ],
    ids=["utf-16", "excel-csv", "code-last", "xlsx"],
)
def test_a_table_loads_however_it_was_saved(encoder, saved, home, content):
    itogi.load_references(table=saved(content, "table"))
    assert json.loads((home / "references/table.json").read_bytes())["rows"] == ROWS


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no ОКПД2 codes"),
        ("26.20.11\n26.20.14\n", "no ОКПД2 codes"),
        ("Привет, это не таблица", "no ОКПД2 codes"),
        (b"PK\x03\x04 broken", "not a readable XLSX"),
        (as_xlsx([*ROWS, [datetime.datetime(2011, 11, 1), "Пшеница"]]), "into dates"),
        ("26.20.11.110;Ноутбук\n26.20.11.110;Лэптоп\n", "--pairs"),
    ],
    ids=["empty", "codes-only", "prose", "damaged", "dates", "pairs"],
)
def test_a_bad_table_is_refused_and_the_loaded_one_stays(classifier, cli, saved, content, cause):
    result = cli("okpd2", "load", saved(content, "table"))
    assert (result.exit_code, cause in result.stderr) == (2, True)
    assert first("ноутбук") == "26.20.11.110"


def test_the_published_table_must_match_its_checksum(encoder, server, cli, monkeypatch):
    server.routes["/table.tsv"] = Http(200, TABLE.encode())
    monkeypatch.setattr(references, "PUBLISHED", f"{server.root}/table.tsv")
    result = cli("okpd2", "load")
    assert (result.exit_code, "checksum" in result.stderr) == (1, True)
    server.routes["/own.tsv"] = server.routes["/table.tsv"]
    assert cli("okpd2", "load", f"{server.root}/own.tsv").stdout == "Loaded table: 20 rows\n"


def test_with_no_table_find_says_how_to_load_one(cli):
    result = cli("okpd2", "find", "ноутбук")
    assert (result.exit_code, "itogi okpd2 load" in result.stderr) == (1, True)


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("Поставка ноутбуков Lenovo 15,6 для нужд школы", "26.20.11.110"),
        ("Ремонт ноутбуков", "95.11.10.110"),
        ("кресло офисное", "31.01.11.150"),
        ("26.20.14.100", "26.20.14.100"),
    ],
)
def test_a_name_finds_its_code(classifier, name, code):
    assert first(name) == code


def test_a_batch_keeps_its_order_and_shows_the_hierarchy(classifier, cli, saved):
    names = saved("Сервер\n\n???\nБумага А4\n", "names.txt")
    found = json.loads(
        cli("okpd2", "find", "--batch", names, "--top", 2, "--format", "json").stdout
    )
    assert [(one["name"], len(one["codes"]) <= 2) for one in found] == [
        ("Сервер", True),
        ("???", True),
        ("Бумага А4", True),
    ]
    assert [one["code"] for one in found[0]["codes"][0]["path"]] == ["26", "26.20", "26.20.14"]
    assert not found[1]["codes"]


def test_past_pairs_and_notes_teach_it(classifier, saved):
    notes = 'code,note\n81.21.10,"Эта группировка включает: - натирку паркета '
    notes += 'Эта группировка не включает: - мониторы"'
    itogi.load_references(
        pairs=saved("name;code\nМонитор;26.20.14.100\n", "pairs.csv"),
        notes=saved(notes, "notes.csv"),
    )
    assert (first("Монитор"), first("натирка паркета")) == ("26.20.14.100", "81.21.10.000")


def test_a_model_chooses_among_the_candidates_and_cannot_invent(classifier, server):
    own = [one.code for one in itogi.find_codes("компьютер")[0]]
    for reply, wanted in ((own[1], own[1]), ("99.99.99.999", own[0])):
        server.reply = [json.dumps({"code": reply})]
        assert first("компьютер", base_url=server.url, cache=False) == wanted


def test_the_published_table(encoder, shared_data, saved):
    table = shared_data / "procurement/okpd_table.tsv"
    assert hashlib.sha256(table.read_bytes()).hexdigest() == references.PUBLISHED_SHA256
    with opened(table) as given:
        rows = read_table("table", given)
    assert len(rows) == 20307
    # Indexing all of it takes minutes, and is the benchmark's job.
    some = as_csv([row for row in rows if row[0].startswith(("01.1", "26.2", "81"))], ";")
    itogi.load_references(table=saved(some, "some.csv"))
    wanted = {
        "Лук репчатый": "01.13.43",
        "Поставка ноутбуков": "26.20.11",
        "Уборка помещений": "81.21.10",
    }
    assert [codes[0].code[:8] for codes in itogi.find_codes(wanted)] == list(wanted.values())
