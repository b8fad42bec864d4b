"""Time `itogi minutes` against a bare encoder pass, and against ten times the text.

python -m benchmarks.speed [TRANSCRIPT]

The transcript, in the native format, should be about an hour long; with none, one is put together
from the corpus. Every run is a fresh process. The runs alternate, and medians are compared.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from training.datasets import written_meetings

REPEATS = 3
WORDS_IN_AN_HOUR = 8000
BARE_PASS = """
import sys
from itogi.app.wiring import load_encoder
lines = open(sys.argv[1], encoding="utf-8").read().splitlines()
load_encoder().encode([line.partition("] ")[2] for line in lines])
"""


def an_hour() -> str:
    lines, words = [], 0
    for meeting in written_meetings():
        for turn in meeting.turns:
            if meeting.name.startswith("ru") and words < WORDS_IN_AN_HOUR:
                lines.append(f"[{turn.speaker} {words * 60 // WORDS_IN_AN_HOUR}:00] {turn.text}\n")
                words += len(turn.text.split())
    return "".join(lines)


def measure(*arguments: str | Path) -> tuple[float, float]:
    """Seconds, and peak memory in MB."""
    started = time.perf_counter()
    process = subprocess.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{arguments} failed")
    return time.perf_counter() - started, usage.ru_maxrss / 2 ** (
        20 if sys.platform == "darwin" else 10
    )


def main() -> None:
    text = Path(sys.argv[1]).read_text("utf-8") if len(sys.argv) > 1 else an_hour()
    with tempfile.TemporaryDirectory() as folder:
        hour, ten_hours = Path(folder, "hour.txt"), Path(folder, "ten.txt")
        hour.write_text(text, "utf-8")
        ten_hours.write_text("\n".join([text] * 10), "utf-8")
        commands = {
            "bare encoder pass": ("-c", BARE_PASS, hour),
            "minutes": ("-m", "itogi", "minutes", hour),
            "minutes, ten times the text": ("-m", "itogi", "minutes", ten_hours),
        }
        measure(*commands["minutes"])  # fetches the encoder and warms the disk cache
        rounds = [[measure(*command) for command in commands.values()] for _ in range(REPEATS)]
    medians = []
    for name, runs in zip(commands, zip(*rounds, strict=True), strict=True):
        medians.append(statistics.median(seconds for seconds, _ in runs))
        print(f"{name}: {medians[-1]:.1f} s, {max(memory for _, memory in runs):.0f} MB")
    print(f"minutes / bare pass: {medians[1] / medians[0]:.2f} (limit 2)")
    print(f"ten times the text: {medians[2] / medians[1]:.2f} (limit 12)")


if __name__ == "__main__":
    main()
