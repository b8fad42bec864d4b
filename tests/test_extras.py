"""What happens without an optional package or program. `.ci/check_wheel.py` really goes without."""

import ast
import re
import shlex
import sys
import tomllib
import wave
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from PIL import Image

import itogi
from itogi.domain import extras

ROOT = Path(__file__).parent.parent
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
EXAMPLE = ROOT / "examples" / "bakery-2026-03-10.txt"
CLUSTER = {"ITOGI_DATABASE": "postgresql://nobody@/none", "ITOGI_TEMPORAL": "unused"}


def package(requirement):
    return re.split(r"[^\w.-]", requirement)[0].lower().replace("_", "-")


def advice(text):
    (command,) = re.findall(r"`([^`]*pip install[^`]*)`", text)
    return shlex.split(command)


@pytest.fixture
def recording(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "faster_whisper", None)
    with wave.open(str(path := tmp_path / "call.wav"), "wb") as file:
        file.setparams((1, 2, 16000, 0, "NONE", ""))
        file.writeframes(bytes(3200))
    return path


def test_whatever_is_imported_is_declared():
    optional = PROJECT["optional-dependencies"]
    wanted = [
        *PROJECT["dependencies"],
        *(one for name in extras.extras() for one in optional[name]),
    ]
    declared, owners, imported = set(map(package, wanted)), packages_distributions(), set()
    for path in (ROOT / "src").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = [node.module] if hasattr(node, "module") else [a.name for a in node.names]
                imported |= {name.partition(".")[0] for name in names}
    foreign = imported - sys.stdlib_module_names - {"itogi"}
    assert not {one for one in foreign if not declared & set(map(package, owners.get(one, [one])))}


def test_all_holds_every_feature():
    assert PROJECT["optional-dependencies"]["all"] == [f"itogi[{','.join(extras.extras())}]"]


@pytest.mark.parametrize("extra", extras.extras())
def test_the_advice_needs_no_clone_and_asks_no_index_for_itogi(extra):
    python, *words = advice(extras.how_to_install(extra))
    assert (python, words[:3]) == (sys.executable, ["-m", "pip", "install"])
    names = set(map(package, words[3:]))
    assert names
    assert names <= set(map(package, PROJECT["optional-dependencies"][extra])) - {"itogi"}


def test_an_environment_without_pip_is_told_to_use_uv(monkeypatch):
    monkeypatch.setitem(sys.modules, "pip", None)
    monkeypatch.setattr(sys, "executable", "/my tools/python")
    start = ["uv", "pip", "install", "--python", "/my tools/python"]
    assert advice(extras.how_to_install("mcp"))[:-1] == start


@pytest.mark.parametrize(
    ("module", "extra", "settings", "arguments"),
    [
        ("mcp", "mcp", {}, ["mcp"]),
        ("psycopg", "cluster", CLUSTER, ["doc", "list"]),
        ("temporalio", "cluster", CLUSTER, ["worker"]),
        ("ddgs", "web-search", {}, ["research", "Why?", "--search", "ddgs"]),
        ("qdrant_client", "qdrant", {"ITOGI_QDRANT": "unused"}, ["ask", "Кто?", EXAMPLE]),
    ],
)
def test_a_missing_extra_is_one_line(cli, encoder, monkeypatch, module, extra, settings, arguments):
    monkeypatch.setitem(sys.modules, module, None)
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
    result = cli(*arguments)
    (line,) = result.stderr.splitlines()
    assert result.exit_code == 1
    assert extras.how_to_install(extra) in line


@pytest.mark.parametrize("command", [["read"], ["minutes"], ["digest"], ["ask", "Who?"]])
def test_a_recording_alone_gives_no_result_and_the_advice(cli, recording, command):
    result = cli(*command, recording)
    (line,) = result.stderr.splitlines()
    assert result.exit_code == 1
    assert extras.how_to_install("speech") in line


@pytest.mark.parametrize("command", ["minutes", "digest"])
def test_a_recording_does_not_stop_the_other_files(
    cli, encoder, recording, example, caplog, command
):
    result = cli(command, recording, example)
    assert result.exit_code == 3
    assert "печь" in result.stdout
    assert sys.executable not in result.stdout
    assert (result.stderr + caplog.text).count(extras.how_to_install("speech")) == 1


@pytest.mark.parametrize("read", [itogi.read, itogi.digest])
def test_a_scan_asks_for_tesseract_and_not_for_another_file(tmp_path, monkeypatch, read):
    monkeypatch.setenv("PATH", "")
    Image.linear_gradient("L").save(path := tmp_path / "scan.png")
    with pytest.raises(itogi.InputError, match="install tesseract-ocr") as raised:
        read(path)
    assert raised.value.remedy.startswith("Install tesseract")


def test_doctor_says_how_to_add_whatever_is_missing(cli, monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setitem(sys.modules, "xllamacpp", None)
    monkeypatch.setattr(extras, "_requirements", lambda extra: [f"absent-{extra}>=1"])
    said = cli("doctor").stdout
    assert "install tesseract-ocr" in said
    assert not [one for one in extras.extras() if extras.how_to_install(one) not in said]
