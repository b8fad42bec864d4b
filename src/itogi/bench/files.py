"""Read and write the bench's own files."""

import hashlib
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from itogi.domain.errors import InputError, first_words
from itogi.readers.files import text_of
from itogi.writers.files import write_atomically

Model = TypeVar("Model", bound=BaseModel)


def parsed(model: type[Model], path: Path, remedy: str) -> Model:
    """From JSON, or from TOML if the name says so."""
    text = text_of(path)
    try:
        if path.suffix == ".toml":
            return model.model_validate(tomllib.loads(text))
        return model.model_validate_json(text)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path} is not valid TOML ({first_words(error)})", remedy) from error
    except ValidationError as error:
        raise InputError(f"{path} cannot be used ({first_fault(error)})", remedy) from None


def first_fault(error: ValidationError) -> str:
    first = error.errors()[0]
    message = first["msg"].removeprefix("Value error, ")
    return ": ".join(filter(None, [".".join(map(str, first["loc"])), message]))


def stored(model: type[Model], path: Path) -> Model | None:
    return parsed(model, path, "Delete it and run the bench again") if path.exists() else None


def store(path: Path, value: BaseModel) -> None:
    write_atomically(path, value.model_dump_json(indent=1) + "\n")


def digest_of(paths: Iterable[Path]) -> str:
    total = hashlib.sha256()
    for path in paths:
        try:
            with path.open("rb") as file:
                total.update(hashlib.file_digest(file, "sha256").digest())
        except OSError as error:
            raise InputError(f"Cannot open {path}: {error.strerror}", "Check the path") from error
    return total.hexdigest()[:16]
