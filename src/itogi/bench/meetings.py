"""The meetings that a bench runs on."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from itogi.app.inputs import Inputs
from itogi.bench.files import digest_of
from itogi.bench.labels import Labels, read_labels
from itogi.domain.errors import InputError
from itogi.domain.source import Frozen, Source

CORPUS = Path(__file__).with_name("corpus")
NOT_MEETINGS = ("readme", "license", "licence")


class Meeting(Frozen):
    """`file` is absolute, or the name of a file in the bundled corpus."""

    name: str
    file: Path
    digest: str

    @property
    def path(self) -> Path:
        return CORPUS / self.file

    def labels(self) -> Labels | None:
        beside = self.path.with_suffix(".json")
        return read_labels(beside) if beside != self.path and beside.is_file() else None

    def read(self, inputs: Inputs) -> Source:
        source, labels = inputs.read(self.path), self.labels()
        return source.model_copy(update={"date": (labels and labels.date) or source.date})


def find_meetings(places: Sequence[Path], only: Sequence[str] = ()) -> list[Meeting]:
    """In files and folders, or else in the bundled corpus. `only` has patterns of names."""
    paths = [path.absolute() for place in places or [CORPUS] for path in _transcripts(place)]
    paths = [path for path in dict.fromkeys(paths) if not only or _is_named(path, only)]
    if not paths:
        where = ", ".join(map(str, places)) or "the bundled corpus"
        raise InputError(f"There are no such meetings in {where}", "Give a folder of transcripts")
    name, count = Counter(path.stem for path in paths).most_common(1)[0]
    if count > 1:
        raise InputError(f"{count} meetings are named {name}", "Rename them")
    meetings = [
        Meeting(name=path.stem, file=path if places else Path(path.name), digest=digest_of([path]))
        for path in paths
    ]
    for meeting in meetings:
        meeting.labels()  # a mistake in them is cheaper to hear of now
    return meetings


def _is_named(path: Path, patterns: Sequence[str]) -> bool:
    return any(Path(path.stem).match(pattern) for pattern in patterns if pattern)


def _transcripts(place: Path) -> Iterator[Path]:
    """A JSON file beside another file of the same name holds that one's labels."""
    if not place.is_dir():
        yield place
        return
    files = [path for path in sorted(place.iterdir()) if path.is_file()]
    others = {path.stem for path in files if path.suffix != ".json"}
    for path in files:
        is_labels = path.suffix == ".json" and path.stem in others
        is_aside = path.name.startswith((".", "~$")) or path.stem.lower() in NOT_MEETINGS
        if not is_labels and not is_aside:
            yield path
