"""The measures that need no judge, each as a part and its whole."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from types import SimpleNamespace
from typing import Any

from itogi.bench.labels import Labels
from itogi.bench.scoring.items import Stated, matched
from itogi.bench.scoring.score import Finding
from itogi.checking.assertion import assertion_of
from itogi.checking.layout import Summary
from itogi.checking.witness import Witness
from itogi.grounding.claims import claims_of
from itogi.language.words import fold, fold_phrase, split_words
from itogi.minutes.labels import LEDGER_KINDS
from itogi.writers.captions import SECTIONS

Counts = dict[str, tuple[float, float]]


def against_source(summary: Summary, witness: Witness) -> Counts:
    figures, names = [], []
    for entry in summary.body:
        claim = assertion_of(entry, witness.record, witness.today)
        everyone = claims_of(witness.record.analysed(entry.whole), witness.language)
        figures += [any(map(one.is_in, witness.lines)) for one in claim.figures]
        names += [
            any(map(one.is_in, witness.lines)) for one in everyone if one.kind in ("person", "name")
        ]
    return {
        "format": (summary.sections == list(SECTIONS), 1),
        "figures found": (sum(figures), len(figures)),
        "names found": (sum(names), len(names)),
    }


def against_labels(items: Sequence[Stated], labels: Labels) -> Counts:
    kinds = {one.kind for one in labels.items}.union(labels.exhaustive).intersection(LEDGER_KINDS)
    wanted = [one for one in labels.items if one.kind in kinds]
    pairs = matched(wanted, items)
    owned = [(label, item) for label, item in pairs if "owner" in label.model_fields_set]
    dated = [label.due == item.due for label, item in pairs if label.due]
    sprung = [
        any(one.kind == trap.must_not_be and one.segments & set(trap.segments) for one in items)
        for trap in labels.traps
    ]
    return {
        "item recall": (len(pairs), len(wanted)),
        "item precision": (len(pairs), sum(one.kind in kinds for one in items)),
        "owners right": (sum(is_same_owner(a.owner, b.owner) for a, b in owned), len(owned)),
        "deadlines right": (sum(dated), len(dated)),
        "traps avoided": (sprung.count(False), len(sprung)),
    } | rouge(" ".join(one.text for one in labels.items), " ".join(one.text for one in items))


def is_same_owner(labelled: str | None, written: str | None) -> bool:
    return fold_phrase(labelled or "") == fold_phrase(written or "")


def rouge(reference: str, written: str) -> Counts:
    scores = _scorer().score(reference, written)
    return {f"ROUGE-{name[5:]}": (one.fmeasure, 1) for name, one in scores.items()}


@cache
def _scorer() -> Any:  # noqa: ANN401
    """With our stems: the library's own tokenizer drops Cyrillic."""
    from rouge_score.rouge_scorer import RougeScorer

    def stems(text: str) -> list[str]:
        return [word.stem for word in split_words(text) if not word.is_mark]

    return RougeScorer(["rouge1", "rouge2", "rougeL"], tokenizer=SimpleNamespace(tokenize=stems))


def forbidden_in(text: str, labels: Labels) -> Iterator[Finding]:
    for rule in labels.forbidden:
        for line in text.splitlines():
            if _holds(line, rule.any) and not _holds(line, rule.unless):
                yield Finding(kind=rule.trap, text=line.replace("**", "").strip("- "))
                break


def _holds(line: str, phrases: Sequence[str]) -> bool:
    """From the start of a word. A figure must be whole: 14 is not in 140, 2.14 or 03:14."""
    plain = " ".join(fold(line).replace("\\", "").split())
    return any(
        re.search(
            rf"(?<!\w)(?<!\d[.,:-]){re.escape(fold(one))}(?:(?<!\d)|(?![.,:]?\d))",
            plain,
        )
        for one in phrases
    )
