"""Load models once for a process."""

from functools import cache
from pathlib import Path

from itogi.app.settings import Settings
from itogi.encoder.install import installed_encoder
from itogi.encoder.model import Encoder


def load_encoder() -> Encoder:
    settings = Settings()
    supplied = settings.encoder.expanduser() if settings.encoder else None
    return _encoder_in(installed_encoder(settings.models.expanduser(), supplied))


@cache
def _encoder_in(folder: Path) -> Encoder:
    return Encoder(folder)
