"""Run the encoder."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import ctranslate2
import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from itogi.domain.errors import ModelError

Floats = NDArray[np.float32]

MAX_TOKENS = 256
BATCH_TOKENS = 1024
RECENT_VECTORS = 10_000


@dataclass(frozen=True)
class Encoded:
    """One text: a state for each token, and the offset at which that token ends."""

    states: Floats
    ends: NDArray[np.int64]

    @cached_property
    def vector(self) -> Floats:
        """The text's meaning, at unit length."""
        mean: Floats = self.states.mean(axis=0)
        return mean / np.float32(np.linalg.norm(mean))


class Encoder:
    def __init__(self, folder: Path) -> None:
        try:
            self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
            self._model = ctranslate2.Encoder(str(folder), compute_type="int8")
        except Exception as error:  # tokenizers raises a bare Exception.
            raise ModelError(
                f"Cannot load the encoder in {folder} ({error})",
                "Delete that folder and run again",
            ) from error
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MAX_TOKENS)
        self._recent: dict[int, Floats] = {}

    def vectors(self, texts: Sequence[str]) -> list[Floats]:
        """Those of recent texts are not worked out again: minutes and search read the same ones."""
        recent = self._recent
        found = {text: recent.get(hash(text)) for text in texts}
        new = [text for text, vector in found.items() if vector is None]
        fresh = {text: one.vector for text, one in zip(new, self.encode(new), strict=True)}
        return [fresh[text] if (known := found[text]) is None else known for text in texts]

    def encode(self, texts: Sequence[str]) -> list[Encoded]:
        tokenized = self._tokenizer.encode_batch(list(texts))
        ids = [tokens.ids for tokens in tokenized]
        # Texts of like length share a batch, so that little is spent on padding.
        waiting = sorted(range(len(ids)), key=lambda index: -len(ids[index]))
        encoded: dict[int, Encoded] = {}
        while waiting:
            size = BATCH_TOKENS // len(ids[waiting[0]])
            batch, waiting = waiting[:size], waiting[size:]
            output = self._model.forward_batch([ids[index] for index in batch])
            for index, states in zip(batch, np.array(output.last_hidden_state), strict=True):
                ends = np.array([end for _, end in tokenized[index].offsets])
                encoded[index] = Encoded(states[: len(ends)], ends)
        if len(self._recent) > RECENT_VECTORS:
            self._recent = {}
        # By hash, so that no meeting's words outlive its deletion here.
        self._recent |= {hash(texts[index]): one.vector for index, one in encoded.items()}
        return [encoded[index] for index in range(len(ids))]
