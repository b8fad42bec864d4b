"""Load models once for a process."""

from functools import cache
from pathlib import Path

from itogi.app.settings import load_settings
from itogi.encoder.install import installed_encoder
from itogi.encoder.model import Encoder


def load_encoder() -> Encoder:
    settings = load_settings()
    return _encoder_in(installed_encoder(settings.models, settings.encoder))


@cache
def _encoder_in(folder: Path) -> Encoder:
    return Encoder(folder)
