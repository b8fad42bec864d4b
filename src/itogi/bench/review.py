"""The gate's last stage: a person's word."""

import datetime
from pathlib import Path

from itogi.bench.files import digest_of, store, stored
from itogi.bench.results import Place, Results, Review
from itogi.domain.errors import InputError, require
from itogi.writers.captions import in_brief


def review(
    root: Path,
    configuration: str,
    meeting: str,
    reason: str,
    is_accepted: bool = True,
    repeat: int = 1,
    by: str | None = None,
) -> None:
    index = Results(root).index
    meetings = {one.name: one for one in index.meetings}
    require("configuration", configuration, tuple(one.name for one in index.entrants))
    if meeting not in meetings:
        known = f"Name one of: {in_brief([*meetings])}"
        raise InputError(f"There is no meeting {meeting!r}", known)
    if not reason.strip():
        raise InputError("The reason is empty", "Say why, for whoever reads the report")
    place = Place(root, configuration, meeting, repeat)
    attempt = place.attempt(meetings[meeting])
    if attempt is None or attempt.stop:
        why = attempt.stop.reason if attempt and attempt.stop else "it was not run"
        raise InputError(
            f"That summary did not pass the gate: {why}", "Review one that is complete"
        )
    word = Review(
        summary=digest_of([place.summary]),
        is_accepted=is_accepted,
        reason=reason.encode(errors="replace").decode(),
        by=by and by.encode(errors="replace").decode(),
        at=datetime.datetime.now(datetime.UTC),
    )
    store(place.detail("review.json"), word)


def review_of(place: Place) -> Review | None:
    """None if the summary has changed since."""
    word = stored(Review, place.detail("review.json"))
    return word if word and word.summary == digest_of([place.summary]) else None
