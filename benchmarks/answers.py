"""How often `ask`, on tier lite, quotes the answer, and how often it rightly says there is none.

python -m benchmarks.answers benchmarks/questions/report.tsv FOLDER...

The questions are model-written. Their files are looked for in the folders and the bundled corpus.
"""

import csv
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import itogi
from itogi.bench.meetings import CORPUS
from itogi.language.words import fold_phrase


def questions(table: Path, folders: list[Path]) -> Iterator[tuple[Path, str, list[str]]]:
    lines = table.read_text("utf-8").splitlines()
    for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE):
        path = next(path for folder in (CORPUS, *folders) for path in folder.rglob(row["file"]))
        yield path, row["question"], list(filter(None, (row["answer"] or "").split("|")))


def outcome(document: itogi.Document, answers: list[str]) -> str:
    quoted = fold_phrase(" ".join(one.quote for item in document.items for one in item.evidence))
    if not document.items:
        return "said that it does not tell"
    return "quoted it" if any(fold_phrase(one) in quoted for one in answers) else "quoted otherwise"


if __name__ == "__main__":
    counts: Counter[tuple[bool, str]] = Counter()
    for path, question, answers in questions(Path(sys.argv[1]), list(map(Path, sys.argv[2:]))):
        counts[bool(answers), outcome(itogi.ask(question, path, tier="lite"), answers)] += 1
    for (has_answer, what), count in sorted(counts.items(), reverse=True):
        print(f"{'With an' if has_answer else 'With no'} answer, {what}: {count}")
