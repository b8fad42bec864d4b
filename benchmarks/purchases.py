"""What tier lite takes from purchase requests and meetings, which are model-written and -labelled.

python -m benchmarks.purchases benchmarks/purchases/report.jsonl [--errors]
"""

import json
import re
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import itogi
from itogi.language.words import fold, split_words
from itogi.specs.vocabulary import WORDS


def stems(text: str) -> set[str]:
    return {one for word in split_words(text) for one in (word.stem, word.form[:5])}


def outcomes(case: dict, draft: itogi.Document) -> Iterator[tuple[str, bool]]:
    left = list(draft.spec.positions) if draft.spec else []
    for item in case["items"]:
        head = stems(WORDS["formal"].get(item["head"], item["head"]))
        found = next((one for one in left if head & stems(one.name)), None)
        yield "items found", bool(found)
        if found:
            left.remove(found)
            yield "items that are wanted", True
            if item["quantity"]:
                yield "quantities", found.quantity.text.replace(" ", "") == str(item["quantity"])
    yield from (("items that are wanted", False) for _ in left)
    for name in ("deadline", "address", "budget"):
        text, wanted = fold(draft.spec.value(name).text) if draft.spec else "", case[name]
        if wanted is None:
            yield "parameters rightly left open", not text
        elif name == "budget":
            yield name, re.sub(r"\D", "", text) == str(wanted)
        else:
            yield (
                name,
                bool(
                    re.search(
                        rf"\b{re.escape(_opening(fold(wanted)))}",
                        text.replace("рабочих ", "").replace("календарных ", ""),
                    )
                ),
            )
    written = fold(itogi.render(draft, "json") + itogi.render(draft))
    yield from (
        ("names and prices kept out", not re.search(rf"\b{re.escape(fold(one))}", written))
        for one in case["forbidden"]
    )


def _opening(label: str) -> str:
    """Without the ending that a case changes."""
    return re.sub(r"(?<= д)(?:ень|ня|ней)$|(?<=\w{3})\w\w$", "", label)


def draft_of(text: str) -> itogi.Document:
    try:
        if not text.startswith("["):
            return itogi.spec(text, tier="lite")
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "meeting.txt").write_text(text, "utf-8")
            return itogi.spec(source=Path(folder, "meeting.txt"), tier="lite")
    except itogi.InputError:
        return itogi.Document(language="ru")


if __name__ == "__main__":
    counts: Counter[tuple[str, str, bool]] = Counter()
    for case in map(json.loads, Path(sys.argv[1]).read_text("utf-8").splitlines()):
        draft = draft_of(case["text"])
        found = list(outcomes(case, draft))
        kind = "meetings" if case["text"].startswith("[") else "requests"
        counts.update((kind, *one) for one in found)
        if "--errors" in sys.argv and (wrong := [name for name, is_right in found if not is_right]):
            print(
                wrong, case["text"][:300], [one.text for one in draft.items], sep="\n", end="\n\n"
            )
    for kind, name in sorted({one[:2] for one in counts}):
        right = counts[kind, name, True]
        print(f"{kind}, {name}: {right} of {right + counts[kind, name, False]}")
