"""Fit one of the spotter's networks."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from itogi.minutes.labels import ACTS, SENTENCE_LABELS, SUMMARIZED
from itogi.minutes.network import Weights
from training.datasets import is_ami
from training.examples import Example, sentence_targets, word_targets
from training.network import Network

EPOCHS = 8
RATE, DECAY = 3e-3, 0.1
# At the full rate, Adam lets a rare word memorise the few sentences that it was seen in.
TRAIT_RATE = 1e-3
PASSAGE, PASSAGES_IN_BATCH = 48, 8
# AMI is large and sparsely labelled: an epoch takes its labelled passages and few of the others.
AMI_IDLE_SHARE = 0.25
MIN_DOMAINS = 15
TRAIT_DROPOUT = 0.2
WORD_LOSS = 0.25
LABEL_WEIGHTS = torch.tensor(
    [
        4.0
        if label in (*SUMMARIZED.values(), "clear")
        else 2.0
        if label in ACTS or "stands" in label
        else 1.0
        for label in SENTENCE_LABELS
    ]
)


def build_vocabulary(examples: Sequence[Example]) -> dict[str, int]:
    """Traits seen in few domains are subject words, which would not carry over."""
    domains = defaultdict(set)
    for example in examples:
        for trait in {trait for word in example.inputs.word_traits for trait in word}:
            domains[trait].add(example.meeting.domain)
    common = sorted(trait for trait, seen in domains.items() if len(seen) >= MIN_DOMAINS)
    return {trait: at for at, trait in enumerate(["", *common])}


class Stream:
    """All meetings end to end, to be cut into passages at new places in each epoch."""

    def __init__(self, examples: Sequence[Example], vocabulary: dict[str, int]) -> None:
        def joined(parts: Sequence[object]) -> Tensor:
            return torch.from_numpy(np.concatenate(parts))

        inputs = [example.inputs for example in examples]
        self.states = joined([one.word_states for one in inputs])
        self.traits = torch.tensor(
            [
                [vocabulary.get(trait, 0) for trait in word]
                for one in inputs
                for word in one.word_traits
            ]
        )
        self.lengths = joined([one.lengths for one in inputs])
        self.starts = torch.cat([torch.zeros(1, dtype=torch.long), self.lengths.cumsum(0)])
        self.sentence_traits = joined([one.sentence_traits for one in inputs])
        self.sentence_targets = joined([sentence_targets(example) for example in examples])
        self.word_targets = joined([word_targets(example) for example in examples])
        self.is_ami = joined([[is_ami(one.meeting)] * len(one.marks) for one in examples])

    def epoch(self) -> list[Tensor]:
        """Batches of the passages' first sentences."""
        firsts = torch.arange(int(torch.randint(PASSAGE, ())), len(self.lengths) - PASSAGE, PASSAGE)
        columns = [SENTENCE_LABELS.index(label) for label in SUMMARIZED.values()]
        labelled = self.sentence_targets[:, columns][firsts[:, None] + torch.arange(PASSAGE)]
        is_taken = ~self.is_ami[firsts] | (labelled.sum((1, 2)) > 0)
        firsts = firsts[is_taken | (torch.rand(len(firsts)) < AMI_IDLE_SHARE)]
        return list(firsts[torch.randperm(len(firsts))].split(PASSAGES_IN_BATCH))

    def loss(self, network: Network, firsts: Tensor) -> Tensor:
        sentences = (firsts[:, None] + torch.arange(PASSAGE)).flatten()
        words = torch.cat(
            [torch.arange(self.starts[at], self.starts[at + PASSAGE]) for at in firsts]
        )
        traits = self.traits[words]
        traits = traits * (torch.rand(traits.shape) > TRAIT_DROPOUT)
        for_sentences, for_words = network(
            self.states[words].float(),
            traits,
            self.lengths[sentences],
            self.sentence_traits[sentences],
            len(firsts),
        )
        sentence_loss = _known_loss(for_sentences, self.sentence_targets[sentences]) * LABEL_WEIGHTS
        word_loss = _known_loss(for_words, self.word_targets[words])
        return (sentence_loss.sum() + WORD_LOSS * word_loss.sum()) / len(sentences)


def _known_loss(logits: Tensor, targets: Tensor) -> Tensor:
    return binary_cross_entropy_with_logits(
        logits, targets.nan_to_num(), weight=(~targets.isnan()).float(), reduction="none"
    )


def fit_network(examples: Sequence[Example], vocabulary: dict[str, int], seed: int) -> Weights:
    torch.manual_seed(seed)
    stream = Stream(examples, vocabulary)
    network = Network(len(vocabulary), stream.sentence_traits.shape[1])
    batches = [batch for _ in range(EPOCHS) for batch in stream.epoch()]
    layers = [value for name, value in network.named_parameters() if not name.startswith("traits")]
    groups = [{"params": layers}, {"params": network.traits.parameters()}]
    optimizer = torch.optim.AdamW(groups, weight_decay=DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer,
        [RATE, TRAIT_RATE],
        total_steps=len(batches),
        pct_start=0.1,
        anneal_strategy="linear",
    )
    for batch in batches:
        optimizer.zero_grad()
        stream.loss(network, batch).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 2.0)
        optimizer.step()
        schedule.step()
    # Rounded as they will ship, so that later stages learn from what they will be given.
    return {name: value.half().float().numpy() for name, value in network.state_dict().items()}
