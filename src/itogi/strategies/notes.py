"""Notes: lines of prose under fixed headings, and how a model's Markdown becomes them."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial

from itogi.language.words import fold
from itogi.llm.faults import CallError

Notes = Mapping[str, tuple[str, ...]]

WORDS_A_PICK = 300
LINE_RULES = 'text ::= [^\\n]+\nend ::= "\\n"'
SHORT_LINE_RULES = LINE_RULES.replace("+", "{1,300}")
BULLET = re.compile(r"^\s*(?:[-*•–—+]|\d+[.)])\s+")
HEADING = re.compile(r"\s*(?:#+|\*\*[^*]+\*\*:?\s*$)")
NOTHING = re.compile(
    r"\W*(?:none|n/a|nothing|no \w+(?: \w+){0,3} (?:mentioned|raised|made|given|identified)"
    r"|нет|отсутству\w+|не (?:было|выявлено|обсуждал\w+|упоминал\w+))?\W*",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Outline:
    """`headings` gives each section's, in order. Those in `lasting` may change later on.

    `labels` has the words, if any, with one of which each line of a section opens. A `selective`
    section picks from the text, so its length may be limited; the others must miss nothing.
    With `most_lines`, there are no more than that in such a section, and each is short.
    """

    headings: Mapping[str, str]
    lasting: tuple[str, ...] = ()
    selective: tuple[str, ...] = ()
    labels: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    most_lines: int | None = None

    def grammar(self, words: int, last_line: str | None = None) -> str:
        """The form of notes on so many words, as GBNF.

        Left free, a small model copies the text out, or never gets past its first section.
        """
        literal = partial(json.dumps, ensure_ascii=False)
        sections = []
        for section, heading in self.headings.items():
            openings = [literal(f"- {label}") for label in self.labels.get(section, [""])]
            title = literal(f"## {heading}")
            picks = min(2 + words // WORDS_A_PICK, (self.most_lines or words + 3) - 1)
            more = f"{{0,{picks}}}" if section in self.selective else "*"
            line = f"({' | '.join(openings)}) text"
            sections.append(f'{title} end ("—" | {line} (end {line}){more})')
        rules = SHORT_LINE_RULES if self.most_lines else LINE_RULES
        return f"root ::= {' end end '.join(filter(None, [*sections, last_line]))} end?\n{rules}"

    def parse(self, text: str, least_headings: int = 2) -> Notes:
        """What stands before the first heading is chatter. Other headings are passed over."""
        found: dict[str, list[str]] = {}
        lines: list[str] = []
        if len(self.headings) == 1 and not any(map(self._section, text.splitlines())):
            # A lone section needs no heading; its bullets tell the lines from the chatter.
            listed = [one for one in text.splitlines() if BULLET.match(one) or one.strip() == "—"]
            text = "\n".join([*self.headings.values(), *listed]) if listed else text
        for line in text.splitlines():
            if section := self._section(line):
                lines = found.setdefault(section, [])
            elif not HEADING.match(line) and not line.strip().startswith("```"):
                plain = " ".join(BULLET.sub("", line).replace("**", "").split())
                if not NOTHING.fullmatch(plain):
                    lines.append(plain)
        if len(found) < min(least_headings, len(self.headings)):
            raise CallError("unparsable")
        return self.joined([{section: tuple(lines) for section, lines in found.items()}])

    def write(self, notes: Notes) -> str:
        return "\n\n".join(
            "\n".join([f"## {heading}", *([f"- {line}" for line in notes[section]] or ["—"])])
            for section, heading in self.headings.items()
        )

    def joined(self, many: Iterable[Notes]) -> Notes:
        """One after another, without exact repeats."""
        listed = list(many)
        return {
            section: tuple(dict.fromkeys(line for one in listed for line in one.get(section, ())))
            for section in self.headings
        }

    def only(self, section: str) -> "Outline":
        return replace(self, headings={section: self.headings[section]})

    def _section(self, line: str) -> str | None:
        """Models shorten a heading, number it, or set it in bold."""
        words = re.findall(r"[^\W\d]+", fold(line))
        for section, heading in self.headings.items():
            own = re.findall(r"[^\W\d]+", fold(heading))
            shared = {word for word in words if word in own and len(word) > 3}
            if words == own or (HEADING.match(line) and shared and len(words) <= len(own) + 1):
                return section
        return None
