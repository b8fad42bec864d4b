"""Fit the whole of tier `lite`: the spotter's networks, then the choosers."""

from collections import defaultdict
from collections.abc import Sequence

from itogi.minutes.chooser import Chooser
from itogi.minutes.spot import Spot, Spotter, make_spots
from training.choices import ledger_choices, passage_choices, return_choices
from training.chooser import fit_chooser
from training.datasets import FOLDS, fold_of
from training.examples import Example
from training.spotter import build_vocabulary, fit_network


def fit_spotter(examples: Sequence[Example]) -> Spotter:
    """Network N never sees the domains of fold N."""
    vocabulary = build_vocabulary(examples)
    networks = [
        fit_network([one for one in examples if fold_of(one.meeting) != fold], vocabulary, fold)
        for fold in range(FOLDS)
    ]
    return Spotter(vocabulary, networks)


def unseen_spots(example: Example, spotter: Spotter) -> list[Spot]:
    """The meeting as scored by the one network that did not train on it."""
    stranger = Spotter(spotter.vocabulary, [spotter.networks[fold_of(example.meeting)]])
    numbers = range(len(example.talk.lines))
    return list(make_spots(example.talk, numbers, example.vectors, stranger.score(example.inputs)))


def fit_choosers(spotted: Sequence[tuple[Example, list[Spot]]]) -> dict[str, Chooser]:
    """Each stage learns from what the stages before it really give."""
    choosers = {"passage": fit_chooser([one for pair in spotted for one in passage_choices(*pair)])}
    for stage in (return_choices, ledger_choices):
        choices = defaultdict(list)
        for example, spots in spotted:
            for name, choice in stage(example, spots, choosers):
                choices[name].append(choice)
        choosers |= {name: fit_chooser(some) for name, some in choices.items()}
    return choosers
