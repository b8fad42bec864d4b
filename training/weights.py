"""Write the fitted models as plain arrays."""

from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path

import numpy as np

from itogi.minutes.chooser import Chooser
from itogi.minutes.spot import Spotter


def save_spotter(spotter: Spotter, folder: Path) -> None:
    arrays = {
        f"{fold}/{name}": array.astype(np.float16)
        for fold, network in enumerate(spotter.networks)
        for name, array in network.items()
    }
    vocabulary = np.frombuffer("\n".join(spotter.vocabulary).encode(), np.uint8)
    np.savez_compressed(folder / "spotter.npz", vocabulary=vocabulary, **arrays)


def save_choosers(choosers: Mapping[str, Chooser], folder: Path) -> None:
    arrays = {
        f"{name}/{part}": np.asarray(value)
        for name, chooser in choosers.items()
        for part, value in asdict(chooser).items()
    }
    np.savez_compressed(folder / "choosers.npz", **arrays)
