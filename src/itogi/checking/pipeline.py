"""From a summary's text to a verdict on each of its claims."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from itogi.checking import embedded
from itogi.checking.asked import PROMPTS, ModelJudge
from itogi.checking.header import check_header
from itogi.checking.layout import HEADER_KINDS, Summary
from itogi.checking.splitting import split_claims
from itogi.checking.witness import Witness
from itogi.domain.check import Check, Verdict
from itogi.domain.document import Run
from itogi.llm.gateway import Gateway
from itogi.llm.prompts import Prompts


def check_embedded(summary: Summary, witness: Witness) -> Check:
    claims = split_claims(summary.body, witness.record)
    verdicts = [embedded.judge(claim, witness) for claim in claims]
    return _check(summary, witness, verdicts, Run())


async def check_with_model(
    summary: Summary, witness: Witness, own_prompts: Sequence[Path], gateway: Gateway
) -> Check:
    context = (await gateway.open()).models["main"].context
    prompts = Prompts([*own_prompts, PROMPTS], witness.language)
    judge = ModelJudge(witness, gateway, prompts, context)
    claims = split_claims(summary.body, witness.record)
    verdicts = await gateway.each("Checking", map(judge.judge, claims))
    return _check(summary, witness, verdicts, gateway.account())


def _check(summary: Summary, witness: Witness, verdicts: Iterable[Verdict], run: Run) -> Check:
    header = (entry for entry in summary.entries if entry.kind in HEADER_KINDS)
    faults = (verdict for entry in header for verdict in check_header(entry, witness))
    return Check(
        language=witness.language,
        judge=run.model or embedded.EMBEDDED,
        problems=witness.source.problems,
        run=run.model_copy(update={"strategy": "check"}),
        claims=tuple(sorted([*faults, *verdicts], key=lambda verdict: verdict.line)),
    )
