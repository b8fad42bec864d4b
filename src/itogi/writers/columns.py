"""Tables for a terminal."""

from collections.abc import Sequence


def in_columns(rows: Sequence[Sequence[object]]) -> str:
    """Plain columns that never wrap, so that a script can read them."""
    widths = [max(len(str(cell)) for cell in column) for column in zip(*rows, strict=True)]
    padded = (zip(row, widths, strict=True) for row in rows)
    return "\n".join(
        "  ".join(f"{cell!s:<{size}}" for cell, size in row).rstrip() for row in padded
    )
