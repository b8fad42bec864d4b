"""Intervals and paired comparisons. The meeting is the unit: repeats are averaged first."""

import math
from collections.abc import Mapping
from statistics import fmean, stdev
from typing import Literal

import numpy as np

from itogi.domain.source import Frozen

RESAMPLES = 2000
# Student's t at 95%, two-sided, by degrees of freedom from 1.
CRITICAL = (12.71, 4.30, 3.18, 2.78, 2.57, 2.45, 2.36, 2.31, 2.26, 2.23)
Outcome = Literal["better", "worse", "no clear difference"]


class Estimate(Frozen):
    """A mean with its 95% interval, which one meeting cannot give."""

    mean: float
    low: float | None
    high: float | None
    meetings: int


class Difference(Frozen):
    mean: float
    meetings: int
    outcome: Outcome


def estimate(by_meeting: Mapping[str, float]) -> Estimate | None:
    values = np.array([by_meeting[name] for name in sorted(by_meeting)])
    if not len(values):
        return None
    means = np.random.default_rng(0).choice(values, (RESAMPLES, len(values))).mean(axis=1)
    low, high = np.quantile(means, [0.025, 0.975]).round(4) if len(values) > 1 else (None, None)
    return Estimate(mean=round(values.mean(), 4), low=low, high=high, meetings=len(values))


def difference(own: Mapping[str, float], other: Mapping[str, float]) -> Difference | None:
    """On the meetings that both have, by a paired t-test.

    A bootstrap of so few would call any three gaps of one sign clear, and luck gives those one
    time in four.
    """
    gaps = [own[name] - other[name] for name in sorted(own.keys() & other.keys())]
    if not gaps:
        return None
    gap, freedom = fmean(gaps), len(gaps) - 1
    is_clear = False
    if freedom:
        critical = CRITICAL[freedom - 1] if freedom <= len(CRITICAL) else 1.96 + 2.6 / freedom
        is_clear = abs(gap) > critical * stdev(gaps) / math.sqrt(len(gaps)) + 1e-9
    outcome: Outcome = "no clear difference" if not is_clear else "better" if gap > 0 else "worse"
    return Difference(mean=round(gap, 4), meetings=len(gaps), outcome=outcome)
