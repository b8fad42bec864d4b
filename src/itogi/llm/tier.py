"""A tier: one model, where it runs, and how it is asked."""

import ipaddress
import tomllib
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any, Literal
from urllib.parse import urlsplit

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeFloat,
    PositiveFloat,
    PositiveInt,
    SecretStr,
    field_validator,
)

Reading = Literal["focused", "full"]
Role = Literal["main", "small", "agent"]
ServerKind = Literal["llama.cpp", "ollama", "lm-studio", "vllm", "openrouter", "openai", "other"]

DEFAULT_CONTEXT = 16_384
LOCAL_SUFFIXES = (".local", ".lan", ".internal", ".localhost")


class Strict(BaseModel):
    """A misspelt setting is an error, and an error never repeats the value, which may be a key."""

    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True)


class Price(Strict):
    """For a million tokens."""

    prompt: NonNegativeFloat
    completion: NonNegativeFloat


class Tier(Strict):
    """With a `base_url` it is someone else's server; without, a GGUF file that we serve.

    docs/models.md explains each field. None means: as the server and its place suggest.
    """

    name: str
    rank: int = 0
    model: str | None = None
    small_model: str | None = None
    agent_model: str | None = None
    fallbacks: tuple[str, ...] = ()

    base_url: str | None = Field(default=None, repr=False)
    api_key: SecretStr | None = None
    api_key_env: str | None = None
    server: ServerKind | None = None
    extra_body: dict[str, Any] = {}

    gguf: Path | None = None
    repository: str | None = None
    file: str | None = None
    server_arguments: tuple[str, ...] = ()
    ram_gb: PositiveFloat | None = None
    free_ram_gb: PositiveFloat | None = None
    vram_gb: PositiveFloat | None = None

    context: int | None = Field(default=None, ge=512)
    temperature: NonNegativeFloat = 0.2
    concurrency: PositiveInt | None = None
    silence_timeout: PositiveFloat | None = None
    tries: PositiveInt = 5
    backoff: NonNegativeFloat = 1.0

    reading: Reading | None = None
    chunk_minutes: PositiveFloat = 20
    chunk_characters: int = Field(default=6000, ge=200)
    map_tokens: PositiveInt = 1024
    reduce_tokens: PositiveInt = 1536
    events_tokens: PositiveInt = 4096

    @field_validator("base_url")
    @classmethod
    def _with_api_path(cls, url: str | None) -> str | None:
        if url is None:
            return None
        parts = urlsplit(url.strip())
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            raise ValueError("write it as http://HOST:PORT/v1")
        path = parts.path.rstrip("/").removesuffix("/chat/completions")
        return parts._replace(path=path or "/v1").geturl()

    @field_validator("api_key")
    @classmethod
    def _fit_for_a_header(cls, key: SecretStr | None) -> SecretStr | None:
        text = key.get_secret_value().strip() if key else ""
        if not (text.isascii() and text.isprintable()):
            raise ValueError("a key is one line of ASCII")
        return SecretStr(text) if text else None

    def weights(self, models: Path) -> Path | None:
        """Where its GGUF file is, or would be once pulled."""
        if self.gguf:
            return self.gguf.expanduser()
        return models / self.file if self.file else None


@cache
def built_in_tiers() -> dict[str, dict[str, Any]]:
    return tomllib.loads((files("itogi.llm") / "tiers.toml").read_text("utf-8"))


def is_loopback(url: str) -> bool:
    try:
        host = urlsplit(url).hostname or ""
    except ValueError:
        return False
    address = _address(host)
    return address.is_loopback if address else host == "localhost"


def is_local(url: str) -> bool:
    """On this machine or a private network: a server that is slow and has no rate limit."""
    host = urlsplit(url).hostname or ""
    address = _address(host)
    return not address.is_global if address else "." not in host or host.endswith(LOCAL_SUFFIXES)


def shown(url: str) -> str:
    """Without the password or query, either of which may be a key."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None
