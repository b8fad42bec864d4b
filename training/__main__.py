"""Rebuild the shipped weights: python -m training AMI_TRAIN_FOLDER."""

import logging
import sys
from pathlib import Path

from itogi.app.wiring import load_encoder
from itogi.minutes.spot import WEIGHTS
from training.datasets import (
    HELD_OUT,
    ami_meetings,
    as_recognised,
    without_speakers,
    written_meetings,
)
from training.examples import prepare
from training.fit import fit_choosers, fit_spotter, unseen_spots
from training.weights import save_choosers, save_spotter

NAMELESS_EVERY, RECOGNISED_EVERY = 12, 5

log = logging.getLogger("training")


def rebuild(ami_folder: Path) -> None:
    ami = list(ami_meetings(ami_folder))
    if not ami:
        sys.exit(f"No AMI meetings in {ami_folder}; docs/architecture.md describes the files.")
    written = [meeting for meeting in written_meetings() if meeting.domain not in HELD_OUT]
    meetings = [*written, *ami]
    log.info("Encoding %d meetings", len(meetings))
    encoder = load_encoder()
    examples = [prepare(meeting, encoder) for meeting in meetings]
    worse = [
        *map(without_speakers, written[::NAMELESS_EVERY]),
        *map(as_recognised, written[1::RECOGNISED_EVERY]),
    ]
    damaged = [prepare(meeting, encoder) for meeting in worse]
    log.info("Fitting the spotter")
    spotter = fit_spotter([*examples, *damaged])
    log.info("Fitting the choosers")
    choosers = fit_choosers([(example, unseen_spots(example, spotter)) for example in examples])
    save_spotter(spotter, WEIGHTS)
    save_choosers(choosers, WEIGHTS)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    rebuild(Path(sys.argv[1]))
