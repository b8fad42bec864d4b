import re
from pathlib import Path

import itogi

ROOT = Path(__file__).parent.parent


def block(page, language):
    return re.search(f"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)[1]


def test_the_readme_shows_what_the_demo_prints(encoder, example):
    assert block("README.md", "markdown") == itogi.render(itogi.minutes(example))


def test_the_python_example_runs(encoder, monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    exec(block("docs/minutes.md", "python"), {})
    assert "Павел Вызвать мастера по печам 2026-03-13\n" in capsys.readouterr().out


def test_the_json_example_has_every_field_and_no_other():
    document = itogi.Document.model_validate_json(block("docs/minutes.md", "json"), extra="forbid")
    assert document.model_dump(exclude_unset=True) == document.model_dump()
