"""Score every sentence and word for what it does in the meeting."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from itogi.encoder.model import Encoder, Floats
from itogi.language.sentences import Sentence
from itogi.language.talk import Line, Talk, looseness
from itogi.minutes.features import Inputs, describe
from itogi.minutes.labels import SENTENCE_LABELS, SUMMARIZED, WORD_LABELS
from itogi.minutes.network import Weights, forward, sigmoid

WEIGHTS = Path(__file__).with_name("weights")
# Long meetings are read in overlapping blocks of sentences, so that memory stays flat.
BLOCK, OVERLAP = 1000, 30
FAINTEST = 1e-6
# In log-odds. The strict scores know one kind of meeting, and must not silence a plain promise.
MOST_DOUBT = {"task": 2.5, "decision": math.inf}


@dataclass(frozen=True, eq=False, slots=True)
class Spot:
    """A sentence with its probabilities; `spot["task.accept"]` is one of them."""

    number: int
    line: Line
    vector: Floats
    scores: dict[str, float]
    word_scores: Floats

    def __getitem__(self, label: str) -> float:
        return self.scores[label]

    @property
    def sentence(self) -> Sentence:
        return self.line.sentence

    def by_word(self, label: str) -> Floats:
        return self.word_scores[:, WORD_LABELS.index(label)]


@dataclass(frozen=True)
class Spotter:
    """Networks trained on different folds of the data; their logits are averaged."""

    vocabulary: dict[str, int]
    networks: Sequence[Weights]

    def score(self, inputs: Inputs) -> tuple[Floats, Floats]:
        traits = np.array(
            [[self.vocabulary.get(trait, 0) for trait in word] for word in inputs.word_traits]
        )
        logits = [forward(network, inputs, traits) for network in self.networks]
        sentences, words = (sigmoid(np.mean(part, axis=0)) for part in zip(*logits, strict=True))
        return sentences, words


@cache
def load_spotter() -> Spotter:
    networks: dict[str, dict[str, Floats]] = {}
    with np.load(WEIGHTS / "spotter.npz") as arrays:
        traits = arrays["vocabulary"].tobytes().decode().split("\n")
        for key in arrays.files:
            fold, _, name = key.partition("/")
            if name:
                networks.setdefault(fold, {})[name] = arrays[key].astype(np.float32)
    return Spotter({trait: at for at, trait in enumerate(traits)}, list(networks.values()))


def _stricter_if_loose(scores: Floats, loose: float) -> Floats:
    """The looser the talk, the more an item must be one that a summary writer would keep."""
    scores = np.clip(scores, FAINTEST, 1 - FAINTEST)
    logits = np.log(scores / (1 - scores))
    for kind, summarized in SUMMARIZED.items():
        strict = logits[:, SENTENCE_LABELS.index(summarized)]
        for column in map(SENTENCE_LABELS.index, (kind, f"{kind}.stands")):
            plain = logits[:, column]
            floored = np.maximum(strict, plain - MOST_DOUBT[kind])
            scores[:, column] = sigmoid((1 - loose) * plain + loose * floored)
    return scores


def make_spots(
    talk: Talk, numbers: range, vectors: Sequence[Floats], scores: tuple[Floats, Floats]
) -> Iterator[Spot]:
    start, rows = 0, _stricter_if_loose(scores[0], looseness(talk)).tolist()
    for number, vector, row in zip(numbers, vectors, rows, strict=True):
        line = talk.lines[number]
        stop = start + len(line.sentence.words)
        labelled = dict(zip(SENTENCE_LABELS, row, strict=True))
        yield Spot(number, line, vector, labelled, scores[1][start:stop])
        start = stop


def spot(talk: Talk, encoder: Encoder, spotter: Spotter) -> list[Spot]:
    spots: list[Spot] = []
    for start in range(0, len(talk.lines), BLOCK):
        numbers = range(max(start - OVERLAP, 0), min(start + BLOCK + OVERLAP, len(talk.lines)))
        encoded = encoder.encode([talk.lines[number].sentence.text for number in numbers])
        scores = spotter.score(describe(talk, numbers, encoded))
        block = make_spots(talk, numbers, [text.vector for text in encoded], scores)
        spots.extend(found for found in block if start <= found.number < start + BLOCK)
    return spots
