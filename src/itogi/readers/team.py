"""The team file, and speakers' labels into people's names."""

import logging
import tomllib
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path

from pydantic import ValidationError

from itogi.domain.errors import InputError
from itogi.domain.source import Person, Team
from itogi.language.names import name_parts
from itogi.language.words import fold_phrase
from itogi.readers.files import opened, read_text

REMEDY = "Lay it out as docs/files.md shows: [[people]] with a name, [[glossary]] with a term"

log = logging.getLogger(__name__)


def read_team(path: Path) -> Team:
    with opened(path) as given:
        text = "\n".join(read_text(given).splitlines())
    try:
        team = Team.model_validate(tomllib.loads(text), extra="forbid")
    except ValidationError as error:
        first = error.errors()[0]
        place = " ".join(str(one + 1 if isinstance(one, int) else one) for one in first["loc"])
        what = "is unknown" if first["type"] == "extra_forbidden" else f"is wrong: {first['msg']}"
        raise InputError(f"In the team file {path}, {place} {what}", REMEDY) from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"The team file {path} is not valid TOML ({error})", REMEDY) from error
    names = [*(one.name for one in team.people), *(one.term for one in team.glossary)]
    if not all(map(str.strip, names)):
        raise InputError(f"The team file {path} has an empty name or term", REMEDY)
    return team


def spellings(labels: Iterable[str], renamed: Mapping[str, str], team: Team) -> dict[str, str]:
    """The name for each label. One typed in several letter cases gets a capitalised spelling."""
    counts = Counter(labels)
    tidy = {label: " ".join(label.split()) for label in counts}
    ranked = sorted(counts, key=lambda label: (label.istitle(), not label.isupper(), counts[label]))
    usual = {fold_phrase(label): tidy[label] for label in ranked}
    for label, name in renamed.items():
        if fold_phrase(label) in usual:
            usual[fold_phrase(label)] = " ".join(name.split())
        else:
            known = ", ".join(sorted(set(tidy.values()))[:20]) or "none"
            log.warning("There is no speaker %r to rename; the speakers are: %s", label, known)
    members = {name: _member(name, team) for name in usual.values()}
    # «Анна» and «Анна Орлова» in one meeting are two people.
    exact = {person for person, is_exact in members.values() if is_exact}
    full = {
        name: person.name if person and (is_exact or person not in exact) else name
        for name, (person, is_exact) in members.items()
    }
    return {label: full[usual[fold_phrase(label)]] for label in counts}


def _member(label: str, team: Team) -> tuple[Person | None, bool]:
    """The one person whom the label fits, and whether in full and not by a part of their name."""
    parts = set(name_parts(label))
    is_numbered = any(character.isdigit() for character in label.partition("(")[0])
    whole = [
        person
        for person in team.people
        if fold_phrase(label) in map(fold_phrase, (person.name, *person.nicknames))
        or (parts and not is_numbered and parts in _forms(person))
    ]
    partly = [person for person in team.people if parts and parts < set(name_parts(person.name))]
    fitting = whole or partly
    return fitting[0] if len(fitting) == 1 else None, bool(whole)


def _forms(person: Person) -> list[set[str]]:
    return [set(name_parts(name)) for name in (person.name, *person.nicknames)]
