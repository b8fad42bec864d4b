"""The baseline: the sentences that share most with the others (Mihalcea and Tarau, 2004)."""

import numpy as np

from itogi.domain.document import Document, Item
from itogi.domain.source import Source
from itogi.language.off_record import on_the_record
from itogi.language.sentences import quote
from itogi.language.talk import Talk, analyze
from itogi.minutes.pipeline import as_minutes

# About the length of our own minutes, so that neither wins by saying more.
SHARE, LEAST_WORDS = 0.15, 80
DAMPING, ROUNDS = 0.85, 50


def textrank(source: Source) -> Document:
    talk = analyze(on_the_record(source)[0])
    lengths = [len(line.sentence.text.split()) for line in talk.lines]
    room, chosen = max(SHARE * sum(lengths), LEAST_WORDS), []
    for number in np.argsort(-_ranks(talk), kind="stable"):
        if room > 0:
            chosen.append(number)
            room -= lengths[number]
    sentences = (talk.lines[number].sentence for number in sorted(chosen))
    items = [
        Item(id="", kind="point", text=one.text, evidence=tuple(map(quote, one.pieces)))
        for one in sentences
    ]
    document = as_minutes(source, talk, items)
    run = document.run.model_copy(update={"strategy": "textrank"})
    return document.model_copy(update={"run": run})


def _ranks(talk: Talk) -> "np.ndarray[tuple[int], np.dtype[np.float64]]":
    """The graph is walked through the stems, so no table of all pairs of sentences is built."""
    stems = {stem: at for at, stem in enumerate(sorted(talk.rarity))}
    pairs = [
        (row, stems[stem]) for row, line in enumerate(talk.lines) for stem in sorted(line.stems)
    ]
    rows, columns = np.array(pairs, int).reshape(-1, 2).T
    count = len(talk.lines)
    sizes = np.bincount(rows, minlength=count)
    scale = 1 / np.sqrt(np.log(sizes + 2))

    def spread(values: np.ndarray) -> np.ndarray:
        by_stem = np.bincount(columns, (values * scale)[rows], len(stems))
        gathered = np.bincount(rows, by_stem[columns], count)
        spread: np.ndarray = scale * (gathered - sizes * scale * values)
        return spread

    ranks = np.ones(count)
    degrees = np.maximum(spread(ranks), 1e-6)
    for _ in range(ROUNDS):
        ranks = 1 - DAMPING + DAMPING * spread(ranks / degrees)
    return ranks
