"""Focused `ledger` beside `map-reduce` and `lite`, with one local model, on labelled meetings.

python -m benchmarks.strategies MODEL.gguf OUT TRANSCRIPT... [--only NAME...]

Each run is the whole command in a fresh process with an empty store, so its time includes
starting llama.cpp. OUT gets the labels in `labelled/`, and a folder of minutes for each way of
working, for a scorer to read.
"""

import argparse
import json
import os
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import itogi
from itogi.language.sentences import split_sentences
from itogi.language.talk import analyze
from itogi.minutes.reading.rewording import is_rough
from itogi.store.database import FILE

WAYS = {
    "lite": ["--tier", "lite"],
    "ledger": ["--tier", "min", "--reading", "focused"],
    "map-reduce": ["--tier", "min", "--strategy", "map-reduce"],
}
# A shorter piece, such as "Okay.", is in some passage by chance.
TELLING_WORDS = 3
OUTCOMES = ("task", "decision")


def run(way: str, transcript: Path, model: Path, out: Path) -> None:
    home, target = out / "stores" / way / transcript.stem, out / way / f"{transcript.stem}.json"
    shutil.rmtree(home, ignore_errors=True)
    day = labels_of(transcript)["date"]
    command = [sys.executable, "-m", "itogi", "minutes", transcript, "-o", target, *WAYS[way]]
    settings = {"ITOGI_HOME": str(home), "ITOGI_TIERS__MIN__GGUF": str(model), "ITOGI_PORTS": "[]"}
    started = time.perf_counter()
    done = subprocess.run([*command, *(["--date", day] if day else [])], env=os.environ | settings)
    if done.returncode not in (0, 3):
        sys.exit(f"{way} failed on {transcript}")
    target.with_suffix(".seconds").write_text(f"{time.perf_counter() - started:.1f}")


def labels_of(transcript: Path) -> dict:
    return json.loads(transcript.with_suffix(".json").read_bytes())


def shown_to_model(transcript: Path, store: Path) -> set[int]:
    """The segments of the passages that were put to the model as a task or decision."""
    with closing(sqlite3.connect(store)) as database:
        requests = database.execute("SELECT request FROM calls WHERE task IN ('real', 'word')")
        asked = [json.loads(request)["messages"][-1]["content"] for (request,) in requests]
    shown = " ".join(
        passage
        for passage, _, question in (text.rpartition("</talk>") for text in asked)
        if question.strip().startswith(("Is ", "Draft task", "Draft decision"))
    )
    source = itogi.read(transcript)
    return {
        piece.segment.id
        for sentence in split_sentences(source.segments, source.language)
        if len(sentence.text.split()) >= TELLING_WORDS and sentence.text in shown
        for piece in sentence.pieces
    }


def report_coverage(transcripts: list[Path], documents: list[itogi.Document], out: Path) -> None:
    """A passage that the spotter is sure of, and that reads well, is kept without a call."""
    labelled = shown = covered = 0
    for transcript, document in zip(transcripts, documents, strict=True):
        seen = shown_to_model(transcript, out / "stores" / "ledger" / transcript.stem / FILE)
        outcomes = [item for item in document.items if item.kind in OUTCOMES]
        kept = {quote.segment for item in outcomes for quote in item.evidence}
        labels = [one for one in labels_of(transcript)["items"] if one["kind"] in OUTCOMES]
        labelled += len(labels)
        shown += sum(not seen.isdisjoint(label["segments"]) for label in labels)
        covered += sum(not (seen | kept).isdisjoint(label["segments"]) for label in labels)
    print(f"  passages cover {covered} of {labelled} tasks and decisions; the model saw {shown}")


def reads_roughly(text: str) -> bool:
    said = itogi.Source(language="en", segments=[itogi.Segment(id=0, text=text)])
    return any(is_rough(line, "en") for line in analyze(said).lines)


def report(way: str, transcripts: list[Path], out: Path) -> None:
    paths = [out / way / f"{transcript.stem}.json" for transcript in transcripts]
    documents = [itogi.Document.model_validate_json(path.read_bytes()) for path in paths]
    seconds = [float(path.with_suffix(".seconds").read_text()) for path in paths]
    runs = [document.run for document in documents]
    shown = [
        item.text
        for document in documents
        for item in document.items
        if item.status == "open" and item.kind in ("task", "decision", "point")
    ]
    rough = list(map(reads_roughly, shown))
    print(
        f"{way}: {sum(seconds):.0f} s {seconds}, {sum(run.calls for run in runs)} calls, "
        f"{sum(run.prompt_tokens for run in runs)} + {sum(run.completion_tokens for run in runs)} "
        f"tokens, {sum(document.complete for document in documents)} of {len(runs)} complete, "
        f"{sum(run.ungrounded for run in runs)} ungrounded, {sum(rough)} of {len(rough)} rough"
    )
    if way == "ledger":
        report_coverage(transcripts, documents, out)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("transcripts", type=Path, nargs="+")
    parser.add_argument("--only", nargs="+", choices=WAYS, default=list(WAYS))
    given = parser.parse_args()
    (given.out / "labelled").mkdir(parents=True, exist_ok=True)
    for transcript in given.transcripts:
        for path in (transcript, transcript.with_suffix(".json")):
            shutil.copyfile(path, given.out / "labelled" / path.name)
        for way in given.only:
            run(way, transcript, given.model, given.out)
    for way in given.only:
        report(way, given.transcripts, given.out)


if __name__ == "__main__":
    main()
