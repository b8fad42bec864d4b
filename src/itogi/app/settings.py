"""Settings: `ITOGI_*` environment variables, over a TOML file."""

import os
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal

from platformdirs import user_cache_path, user_data_path
from pydantic import (
    AfterValidator,
    Field,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    SecretStr,
    ValidationError,
)
from pydantic_settings import (
    BaseSettings,
    PydanticBaseSettingsSource,
    SettingsConfigDict,
    SettingsError,
)

from itogi.domain.errors import InputError
from itogi.llm.tier import Price

Place = Annotated[Path, AfterValidator(Path.expanduser)]
TierFields = dict[str, Any]


class Settings(BaseSettings):
    """The docs explain each. `defaults` go under every tier, and `tiers` over them."""

    model_config = SettingsConfigDict(
        env_prefix="ITOGI_",
        env_nested_delimiter="__",
        env_ignore_empty=True,
        frozen=True,
        hide_input_in_errors=True,
    )

    home: Place = Field(default_factory=lambda: user_data_path("itogi"))
    models: Place = Field(default_factory=lambda: user_cache_path("itogi") / "models")
    encoder: Place | None = None
    tier: str = "auto"
    prompts: Place | None = None
    team: Place | None = None
    vision: str | None = None
    speech_model: str = "large-v3-turbo"
    speech_device: Literal["auto", "cpu", "cuda"] = "auto"
    # llama.cpp's default port is moving from the first to the second.
    ports: tuple[Annotated[int, Field(gt=0, lt=65536)], ...] = (8080, 9931)
    keep_calls: bool = True
    trace_content: bool = False
    metrics_file: Place | None = None
    search_prefetch: PositiveInt = 6
    search_threshold: Annotated[float, Field(ge=0, le=1)] = 0.2
    embeddings: str | None = None
    qdrant: str | None = Field(default=None, repr=False)
    qdrant_key: SecretStr | None = None
    collection: Annotated[str, Field(pattern=r"^[\w-]{1,100}$")] = "itogi"
    web_search: str = "ddgs"
    fetch_megabytes: PositiveFloat = 20
    fetch_seconds: PositiveFloat = 30
    fetch_redirects: NonNegativeInt = 5
    drive_url: str | None = None
    spec_templates: Place | None = None
    database: SecretStr | None = None
    temporal: str | None = None
    temporal_namespace: str = "default"
    token: SecretStr | None = None
    hosts: tuple[str, ...] = ()
    upload_megabytes: PositiveFloat = 200
    jobs_at_once: Annotated[int, Field(gt=0, le=64)] = 2
    defaults: TierFields = Field(default={}, repr=False)
    endpoint: TierFields = Field(default={}, repr=False)
    tiers: dict[str, TierFields] = Field(default={}, repr=False)
    prices: dict[str, Price] = {}

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return env_settings, init_settings  # the file's values come as arguments


def config_file() -> Path:
    home = os.environ.get("ITOGI_HOME") or user_data_path("itogi")
    return Path(os.environ.get("ITOGI_CONFIG") or Path(home, "config.toml")).expanduser()


def load_settings() -> Settings:
    path = config_file()
    try:
        is_wanted = path.exists() or os.environ.get("ITOGI_CONFIG")
        return Settings(**(tomllib.loads(path.read_text("utf-8-sig")) if is_wanted else {}))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}", "Check ITOGI_CONFIG") from error
    except (tomllib.TOMLDecodeError, UnicodeError) as error:
        raise InputError(
            f"{path} is not valid TOML ({error})",
            "Save it as UTF-8, and put a path with backslashes in single quotes",
        ) from error
    except (ValidationError, SettingsError) as error:
        raise bad_setting(error) from None


def bad_setting(error: ValidationError | SettingsError, *within: str) -> InputError:
    cause = str(error)
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        what = "is unknown" if first["type"] == "extra_forbidden" else f"is wrong: {first['msg']}"
        cause = f"The setting {'.'.join(map(str, [*within, *first['loc']]))} {what}"
    return InputError(cause, f"Mend it in the command, the environment or {config_file()}")
