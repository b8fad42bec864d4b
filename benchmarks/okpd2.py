"""How often the filed six-digit code is the first found, and among the first five.

python -m benchmarks.okpd2 PROCUREMENT_FOLDER [--tune]

Buyers' names are the benchmark. `--tune` takes every fourth of the sellers' names, which alone may
guide a change. Past pairs always come from other sources than the names that are looked up.
"""

import csv
import sys
from collections.abc import Sequence
from pathlib import Path

from itogi.app.models import Models
from itogi.app.references import References
from itogi.okpd2.classifier import CATEGORY, everyday_names
from itogi.okpd2.finder import Finder
from itogi.okpd2.tables import read_table
from itogi.readers.files import opened

Pair = dict[str, str]


def places(finder: Finder, pairs: Sequence[Pair]) -> list[int | None]:
    found = []
    for pair in pairs:
        codes = [one.code[:CATEGORY] for one in finder.find(pair["name"])]
        wanted = pair["code"][:CATEGORY]
        found.append(codes.index(wanted) if wanted in codes else None)
    return found


def report(name: str, by_source: dict[str, list[int | None]]) -> None:
    every = {"all": [one for some in by_source.values() for one in some], **by_source}
    figures = (
        f"{source} ({len(some)}) {some.count(0) / len(some):.3f}"
        f" / {1 - some.count(None) / len(some):.3f}"
        for source, some in every.items()
    )
    print(f"{name}: {'; '.join(figures)}", flush=True)


def main(folder: Path, is_tuning: bool) -> None:
    with (folder / "pairs.csv").open(encoding="utf-8") as file:
        pairs = list(csv.DictReader(file))
    sources: dict[str, list[Pair]] = {}
    for pair in pairs[:: 4 if is_tuning else 1]:
        if (pair["author"] == "buyer") != is_tuning:
            sources.setdefault(pair["source"], []).append(pair)
    references = References(Models())
    references.load({"table": str(folder / "okpd_table.tsv")})
    with opened(folder / "okpd2_notes.csv") as given:
        notes = read_table("notes", given)
    everyday = {"everyday": everyday_names()}
    ways = {"titles only": {}, "as shipped": everyday, "with notes": {**everyday, "notes": notes}}
    for name, more in ways.items():
        finder = references.finder_with(dict(more))
        report(name, {source: places(finder, some) for source, some in sources.items()})
    found = {}
    for source, some in sources.items():
        others = (one for one in pairs if one["source"] != source)
        past = [(one["code"], one["name"]) for one in others]
        found[source] = places(references.finder_with({**everyday, "pairs": past}), some)
    report("with past pairs", found)


if __name__ == "__main__":
    main(Path(sys.argv[1]), "--tune" in sys.argv)
