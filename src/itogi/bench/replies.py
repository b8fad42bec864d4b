"""One attempt's calls, with their raw replies, as lines of JSON."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from itogi.domain.calls import Call
from itogi.domain.errors import OutputError
from itogi.writers.files import write_atomically


class Replies:
    """It is also the attempt's only cache, so a resumed attempt repeats no finished call."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.calls: list[Call] = []
        if path.exists():
            for line in path.read_bytes().splitlines():
                with suppress(ValidationError):  # a kill can cut the last line short
                    self.calls.append(Call.model_validate_json(line))
            write_atomically(path, "".join(f"{call.model_dump_json()}\n" for call in self.calls))

    def add(self, call: Call) -> None:
        self.calls.append(call)
        try:
            with self._path.open("ab") as file:
                file.write(f"{call.model_dump_json()}\n".encode())
        except OSError as error:
            raise OutputError(
                f"Cannot write {self._path}: {error.strerror}", "Free some space and run again"
            ) from error

    def accepted_reply(self, key: str) -> dict[str, Any] | None:
        accepted = (call for call in reversed(self.calls) if call.stage == "accepted")
        return next((call.reply for call in accepted if call.key == key), None)
