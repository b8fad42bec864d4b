"""Settings, from `ITOGI_*` environment variables."""

from pathlib import Path

from platformdirs import user_cache_path
from pydantic import Field
from pydantic_settings import BaseSettings, SettingsConfigDict


class Settings(BaseSettings):
    """`models` holds converted models; `encoder` is a folder to convert in place of a download."""

    model_config = SettingsConfigDict(env_prefix="ITOGI_", env_ignore_empty=True, frozen=True)

    models: Path = Field(default_factory=lambda: user_cache_path("itogi") / "models")
    encoder: Path | None = None
