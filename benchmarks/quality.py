"""Write minutes of labelled meetings, each with its own date, for a scorer to read.

python -m benchmarks.quality LABELLED_FOLDER MINUTES_FOLDER
"""

import json
import sys
from pathlib import Path

import itogi


def write_all(labelled: Path, minutes: Path) -> None:
    for transcript in sorted(labelled.glob("*.txt")):
        day = json.loads(transcript.with_suffix(".json").read_bytes())["date"]
        itogi.save(itogi.minutes(transcript, date=day), minutes / f"{transcript.stem}.json")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    write_all(Path(sys.argv[1]), Path(sys.argv[2]))
