"""How often an instruction gets the right tool, and the right change. They are model-written.

python -m benchmarks.editing benchmarks/instructions/report.tsv PLANNING_MEETING [TIER] [--errors]

With a tier, it also asks that model alone for each tool, as if the rules had read nothing.
"""

import csv
import sys
import time
from collections import Counter
from pathlib import Path

import itogi
from itogi.app.edits import editor_of
from itogi.app.models import Models
from itogi.bench.meetings import CORPUS
from itogi.editing.asked import Interpreter
from itogi.language.words import fold
from itogi.llm.gateway import Gateway

EXAMPLE = Path(__file__).parent.parent / "examples" / "bakery-2026-03-10.txt"


def tool_by_model(document: itogi.Document, instruction: str, models: Models) -> str:
    async def choose(gateway: Gateway) -> str:
        tool = await Interpreter(document, [], [], gateway).tool(instruction)
        return tool.tool() if tool else "unclear"

    return models.engine.run("tool", choose)


def verdict(case: dict[str, str], outcome: itogi.Outcome) -> str:
    tools = set(outcome.tools or ["unclear"])
    if case["tools"] == "undo":  # a fresh document has nothing to undo, and says so
        return "right" if "версия" in outcome.message or "version" in outcome.message else "asked"
    if tools <= set(case["tools"].split("|")) and fold(case["holds"]) in fold(outcome.diff):
        return "right"
    return "wrong change" if outcome.status == "changed" else "asked"


def main(table: Path, meeting: Path, tier: str = "lite") -> None:
    documents = {
        "spec": itogi.spec(source=meeting, date="2026-05-19", tier="lite"),
        "ru": itogi.minutes(EXAMPLE, tier="lite"),
        "en": itogi.minutes(CORPUS / "en-library-standup.txt", date="2026-03-10", tier="lite"),
    }
    lines = table.read_text("utf-8").splitlines()
    cases = list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))
    counts, started = Counter[tuple[str, str]](), time.perf_counter()
    with Models(tier) as models:
        for case in cases if tier != "lite" else ():
            chosen = tool_by_model(documents[case["document"]], case["instruction"], models)
            counts[case["document"], "model's tool right"] += chosen in case["tools"].split("|")
        for case in cases:
            with editor_of(itogi.keep(documents[case["document"]]), models) as editor:
                outcome = editor.instruct(case["instruction"])
            counts.update([(case["document"], verdict(case, outcome)), (case["document"], "all")])
            if "--errors" in sys.argv and verdict(case, outcome) != "right":
                print(
                    case["instruction"],
                    case["tools"],
                    outcome.tools,
                    outcome.message[:90],
                    outcome.diff[-150:],
                    sep=" // ",
                )
    for (name, what), count in sorted(counts.items()):
        print(f"{name}, {what}: {count}")
    print(f"{time.perf_counter() - started:.0f} s")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), *(one for one in sys.argv[3:] if one != "--errors"))
