"""Find what an edit names. When in doubt, ask."""

import re
from collections.abc import Sequence

from itogi.domain.errors import InputError
from itogi.domain.source import Language
from itogi.language.lexicon import table
from itogi.language.words import detect_language, fold_phrase, is_content, split_words

MOST_OFFERED, LEAST_SHARE = 8, 0.5
NUMBER = re.compile(r"(?:[^\W\d]+ ?)?(?:№ ?)?(\d{1,4})\.?")


class UnclearError(InputError):
    """Its text is a question to the user, in the document's language."""

    def __init__(self, key: str, language: Language, about: str = "", **values: object) -> None:
        self.about = about or key
        super().__init__(phrase(key, language, **values), phrase("unchanged", language))

    def __str__(self) -> str:
        return f"{self.cause} {self.remedy}"


def phrase(key: str, language: Language, **values: object) -> str:
    return str(table("editing", language)[key]).format(**values)


def roots(text: str) -> frozenset[str]:
    """Short, so that «звонок» meets «позвонить» no worse than «оплата» meets «оплатить»."""
    language = detect_language(text)
    words = (one for one in split_words(text) if is_content(one, language) or one.form.isdigit())
    return frozenset(one.root[:5] for one in words)


def best_matches(wanted: str, names: Sequence[str]) -> list[int]:
    """All that tie for the best, if it has at least half of the words."""
    exact = [at for at, name in enumerate(names) if fold_phrase(name) == fold_phrase(wanted)]
    own = roots(wanted)
    if exact or not own:
        return exact
    shares = [len(own & roots(name)) / len(own) for name in names]
    best = max(shares, default=0)
    return [at for at, share in enumerate(shares) if share == best >= LEAST_SHARE]


def pick(
    wanted: str,
    names: Sequence[str],
    what: str,
    language: Language,
    labels: Sequence[str] | None = None,
) -> int:
    """By its label, which is its number unless given, or by its name."""
    labels = labels or [str(at) for at in range(1, len(names) + 1)]
    wanted = wanted.strip("«»\"' ")
    numbered = NUMBER.fullmatch(wanted)
    for key in (wanted.lower(), numbered and numbered[1]):
        if key in labels:
            return labels.index(key)
    found = best_matches(wanted, names) if wanted else list(range(len(names)))
    if len(found) == 1:
        return found[0]
    offered = found or range(len(names))
    choices = "; ".join(f"{labels[at]} — {names[at][:70]}" for at in offered[:MOST_OFFERED])
    values = {"what": phrase(what, language), "wanted": wanted, "choices": choices or "—"}
    raise UnclearError("which" if found else "no_such", language, what, **values)
