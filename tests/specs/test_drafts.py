import io
import json

import docx
import pytest

import itogi
from tests.fake_server import Http
from tests.purchases import MEETING, REQUEST, values
from tests.texts import page

CATALOGUE = """\
Обозначение;Наименование;Статус
ГОСТ Р 11111-2020;Ноутбуки. Общие технические условия;Действует
ГОСТ 22222-89;Ноутбуки. Методы испытаний;Заменён
ГОСТ 33333-2015;Сумки для ноутбуков;Действует
ГОСТ 44444-2015;Кирпич керамический;Действует
"""


@pytest.fixture(scope="module")
def planning_minutes(encoder, shared_data):
    return itogi.minutes(shared_data / "meetings-ru/02-planning.txt")


def chapters(draft):
    return [one.id for one in draft.spec.chapters]


def model(**replies):
    usual = {
        "extraction_purchase": {"items": [], "deadline": "", "address": "", "budget": ""},
        "characteristics_code": {"code": ""},
        "characteristics_goods": {"rows": []},
        "characteristics_services": {"rows": []},
        "chapters_clauses": {"clauses": []},
        "chapters_warranty": {"months": 24},
        "chapters_standards": {"standards": []},
    }

    def reply(request):
        one = (usual | replies)[request.task.replace("-", "_")]
        return one if isinstance(one, Http) else json.dumps(one)

    return reply


def test_lite_fills_in_only_what_was_stated(classifier):
    draft = itogi.spec(REQUEST, date="2026-01-12")
    laptop = draft.spec.positions[0]
    assert draft.title == "Техническое задание на поставку ноутбуков и мониторов"
    assert (laptop.okpd2.text, laptop.okpd2.origin) == ("26.20.11.110", "proposed")
    assert values(laptop) == {"Объём оперативной памяти": "16 ГБ", "Назначение": "для бухгалтерии"}
    assert {row.value.origin for row in laptop.rows} == {"stated", "open"}
    text = itogi.render(draft)
    assert "Срок поставки: до 1 марта 2026 г.\n" in text
    assert "Гарантийный срок: **[заполнить: гарантийный срок]**" in text


def test_with_no_table_the_code_is_open_and_the_draft_says_how_to_load_it(cli):
    result = cli("spec", "new", REQUEST)
    assert result.exit_code == 0
    assert "| 1 | Ноутбук | **[заполнить]** |" in result.stdout
    assert "itogi okpd2 load" in result.stdout


@pytest.mark.parametrize(
    ("text", "title", "present", "absent"),
    [
        ("200 пачек бумаги", "поставку бумаги", "packaging", "warranty"),
        ("25 стульев", "поставку стульев", "assembly", "services"),
        (
            "Ежедневная уборка офиса",
            "оказание услуг по ежедневной уборке офиса",
            "services",
            "delivery",
        ),
        ("Поставка мониторов", "поставку мониторов", "warranty", "works"),
        ("Оказание услуг связи", "оказание услуг связи", "services", "warranty"),
        ("Ремонт кровли", "выполнение работ по ремонту кровли", "warranty", "packaging"),
    ],
)
def test_the_subject_chooses_the_chapters(classifier, text, title, present, absent):
    draft = itogi.spec(text)
    assert draft.title == f"Техническое задание на {title}"
    assert (present in chapters(draft), absent in chapters(draft)) == (True, False)


def test_loaded_tables_suggest_rows_and_give_unit_codes(classifier, saved):
    rows = [["Клавиатура", "русская"], ["Яркость", "300 лм"], ["Производитель", "Asus"]]
    past = json.dumps({"name": "Ноутбук", "okpd2": "26.20.11.110", "characteristics": rows})
    itogi.load_references(
        characteristics=saved(past, "past.jsonl"), units=saved("Штука,796\nМетр,6", "okei.csv")
    )
    [laptop] = itogi.spec("3 ноутбука").spec.positions
    assert [(row.name, row.unit, row.value.text) for row in laptop.rows[:2]] == [
        ("Клавиатура", "", ""),
        ("Яркость", "лм", ""),
    ]
    assert "Производитель" not in [row.name for row in laptop.rows]
    assert laptop.okei == "796"


def test_ranges_turn_figures_into_bounds():
    [laptop] = itogi.spec(
        "3 ноутбука, память 16 ГБ, вес 2 кг, ширина 300 мм", ranges=True
    ).spec.positions
    assert list(values(laptop).values()) == ["не менее 16 ГБ", "не более 2 кг", "300 мм"]


@pytest.mark.parametrize("form", ["json", "md", "docx", "html"])
def test_the_planning_meetings_minutes_give_its_purchase(planning_minutes, tmp_path, form):
    itogi.save(planning_minutes, tmp_path / f"minutes.{form}")
    assert {one.text for one in itogi.spec(source=tmp_path / f"minutes.{form}").items} == {
        "Сервер — 3 шт.",
        "Коммутатор — 2 шт.",
        "Бюджет: 4 000 000 руб. с НДС",
        "Адрес: улица Монтажников, дом 14, корпус 2",
        "Срок: до 16 июня",
    }


def test_a_form_in_a_file_is_read_as_if_typed(saved):
    form = (
        "Предмет: 10 ноутбуков\nАдрес: ул. Речная, 5\nСрок: 1 марта 2027 года\nБюджет: 900 000 руб."
    )
    read, typed = itogi.spec(source=saved(form)), itogi.spec(form)
    assert [one.text for one in read.items] == [one.text for one in typed.items]
    assert len(read.items) == 4


def test_a_text_has_the_last_word_over_a_long_meeting(saved):
    talk = MEETING + "[Вера 30:00] Теперь про отпуска.\n[Глеб 30:10] Давайте.\n" * 40
    texts = [one.text for one in itogi.spec("2 стола, бюджет 300 тысяч", source=saved(talk)).items]
    assert texts[:3] == ["Кресло — 12 шт.", "Стол — 2 шт.", "Бюджет: 300 000 руб."]


def test_minutes_and_a_text_can_be_drafted_from(encoder, saved, tmp_path):
    talk = (
        "Вера: Решили купить восемь кресел для переговорной.\nГлеб: Хорошо, я закажу их до пятницы."
    )
    itogi.save(itogi.minutes(saved(talk)), tmp_path / "minutes.json")
    draft = itogi.spec("Бюджет 90 тысяч рублей", source=tmp_path / "minutes.json")
    assert [one.text for one in draft.items][:2] == ["Кресло — 8 шт.", "Бюджет: 90 000 руб."]


def test_own_templates_are_used_and_checked(cli, tmp_path):
    path = tmp_path / "ours.toml"
    cli("spec", "templates", path)
    path.write_text(path.read_text("utf-8").replace("Место поставки:", "Везти на"), "utf-8")
    assert "Везти на ул. Речная, 5." in cli("spec", "new", REQUEST, "--templates", path).stdout
    path.write_text(path.read_text("utf-8").replace("{address}", "{adress}"), "utf-8")
    result = cli("spec", "new", REQUEST, "--templates", path)
    assert (result.exit_code, "{adress}" in result.stderr) == (2, True)


@pytest.mark.parametrize(
    "arguments", [[], ["Всем привет"], ["стол" * 6000], ["3 стола", "--search", "ddgs"]]
)
def test_a_bad_request_gets_one_message(cli, arguments):
    result = cli("spec", "new", *arguments)
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)


def test_docx_marks_what_is_open_and_clean_drops_the_sources(classifier):
    draft = itogi.spec(REQUEST)
    marked, clean = (
        docx.Document(io.BytesIO(itogi.render(draft, "docx", clean=one))) for one in (False, True)
    )
    lit = [run.text for one in marked.paragraphs for run in one.runs if run.font.highlight_color]
    assert "[заполнить: заказчик]" in lit
    assert [len(one.tables) for one in (marked, clean)] == [4, 3]
    assert "[предложено]" in marked.element.xml
    assert "предложено" not in clean.element.xml.lower()
    assert len(marked.tables[1].rows[1].cells[0].paragraphs) == 1


def test_a_users_text_stays_text():
    key = itogi.keep(itogi.spec("3 стола"))
    draft = itogi.apply(
        key, itogi.edits.AddRow(name="=cmd()", value="<script>[заполнить](x) | \0")
    ).document
    assert "<script>" not in itogi.render(draft, "html") + itogi.render(draft).replace("\\<", "")
    assert ";'=cmd();" in itogi.render(draft, "csv")
    assert itogi.render(draft, "docx").startswith(b"PK")


def test_a_models_proposals_are_marked_and_screened(server, saved):
    def row(name, value):
        return {"name": name, "value": value, "unit": "", "is_main": True}

    rows = [
        row("Обивка", "ткань"),
        row("Нагрузка", "5"),
        row("Коллекция", "Ikea"),
        row("Каркас", "как у Ромашки-Мебель"),
        row("Спинка", "по ГОСТ 1-99"),
        row("Тип опоры", "Тип опоры"),
    ]
    clauses = [
        "Кромки должны быть скруглены.",
        "Поставщик должен иметь опыт работы.",
        "Не дороже 11 000.",
    ]
    server.reply = model(
        characteristics_goods={"rows": rows}, chapters_clauses={"clauses": clauses}
    )
    draft = itogi.spec(source=saved(MEETING), base_url=server.url)
    found = {one.name: (one.value.text, one.value.origin) for one in draft.spec.positions[0].rows}
    assert (found["Обивка"], found["Нагрузка"]) == (
        ("ткань", "proposed"),
        ("не менее 100", "stated"),
    )
    assert not {"Коллекция", "Каркас", "Спинка", "Тип опоры"} & set(found)
    proposed = [
        one.text
        for chapter in draft.spec.chapters
        for one in chapter.clauses
        if one.origin == "proposed"
    ]
    assert proposed == clauses[:1]
    assert "не менее 24 мес. **[предложено]**" in itogi.render(draft)
    assert (draft.complete, draft.run.ungrounded) == (True, 5)


def test_a_model_adds_only_what_the_text_bears_out(server):
    items = [
        {"name": "Кулер", "quantity": "3", "quote": "без трёх кулеров"},
        {"name": "Диван", "quantity": "2", "quote": "два дивана"},
    ]
    server.reply = model(
        extraction_purchase={"items": items, "deadline": "до 5 мая", "address": "", "budget": ""}
    )
    draft = itogi.spec("Летом пропадём без трёх кулеров", base_url=server.url)
    assert [one.text for one in draft.items] == ["Кулер — 3 шт."]


def test_a_failed_step_makes_the_draft_incomplete(server, cli):
    server.reply = model(characteristics_goods=Http(400, "no"))
    result = cli("spec", "new", "3 стола", "--base-url", server.url)
    assert (result.exit_code, "характеристики для «Стол»" in result.stdout) == (3, True)


def standards(draft):
    return {one.number: one.status for one in draft.spec.standards}


def test_standards_are_verified_against_the_catalogue(server, saved):
    itogi.load_references(standards=saved(CATALOGUE, "gosts.csv"))
    assert standards(itogi.spec("3 ноутбука", gosts=True)) == {"ГОСТ Р 11111-2020": "in force"}
    named = [
        {"number": one, "title": ""} for one in ("ГОСТ 22222-89", "ГОСТ 44444-2015", "гост 5–01")
    ]
    server.reply = model(chapters_standards={"standards": named})
    draft = itogi.spec("3 ноутбука", gosts=True, base_url=server.url)
    assert list(standards(draft).values()) == ["in force", "withdrawn", "unverified", "unverified"]
    text = itogi.render(draft, clean=True)
    assert "| ГОСТ 5-01 | — | требует проверки |" in text
    assert "22222" not in text


def test_standards_are_verified_on_the_web(server):
    cards = (
        "ГОСТ 11111-2020 Столы. Общие условия\n\nСтатус: действует\n\nГОСТ 22222-89 Столы"
        " письменные\n\nСтатус: отменён\n\nГОСТ 33333-01 Столы, о которых пишут, будто он действует"
    )
    server.routes["/search"] = {"results": [{"url": f"{server.root}/cards"}]}
    server.routes["/cards"] = Http(
        200, page(cards).encode(), {"Content-Type": "text/html; charset=utf-8"}
    )
    draft = itogi.spec("3 стола", gosts=True, search=server.root, allow_private=True)
    assert list(standards(draft).values()) == ["in force", "withdrawn", "unverified"]
