"""Who judges: nobody, the embedded judge, or a model."""

from pathlib import Path

from itogi.app.models import Models
from itogi.app.tiers import ENDPOINT, LITE
from itogi.app.upkeep import tier_state
from itogi.bench.files import digest_of
from itogi.bench.fingerprint import prompts_digest
from itogi.bench.results import Judging
from itogi.checking import asked
from itogi.checking.embedded import CALIBRATION, EMBEDDED
from itogi.domain.errors import ModelError
from itogi.domain.progress import Progress
from itogi.llm.gateway import Gateway
from itogi.llm.hardware import this_machine
from itogi.llm.server import digest

NOBODY = "none"
PROMPTS = Path(__file__).with_name("prompts")


def judge_named(
    tier: str | None,
    base_url: str | None = None,
    model: str | None = None,
    prompts: Path | None = None,
    progress: Progress | None = None,
) -> Models:
    """Raises now if it could not judge, so that no long run ends in that."""
    tier = tier or (ENDPOINT if base_url or model else EMBEDDED)
    tier = LITE if tier in (EMBEDDED, NOBODY) else tier
    models = Models(tier, base_url, model, prompts, True, progress, fallbacks=False)
    for one in models.choice.chain:
        state = tier_state(one, models.settings, this_machine())
        if not state.is_available:
            raise ModelError(
                f"The judge is not available: {state.why.rstrip('.')}", "Choose another --judge"
            )
    return models


def judge_of(models: Models) -> Judging:
    if not models.choice.chain:
        return Judging(judge=EMBEDDED, id=digest_of([CALIBRATION]))
    served = models.engine.run("bench", Gateway.open).models["main"]
    prompts = [
        prompts_digest([*models.prompt_folders(feature), own], own)
        for feature, own in (("checking", asked.PROMPTS), ("bench", PROMPTS))
    ]
    return Judging(judge=served.name, id=digest([served.identity, prompts])[:16])
