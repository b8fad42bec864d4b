"""The spotter's forward pass. training/network.py is the same network in torch.

Convolutions read each word among its neighbours, pooling makes a sentence of them, and a
bidirectional LSTM reads each sentence among the turns around it.
"""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from itogi.encoder.model import Floats
from itogi.minutes.features import Inputs

Weights = Mapping[str, Floats]
# The encoder's states have a deviation of about a third.
STATE_SCALE = 3.0


def sigmoid(values: Floats) -> Floats:
    chances: Floats = 0.5 + 0.5 * np.tanh(0.5 * values)
    return chances


def forward(weights: Weights, inputs: Inputs, traits: NDArray[np.int64]) -> tuple[Floats, Floats]:
    """Logits for the sentences and for the words."""

    def linear(name: str, values: Floats) -> Floats:
        return values @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    def convolve(name: str, values: Floats, reach: int) -> Floats:
        padded = np.pad(values, ((reach, reach), (0, 0)))
        window = np.hstack([padded[: -2 * reach], values, padded[2 * reach :]])
        return values + np.maximum(linear(name, window), 0)

    embedded = weights["traits.weight"][traits].sum(axis=1)
    words = np.maximum(linear("word", np.hstack([inputs.word_states * STATE_SCALE, embedded])), 0)
    words = convolve("wide", convolve("narrow", words, 1), 2)

    lengths = np.array(inputs.lengths)
    starts = np.cumsum(lengths) - lengths
    mean = np.add.reduceat(words, starts) / lengths[:, None].astype(np.float32)
    pooled = np.hstack([np.maximum.reduceat(words, starts), mean, inputs.sentence_traits])
    alone = np.maximum(linear("sentence", pooled), 0)
    ahead, behind = _lstm(weights, "", alone), _lstm(weights, "_reverse", alone[::-1])[::-1]
    sentences = np.hstack([alone, ahead, behind])

    informed = np.maximum(words + np.repeat(linear("inform", sentences), lengths, axis=0), 0)
    return linear("sentence_labels", sentences), linear(
        "word_labels", convolve("span", informed, 3)
    )


def _lstm(weights: Weights, direction: str, values: Floats) -> Floats:
    incoming, recurrent, bias, second_bias = (
        weights[f"context.{name}_l0{direction}"]
        for name in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
    )
    size = recurrent.shape[1]
    state, cell = np.zeros((2, size), np.float32)
    states = []
    for step in values @ incoming.T + bias + second_bias:
        gates = step + recurrent @ state
        admit, keep, _, emit = sigmoid(gates).reshape(4, size)
        cell = keep * cell + admit * np.tanh(gates[2 * size : 3 * size])
        state = emit * np.tanh(cell)
        states.append(state)
    return np.array(states)
