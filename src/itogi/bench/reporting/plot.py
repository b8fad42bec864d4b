"""Quality against time, laid out for the page's drawing and for plain text."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from itogi.bench.reporting.report import Row

TEXT_WIDTH, TEXT_HEIGHT = 60, 10
MARKS = "123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"
SHORTEST_TIME = 0.01


@dataclass(frozen=True)
class Point:
    """`across` and `up` run from 0 to 1. `is_partial`: some of its summaries failed the gate."""

    mark: str
    name: str
    across: float
    up: float
    is_partial: bool


@dataclass(frozen=True)
class Plot:
    """Time is on a log scale, with a tick at each power of ten."""

    points: list[Point]
    ticks: list[tuple[float, str]]


def plot_of(rows: Sequence[Row]) -> Plot | None:
    placed = [
        (row, math.log10(max(row.median_seconds, SHORTEST_TIME)), row.quality)
        for row in rows
        if row.median_seconds is not None and row.quality is not None
    ]
    if not placed:
        return None
    first = math.floor(min(time for _, time, _ in placed))
    span = math.floor(max(time for _, time, _ in placed)) + 1 - first
    points = [
        Point(mark, row.name, (time - first) / span, up, row.funnel.complete < row.funnel.attempted)
        for mark, (row, time, up) in zip(MARKS, placed, strict=False)
    ]
    return Plot(points, [(step / span, f"{10 ** (first + step):g} s") for step in range(span + 1)])


def drawn_in_text(plot: Plot) -> str:
    grid = [[" "] * (TEXT_WIDTH + len(plot.points) + 1) for _ in range(TEXT_HEIGHT + 1)]
    for point in plot.points:
        line = grid[round((1 - point.up) * TEXT_HEIGHT)]
        line[line.index(" ", round(point.across * TEXT_WIDTH))] = point.mark
    axis = ""
    for place, label in plot.ticks:
        axis = axis.ljust(round(place * TEXT_WIDTH)) + label
    lines = [
        f"{1 - at / TEXT_HEIGHT:.1f} |{''.join(line)}".rstrip() for at, line in enumerate(grid)
    ]
    legend = (
        f"{one.mark} {one.name}{' (not all complete)' * one.is_partial}" for one in plot.points
    )
    return "\n".join([*lines, f"    +{'-' * (TEXT_WIDTH + 1)}", f"     {axis}", "", *legend])
