"""The first three stages of the gate: finished, parsed and complete."""

import re
from collections.abc import Iterable, Iterator

from itogi.bench.results import Stage, Stop
from itogi.checking.layout import Summary, parse_summary
from itogi.domain.calls import Call
from itogi.domain.document import Document
from itogi.domain.source import Source
from itogi.llm.faults import MEANINGS, Fault, faults_told
from itogi.llm.replies import is_looping, without_reasoning
from itogi.writers.captions import SECTIONS, captions

STAGES: tuple[Stage, ...] = ("finished", "parsed", "complete")
# Any other fault means that the model never finished its reply.
LATER_FAULTS: dict[Fault, Stage] = {
    "unparsable": "parsed",
    "ungrounded": "parsed",
    "loop": "complete",
    "empty": "complete",
}
# Of a shorter talk there may truly be nothing to say.
LEAST_WORDS = 60
# A summary with this many of our headings is in our layout, and must have them all.
OUR_LAYOUT = 3
FENCE = re.compile(r"\A```[^\n]*\n(.*)\n```\Z", re.DOTALL)
PLACEHOLDER = re.compile(
    r"\[[^\[\]]*\]|<[^<>]*>|\{.*\}|\([^()]*\)|[.…_?x\s]+|tbd|todo|placeholder|lorem ipsum.*"
    r"|(?:your |the )?(?:text|summary) (?:goes )?here|(?:ваш )?текст(?: здесь)?|заполнить",
    re.IGNORECASE,
)
FILE_PATH = re.compile(r"(?:(?:[a-z]:|file:/|sandbox:|~|\.{1,2})?[/\\].*|\S+)\.[a-z]{2,4}", re.I)


def stop_of_document(document: Document) -> Stop | None:
    """Where `lite` stood in for a model that failed, the result is not the model's."""
    stops = [
        Stop(stage=LATER_FAULTS.get(fault, "finished"), reason=MEANINGS[fault][0])
        for problem in document.problems
        for fault in faults_told(problem)
    ]
    return min(stops, key=lambda stop: STAGES.index(stop.stage), default=None)


def stop_of_text(text: str, source: Source) -> Stop | None:
    reason = next(_lacks(text, parse_summary(text), source), None)
    return Stop(stage="complete", reason=reason) if reason else None


def _lacks(text: str, summary: Summary, source: Source) -> Iterator[str]:
    said = sum(len(segment.text.split()) for segment in source.segments)
    if not summary.body and (said >= LEAST_WORDS or not summary.sections):
        yield "it is empty"
    if summary.body and all(
        FILE_PATH.fullmatch(entry.text[:500].rstrip(".")) for entry in summary.body
    ):
        yield "it is a bare file path"
    for entry in summary.body:
        if PLACEHOLDER.fullmatch(entry.text[:200].rstrip(".") or entry.text[:200]):
            yield f"line {entry.line + 1} is a placeholder"
    if is_looping("\n".join(entry.whole for entry in summary.body)) or is_looping(text):
        yield "it loops"
    if len(summary.sections) >= OUR_LAYOUT:
        for name in SECTIONS:
            if name not in summary.sections:
                yield f"the section “{captions('en')[name]}” is missing"
    for heading in summary.bare_headings:
        yield f"nothing is under “{heading}”"


def repairs_in(calls: Iterable[Call]) -> tuple[str, ...]:
    """Of replies only: leaving a field out of the request mends no reply."""
    made = (one for call in calls if call.stage == "accepted" for one in call.repairs)
    return tuple(dict.fromkeys(one for one in made if not one.startswith("sent without")))


def unwrapped(text: str, repairs: list[str]) -> str:
    """Another product's summary, with the repairs that our own models' replies get."""
    plain = without_reasoning(text)
    if plain != text.strip():
        repairs.append("removed reasoning")
    if fenced := FENCE.match(plain):
        repairs.append("took the text out of its code fence")
        plain = fenced[1]
    return plain + "\n"
