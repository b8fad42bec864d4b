"""The tiers that the settings describe, and the choice among them."""

import os
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from itogi.app.settings import Settings, TierFields, bad_setting, config_file
from itogi.domain.errors import InputError
from itogi.llm.tier import Tier, built_in_tiers, is_loopback

AUTO, LITE, ENDPOINT = "auto", "lite", "endpoint"


@dataclass(frozen=True)
class Choice:
    """`chain` is the tier and its fallbacks, and is empty for `lite`."""

    chain: tuple[Tier, ...] = ()
    hint: str | None = None


def all_tiers(settings: Settings) -> dict[str, Tier]:
    names = [*built_in_tiers(), *settings.tiers, *[ENDPOINT] * bool(settings.endpoint)]
    if taken := {AUTO, LITE, ENDPOINT} & settings.tiers.keys():
        raise InputError(f"A tier cannot be named {min(taken)}", f"Rename it in {config_file()}")
    return {name: _tier(settings, name) for name in names}


def named_tier(settings: Settings, name: str) -> Tier:
    tiers = all_tiers(settings)
    if name not in tiers:
        raise InputError(f"There is no tier {name!r}", f"Use {', '.join([AUTO, LITE, *tiers])}")
    return tiers[name]


def choose(settings: Settings, name: str, base_url: str | None, model: str | None) -> Choice:
    tiers, is_pointed = all_tiers(settings), bool(base_url or model)
    if name == AUTO and not (is_pointed and settings.tier == LITE):
        name = settings.tier
    if name == LITE:
        if is_pointed:
            raise InputError("Tier lite uses no model server", "Drop --base-url and --model")
        return Choice()
    if name == ENDPOINT or (name == AUTO and (is_pointed or _has_endpoint(settings))):
        tier = _endpoint(settings, base_url, model)
    elif name == AUTO:
        return _best_pulled(settings, tiers)
    else:
        tier = named_tier(settings, name)
        if model and not (base_url or tier.base_url):
            raise InputError("--model names a model on a server", "Give --base-url too")
        tier = _tier(settings, name, base_url, model)
    return Choice(_with_fallbacks(settings, tier))


def _with_fallbacks(settings: Settings, tier: Tier) -> tuple[Tier, ...]:
    """`lite` ends every chain, named or not."""
    names = [name for name in dict.fromkeys(tier.fallbacks) if name not in (LITE, tier.name)]
    return tier, *(named_tier(settings, name) for name in names)


def _has_endpoint(settings: Settings) -> bool:
    """Other tools read OPENAI_* too, so by themselves they select only a server on this machine."""
    url = os.environ.get("OPENAI_BASE_URL", "")
    return bool(settings.endpoint or (os.environ.get("OPENAI_MODEL") and is_loopback(url)))


def _endpoint(settings: Settings, base_url: str | None, model: str | None) -> Tier:
    if not (base_url or settings.endpoint.get("base_url")):
        base_url = os.environ.get("OPENAI_BASE_URL")
        if not base_url:
            raise InputError("No model server is named", "Give --base-url, or set OPENAI_BASE_URL")
    model = model or settings.endpoint.get("model") or os.environ.get("OPENAI_MODEL")
    return _tier(settings, ENDPOINT, base_url, model)


def _tier(
    settings: Settings, name: str, base_url: str | None = None, model: str | None = None
) -> Tier:
    own = settings.endpoint if name == ENDPOINT else settings.tiers.get(name, {})
    fields: TierFields = built_in_tiers().get(name, {}) | settings.defaults | own | {"name": name}
    if own.keys() & {"gguf", "file"}:
        # Another file is another model, with another name and other needs.
        inherited = built_in_tiers().get(name, {}).keys() - own.keys()
        for field in inherited & {"model", "ram_gb", "free_ram_gb", "vram_gb"}:
            del fields[field]
    if base_url and _host(base_url) != _host(fields.get("base_url") or base_url):
        # These were meant for the configured server.
        for field in (
            "api_key",
            "api_key_env",
            "server",
            "extra_body",
            "small_model",
            "agent_model",
        ):
            fields.pop(field, None)
    fields |= {key: value for key, value in [("base_url", base_url), ("model", model)] if value}
    if not fields.get("model") and (weights := fields.get("gguf") or fields.get("file")):
        fields["model"] = Path(str(weights)).stem
    if not fields.get("api_key"):
        fields["api_key"] = _key(fields, is_selected=name == ENDPOINT or bool(base_url))
    try:
        return Tier.model_validate(fields)
    except ValidationError as error:
        raise bad_setting(error, name) from None


def _key(fields: TierFields, is_selected: bool) -> str | None:
    """OPENAI_API_KEY goes to the selected server, unless OPENAI_BASE_URL names another."""
    if variable := fields.get("api_key_env"):
        return os.environ.get(str(variable))
    url = fields.get("base_url")
    is_its_own = url and _host(os.environ.get("OPENAI_BASE_URL") or url) == _host(url)
    return os.environ.get("OPENAI_API_KEY") if is_selected and is_its_own else None


def _host(url: object) -> str:
    return str(url).partition("://")[2].partition("/")[0].rpartition("@")[2].lower()


def _best_pulled(settings: Settings, tiers: dict[str, Tier]) -> Choice:
    ranked = sorted(tiers.values(), key=lambda tier: -tier.rank)
    pulled = [
        tier
        for tier in ranked
        if not tier.base_url and (weights := tier.weights(settings.models)) and weights.is_file()
    ]
    hint = "For better minutes, run `itogi models pull min` or give --base-url."
    if os.environ.get("OPENAI_BASE_URL"):
        hint = "OPENAI_BASE_URL is used only with --tier endpoint."
    if not pulled:
        return Choice(hint=hint)
    from itogi.llm.hardware import this_machine
    from itogi.llm.local import obstacle

    machine = this_machine()
    for tier in pulled:
        if error := obstacle(tier, settings.models):
            return Choice(hint=f"Tier {tier.name} is pulled, but {error}")
        if not (lack := machine.lack(tier)):
            return Choice(_with_fallbacks(settings, tier))
        hint = f"Tier {tier.name} {lack}; --tier {tier.name} runs it anyway."
    return Choice(hint=hint)
