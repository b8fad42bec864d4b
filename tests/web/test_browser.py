"""The main paths, in real Chromium."""

import json
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.conftest import lacking
from tests.slow_model import HeldModel, meeting

PHONE = {"width": 375, "height": 740}
SCRIPT = "\"'><img src=x onerror=alert(1)><script>alert(2)</script>"

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    if not (program := shutil.which("chromium")):
        lacking("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def site(start):
    return start("serve", "--port", 0)


@pytest.fixture
def visit(browser):
    """A page that fails the test if a script errs, or anything is fetched from elsewhere."""
    faults, contexts = [], []

    def open_page(site, path="/", **options):
        contexts.append(browser.new_context(base_url=site.url, **{"locale": "en-GB"} | options))
        page, own = contexts[-1].new_page(), site.url
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda sent: sent.url.startswith(own) or faults.append(sent.url))
        page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
        page.goto(path)
        return page

    yield open_page
    for one in contexts:
        one.close()
    assert not faults


def correct(page, item, field, text):
    page.click(f"#item-{item} > summary")
    page.click(f"#item-{item} .correct > summary")
    page.fill(f"#item-{item} [name={field}]", text)
    page.click(f"#item-{item} button.primary")


def test_from_a_file_to_accepted_minutes(site, visit, example):
    page = visit(site)
    page.set_input_files("[name=files]", example)
    page.get_by_role("button", name="Write the minutes").click()
    task = page.locator("#item-t1")
    task.locator("> summary").click()
    marked = "[...CSS.highlights.get('quoted') ?? []].map(String)"
    expect(task.get_by_text("Вызовешь?")).to_be_visible()
    page.wait_for_timeout(200)
    assert "Надо вызвать мастера по печам." in page.evaluate(marked)

    correct(page, "t2", "owner", "Нина")
    expect(page.locator("#item-t2 > summary")).to_contain_text("Owner: Нина")
    page.fill("#chat", "срок t1 — 20 марта")
    page.press("#chat", "Enter")
    expect(page.locator("ins")).to_contain_text("20.03.2026")
    page.click("#undo")
    expect(task).to_contain_text("2026-03-13")
    page.click("#accept")
    expect(page.locator(".heading .tag")).to_have_text("accepted")

    page.get_by_text("Download").click()
    with page.expect_download() as download:
        page.get_by_text("Markdown").click()
    assert "ценники на витрине. Исполнитель: **Нина**" in download.value.path().read_text("utf-8")

    page.click("#item-p1 > summary")
    page.click("#item-p1 .correct > summary")
    page.get_by_role("button", name="Remove the item").click()
    expect(page.locator("#item-p1")).to_have_count(0)

    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_text("More", exact=True).click()
    page.get_by_role("button", name="Delete").click()
    expect(page.get_by_text("No meetings yet")).to_be_visible()


def test_progress_cancel_and_retry(start, visit, server):
    model = HeldModel(server, after=1)
    page = visit(start("serve", "--port", 0, "--base-url", server.url, defaults__reading="focused"))
    page.get_by_role("button", name="Write the minutes").click()
    expect(page.locator("#notice")).to_contain_text("Give a file, or paste the text")
    page.fill("[name=text]", meeting(1))
    page.press("[name=text]", "Control+Enter")
    assert model.is_holding.wait(60)
    expect(page.locator("#job progress[max]")).to_be_visible()
    page.get_by_role("button", name="Cancel").click()
    page.get_by_role("button", name="Retry").click()
    expect(page.locator(".sheet")).to_contain_text("plumber")
    model.release()


def test_the_second_of_two_editors_is_told_and_keeps_their_words(site, visit, example):
    [key] = site.api().taken(example)
    first, second = visit(site, f"/documents/{key}"), visit(site, f"/documents/{key}")
    correct(first, "t1", "owner", "Нина")
    expect(first.locator(".heading")).to_contain_text("version 2")
    correct(second, "t1", "text", "Заменить печь")
    second.get_by_role("button", name="Show the current version").click()
    expect(second.locator("#item-t1 > summary")).to_contain_text("Owner: Нина")
    expect(second.locator("#notice")).to_contain_text("Заменить печь")
    correct(second, "t1", "text", "Заменить печь")
    expect(second.locator("#item-t1 > summary")).to_contain_text("Заменить печь")


def test_search_answers_and_tasks_by_keyboard_alone(site, visit, example, sequel):
    site.api().taken(example, sequel)
    page = visit(site, "/library", locale="ru-RU")
    page.keyboard.press("/")
    page.keyboard.type("Сколько осталось ржаной муки?\n")
    expect(page.locator(".answer")).to_contain_text("мешков")

    def tab_to(text):
        for _ in range(60):
            page.keyboard.press("Tab")
            if page.evaluate("document.activeElement.textContent").strip().startswith(text):
                return page.keyboard.press("Enter")
        raise AssertionError(f"{text} cannot be reached")

    tab_to("Задачи")
    expect(page.locator(".proposal")).to_have_count(3)
    tab_to("Подтвердить")
    expect(page.locator(".proposal")).to_have_count(2)
    expect(page.locator(".task")).to_have_count(3)
    tab_to("✓")
    expect(page.locator(".task")).to_have_count(2)
    expect(page.get_by_role("button", name="Открыть снова")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator(".task")).to_have_count(3)


def test_what_was_typed_outlives_other_changes(site, visit, example):
    api = site.api()
    api.ended(api.upload(("a.bin", b"\0\1\2"))[0])
    page = visit(site)
    page.fill("[name=text]", example.read_text("utf-8"))
    page.get_by_role("button", name="Delete").click()
    expect(page.get_by_text("Stopped")).to_have_count(0)
    page.get_by_role("button", name="Write the minutes").click()
    page.click("#item-t1 > summary")
    page.click("#item-t1 .correct > summary")
    page.fill("#item-t1 [name=text]", "Заменить печь")
    page.fill("#chat", "закрой")
    correct(page, "t2", "owner", "Нина")
    expect(page.locator("#item-t1 > summary")).to_contain_text("not saved")
    expect(page.locator("#item-t1 [name=text]")).to_have_value("Заменить печь")
    expect(page.locator("#chat")).to_have_value("закрой")
    page.go_back()
    expect(page.locator("h1")).to_have_text("Minutes of a meeting")


def test_a_specification_a_digest_and_a_bench(site, visit, example):
    page = visit(site, "/specs")
    page.fill("[name=text]", "10 ноутбуков, доставка до 1 марта")
    page.get_by_role("button", name="Draft it").click()
    expect(page.locator("#findings")).to_contain_text("гарантийный срок не установлен")
    page.click("#value-warranty > summary")
    expect(page.locator("#value-warranty [name=value]")).to_be_focused()
    page.keyboard.type("24 месяца\n")
    expect(page.locator("#findings")).not_to_contain_text("гарантийный срок")
    page.click("#row-1-1 > summary")
    page.fill("#row-1-1 [name=value]", "не менее 15")
    page.click("#row-1-1 button.primary")
    expect(page.locator("#row-1-1 > summary")).to_contain_text("не менее 15")

    page.goto("/digests")
    page.locator("[name=files]").first.set_input_files(example)
    page.get_by_role("button", name="Write the digest").click()
    expect(page.locator(".sheet")).to_contain_text("круассанов")

    page.goto("/benches")
    page.fill("[name=only]", "en-brew*")
    page.get_by_role("button", name="Run the bench").click()
    page.locator(".item > summary").first.click()
    expect(page.locator(".item[open] .summary")).to_contain_text("Decisions and tasks")
    page.fill(".item[open] [name=reason]", "An owner is wrong")
    page.get_by_role("button", name="Reject").click()
    expect(page.locator("#reviewed > summary")).to_contain_text("rejected")


def test_on_every_page_script_stays_text_and_a_phone_needs_no_sideways_scroll(
    site, visit, example, sequel
):
    api, order = site.api(), {"kind": "minutes", "speakers": {"Павел": SCRIPT}, "title": SCRIPT}
    first, _ = (api.done(api.upload(one, order=json.dumps(order))[0]) for one in (example, sequel))
    api.post(f"/documents/{first}/chat", version=1, instruction=f"добавь задачу: {SCRIPT}")
    turns = [
        {"speaker": SCRIPT, "text": "Покупаем три сервера."},
        {"speaker": "Нина", "text": "Да, решено."},
    ]
    hostile = ("<img src=x>.json", json.dumps({"segments": turns}).encode())
    spec, digest, bench = (
        api.done(api.upload(hostile, order=json.dumps(one))[0])
        for one in (
            {"kind": "spec", "text": SCRIPT},
            {"kind": "digest", "focus": f"серверы {SCRIPT}"},
            {"kind": "bench"},
        )
    )
    [failed] = api.upload(("a.bin", b"\0\1\2"), order=json.dumps(order))
    api.ended(failed)
    api.post(
        f"/benches/{bench}/reviews",
        configuration="lite",
        meeting="_img src=x_",
        is_accepted=True,
        reason=SCRIPT,
        by=SCRIPT,
    )
    paths = [
        *("/", "/library", "/library?q=Кто вызовет мастера?", "/tasks"),
        *(f"/documents/{one}" for one in (first, spec, digest)),
        *(f"/jobs/{failed}", f"/benches/{bench}"),
    ]
    # The policy would stop a script too. It is lifted here, so that the escaping itself is tried.
    page, alerts = visit(site, viewport=PHONE, locale="ru-RU", bypass_csp=True), []
    page.on("dialog", lambda dialog: (alerts.append(dialog.message), dialog.dismiss()))
    for path in [*paths, "/digests", "/specs", "/benches", "/documents/00000000"]:
        page.goto(path)
        page.evaluate("document.querySelector('.item, .cell')?.setAttribute('open', '')")
        page.wait_for_load_state("networkidle")
        assert page.locator("body script, main img").count() == 0, path
        assert path not in paths or "<script>alert(2)" in page.locator("main").text_content(), path
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], path
    assert not alerts


def test_a_sitting_folds_its_participants_and_marks_a_quote_across_paragraphs(site, visit):
    speech = "Комитет (первый) рассмотрел вопрос. " * 40
    lines = [f"Сомов А. {one}., член комитета по регламенту. Согласен." for one in "БВГДЕЖЗИКЛМН"]
    text = "\n".join(
        [f"Председательствующий. {speech}Решили принять закон.", *lines, "Из зала. Да!"]
    )
    api = site.api()
    key = api.done(api.upload(("sitting.txt", text.encode()))[0])
    page = visit(site, f"/documents/{key}", viewport=PHONE)
    expect(page.locator(".roster li").first).to_be_hidden()
    page.click(".roster > summary")
    expect(page.locator(".roster li")).to_have_count(13)
    marked = page.evaluate(
        """(quote) => {
            const item = document.querySelector(".item:has([data-segment='0'])");
            item.querySelector("[data-segment='0'] p").textContent = quote;
            showQuotes(item);
            return String([...CSS.highlights.get("quoted")][0]);
        }""",
        speech.strip(),
    )
    assert "\n\n" in marked and marked.split() == speech.split()
