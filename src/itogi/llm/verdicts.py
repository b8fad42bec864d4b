"""Yes-or-no questions, whose answers count for as much as the model is sure of them."""

import math
from collections.abc import Sequence
from typing import Literal

from itogi.domain.source import Frozen
from itogi.llm.messages import Message, Question, Reply, object_schema

SCHEMA = object_schema(answer={"type": "string", "enum": ["no", "yes"]})
VERDICT_TOKENS = 24
# For a server that gives no probabilities.
TAKEN_AT_ITS_WORD = 0.8
# A model's log-odds count this many times the prior's. A small model's hover near zero, so it
# tips only close calls; a strong model's overrule the prior.
WEIGHT = 2


class _Verdict(Frozen):
    answer: Literal["no", "yes"]


def yes_or_no(task: str, messages: Sequence[Message]) -> Question[float]:
    """Its answer is the model's probability of "yes"."""
    return Question(
        task, messages, _chance_of_yes, VERDICT_TOKENS, SCHEMA, role="small", wants_odds=True
    )


def is_convincing(chance_of_yes: float, prior: float, bar: float = 0.5) -> bool:
    """Whether the prior, moved by the model's verdict, is over the bar."""
    return _log_odds(prior) + WEIGHT * _log_odds(chance_of_yes) > _log_odds(bar)


def _chance_of_yes(reply: Reply) -> float:
    answer = _Verdict.model_validate_json(reply.text).answer
    # The last such token, since any reasoning comes first.
    rivals = next((odds for token, odds in reversed(reply.odds) if _bare(token) == answer), {})
    yes, no = (
        sum(math.exp(min(odds, 0)) for token, odds in rivals.items() if _bare(token) == word)
        for word in ("yes", "no")
    )
    if yes + no:
        return yes / (yes + no)
    return TAKEN_AT_ITS_WORD if answer == "yes" else 1 - TAKEN_AT_ITS_WORD


def _bare(token: str) -> str:
    return token.strip('":} \n').lower()


def _log_odds(chance: float) -> float:
    return math.log(max(chance, 0.01) / max(1 - chance, 0.01))
