"""The spotter in torch; itogi.minutes.network runs the same weights in numpy."""

import torch
from torch import Tensor, nn
from torch.nn.functional import pad, relu

from itogi.minutes.labels import SENTENCE_LABELS, WORD_LABELS
from itogi.minutes.network import STATE_SCALE

STATE, TRAIT, WIDTH, MEMORY = 384, 64, 128, 96
STATE_DROPOUT, DROPOUT = 0.3, 0.25


def thin(values: Tensor, share: float, units: Tensor, is_training: bool) -> Tensor:
    """Dropout with one mask a sentence: drawing one a word would cost more than the layer."""
    if not is_training:
        return values
    masks = torch.rand(int(units[-1]) + 1, values.shape[1]) >= share
    return values * (masks / (1 - share))[units]


class Network(nn.Module):
    def __init__(self, vocabulary_size: int, sentence_traits: int) -> None:
        super().__init__()
        self.traits = nn.EmbeddingBag(vocabulary_size, TRAIT, mode="sum", padding_idx=0)
        nn.init.normal_(self.traits.weight[1:], std=0.1)
        self.word = nn.Linear(STATE + TRAIT, WIDTH)
        self.narrow = nn.Linear(3 * WIDTH, WIDTH)
        self.wide = nn.Linear(3 * WIDTH, WIDTH)
        self.sentence = nn.Linear(2 * WIDTH + sentence_traits, WIDTH)
        self.context = nn.LSTM(WIDTH, MEMORY, batch_first=True, bidirectional=True)
        self.sentence_labels = nn.Linear(WIDTH + 2 * MEMORY, len(SENTENCE_LABELS))
        nn.init.constant_(self.sentence_labels.bias, -3.5)
        self.inform = nn.Linear(WIDTH + 2 * MEMORY, WIDTH)
        self.span = nn.Linear(3 * WIDTH, WIDTH)
        self.word_labels = nn.Linear(WIDTH, len(WORD_LABELS))
        self.dropout = nn.Dropout(DROPOUT)

    def forward(
        self,
        states: Tensor,
        traits: Tensor,
        lengths: Tensor,
        sentence_traits: Tensor,
        passages: int,
    ) -> tuple[Tensor, Tensor]:
        """The sentences are `passages` runs of equal length, laid end to end."""
        home = torch.repeat_interleave(lengths)
        states = thin(states * STATE_SCALE, STATE_DROPOUT, home, self.training)
        words = relu(self.word(torch.cat([states, self.traits(traits)], 1)))
        words = convolve(self.narrow, thin(words, DROPOUT / 2, home, self.training), 1)
        words = convolve(self.wide, words, 2)

        largest = torch.segment_reduce(words, "max", lengths=lengths)
        mean = torch.segment_reduce(words, "mean", lengths=lengths)
        pooled = torch.cat([self.dropout(torch.cat([largest, mean], 1)), sentence_traits], 1)
        alone = relu(self.sentence(pooled))
        around, _ = self.context(self.dropout(alone).view(passages, -1, WIDTH))
        sentences = self.dropout(torch.cat([alone, around.flatten(0, 1)], 1))

        informed = relu(words + self.inform(sentences).index_select(0, home))
        return self.sentence_labels(sentences), self.word_labels(convolve(self.span, informed, 3))


def convolve(layer: nn.Linear, values: Tensor, reach: int) -> Tensor:
    padded = pad(values, (0, 0, reach, reach))
    return values + relu(layer(torch.cat([padded[: -2 * reach], values, padded[2 * reach :]], 1)))
