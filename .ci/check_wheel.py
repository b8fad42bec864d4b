"""Install the wheel with no extras, outside the checkout, and run the READMEs' commands with it.

Usage: .venv/bin/python .ci/check_wheel.py [README...]

Each line of a code block that starts with `itogi` runs in bash, beside a copy of examples/, with
no network. It must exit with 0, unless its comment says otherwise: `# exits with 4`, `# код 4`.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tarfile
import tempfile
import time
import urllib.request
import wave
import zipfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
UV = Path(sys.executable).with_name("uv")
TIMEOUT = 180
SHIPPED = re.compile(r".*(?:\.(?:py|jinja|toml|json|tsv|txt|npz|md|css|js|svg)|/py\.typed)")
JUNK = re.compile(r"/(?:__pycache__|\.venv|\.git|\.\w*cache|\.hypothesis)/|\.(?:pyc|orig|swp)$")
EXIT_CODE = re.compile(r"\s#.*(?:exits with|код\w*(?: выхода| возврата)?) (\d)", re.IGNORECASE)
# What a real result holds. None quotes the minutes, whose wording moves with the weights.
SIGNS = {
    "minutes": r"Исполнитель|Owner|\"owner\": \"|VTODO|VEVENT",
    "digest": r"\.(?:md|txt|vtt)\b",
    "ask": r"\.(?:md|txt|vtt)\b|\d\d:\d\d",
    "check": r"\d+%|\"precision\"",
    "bench": r"(?i)leaderboard",
    "spec": r"Техническое задание",
    "edit": r"(?m)^\+ ",
}
# With its package missing, each of these stops before it opens any connection.
CLUSTER = "ITOGI_DATABASE=postgresql://nobody@/none"
MEETING = "examples/bakery-2026-03-10.txt"
MISSING = [
    ("itogi mcp", 1, "mcp>="),
    ("itogi minutes call.wav", 1, "faster-whisper>="),
    (f"{CLUSTER} itogi doc list", 1, "psycopg[binary]>="),
    (f"{CLUSTER} ITOGI_TEMPORAL=unused itogi worker", 1, "temporalio>="),
    (f"ITOGI_QDRANT=vectors itogi ask печь {MEETING}", 1, "qdrant-client>="),
    ("itogi research печь --search ddgs", 1, "ddgs>="),
    ("ITOGI_TIERS__MIN__GGUF=call.wav itogi models serve min", 1, "llama-server"),
    ("itogi read scan.png", 2, "install tesseract-ocr"),
]
PROGRESS = re.compile(r".* \d+/\d+")


def require(condition: object, fault: str) -> None:
    if not condition:
        sys.exit(f"The wheel check failed: {fault}")


@dataclass(frozen=True)
class User:
    folder: Path
    environment: dict[str, str]

    def start(self, line: str, **streams: object) -> subprocess.Popen[str]:
        return subprocess.Popen(
            [shutil.which("bash"), "-c", line],
            cwd=self.folder,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            encoding="utf-8",
            **streams,
        )

    def run(self, line: str, code: int = 0) -> tuple[str, str]:
        started = time.monotonic()
        with self.start(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
            try:
                out, errors = process.communicate(timeout=TIMEOUT)
            finally:
                process.kill()
        print(f"{time.monotonic() - started:5.1f} s  {line}", flush=True)
        told = f"`{line}` exited with {process.returncode}:\n{errors}"
        require(process.returncode == code and "Traceback" not in errors, told)
        return out, errors

    def online(self) -> "User":
        kept = {name: one for name, one in self.environment.items() if name != "PYTHONPATH"}
        return replace(self, environment=kept)


def build(spare: Path) -> Path:
    """uv builds the wheel from the sdist, so a file that either lacks is missed."""
    subprocess.run([UV, "build", "--quiet", "--out-dir", spare, ROOT], check=True)
    (wheel,), (sdist,) = spare.glob("*.whl"), spare.glob("*.tar.gz")
    with zipfile.ZipFile(wheel) as archive:
        packed = {name for name in archive.namelist() if ".dist-info/" not in name}
    files = (one for one in (ROOT / "src").rglob("*") if one.is_file())
    names = (one.relative_to(ROOT / "src").as_posix() for one in files)
    wanted = {name for name in names if SHIPPED.fullmatch(name) and name.startswith("itogi/")}
    require(packed >= wanted, f"the wheel lacks {sorted(wanted - packed)}")
    require(packed <= wanted, f"the wheel should not hold {sorted(packed - wanted)}")
    with tarfile.open(sdist) as archive:
        junk = list(filter(JUNK.search, archive.getnames()))
    require(not junk, f"the sdist should not hold {junk}")
    return wheel


def install(wheel: Path, spare: Path) -> User:
    venv, folder = spare / "venv", spare / "user"
    subprocess.run([UV, "venv", "--quiet", "--python", sys.executable, venv], check=True)
    pins = ["--constraint", ROOT / "requirements-dev.txt"]
    subprocess.run([UV, "pip", "install", "--quiet", "--python", venv, *pins, wheel], check=True)
    (venv / "bin" / "uv").symlink_to(UV)
    shutil.copytree(ROOT / "examples", folder / "examples")
    ours = ("ITOGI_", "OPENAI_", "OTEL_", "LANGSMITH_", "PYTHON", "VIRTUAL_ENV")
    environment = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(ours) or name in ("ITOGI_MODELS", "ITOGI_ENCODER")
    }
    environment |= {
        "PATH": str(venv / "bin"),  # so there is no tesseract or llama-server either
        "PYTHONPATH": str(ROOT / "tests" / "offline"),
        "ITOGI_HOME": str(spare / "home"),
        "ITOGI_TIER": "lite",
        "ITOGI_PORTS": "[]",
        "OMP_NUM_THREADS": "1",
        "UV_CONSTRAINT": str(ROOT / "requirements-dev.txt"),
    }
    return User(folder, environment)


def commands_in(readme: Path) -> Iterator[str]:
    text = readme.read_text("utf-8").replace("\\\n", "")
    for language, block in re.findall(r"(?ms)^ *```(\w*)\n(.*?)^ *```", text):
        if language in ("", "sh", "bash", "shell", "console"):
            yield from re.findall(r"(?m)^ *(?:\$ )?((?:\w+=\S+ )*itogi .*)", block)


def check_readmes(user: User, readmes: list[Path]) -> None:
    done = set()
    for readme in readmes:
        lines = list(commands_in(readme))
        require(lines, f"{readme.name} has no commands")
        for line in lines:
            words = shlex.split(line, comments=True)
            code = int(found[1]) if (found := EXIT_CODE.search(line)) else 0
            # A translation repeats most commands, and `serve` has a check of its own.
            if (*words, code) not in done and words != ["itogi", "serve"]:
                done.add((*words, code))
                check_command(user, line, words, code)


def check_command(user: User, line: str, words: list[str], code: int) -> None:
    name = words[words.index("itogi") + 1]
    if name == "serve":
        check_server(user, re.split(r"\s+#", line)[0])
        return
    result, errors = user.run(line, code)
    for flag in {"-o", "--output"} & set(words):
        target = user.folder / words[words.index(flag) + 1]
        require(target.exists(), f"`{line}` did not write {target.name}")
        result += "".join(map(text_of, target.rglob("*") if target.is_dir() else [target]))
    require(result.strip() or errors.strip(), f"`{line}` said nothing")
    require(re.search(SIGNS.get(name, ""), result), f"`{line}` gave no result:\n{result[:2000]}")


def text_of(path: Path) -> str:
    if path.suffix == ".docx":
        with zipfile.ZipFile(path) as archive:
            return archive.read("word/document.xml").decode()
    text = path.read_text("utf-8") if path.is_file() else ""
    if path.suffix == ".json":
        json.loads(text)
    return text


def check_server(user: User, line: str = "itogi serve") -> None:
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def get(path: str) -> str:
        with direct.open(address[0] + path, timeout=TIMEOUT) as reply:
            return reply.read().decode()

    with tempfile.NamedTemporaryFile() as log:
        # bash becomes a lone command, so the signal reaches the server itself.
        server = user.start(f"{line} --host 127.0.0.1 --port 0", stderr=log)
        try:
            deadline, said = time.monotonic() + TIMEOUT, ""
            while not (address := re.search(r"http://127\.0\.0\.1:\d+(?= )", said)):
                is_starting = server.poll() is None and time.monotonic() < deadline
                time.sleep(0.1)
                said = Path(log.name).read_text("utf-8")
                require(is_starting, f"`{line}` did not start:\n{said}")
            page = get("/")
            assets = re.findall(r'"(/static/[^"]+)"', page)
            require("<form" in page and assets, f"the first page is not ours:\n{page[:2000]}")
            require(all(map(get, assets)), "a static file is empty")
            require(json.loads(get("/api/v1/tiers"))[0] == "lite", "the API offers no lite")
            server.terminate()
            require(server.wait(TIMEOUT) == 0, f"`{line}` did not stop cleanly")
        finally:
            server.kill()
    print(f"served   {line}", flush=True)


def check_missing(user: User) -> dict[str, str]:
    """The message of each command."""
    with wave.open(str(user.folder / "call.wav"), "wb") as sound:
        sound.setparams((1, 2, 16000, 0, "NONE", ""))
        sound.writeframes(bytes(3200))
    any_extra = "from itogi.domain.extras import *; exit(any(map(is_installed, extras())))"
    user.run(f"python -c '{any_extra}'")
    user.run("""python -c 'from PIL import Image; Image.linear_gradient("L").save("scan.png")'""")
    messages = {}
    for line, code, words in MISSING:
        out, errors = user.run(line, code)
        said = [one for one in errors.splitlines() if not PROGRESS.fullmatch(one)]
        is_right = not out and len(said) == 1 and words in said[0]
        require(is_right, f"`{line}` should say {words!r} in one line, and said:\n{out}{errors}")
        messages[line] = said[0]
    return messages


def main() -> None:
    readmes = list(map(Path, sys.argv[1:])) or sorted(ROOT.glob("README*.md"))
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor() as pool:
        spare = Path(folder)
        user = install(build(spare), spare)
        user.online().run("itogi models pull lite")
        others = pool.submit(lambda: (check_server(user), check_missing(user))[1])
        check_readmes(user, readmes)
        # Last, as it changes the environment: the advice must work as it is printed.
        (advice,) = re.findall(r"`(.*)`", others.result()["itogi mcp"])
        user.online().run(advice)
        user.run("itogi mcp")
    print("The wheel works.")


if __name__ == "__main__":
    main()
