"""An English promise or request as a bare verb: "I'll call them" becomes "call them"."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from itogi.language.lexicon import table
from itogi.language.polarity import conditions, negations
from itogi.language.words import Word, find_listed, is_content
from itogi.minutes.wording.tidy import COMMA, trim

HEDGES = frozenset(
    "guess think suppose reckon hopefully definitely probably anyway meantime".split()
)


def as_action(words: Sequence[Word], owner: Collection[Word], is_question: bool) -> list[Word]:
    """`owner` holds the words that name the task's owner. With no frame, nothing changes."""
    padding = {place.start: place.stop for place in find_listed(words, "task_padding", "en")}
    frames = list(find_listed(words, "task_frames", "en"))
    frames += [
        range(at, at + 1)
        for at, word in enumerate(words)
        if word in owner and (at + 1 in padding or word.form.endswith("'ll"))
    ]
    for frame in sorted(frames, key=lambda place: place.start):
        verb = frame.stop
        while verb in padding:
            verb = padding[verb]
        before, action = words[: frame.start], _plain(words[verb:])
        if not action or action[0].is_mark or any(other.start == verb for other in frames):
            continue
        condition = next(conditions(before, "en"), None)
        if condition and condition.start == 0:
            opening = replace(before[0], text=before[0].text.lower())
            return [*trim(action, "en"), COMMA, *trim([opening, *before[1:]], "en")]
        says_nothing = not any(
            is_content(word, "en") and word not in owner and word.form not in HEDGES
            for word in before
        )
        if says_nothing and not condition and not any(True for _ in negations(before, "en")):
            return action
    return list(words)


def _plain(words: Sequence[Word]) -> list[Word]:
    """Turns "be working on" into "work on"."""
    if len(words) > 1 and words[0].form == "be" and words[1].form.endswith("ing"):
        verb = table("words", "en")["gerunds"].get(words[1].form)
        return [replace(words[1], text=verb), *words[2:]] if verb else []
    return list(words)
