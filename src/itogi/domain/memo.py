"""A place for work that is slow to do again."""

from typing import Protocol


class Memo(Protocol):
    """A key is any JSON value that holds all that the work depends on."""

    def get(self, key: object) -> bytes | None: ...

    def put(self, key: object, data: bytes) -> None: ...
