"""Find out what a server is, which model it runs, and how much context that really has."""

import asyncio
import logging
import re
import time
from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import urlsplit

from itogi.llm.client import PROBE_TIMEOUT, Client
from itogi.llm.faults import CallError
from itogi.llm.messages import Json
from itogi.llm.tier import DEFAULT_CONTEXT, Role, ServerKind, Tier

HOSTED: dict[str | None, ServerKind] = {"openrouter.ai": "openrouter", "api.openai.com": "openai"}
# What Ollama and LM Studio give a model unless told otherwise.
MODEST_CONTEXT = 4096
OLLAMA_WITH_SCHEMAS = [0, 31, 2]
LOADING_POLL = 0.25
QUANTISATION = re.compile(
    r"(?<![a-z\d])(?:i?q\d(?:_[a-z\d]{1,3})+|b?fp?(?:8|16|32)|awq|gptq)\b", re.I
)

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Served:
    """`id` goes into requests, and `name` into results. `identity` keys the cache."""

    kind: ServerKind
    id: str
    name: str
    identity: str
    context: int
    parameters: int | None
    build: str | None = None
    quantisation: str | None = None


async def discover(client: Client, tier: Tier) -> dict[Role, Served]:
    """If the tier names no model, the only one that the server has. Raises `CallError`."""
    entries = await listed_models(client)
    # A llama.cpp that is loading lists nothing, or a model with no `meta`. Other servers are
    # spared /health, which makes a proxy such as LiteLLM put a paid question to every model.
    if client.is_local and (not entries or entries[0].get("meta", {}) is None):
        await _until_loaded(client)
        entries = await listed_models(client)
    kind, props = await _recognise(client, tier, entries)
    names: dict[Role, str | None] = {
        "main": tier.model,
        "small": tier.small_model or tier.model,
        "agent": tier.agent_model or tier.model,
    }
    is_list_whole = client.is_local or kind == "llama.cpp"
    found: dict[str | None, Served] = {}
    for name in dict.fromkeys(names.values()):
        entry = _entry_of(name, entries, client, is_list_whole)
        found[name] = await _served(client, tier, kind, entry, props)
    return {role: found[name] for role, name in names.items()}


async def _served(client: Client, tier: Tier, kind: ServerKind, entry: Json, props: Json) -> Served:
    id = entry["id"]
    if props.get("role") == "router":
        # It knows a model's context and size only once it has loaded it, which this makes it do.
        _, props = await client.probe(f"{client.root}/props", timeout=client.silence, model=id)
        entry = next((one for one in await listed_models(client) if one["id"] == id), entry)
    meta, real = entry.get("meta") or {}, await _real_context(client, kind, entry, props)
    assumed = MODEST_CONTEXT if kind in ("ollama", "lm-studio") else DEFAULT_CONTEXT
    # llama.cpp comes up on any port, and its list tells one file from another.
    place = str(meta["size"]) if kind == "llama.cpp" and "size" in meta else client.url
    name = _file_stem(id) if id.lower().endswith(".gguf") else id
    return Served(
        kind=kind,
        id=id,
        name=name,
        identity=f"{name} {place}",
        context=min(filter(None, [real, tier.context]), default=assumed),
        parameters=meta.get("n_params"),
        build=props.get("build_info"),
        quantisation=_quantisation(f"{id} {props.get('model_path', '')}"),
    )


async def listed_models(client: Client, timeout: float = PROBE_TIMEOUT) -> list[Json]:
    status, listing = await client.probe(f"{client.url}/models", timeout=timeout)
    if status == 401:
        raise CallError("denied", f"401 from {client.url}")
    return [one for one in _objects(listing, "data") if isinstance(one.get("id"), str)]


def is_same_model(wanted: str, served: str) -> bool:
    """Servers add a folder, a quantisation or a tag to a model's name, and change its case."""
    asked, given = (
        "-".join(re.findall(r"[^\W_]+(?:\.\d+[^\W_]*)*", _file_stem(name).lower()))
        for name in (wanted, served)
    )
    return bool(asked) and f"-{asked}-" in f"-{given}-"


def _quantisation(names: str) -> str | None:
    found = QUANTISATION.search(names)
    return found[0].upper() if found else None


def _file_stem(name: str) -> str:
    return re.sub(r"^.*[/\\]|\.gguf$", "", name, flags=re.IGNORECASE)


async def _until_loaded(client: Client) -> None:
    """llama.cpp's /health is 503 while it loads the model."""
    give_up = time.monotonic() + client.silence
    while (status := (await client.probe(f"{client.root}/health"))[0]) == 503:
        if time.monotonic() > give_up:
            break
        await asyncio.sleep(LOADING_POLL)
    if status >= 500 and status != 501:
        raise CallError("server_error", f"{client.root}/health gives {status}")


async def _recognise(
    client: Client, tier: Tier, entries: Sequence[Json]
) -> tuple[ServerKind, Json]:
    kind = tier.server or HOSTED.get(urlsplit(client.url).hostname)
    if kind in (None, "llama.cpp"):
        _, props = await client.probe(f"{client.root}/props")
        if kind or "default_generation_settings" in props:
            return "llama.cpp", props
    if kind:
        return kind, {}
    if any("max_model_len" in entry for entry in entries):
        return "vllm", {}
    if version := (await client.probe(f"{client.root}/api/version"))[1].get("version"):
        # A build from source calls itself 0.0.0.
        if [0, 0, 0] < list(map(int, re.findall(r"\d+", str(version))[:3])) < OLLAMA_WITH_SCHEMAS:
            log.warning("Ollama %s ignores a schema when thinking is off: update it", version)
        return "ollama", {}
    return "lm-studio" if await _lm_studio_models(client) else "other", {}


def _entry_of(
    model: str | None, entries: Sequence[Json], client: Client, is_list_whole: bool
) -> Json:
    """Hosted services take aliases that they do not list, and refuse a wrong name themselves."""
    names = ", ".join(entry["id"] for entry in entries[:8]) or "no model"
    if model is None:
        if len(entries) != 1:
            raise CallError("wrong_model", f"none was named, and {client.url} lists {names}")
        return entries[0]
    for entry in entries:
        if model in (
            entry["id"],
            entry["id"].removesuffix(":latest"),
            *(entry.get("aliases") or ()),
        ):
            return entry
    if not is_list_whole:
        return {"id": model}
    alike = [entry for entry in entries if is_same_model(model, entry["id"])]
    if len(alike) != 1:
        raise CallError("wrong_model", f"{model} is wanted, and {client.url} lists {names}")
    return alike[0]


async def _real_context(client: Client, kind: ServerKind, entry: Json, props: Json) -> int | None:
    if kind == "ollama":
        return await _ollama_context(client, entry["id"])
    if kind == "lm-studio":
        same = [one for one in await _lm_studio_models(client) if one.get("id") == entry["id"]]
        return _count(same[0].get("loaded_context_length") if same else None)
    return _count(
        (props.get("default_generation_settings") or {}).get("n_ctx")
        or entry.get("max_model_len")
        or (entry.get("top_provider") or {}).get("context_length")
        or entry.get("context_length")
    )


async def _ollama_context(client: Client, model: str) -> int | None:
    """Only a loaded model shows its context. A request with no prompt loads it."""
    await client.probe(f"{client.root}/api/generate", {"model": model}, client.silence)
    _, running = await client.probe(f"{client.root}/api/ps")
    loaded = _objects(running, "models")
    same = [one for one in loaded if model in (one.get("name"), one.get("model"))]
    return _count(same[0].get("context_length") if same else None)


async def _lm_studio_models(client: Client) -> list[Json]:
    _, listing = await client.probe(f"{client.root}/api/v0/models")
    return [one for one in _objects(listing, "data") if "max_context_length" in one]


def _objects(listing: Json, name: str) -> list[Json]:
    found = listing.get(name)
    return [one for one in found if isinstance(one, dict)] if isinstance(found, list) else []


def _count(value: object) -> int | None:
    return value if isinstance(value, int) and value > 0 else None
