"""`python -m tests.formats.write` adds this version's files beside those of earlier versions.

The product writes them all. Files that were released are never written again.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path

from tests.fake_server import FakeServer
from tests.purchases import MEETING, REQUEST, TABLE
from tests.servers import Process
from tests.texts import BRIDGE, copying

HERE = Path(__file__).parent
EXAMPLES = HERE.parent.parent / "examples"
MEETINGS = [EXAMPLES / "bakery-2026-03-10.txt", EXAMPLES / "bakery-2026-03-17.txt"]


def model_server(server):
    """The cache knows llama.cpp's model by its file, and so on whatever port it comes up."""
    server.as_llama_cpp(context=8192)
    return server


def run(*arguments):
    line = [sys.executable, "-m", "itogi", *map(str, arguments)]
    return subprocess.run(line, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def fill(api):
    first, second = api.taken(*MEETINGS)
    links = {one["followup"]["relation"]: one["id"] for one in api.get("/links")["items"]}
    api.post(f"/links/{links['done']}/confirm")
    api.post(f"/links/{links['answered']}/dismiss")
    api.post(f"/documents/{first}/chat", version=2, instruction="передай задачу про ценники Нине")
    api.post(f"/documents/{first}/chat", version=3, instruction="удали t3")
    api.post(f"/documents/{first}/undo", version=4)
    api.post(f"/documents/{second}/accept", version=1)
    spec = api.made("spec", text=REQUEST)
    digest = api.made("digest", text=BRIDGE, tier="office")
    return {"first": first, "second": second, "spec": spec, "digest": digest}


def replies(api, keys):
    paths = ["/documents", "/jobs", "/owners", "/tasks?status=all"]
    paths += ["/tasks?status=all&kind=question"]
    paths += [f"/links?state={state}" for state in ("proposed", "confirmed", "dismissed")]
    paths += [f"/documents/{keys[name]}/transcript" for name in ("first", "second")]
    paths += [f"/documents/{key}{part}" for key in keys.values() for part in ("/versions", "/chat")]
    return {path: api.http.get(f"/api/v1{path}").raise_for_status().json() for path in paths}


def write_store():
    model = model_server(FakeServer())
    model.reply = copying
    site = Process("serve", "--port", 0, tiers__office__base_url=model.url)
    try:
        api = site.api()
        keys = fill(api)
        said = replies(api, keys)
    finally:
        site.process.terminate()
        site.process.wait()
        model.kill()
    run("cache", "purge", "--older-than", 36500)  # it deletes nothing, and compacts the file
    versions = {
        name: [
            json.loads(run("doc", "show", key, "--version", one["number"], "--format", "json"))
            for one in said[f"/documents/{key}/versions"]
        ]
        for name, key in keys.items()
    }
    (request,) = model.requests
    call = {"request": request.body, "reply": copying(request)}
    return {"ids": keys, "versions": versions, "replies": said, "call": call}


def write(target):
    Path("okpd2.tsv").write_text(TABLE, "utf-8")
    Path("planning.txt").write_text(MEETING, "utf-8")
    meetings = [Path(shutil.copy(one, ".")).name for one in MEETINGS]
    run("okpd2", "load", "okpd2.tsv")
    expected = write_store()
    shutil.copytree("home", target / "home")
    run("minutes", meetings[0], "-o", target / "minutes.json")
    run("digest", *meetings, "--focus", "печь", "-o", target / "digest.json")
    run("spec", "new", "--from", "planning.txt", "--date", "2026-02-10", "-o", target / "spec.json")
    run("bench", "run", "--only", "en-numbers", "--tier", "lite", "-o", target / "bench")
    run("bench", "accept", target / "bench", "lite", "en-numbers", "--reason", "Sent", "--by", "A")
    expected["bench"] = json.loads(run("bench", "report", target / "bench", "--format", "json"))
    text = json.dumps(expected, ensure_ascii=False, indent=1)
    (target / "expected.json").write_text(text + "\n", "utf-8")


if __name__ == "__main__":
    folder = HERE / version("itogi")
    if folder.exists():
        sys.exit(f"{folder} is there already. Raise the version in pyproject.toml first.")
    with tempfile.TemporaryDirectory() as spare:
        os.chdir(spare)
        os.environ |= {"ITOGI_HOME": f"{spare}/home", "ITOGI_TIER": "lite", "ITOGI_PORTS": "[]"}
        write(Path(spare, "written"))
        shutil.copytree("written", folder)
