"""Recall of QMSum's relevant spans: BM25, vectors, and the two fused.

python -m benchmarks.search QMSUM_FOLDER
python -m benchmarks.search QMSUM_FOLDER --as-text NAME > meeting.txt

Recall is the share of a query's relevant words that lie in the ten passages found.
"""

import json
import sys
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from itogi.app.memo import FileMemo
from itogi.app.models import Models
from itogi.app.searching import open_searcher
from itogi.domain.source import Segment, Source
from itogi.search.index import WORDS_WEIGHT, Tuning
from itogi.search.library import Library, Searcher
from itogi.search.passages import Text

TOP = 10
WAYS = {"BM25": 1.0, "vectors": 0.0, "hybrid": WORDS_WEIGHT}


def source_of(meeting: dict) -> Source:
    turns = enumerate(meeting["meeting_transcripts"])
    segments = [Segment(id=at, speaker=one["speaker"], text=one["content"]) for at, one in turns]
    return Source(language="en", segments=tuple(segments))


def recalls(path: Path, searcher: Searcher, ways: dict[str, float]) -> dict[str, list[float]]:
    meeting = json.loads(path.read_bytes())
    text, found = Text(source_of(meeting), str(path), FileMemo(Models())), {}
    pieces = [(at, piece) for at, said in enumerate(text.sentences) for piece in said.pieces]
    for name, weight in ways.items():
        # A lone side's scores are on another scale, so the threshold would cut it unfairly.
        tuning = Tuning(words_weight=weight, threshold=Tuning.threshold * (0 < weight < 1))
        library, found[name] = Library([text], replace(searcher, tuning=tuning)), []
        for query in meeting["specific_query_list"]:
            spans = [range(int(a), int(b) + 1) for a, b in query["relevant_text_span"]]
            got = {at for one in library.passages(query["query"], TOP) for at in one.sentences}
            relevant = [
                (at in got, len(piece.text.split()))
                for at, piece in pieces
                if any(piece.segment.id in span for span in spans)
            ]
            if whole := sum(words for _, words in relevant):
                found[name].append(sum(words for is_got, words in relevant if is_got) / whole)
    return found


def main(folder: Path, ways: dict[str, float] = WAYS) -> None:
    with Models() as models, open_searcher(models) as searcher:
        measured = [recalls(path, searcher, ways) for path in sorted(folder.glob("*.json"))]
    for half, some in (("tuning", measured[::2]), ("other", measured[1::2]), ("all", measured)):
        means = {name: [value for one in some for value in one[name]] for name in ways}
        figures = ", ".join(f"{name} {fmean(values):.3f}" for name, values in means.items())
        print(f"{half}: {len(some)} meetings, {len(next(iter(means.values())))} queries; {figures}")


if __name__ == "__main__":
    if "--as-text" in sys.argv:
        chosen = json.loads(Path(sys.argv[1], f"{sys.argv[3]}.json").read_bytes())
        print("\n".join(f"{one.speaker}: {one.text}" for one in source_of(chosen).segments))
    else:
        main(Path(sys.argv[1]))
