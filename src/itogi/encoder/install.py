"""Fetch and convert the encoder once; afterwards no network is touched."""

import logging
import shutil
import tempfile
from pathlib import Path

from itogi.domain.errors import ModelError, first_words

NAME = "paraphrase-multilingual-MiniLM-L12-v2"
REPOSITORY = f"sentence-transformers/{NAME}"
# The spotter's weights fit these exact vectors.
REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
FILES = ("config.json", "tokenizer.json", "model.safetensors")
SUPPLY_A_FOLDER = (
    f"Put {', '.join(FILES)} from https://huggingface.co/{REPOSITORY} in a folder "
    "and set ITOGI_ENCODER to it"
)

log = logging.getLogger(__name__)


def installed_encoder(models: Path, supplied: Path | None = None) -> Path:
    """The converted encoder's folder, made from `supplied` or a download if it is not there."""
    target = models / f"{NAME}-int8"
    if target.is_dir():
        return target
    from filelock import FileLock

    try:
        models.mkdir(parents=True, exist_ok=True)
        with FileLock(models / f"{NAME}.lock"):
            if not target.is_dir():
                downloads = models / f"{NAME}-download"
                _convert_atomically(supplied or _download(downloads), target)
                shutil.rmtree(downloads, ignore_errors=True)
    except OSError as error:
        raise ModelError(
            f"Cannot store the encoder in {models}: {error.strerror}",
            "Set ITOGI_MODELS to a writable folder with 700 MB free",
        ) from error
    return target


def _download(folder: Path) -> Path:
    from huggingface_hub import hf_hub_download

    log.info("Downloading the encoder %s (480 MB, once)", REPOSITORY)
    try:
        for name in FILES:
            hf_hub_download(REPOSITORY, name, revision=REVISION, local_dir=folder)
    except Exception as error:  # The hub client's transports share no base class.
        raise ModelError(
            f"Cannot download the encoder ({first_words(error)})", SUPPLY_A_FOLDER
        ) from error
    return folder


def _convert_atomically(original: Path, target: Path) -> None:
    if missing := [name for name in FILES if not (original / name).is_file()]:
        raise ModelError(f"{original} lacks {', '.join(missing)}", SUPPLY_A_FOLDER)
    from safetensors import SafetensorError

    from itogi.encoder.convert import convert

    log.info("Converting the encoder into %s", target)
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        draft = Path(scratch) / target.name
        draft.mkdir()
        try:
            convert(original, draft)
        except (SafetensorError, KeyError, ValueError) as error:
            raise ModelError(
                f"The files in {original} are damaged or of another model ({error})",
                SUPPLY_A_FOLDER,
            ) from error
        draft.rename(target)
