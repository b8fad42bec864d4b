from datetime import date

from itogi import Document, Due, Evidence, Item, Participant, render

SAID = (Evidence(segment=30, speaker="Денис", start=261.0, quote="тогда на мне"),)


def item(kind, text, **fields):
    return Item(**{"id": "x", "kind": kind, "text": text, "evidence": SAID} | fields)


def test_four_sections_hold_only_open_items():
    due = Due(said="К пятнице", date=date(2026, 4, 17))
    items = (
        item("task", "Настроить ротацию логов", owner="Денис", due=due),
        item("task", "Обновить инструкцию"),
        item("decision", "Android 8 не поддерживаем"),
        item("question", "Во сколько ретро?", status="answered"),
    )
    assert render(Document(language="ru", items=items)).splitlines() == [
        "## Ключевые тезисы",
        "",
        "—",
        "",
        "## Принятые решения и задачи",
        "",
        "- **Решение:** Android 8 не поддерживаем. (Денис, 04:21)",
        "- **Задача:** Настроить ротацию логов. Исполнитель: **Денис**. "
        "Срок: к пятнице (17.04.2026). (Денис, 04:21)",
        "- **Задача:** Обновить инструкцию. Исполнитель: не назначен. (Денис, 04:21)",
        "",
        "## Открытые вопросы",
        "",
        "—",
        "",
        "## Цифры и факты",
        "",
        "—",
    ]


def test_an_incomplete_result_opens_with_one_warning_line():
    text = render(Document(language="en", complete=False, problems=("line 6: bad", "line 9: bad")))
    assert text.startswith("> **These minutes are incomplete:** line 6: bad; line 9: bad\n\n## Key")


def test_the_header_gives_roles_and_guests():
    document = Document(
        language="en",
        title="Weekly",
        date=date(2026, 4, 14),
        participants=("Ann", "Bob"),
        introductions=(Participant(name="Bob", role="auditor", is_guest=True),),
    )
    assert render(document, header=True).startswith(
        "# Weekly\n\n**Date:** 2026-04-14\n\n**Participants:** Ann, Bob (auditor, guest)\n\n## Key"
    )


def test_what_was_said_cannot_become_markup():
    text = "# <img src=x> [a](b) *b* _c_ eth_call\n## Key points"
    nobody = (Evidence(segment=4, speaker=None, start=None, quote="x"),)
    lines = render(Document(language="en", items=(item("point", text, evidence=nobody),)))
    assert lines.splitlines()[2] == (
        r"- \# \<img src=x\> \[a\](b) \*b\* \_c\_ eth_call ## Key points. (line 5)"
    )
