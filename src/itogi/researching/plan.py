"""Who would answer a question, and what they would search for."""

import re
from collections.abc import Sequence
from pathlib import Path

from itogi.domain.source import Frozen, Language
from itogi.language.lexicon import listed, table
from itogi.language.words import fold, fold_phrase, is_content, split_words
from itogi.llm.gateway import Gateway
from itogi.llm.messages import Question, object_schema
from itogi.llm.prompts import Prompts

PROMPTS = Path(__file__).with_name("prompts")
QUERIES, PLAN_TOKENS, LONGEST = 4, 300, 200
SCHEMA = object_schema(
    persona={"type": "string"}, queries={"type": "array", "items": {"type": "string"}}
)


class Plan(Frozen):
    persona: str
    queries: tuple[str, ...]

    def rule(self, language: Language) -> str:
        return str(table("personas", language)["rule"]).format(persona=self.persona)


def plan_by_rule(question: str, language: Language) -> Plan:
    personas, asking = table("personas", language), listed("asking", language)

    def calls(persona: dict[str, str]) -> int:
        return len(re.findall(rf"\b(?:{persona['signs']})", fold(question)))

    best = max(personas["persona"], key=calls)
    persona = best if calls(best) else personas["general"]
    words = (
        one for one in split_words(question) if is_content(one, language) or one.form.isdigit()
    )
    keywords = " ".join(one.text for one in words if one.lemma not in asking) or question
    angles = (f"{keywords} {angle}" for angle in persona["angles"])
    return Plan(persona=persona["name"], queries=_distinct([question, keywords, *angles]))


async def plan_by_model(
    question: str, language: Language, own_prompts: Sequence[Path], gateway: Gateway
) -> Plan:
    """The question itself is always searched for, whatever the model makes of it."""
    prompts = Prompts([*own_prompts, PROMPTS], language)
    messages = prompts.render("plan", question=question, count=QUERIES - 1)
    await gateway.open()
    plan = await gateway.ask(
        Question(
            "plan", messages, lambda one: Plan.model_validate_json(one.text), PLAN_TOKENS, SCHEMA
        )
    )
    persona = " ".join(plan.persona.split())[:60] or plan_by_rule(question, language).persona
    return Plan(persona=persona, queries=_distinct([question, *plan.queries]))


def _distinct(queries: Sequence[str]) -> tuple[str, ...]:
    kept: dict[str, str] = {}
    for query in filter(str.strip, queries):
        kept.setdefault(fold_phrase(query).strip("?."), " ".join(query.split())[:LONGEST])
    return tuple(kept.values())[:QUERIES]
