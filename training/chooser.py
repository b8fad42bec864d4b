"""Fit a `Chooser` to choices whose right answers are known."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from itogi.minutes.chooser import Chooser, Traits, as_rows

# Several small networks, laid side by side as one hidden layer, vary less than one large one.
MEMBERS, HIDDEN = 10, 16
BATCH, EPOCHS, MIN_STEPS = 256, 25, 600
RATE = 1e-2
PENALTY = 2.0


@dataclass(frozen=True)
class Choice:
    """Any of the `right` candidates will do; so will "none" if `none_is_right`."""

    candidates: Sequence[Traits]
    right: Sequence[bool]
    none_is_right: bool
    weight: float = 1.0


def fit_chooser(choices: Sequence[Choice]) -> Chooser:
    torch.manual_seed(0)
    choices = [one for one in choices if one.candidates and (one.none_is_right or any(one.right))]
    steps = max(MIN_STEPS, EPOCHS * len(choices) // BATCH)
    names = tuple(sorted({name for one in choices for traits in one.candidates for name in traits}))
    rows = torch.from_numpy(np.concatenate([as_rows(one.candidates, names) for one in choices]))
    mean, spread = rows.mean(0), rows.std(0) + 0.15
    mean[-1], spread[-1] = 0, 1
    rows = (rows - mean) / spread
    sizes = torch.tensor([len(one.candidates) for one in choices])
    starts = sizes.cumsum(0) - sizes
    right = torch.tensor([is_right for one in choices for is_right in one.right])
    none_is_right = torch.tensor([one.none_is_right for one in choices])
    weights = torch.tensor([one.weight for one in choices])

    linear = torch.zeros(MEMBERS, len(mean), requires_grad=True)
    hidden = (torch.randn(MEMBERS * HIDDEN, len(mean)) / len(mean) ** 0.5).requires_grad_()
    output = (torch.randn(MEMBERS, HIDDEN) * 0.2).requires_grad_()
    optimizer = torch.optim.Adam([linear, hidden, output], RATE)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0.01, steps)
    for _ in range(steps):
        batch = torch.randperm(len(choices))[:BATCH]
        home = torch.repeat_interleave(sizes[batch])
        offsets = starts[batch] - sizes[batch].cumsum(0) + sizes[batch]
        taken = torch.arange(len(home)) + offsets[home]
        units = (rows[taken] @ hidden.T).relu().view(-1, MEMBERS, HIDDEN)
        odds = (rows[taken] @ linear.T + (units * output).sum(2)).clamp(-30, 30).exp()
        empty = torch.zeros(len(batch), MEMBERS)
        whole = empty.index_add(0, home, odds) + 1
        good = empty.index_add(0, home, odds * right[taken, None]) + none_is_right[batch, None]
        size = sum(part.square().sum() for part in (linear[:, :-1], hidden, output))
        loss = ((whole / good).log().sum(1) * weights[batch]).mean() + PENALTY * size / len(choices)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        schedule.step()

    def for_raw_rows(layer: Tensor) -> np.ndarray:
        scaled = layer.detach() / spread
        scaled[..., -1] -= scaled @ mean
        return scaled.numpy()

    averaged = output.detach().flatten().numpy() / MEMBERS
    return Chooser(names, for_raw_rows(linear.mean(0)), for_raw_rows(hidden), averaged)
