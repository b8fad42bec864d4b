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

TURNS, LINE = 300, 20_000
SAID = "Я пришлю отчёт к пятнице, а смету: не раньше 10:30 в среду. "
OPENINGS = ["", "[Анна 00:01] ", "WEBVTT\n\n00:01.0 --> 00:02.0\n", "name,text\nA,", "# T\n", "<p>"]
FILLERS = [SAID, "a", " ", "<", "[", "(", "1:", "*", '"', "&", "<v "]


def meeting(size: int) -> list[tuple[str, int, str]]:
    return [(("Анна", "Павел")[at % 2], at * 3, f"{SAID}{at}.") for at in range(size * TURNS)]


def seconds(content: str | bytes, path: Path, repeats: int) -> float:
    """The mean, so that both sizes are timed over stretches of the same length."""
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    gc.collect()
    started = time.process_time()
    for _ in range(repeats):
        with suppress(itogi.InputError):
            itogi.read(path)
    return (time.process_time() - started) / repeats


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
            path, short, long = Path(folder, "input"), make(1), make(10)
            rounds = [(seconds(short, path, 10), seconds(long, path, 1)) for _ in range(3)]
            small, large = map(min, zip(*rounds, strict=True))
            ratios[name] = large / small
            print(f"{name:<40} {small:.3f} s {large:.3f} s {ratios[name]:.1f}", flush=True)
    print(
        "Worst:", *(f"{name} {ratios[name]:.1f};" for name in sorted(ratios, key=ratios.get)[-3:])
    )


if __name__ == "__main__":
    main()
