"""Rebuild the shipped weights: python -m training AMI_TRAIN_FOLDER."""

import logging
import sys
from pathlib import Path

from itogi.app.wiring import load_encoder
from itogi.minutes.spot import WEIGHTS
from training.datasets import HELD_OUT, ami_meetings, without_speakers, written_meetings
from training.examples import prepare
from training.fit import fit_choosers, fit_spotter, unseen_spots
from training.weights import save_choosers, save_spotter

NAMELESS_EVERY = 12

log = logging.getLogger("training")


def rebuild(ami_folder: Path) -> None:
    ami = list(ami_meetings(ami_folder))
    if not ami:
        sys.exit(f"No AMI meetings in {ami_folder}; docs/training.md describes the files.")
    written = [meeting for meeting in written_meetings() if meeting.domain not in HELD_OUT]
    meetings = [*written, *ami]
    log.info("Encoding %d meetings", len(meetings))
    encoder = load_encoder()
    examples = [prepare(meeting, encoder) for meeting in meetings]
    nameless = [prepare(without_speakers(one), encoder) for one in written[::NAMELESS_EVERY]]
    log.info("Fitting the spotter")
    spotter = fit_spotter([*examples, *nameless])
    log.info("Fitting the choosers")
    choosers = fit_choosers([(example, unseen_spots(example, spotter)) for example in examples])
    save_spotter(spotter, WEIGHTS)
    save_choosers(choosers, WEIGHTS)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    rebuild(Path(sys.argv[1]))
