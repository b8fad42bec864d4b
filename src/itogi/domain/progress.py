"""How long work tells of itself."""

from collections.abc import Callable

# A step's name, how many of its parts are done, and how many there are.
Progress = Callable[[str, int, int], None]


def unheard(step: str, done: int, total: int) -> None:
    """For work that nobody is watching."""
