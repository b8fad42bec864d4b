"""The time to read ten times the input, as a ratio, for each layout and for hostile lines.

python -m benchmarks.reading
"""

import gc
import logging
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import itogi
from tests.readers.layouts import LAYOUTS
from tests.readers.papers import pdf_of

TURNS, LINE = 400, 200_000
SAID = "Я пришлю отчёт к пятнице, а смету: не раньше 10:30 в среду. "
OPENINGS = ["", "[Анна 00:01] ", "WEBVTT\n\n00:01.0 --> 00:02.0\n", "name,text\nA,", "# T\n", "<p>"]
FILLERS = [SAID, "a", " ", "<", "[", "(", "1:", "*", '"', "&", "<v "]


def meeting(size: int) -> list[tuple[str, int, str]]:
    return [(("Анна", "Павел")[at % 2], at * 3, f"{SAID}{at}.") for at in range(size * TURNS)]


def seconds(content: str | bytes, path: Path) -> float:
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    times = []
    for _ in range(3):
        gc.collect()
        started = time.process_time()
        with suppress(itogi.InputError):
            itogi.read(path)
        times.append(time.process_time() - started)
    return min(times)


def main() -> None:
    logging.disable()
    gc.set_threshold(200_000)  # as the command does
    cases = {name: lambda size, one=one: one.write(meeting(size)) for name, one in LAYOUTS.items()}
    cases["pdf"] = lambda size: pdf_of(*[["A line of the page, and then some."] * 40] * 20 * size)
    for opening in OPENINGS:
        for filler in FILLERS:
            cases[f"one line {opening[:8]!r} {filler[:4]!r}"] = lambda size, a=opening, b=filler: (
                f"{a}x{b * (size * LINE // len(b))}x"
            )
    ratios = {}
    with tempfile.TemporaryDirectory() as folder:
        for name, make in cases.items():
            small, large = (seconds(make(size), Path(folder, "input")) for size in (1, 10))
            ratios[name] = large / small
            print(f"{name:<40} {small:.3f} s {large:.3f} s {ratios[name]:.1f}", flush=True)
    print(
        "Worst:", *(f"{name} {ratios[name]:.1f};" for name in sorted(ratios, key=ratios.get)[-3:])
    )


if __name__ == "__main__":
    main()
