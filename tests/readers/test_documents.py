import base64
import io
import json
import zipfile

import docx
import pypdfium2
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Cm
from PIL import Image

import itogi
from tests.fake_server import Http
from tests.readers.layouts import as_docx
from tests.readers.papers import encoded, need, pdf_of, picture_of

SCANNED = "Поставка оборудования до 15 мая.\nThe supplier pays for delivery."
OUTLINE = [
    ("Закупка", "Закупка"),
    ("Закупка", "Нужны столы & стулья."),
    ("Сроки", "Сроки"),
    ("Сроки", "Этап | Дата"),
    ("Сроки", "Поставка | 15 мая"),
]


def saved_docx(document):
    data = io.BytesIO()
    document.save(data)
    return data.getvalue()


def outline_docx():
    document = docx.Document()
    document.add_heading("Закупка")
    document.add_paragraph("Нужны столы & стулья.")
    document.add_paragraph().add_run("Сроки").bold = True
    table = document.add_table(2, 3)
    for row, texts in zip(table.rows, [("Этап", "Дата"), ("Поставка", "15 мая")], strict=True):
        row.cells[0].text, row.cells[1].merge(row.cells[2]).text = texts
    return saved_docx(document)


@pytest.mark.parametrize(
    "content",
    [
        outline_docx(),
        "# Закупка\n\nНужны **столы** &\nстулья.\n\n## Сроки\n\n| Этап | Дата |\n|---|---|\n"
        "| Поставка | 15 мая |",
        "<!DOCTYPE html><style>p{}</style><nav>Меню</nav><h1>Закупка</h1><script>x()</script>"
        "<p>Нужны <b>столы</b> &amp;\nстулья.<h2>Сроки</h2><table><tr><th>Этап<th>Дата"
        "<tr><td><p>Поставка</p><td>15 мая</table>".encode("cp1251"),
    ],
    ids=["docx", "markdown", "html"],
)
def test_paragraphs_and_rows_keep_their_headings(saved, content):
    source = itogi.read(saved(content, "plan.txt"))
    assert [(one.heading, one.text) for one in source.segments] == OUTLINE
    assert (source.title, source.segments[0].source) == ("Закупка", "plan.txt")


@pytest.mark.parametrize(
    "content",
    ["<html>" + "<div>" * 5000 + "deep</div><p>after", "# T\n\n" + "> - " * 500 + "deep\n\nafter"],
    ids=["html", "markdown"],
)
def test_deep_nesting_drops_nothing(saved, content):
    assert " ".join(one.text for one in itogi.read(saved(content)).segments).endswith("deep after")


def test_tracked_changes_and_forms_read_as_word_shows_them(saved):
    document = docx.Document()
    xml = (
        f"<w:sdt {nsdecls('w')}><w:sdtContent><w:p><w:r><w:t>Срок:</w:t><w:tab/></w:r>"
        "<w:del><w:r><w:delText>май</w:delText></w:r></w:del><w:ins><w:r><w:t>июнь</w:t></w:r></w:ins>"
        "</w:p></w:sdtContent></w:sdt>"
    )
    document.element.body.insert(0, parse_xml(xml))
    assert [one.text for one in itogi.read(saved(saved_docx(document))).segments] == ["Срок:\tиюнь"]


def test_a_form_has_no_speakers(saved):
    lines = ["Наименование: стол", "Количество: 4", "Наименование: стул", "Количество: 16"]
    assert [one.text for one in itogi.read(saved(as_docx(lines))).segments] == lines


def test_a_pdf_keeps_its_pages(saved):
    path = saved(
        pdf_of(["The roof of the east wing is leaking", "again.", "Next item."], [], ["End."])
    )
    source = itogi.read(path)
    assert [(one.page, one.text) for one in source.segments] == [
        (1, "The roof of the east wing is leaking again."),
        (1, "Next item."),
        (3, "End."),
    ]
    assert not source.problems


def test_minutes_of_a_pdf_cite_the_file_and_page(encoder, saved, cli):
    pages = ["Ann: Morning.", "Bob: Morning, all."], ["Bob: I'll call the plumber by Friday."]
    path = saved(pdf_of(*pages), "call.pdf")
    (task,) = json.loads(cli("minutes", path, "--format", "json").stdout)["items"]
    assert (task["owner"], task["evidence"][0]["source"]) == ("Bob", "call.pdf")
    assert "(Bob, p. 2)" in cli("minutes", path).stdout


def test_real_documents(shared_data):
    law = itogi.read(shared_data / "long" / "44fz.pdf")
    assert not law.speakers and not law.problems
    assert any("Правила описания объекта закупки" in one.text for one in law.segments)
    for path in (shared_data / "procurement" / "specs").iterdir():
        source = itogi.read(path)
        assert not source.speakers and any(" | " in one.text for one in source.segments)


def zipped(name, content):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return data.getvalue()


LOCK = f"/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'1' * 64}>/U<{'2' * 64}>>>"
OLD_OFFICE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(500)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: pdf_of(["Secret."], trailer=LOCK), "is encrypted"),
        (lambda: b"%PDF-1.4\n1 0 obj\n<< >>\n", "damaged PDF"),
        (lambda: pdf_of(*[["A"]] * 2001), "2001 pages, over the limit of 2000"),
        (lambda: OLD_OFFICE + "EncryptedPackage".encode("utf-16-le"), "is encrypted"),
        (lambda: OLD_OFFICE, "old Office format"),
        (lambda: outline_docx()[:3000], "damaged DOCX"),
        (lambda: zipped("word/document.xml", "<a"), "damaged DOCX"),
        (lambda: zipped("word/document.xml", bytes(51 * 2**20)), "unpacks to over the limit of 50"),
        (lambda: zipped("xl/workbook.xml", ""), "other than DOCX"),
        (lambda: encoded(Image.new("1", (11000, 11000)), "PNG"), "limit of 100 megapixels"),
        (lambda: encoded(Image.effect_noise((99, 99), 50), "PNG")[:999], "damaged picture"),
        (lambda: rb"{\rtf1 Hello}", "is RTF"),
    ],
)
def test_a_file_that_cannot_be_read_names_the_cause(saved, make, cause):
    with pytest.raises(itogi.InputError, match=cause):
        itogi.read(saved(make()))


def scan_in_docx():
    document = docx.Document()
    document.add_picture(io.BytesIO(encoded(picture_of(SCANNED), "PNG")), Cm(16))
    return saved_docx(document)


def text_then_scan():
    whole, data = pypdfium2.PdfDocument(pdf_of(["Typed text."])), io.BytesIO()
    whole.import_pages(pypdfium2.PdfDocument(encoded(picture_of(SCANNED), "PDF")))
    whole.save(data)
    return data.getvalue()


def on_nothing():
    ink = picture_of(SCANNED).convert("L").point(lambda shade: 255 - shade)
    return encoded(Image.merge("LA", [Image.new("L", ink.size), ink]), "PNG")


@pytest.mark.parametrize(
    "make", [lambda: encoded(picture_of(SCANNED), "JPEG"), on_nothing, scan_in_docx, text_then_scan]
)
def test_tesseract_reads_russian_and_english(saved, make):
    need("tesseract")
    source = itogi.read(saved(make()))
    assert " ".join(one.text for one in source.segments).endswith(SCANNED.replace("\n", " "))
    assert not source.problems


def test_a_picture_with_no_text_is_not_passed_off_as_read(saved):
    need("tesseract")
    with pytest.raises(itogi.InputError, match="page 1: a scan, read poorly"):
        itogi.read(saved(encoded(Image.linear_gradient("L"), "PNG")))


def test_with_no_way_to_read_a_scan_the_page_is_reported(saved, cli, monkeypatch):
    monkeypatch.setenv("PATH", "")
    result = cli("read", saved(text_then_scan()))
    assert (result.exit_code, result.stdout) == (3, "--- 1 ---\nTyped text.\n")
    assert "page 2: a scan, left unread" in result.stderr


def test_a_vision_model_reads_scans_once(saved, server, configure):
    configure(f"vision = 'eyes'\n[tiers.eyes]\nbase_url = '{server.url}'")
    server.reply = ["First paragraph.\n\nSecond."]
    path = saved(text_then_scan())
    for _ in range(2):
        assert [(one.page, one.text) for one in itogi.read(path).segments][1:] == [
            (2, "First paragraph."),
            (2, "Second."),
        ]
    (request,) = server.requests
    picture = base64.b64decode(request.prompt[1]["image_url"]["url"].partition(",")[2])
    assert Image.open(io.BytesIO(picture)).width == 2000


def test_when_the_vision_model_fails_tesseract_reads(saved, server, configure, caplog):
    need("tesseract")
    configure(f"[tiers.eyes]\nbase_url = '{server.url}'")
    server.reply = [Http(400, {"error": {"message": "no images"}})]
    assert "supplier" in itogi.read(saved(text_then_scan()), vision="eyes").segments[-1].text
    assert "vision model did not read" in caplog.text
