"""Everything that a configuration's results depend on. Results that differ in it are not pooled."""

import platform
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path

from itogi.app.memo import code_digest
from itogi.app.models import Models
from itogi.bench.files import digest_of
from itogi.bench.plan import Configuration
from itogi.domain.source import Frozen
from itogi.llm.hardware import this_machine, usable_cores
from itogi.llm.server import Server, digest
from itogi.llm.tier import is_loopback, shown
from itogi.llm.verdicts import SCHEMA as VERDICT_SCHEMA
from itogi.minutes.reading.focused import WORDING_SCHEMA
from itogi.minutes.reading.listed import SCHEMA as EVENTS_SCHEMA
from itogi.minutes.reading.pipeline import PROMPTS
from itogi.strategies.notes import LINE_RULES
from itogi.strategies.splitting import SPLITS_FOR_BAD_REPLIES

PIPELINE = ("minutes", "strategies", "grounding", "llm", "language")
TIER_SETTINGS = {
    "context", "temperature", "concurrency", "extra_body", "server_arguments", "reading",
    "chunk_minutes", "chunk_characters", "map_tokens", "reduce_tokens", "events_tokens",
}  # fmt: skip


class Fingerprint(Frozen):
    """`prompts`, `reply_schema`, `settings` and `pipeline` are digests, or hold one."""

    model: str
    quantisation: str | None = None
    strategy: str | None = None
    prompts: str | None = None
    reply_schema: str | None = None
    settings: str | None = None
    runtime: str | None = None
    hardware: str | None = None
    repair_policy: str | None = None
    pipeline: str | None = None

    @property
    def id(self) -> str:
        return digest(self.model_dump())[:8]

    def differences(self, other: "Fingerprint") -> list[str]:
        return [name.replace("_", " ") for name, value in self if value != getattr(other, name)]


def without_model(name: str) -> Fingerprint:
    return Fingerprint(
        model=name,
        runtime=f"CTranslate2 {version('ctranslate2')}",
        hardware=_this_hardware(),
        pipeline=code_digest(*PIPELINE),
    )


def with_model(configuration: Configuration, models: Models, server: Server) -> Fingerprint:
    tier, main, url = server.tier, server.models["main"], server.client.url
    identities = [one.identity for one in server.models.values()]
    settings = [tier.model_dump(include=TIER_SETTINGS), identities, main.context]
    grounding = "no grounding" if configuration.raw else "grounding"
    return Fingerprint(
        model=", ".join(dict.fromkeys(one.name for one in server.models.values())),
        quantisation=main.quantisation,
        strategy=", ".join(filter(None, [configuration.strategy, configuration.reading])),
        prompts=prompts_digest([*models.prompt_folders("minutes"), PROMPTS], PROMPTS),
        reply_schema=digest([EVENTS_SCHEMA, WORDING_SCHEMA, VERDICT_SCHEMA, LINE_RULES])[:16],
        settings=digest(settings)[:16],
        runtime=" ".join(filter(None, [main.kind, main.build])),
        hardware=_this_hardware() if is_loopback(url) else f"the server at {shown(url)}",
        repair_policy=f"{tier.tries} tries, {SPLITS_FOR_BAD_REPLIES} splits, {grounding}",
        pipeline=code_digest(*PIPELINE),
    )


def prompts_digest(folders: Sequence[Path], originals: Path) -> str:
    """Of the files in force, so that an unchanged copy of a prompt changes nothing."""
    names = sorted({path.name for one in (folders[0], originals) for path in one.glob("*.jinja")})
    return digest_of(
        next(folder / name for folder in folders if (folder / name).is_file()) for name in names
    )


@cache
def _this_hardware() -> str:
    machine, processor = this_machine(), platform.processor() or platform.machine()
    with suppress(OSError, IndexError):  # Linux tells the processor's name only here
        processor = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text("utf-8"))[0]
    parts = [processor, f"cores: {usable_cores()}", f"{machine.ram_gb:.0f} GB"]
    return ", ".join([*parts, *(gpu.name for gpu in machine.gpus)])
