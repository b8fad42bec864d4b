"""A check's verdicts, with what is wrong first."""

from typing import Literal

from itogi.domain.check import Check, Verdict
from itogi.language.lexicon import table
from itogi.writers import captions as say
from itogi.writers.markdown import escaped

CheckFormat = Literal["md", "json", "html"]
GROUPS = {False: "unsupported", None: "unjudged", True: "supported"}
QUOTES_SHOWN = 3


def write_check(check: Check, format: CheckFormat = "md") -> str:
    if format == "json":
        return check.model_dump_json(indent=2) + "\n"
    words = table("checking", check.language)["report"]
    groups = {
        name: some
        for verdict, name in GROUPS.items()
        if (some := [claim for claim in check.claims if claim.supported is verdict])
    }
    supported = len(groups.get("supported", ()))
    total = words["nothing" if check.precision is None else "total"].format(
        supported=supported,
        judged=supported + len(groups.get("unsupported", ())),
        share=f"{check.precision or 0:.0%}",
        judge=check.judge,
    )
    warning = f"{words['incomplete']}: {'; '.join(check.problems)}" if check.problems else ""
    if format == "html":
        from itogi.writers.page import page_maker

        page = page_maker().get_template("check.html.jinja")
        return page.render(
            check=check, groups=groups, words=words, total=total, warning=warning, say=say
        )
    blocks = [f"> **{escaped(warning)}**"] * bool(warning) + [escaped(total)]
    for name, claims in groups.items():
        blocks += [f"## {words[name]}", "\n".join(_entry(one, check, words) for one in claims)]
    return "\n\n".join(blocks) + "\n"


def _entry(claim: Verdict, check: Check, words: dict[str, str]) -> str:
    opening = f"- {words['line']} {claim.line + 1}: {escaped(claim.text)}"
    places = [escaped(say.citation(one, check.language)) for one in claim.evidence]
    if claim.supported:
        return f"{opening} ({places[0]})" if places else opening
    quotes = (
        f"  > {escaped(one.quote)} ({place})"
        for one, place in zip(claim.evidence[:QUOTES_SHOWN], places, strict=False)
    )
    return "\n\n".join([opening, f"  **{escaped(claim.reason)}**", *quotes]) + "\n"
