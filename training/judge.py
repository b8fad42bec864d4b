"""Calibrate the embedded judge, and measure it on swapped owners, figures and deadlines.

python -m training.judge DIASUMFACT.jsonl

It learns from the tuning half of that file, and from the meetings of claims/tune. The ledger never
trained on those, so the judge learns how far it can really be trusted.
"""

import csv
import json
import random
import re
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import get_args

import numpy as np

from itogi.app.checks import witness_of
from itogi.app.inputs import Inputs
from itogi.app.models import Models
from itogi.bench.accuracy import SHIPPED, Record, measure
from itogi.bench.files import store
from itogi.bench.judges import judge_of
from itogi.bench.labelled_claims import read_claims
from itogi.bench.meetings import Meeting, find_meetings
from itogi.checking.embedded import BIAS, CALIBRATION, inquire, load_calibration, parts_of
from itogi.checking.inquiry import Part
from itogi.checking.layout import parse_summary
from itogi.checking.pipeline import check_embedded
from itogi.checking.splitting import split_claims
from itogi.checking.witness import Witness
from itogi.domain.check import Flaw
from itogi.domain.source import Language
from itogi.language.polarity import negations
from itogi.language.words import split_words
from itogi.readers.any_file import source_in
from training.datasets import HELD_OUT, written_meetings
from training.export import export

CLAIMS = Path(__file__).with_name("claims")
SWAPS = ("owner", "figure", "deadline")
FIGURE = re.compile(r"\d+(?:[., ]\d+)*")
NOTS = ("not", "не")
TASK_FORMS = {
    "en": ("{owner}: {text} {due}", "Task: {text}. Owner: {owner}. Due: {due}"),
    "ru": ("{owner}: {text} {due}", "{text} — {owner}, {due}"),
}
BLAMED = {
    "owner": ["person"],
    "figure": ["figure"],
    "deadline": ["deadline"],
    "closed": ["state"],
    "flipped": ["negation"],
    # These keep a true claim's words, so blaming the subject would only teach it to doubt all.
    "other": ["negation", "state"],
    "elsewhere": ["subject"],
}
# With so few examples, each sign may count only in the direction that makes sense.
FREE = (BIAS, "risky", "speaker", "mention")
DOUBTS = ("negation", "state")
AGAINST = {
    "absent", "another item's", "another takes it", "another's words", "corrected", "declines",
    "everybody", "item differs", "left out", "lost names", "moved later", "new cause",
    "other hour", "others' pairs", "rival at the best", "rival nearer", "unseen words",
}  # fmt: skip
# The judge goes by the weakest part alone. This much less benefit of the doubt, in log-odds, put
# the best cut between true and false at one half, in cross-validation over the tuning meetings.
STRICTNESS = 0.4
STEPS, RATE, DECAY = 3000, 0.05, 2e-4


@dataclass(frozen=True)
class Example:
    """Each `group` weighs the same in training, half of it true and half false."""

    group: str
    witness: Witness
    text: str
    label: str


@cache
def meetings() -> dict[str, Meeting]:
    folder = Path(tempfile.mkdtemp())
    for one in written_meetings():
        if one.domain in HELD_OUT:
            export(one, folder)
    return {one.name: one for one in [*find_meetings([folder]), *find_meetings([])]}


@cache
def witness(name: str) -> Witness:
    return witness_of(meetings()[name].read(Inputs(Models())))


@cache
def witness_in(text: str) -> Witness:
    return witness_of(source_in(text))


def written(half: str) -> Iterator[Example]:
    for path in sorted((CLAIMS / half).glob("*.tsv")):
        rows = csv.DictReader(
            path.read_text("utf-8").splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE
        )
        for row in rows:
            yield Example(path.stem, witness(row["meeting"]), row["claim"], row["label"])


def from_labels() -> Iterator[Example]:
    """Each label as a claim; then with a detail from another item, or against another meeting."""
    chance = random.Random(0)
    listed = "".join(path.read_text("utf-8") for path in (CLAIMS / "tune").glob("*.tsv"))
    names = [name for name in meetings() if f"\n{name}\t" in listed]
    for name in names:
        own, labels = witness(name), meetings()[name].labels()
        language = own.language
        siblings = [one for one in names if witness(one).language == language and one != name]
        assert labels
        dues = sorted({one.due_said.lower() for one in labels.items if one.due})
        figures = {figure for one in labels.items for figure in FIGURE.findall(one.text)}
        for label in labels.items:
            yield Example("labels", own, label.text, "true")
            if chance.random() < 0.5:
                yield Example("labels", witness(chance.choice(siblings)), label.text, "elsewhere")
            if label.kind == "decision" and (opposite := flipped(label.text, language)):
                yield Example("labels", own, opposite, "flipped")
            written_here = set(FIGURE.findall(label.text))
            if label.kind == "fact" and written_here and figures - written_here:
                other = chance.choice(sorted(figures - written_here))
                yield Example("labels", own, FIGURE.sub(other, label.text, count=1), "figure")
            if not label.owner or not label.due:
                continue
            form = chance.choice(TASK_FORMS[language]).format
            true = {"text": label.text, "owner": label.owner, "due": label.due_said}
            same = {one.due_said.lower() for one in labels.items if one.due == label.due}
            owner = chance.choice([one for one in own.source.speakers if one != label.owner])
            yield Example("labels", own, form(**true), "true")
            yield Example("labels", own, form(**true | {"owner": owner}), "owner")
            if others := [one for one in dues if one not in same]:
                due = chance.choice(others)
                yield Example("labels", own, form(**true | {"due": due}), "deadline")
        for trap in labels.traps:
            if trap.text and trap.trap != "already_done":
                yield Example("labels", own, trap.text, "closed")


def flipped(text: str, language: Language) -> str | None:
    words = split_words(text)
    if (at := next(negations(words, language), None)) is not None:
        return text[: words[at].start] + text[words[at].end :] if words[at].form in NOTS else None
    for word in words:
        if word.form in ("will", "is", "are"):
            return f"{text[: word.end]} not{text[word.end :]}"
        if word.tags & {"VERB", "INFN"}:
            return f"{text[: word.start]}не {text[word.start :]}"
    return None


def judged_by_people(path: Path) -> Iterator[Example]:
    for one in read_claims(path, "tune"):
        yield Example(
            "people", witness_in(one.source), one.text, "true" if one.is_true else "false"
        )


def parts_in(example: Example) -> list[Part]:
    claims = split_claims(parse_summary(example.text).body, example.witness.record)
    parts = (part for claim in claims for part in parts_of(inquire(claim, example.witness)))
    return [part for part in parts if part.is_checkable]


def lessons(
    examples: list[Example], parts: list[list[Part]]
) -> Iterator[tuple[tuple[str, bool], list[Part]]]:
    """Where it is known what makes a claim false, its other parts are not blamed."""
    for one, own in zip(examples, parts, strict=True):
        is_true = one.label == "true"
        if is_true or not any(part.is_refuted for part in own):
            blamed = BLAMED.get(one.label, get_args(Flaw))
            if kept := [part for part in own if part.flaw in blamed and not part.is_refuted]:
                yield (one.group, is_true), kept


def fit(examples: list[Example], parts: list[list[Part]]) -> dict[str, dict[str, float]]:
    """The likeliest weights, where a claim is true only if each of its parts is."""
    classes, taught = zip(*lessons(examples, parts), strict=True)
    flat = [(row, part) for row, some in enumerate(taught) for part in some]
    names = sorted({(part.flaw, name) for _, part in flat for name in (BIAS, *part.signs)})
    signs = np.array(
        [
            [(part.signs | {BIAS: 1}).get(name, 0) * (flaw == part.flaw) for flaw, name in names]
            for _, part in flat
        ],
        float,
    )
    rows = np.array([row for row, _ in flat])
    truth = np.array([is_true for _, is_true in classes])
    counts = Counter((one.group, one.label == "true") for one in examples)
    shares = np.array([1 / counts[one] / len(counts) for one in classes])
    leaning = np.array(
        [
            0
            if name in FREE
            else -1
            if name.rpartition(": ")[2] in AGAINST or flaw in DOUBTS
            else 1
            for flaw, name in names
        ]
    )
    is_bias = np.array([name == BIAS for _, name in names])
    weights, speed, spread = 2.0 * is_bias, 0.0, 0.0
    for _ in range(STEPS):  # Adam
        chances = 1 / (1 + np.exp(-signs @ weights))
        whole = np.exp(np.bincount(rows, np.log(chances))).clip(1e-9, 1 - 1e-9)
        pull = shares * np.where(truth, 1, -whole / (1 - whole))
        slope = signs.T @ (pull[rows] * (1 - chances)) - DECAY * weights * ~is_bias
        speed, spread = 0.9 * speed + 0.1 * slope, 0.99 * spread + 0.01 * slope**2
        weights += RATE * speed / (np.sqrt(spread) + 1e-4)
        weights[weights * leaning < 0] = 0
    weights -= STRICTNESS * is_bias
    fitted: dict[str, dict[str, float]] = {flaw: {} for flaw in get_args(Flaw)}
    for (flaw, name), weight in zip(names, weights, strict=True):
        fitted[flaw][name] = round(float(weight), 3)
    return fitted


def report(examples: list[Example]) -> None:
    right = defaultdict(list)
    for one in examples:
        claims = check_embedded(parse_summary(one.text), one.witness).claims
        is_passed = all(claim.supported for claim in claims)
        right[one.group, one.label].append(is_passed == (one.label == "true"))
    for group in sorted({group for group, _ in right}):
        swapped = [one for label in SWAPS for one in right[group, label]]
        balanced = (np.mean(right[group, "true"]) + np.mean(swapped)) / 2
        counts = (
            f"{label} {sum(right[group, label])}/{len(right[group, label])}"
            for label in ("true", *SWAPS, "other")
        )
        print(f"{group}: balanced accuracy {balanced:.3f}; right: {', '.join(counts)}")


def main(people: Path) -> None:
    examples = [*written("tune"), *from_labels(), *judged_by_people(people)]
    weights = fit(examples, list(map(parts_in, examples)))
    CALIBRATION.write_text(json.dumps({"weights": weights}, indent=1) + "\n", "utf-8")
    load_calibration.cache_clear()
    report(list(written("report")))
    with Models("lite") as models:
        accuracy = measure(models, people)
    store(SHIPPED, Record(judge=judge_of(models).id, sets=(accuracy,)))
    print(accuracy)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
