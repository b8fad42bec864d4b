"""schemathesis, against a real server that holds one of everything."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.servers import API

EXAMPLES = os.environ.get("FUZZ_EXAMPLES", "8")
CHECKS = "not_a_server_error,response_schema_conformance,status_code_conformance"
CONFIG = """
[dictionaries]
ids.values = {ids}
versions.values = [1, 2]
[parameters]
"path.id" = {{ dictionary = "ids", probability = 0.9 }}
"body.version" = {{ dictionary = "versions", probability = 0.9 }}
"""
ODD = [
    "\0",
    "\ud800",
    " ",
    "9" * 5000,
    "‮\n",
    "{0} {{ 7*7 }} %s",
    "(",
    "31.02.9999",
    "через 99999999 лет",
]


@pytest.fixture
def site(either_store, start, server, monkeypatch):
    """Random orders name random addresses, so it is cut off, and its search engine is ours."""
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parent.parent / "offline"))
    return start("serve", "--port", 0, web_search=server.root)


def test_no_request_gets_a_server_error(site, example, sequel, tmp_path):
    api = site.api()
    cut_off = api.ended(api.post("/jobs", kind="digest", urls=["http://localhost/"])["id"])
    assert "this process is offline" in cut_off["error"]
    # Random ids would only ever find a 404.
    ids = [*api.taken(example, sequel), api.made("spec", text="10 ноутбуков")]
    ids += [api.made("bench", only=["en-brew*"]), api.get("/links")["items"][0]["id"]]
    (tmp_path / "schemathesis.toml").write_text(CONFIG.format(ids=ids))
    line = [Path(sys.executable).with_name("schemathesis"), "run", f"{site.url}{API}/openapi.json"]
    line += ["--checks", CHECKS, "--seed", "1", "--no-color", "--max-examples", EXAMPLES]
    for deletions in ("--exclude-method", "--include-method"):
        options = ["--phases", "coverage,fuzzing", deletions, "DELETE"]
        result = subprocess.run([*line, *options], cwd=tmp_path, capture_output=True, text=True)
        print(result.stdout)
        assert result.returncode == 0, site.log[-4000:]
    assert "Traceback" not in site.log


def test_no_odd_value_in_an_edit_gets_a_server_error(either_store, api, example):
    """A fuzzer seldom names a real item of the latest version, and so seldom gets this far."""
    [minutes], spec = api.taken(example), api.made("spec", text="10 ноутбуков")
    for odd in ODD:
        calls = [
            (minutes, "set_owner", {"item": "t1", "owner": odd}),
            (minutes, "set_due", {"item": "t1", "due": odd}),
            (minutes, "close_item", {"item": odd}),
            (minutes, "add_item", {"kind": "task", "text": odd}),
            (minutes, "rename_speaker", {"speaker": "Нина", "name": odd}),
            (spec, "edit_cell", {"row": "1", "value": odd}),
            (spec, "add_row", {"name": odd}),
            (spec, "add_position", {"name": odd, "quantity": odd}),
            (spec, "add_chapter", {"title": odd, "text": odd}),
            (spec, "remove_chapter", {"chapter": f"1.{odd}"}),
            *(
                (spec, "set_parameter", {"name": one, "value": odd})
                for one in ("quantity", "deadline", "budget", "okpd2")
            ),
        ]
        bodies = [
            (key, "edits", {"edits": [{"tool": tool, "arguments": own}]})
            for key, tool, own in calls
        ]
        bodies += [(key, "chat", {"instruction": f"срок {odd}"}) for key in (minutes, spec)]
        bodies += [(minutes, "details", {"title": odd, "date": "2200-01-01"})]
        for key, route, body in bodies:
            seen = {"version": api.get(f"/documents/{key}")["card"]["version"]}
            sent = {
                "content": json.dumps(body | seen),
                "headers": {"content-type": "application/json"},
            }
            assert api.http.post(f"{API}/documents/{key}/{route}", **sent).status_code in (200, 422)
    for key in (minutes, spec):
        exports = (f"{API}/documents/{key}/export?format={one}" for one in ("docx", "ics", "csv"))
        for path in (f"/documents/{key}", "/tasks", *exports):
            assert api.http.get(path).status_code in (200, 422)
