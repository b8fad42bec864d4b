"""The tree of codes."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from itogi.domain.spec import Subject

CATEGORY = len("26.20.11")
EVERYDAY = Path(__file__).with_name("everyday")
# Buildings, books, software and flats are bought as things, though they stand among the services.
GOODS_AMONG_SERVICES = ("35.11", "35.2", "35.30.11", "36.00.1", "41.20.1", "58", "59.11.2", "68.1")


@dataclass(frozen=True)
class Classifier:
    titles: Mapping[str, str]

    def parents(self, code: str) -> list[str]:
        """From the class down."""
        prefixes = [code[:size] for size in (2, 4, 5, 7, CATEGORY)]
        if len(code) == len("26.20.11.111"):
            prefixes.append(f"{code[:-1]}0")
        return [one for one in dict.fromkeys(prefixes) if one != code and one in self.titles]

    def nearest(self, code: str) -> str | None:
        """A code of another edition may be gone, while its category stands."""
        known = [*self.parents(code), code] if code in self.titles else self.parents(code)
        return known[-1] if known and len(known[-1]) >= CATEGORY else None


def subject_of(code: str, title: str) -> Subject:
    if title.startswith("Работы") or (code[:2] in ("41", "42", "43") and code[:7] != "41.20.1"):
        return "works"
    is_thing = code < "33" or code.startswith(GOODS_AMONG_SERVICES)
    return "goods" if is_thing and not title.startswith("Услуги") else "services"


@cache
def everyday_names() -> list[tuple[str, str]]:
    """Model-written: what buyers call the things that the titles describe."""

    def rows() -> Iterator[tuple[str, str]]:
        for path in sorted(EVERYDAY.glob("*.tsv")):
            for line in path.read_text("utf-8").splitlines():
                code, _, names = line.partition("\t")
                yield from ((code, name.strip()) for name in names.split(";") if name.strip())

    return list(rows())
