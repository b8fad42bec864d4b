"""Proposed links against model-labelled ones: python -m benchmarks.followups tune|report [-v].

The earlier meeting's items are those that `lite` finds, so what it misses counts as missed.
"""

import datetime
import json
import sys
from collections import Counter
from pathlib import Path

from itogi.app.wiring import load_encoder
from itogi.domain.source import Source
from itogi.followups.finder import FollowupFinder
from itogi.minutes.pipeline import write_minutes
from itogi.readers.any_file import source_in


def meeting(lines: list[str], date: str) -> Source:
    source = source_in("\n".join(lines))
    return source.model_copy(update={"date": datetime.date.fromisoformat(date)})


def main(half: str, is_verbose: bool) -> None:
    counts: Counter[str] = Counter()
    encoder = load_encoder()
    for line in (Path(__file__).with_name("series") / f"{half}.jsonl").read_text().splitlines():
        pair = json.loads(line)
        earlier, later = (meeting(pair[one], pair[f"{one}_date"]) for one in ("earlier", "later"))
        items = [
            one
            for one in write_minutes(earlier, encoder).items
            if one.kind in ("task", "question") and one.status == "open"
        ]
        waiting, faults = list(pair["links"]), []
        counts["labelled"] += len(waiting)
        for item, found in zip(items, FollowupFinder(later, encoder).find(items), strict=True):
            if not found:
                continue
            counts["proposed"] += 1
            for link in waiting:
                if (
                    link["relation"] == found.relation
                    and {one.segment for one in item.evidence} & {*link["earlier"]}
                    and {one.segment for one in found.evidence} & {*link["later"]}
                ):
                    waiting.remove(link)
                    counts["right"] += 1
                    counts["moves"] += bool(found.due)
                    if found.due and str(found.due.date) == link["date"]:
                        counts["moves with the right date"] += 1
                    elif found.due:
                        faults.append(f"DATE {link['date']}: {found.due}")
                    break
            else:
                quotes = [one.quote for one in found.evidence]
                faults.append(f"WRONG {found.relation}: {item.text} <- {quotes}")
        for link in waiting:
            own = [one.text for one in items if one.evidence[0].segment in link["earlier"]]
            faults.append(
                f"MISSED {link['relation']}: {own} <- {[pair['later'][at] for at in link['later']]}"
            )
        if is_verbose and faults:
            print(*faults, sep="\n")
    print(dict(counts))


if __name__ == "__main__":
    main(sys.argv[1], "-v" in sys.argv)
