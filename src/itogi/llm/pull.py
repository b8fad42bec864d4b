"""Download a tier's model."""

from pathlib import Path

from itogi.domain.errors import InputError, ModelError, first_words
from itogi.llm.tier import Tier


def pull(tier: Tier, models: Path) -> Path:
    """The file appears under its name only when it is whole."""
    if tier.gguf or not tier.repository or not tier.file:
        raise InputError(
            f"Tier {tier.name} has nothing to download",
            "Only a tier with a repository and a file can be pulled",
        )
    target = models / tier.file
    if target.is_file():
        return target
    from huggingface_hub import hf_hub_download

    try:
        hf_hub_download(tier.repository, tier.file, local_dir=models)
    except Exception as error:  # The hub client's transports share no base class.
        raise ModelError(
            f"Cannot download {tier.file} ({first_words(error)})",
            f"Fetch it from https://huggingface.co/{tier.repository} and put it in {models}",
        ) from error
    return target
