"""Judge and repair a reply's text. A repair removes wrapping; it never completes or invents."""

import json
import re
from collections import Counter
from itertools import groupby

from itogi.llm.faults import CallError

REASONING = r"think|thinking|thought|reasoning"
REASONING_BLOCK = re.compile(rf"[<\[]({REASONING})[>\]].*?(?:[<\[]/\1[>\]]|\Z)", re.I | re.S)
# Some templates open the block in the prompt, so that the reply holds only its end.
REASONING_END = re.compile(
    rf"\A.*(?:[<\[]/(?:{REASONING})[>\]]|<\|channel\|>final<\|message\|>)", re.I | re.S
)
# What changes from one round of a loop to the next: a list's number, the lines cited.
COUNTERS = re.compile(r"^\W*\d+[.)]|\[[\d,\s]*\]")
REPEATED_ENDING = re.compile(r"(.{1,300}?)\1{3,}", re.S)
# A list of cited lines that counts on and on repeats nothing, and is a loop all the same.
ENDLESS_NUMBERS = re.compile(r"\[\s*(?:\d+\s*,\s*){64}[\d,\s]*\Z")
# An object this long, letter for letter three times running, needs no more proof.
LONG_OBJECT = re.compile(r"\{[^{}]{100,}\}")
SHORTEST_LOOP, SHORTEST_LINE, MOST_REPEATS = 160, 16, 3
# A small model can fill in one template without end: "What is the price for the ...?"
TEMPLATE_WORDS, TEMPLATE_LINES = 5, 12


def without_reasoning(text: str) -> str:
    return REASONING_END.sub("", REASONING_BLOCK.sub("", text)).strip()


def is_looping(text: str) -> bool:
    """The same line or JSON object again and again, or an ending that goes round and round."""
    is_json = text.lstrip().removeprefix("```json").lstrip().startswith("{")
    if is_json and (ENDLESS_NUMBERS.search(text) or _longest_echo(text) >= MOST_REPEATS):
        return True
    units = text.split("}") if is_json else text.splitlines()
    plain = [" ".join(COUNTERS.sub("", unit).lower().split()) for unit in units]
    if not is_json and _longest_template(plain) >= TEMPLATE_LINES:
        return True
    # A heading or a field such as "Owner: nobody" may come back in a sound reply.
    lines = Counter(unit for unit in plain if len(unit) >= SHORTEST_LINE)
    repeats = max(lines.values(), default=0)
    if repeats > MOST_REPEATS and 2 * sum(n for n in lines.values() if n > 1) > lines.total():
        return True
    ending = REPEATED_ENDING.match(text[::-1])
    return bool(ending and _repeated_length(text, ending[1][::-1]) >= SHORTEST_LOOP)


def _longest_echo(text: str) -> int:
    return max((len(list(run)) for _, run in groupby(LONG_OBJECT.findall(text))), default=0)


def _longest_template(lines: list[str]) -> int:
    openings = (re.findall(r"\w+", line)[:TEMPLATE_WORDS] for line in lines)
    runs = (len(list(run)) for words, run in groupby(openings) if len(words) == TEMPLATE_WORDS)
    return max(runs, default=0)


def _repeated_length(text: str, unit: str) -> int:
    end = len(text)
    while text.endswith(unit, 0, end):
        end -= len(unit)
    return len(text) - end


def json_inside(text: str) -> str:
    """The JSON object in a reply that may wrap it in a code fence or a sentence."""
    start = max(text.find("{"), 0)
    try:
        value, _ = json.JSONDecoder(strict=False).raw_decode(text, start)
    except (ValueError, RecursionError) as error:
        raise CallError("unparsable") from error
    # Half of an emoji's escape is valid JSON, and no valid text.
    return json.dumps(value, ensure_ascii=False).encode(errors="replace").decode()
