"""Real meetings in the native format, beside our labels of them, for `benchmarks.quality`.

python -m benchmarks.real DATA_FOLDER OUT        into OUT/tune and OUT/report
"""

import json
import re
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

import itogi

LABELS = Path(__file__).with_name("real")
SOURCES = {
    "tune": [
        "exports/zoom/cloud_ethereum_rpc.vtt",
        "exports/teams/copied_powershell_2026-01.md",
        "exports/meet/polygon_ppgc18.md",
        "exports/meet/podman_gemini_2025.txt",
    ],
    "report": [
        f"qmsum/{name}.json" for name in "Bed002 Bed010 Bmr012 Bmr026 Bro011 Bro022".split()
    ],
}
# QMSum's notes of noises, and the spaces that its tokeniser left.
NOT_SAID = re.compile(r" ?\{\w+\}| (?=[,.?!]|n't|'[a-z])")


def turns(path: Path) -> Iterator[tuple[str | None, str]]:
    if path.parent.name != "qmsum":
        yield from ((one.speaker, one.text) for one in itogi.read(path).segments)
        return
    for turn in json.loads(path.read_bytes())["meeting_transcripts"]:
        if text := NOT_SAID.sub("", turn["content"]).replace(" - ", "-").strip():
            yield turn["speaker"], text


def write_all(data: Path, out: Path) -> None:
    for half, names in SOURCES.items():
        (folder := out / half).mkdir(parents=True, exist_ok=True)
        for path in (data / name for name in names):
            lines = (f"[{speaker} 00:00] {text}\n" for speaker, text in turns(path))
            (folder / f"{path.stem}.txt").write_text("".join(lines), "utf-8")
            shutil.copy(LABELS / f"{path.stem}.json", folder)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    write_all(Path(sys.argv[1]), Path(sys.argv[2]))
