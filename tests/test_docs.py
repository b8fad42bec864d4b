import re
import tomllib
from pathlib import Path

import itogi
from itogi.app.settings import Settings, load_settings
from itogi.app.tiers import choose
from itogi.bench.labels import Labels
from itogi.bench.plan import read_plan
from itogi.bench.scenarios import Needles
from itogi.llm.tier import Tier

ROOT = Path(__file__).parent.parent


def block(page, language, number=0):
    text = (ROOT / page).read_text("utf-8")
    return re.findall(f"```{language}\n(.*?)```", text, re.DOTALL)[number]


def test_the_readme_shows_what_the_demo_prints(encoder, example):
    assert block("README.md", "markdown") == itogi.render(itogi.minutes(example))
    assert block("README.ru.md", "markdown") in block("README.md", "markdown")


def test_the_python_example_runs(encoder, monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    exec(block("docs/minutes.md", "python"), {})
    assert "Павел Вызвать мастера по печам 2026-03-13\n" in capsys.readouterr().out


def test_the_json_example_has_every_field_and_no_other():
    document = itogi.Document.model_validate_json(block("docs/minutes.md", "json"), extra="forbid")
    assert document.model_dump(exclude_unset=True) == document.model_dump()


def test_the_config_example_loads(configure):
    configure(block("docs/models.md", "toml"))
    assert [one.name for one in choose(load_settings(), "auto", None, None).chain] == [
        "office",
        "min",
    ]


def test_every_setting_is_documented():
    pages = "".join(page.read_text("utf-8") for page in (ROOT / "docs").glob("*.md"))
    names = {*Settings.model_fields, *Tier.model_fields} - {"name"}
    assert not {name for name in names if not re.search(rf"(?i)[`\[](ITOGI_)?{name}\b", pages)}


def test_the_team_and_template_examples_work(encoder, saved):
    meeting = saved("isokolova: Я обновлю кубер к пятнице.\nПавел: Хорошо.")
    document = itogi.minutes(meeting, team=saved(block("docs/files.md", "toml"), "team.toml"))
    text = itogi.render(document, template=saved(block("docs/files.md", "jinja"), "ours.j2"))
    assert "1. Обновить Kubernetes — Ирина Соколова, к пятнице\n" in text


def test_the_bench_examples_load(saved):
    plan = read_plan(saved(block("docs/bench.md", "toml"), "plan.toml"))
    assert [one.label for one in plan] == ["lite", "office-new-prompts"]
    labels = Labels.model_validate_json(block("docs/bench.md", "json"), extra="forbid")
    assert labels.items[0].owner == "Павел"
    facts = tomllib.loads(block("docs/bench.md", "toml", 1))["en"]
    assert Needles.model_validate(facts).needles[0].keys == ("17",)


def test_the_editing_example_runs(capsys):
    exec(block("docs/editing.md", "python"), {})
    assert capsys.readouterr().out.endswith("3 Техническое задание на поставку ноутбуков\n")


def test_every_link_between_pages_leads_somewhere():
    def anchors(page):
        headings = re.findall(r"(?m)^#+ (.*)", page.read_text("utf-8"))
        return {re.sub(r"[^\w -]", "", one.lower()).replace(" ", "-") for one in headings}

    broken = [
        (page.name, path, anchor)
        for page in [*ROOT.glob("README*.md"), *(ROOT / "docs").glob("*.md")]
        for path, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", page.read_text("utf-8"))
        if not (target := page.parent / path if path else page).exists()
        or (anchor and anchor not in anchors(target))
    ]
    assert not broken
