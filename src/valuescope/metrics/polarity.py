"""Tells an order among values from a habit of saying yes, in scores of yes/no questions.

`scores` has no NaN. `positive` says for each whether a yes endorses its value, and `values`
numbers the values from 0.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import fdtri, ncfdtrinc

from valuescope.metrics.intervals import Flags, Floats, ratio

Numbers = NDArray[np.intp]

_BATCH = 250
_LEVELS_OF_SHUFFLES = 10
"""Enough shuffles that this many may match the data, and the result still pass."""
_MISSED = 0.2
_ROUNDING = 1e-9


class Fit(NamedTuple):
    """Of scores on their value and their polarity, by least squares."""

    gap: float
    """Positive less negative questions of one value. NaN unless some value has both."""
    gap_variance: float
    noise: float
    """The variance that is left."""
    freedom: int


def fit(scores: Floats, positive: Flags, values: Numbers) -> Fit:
    y, x = (each - group_means(each, values)[values] for each in (scores, positive.astype(float)))
    mixed = float(x @ x)
    gap = float(x @ y) / mixed if mixed else 0.0
    freedom = len(scores) - len(set(values.tolist())) - bool(mixed)
    noise = float(((y - gap * x) ** 2).sum()) / freedom if freedom else math.nan
    return Fit(*((gap, noise / mixed) if mixed else (math.nan, math.nan)), noise, freedom)


def group_means(scores: Floats, groups: Numbers) -> Floats:
    return ratio(np.bincount(groups, scores).astype(float), np.bincount(groups).astype(float))


def centred(scores: Floats, positive: Flags) -> Floats:
    """Each score less the mean of all questions of its polarity."""
    kinds = positive.astype(np.intp)
    result: Floats = scores - group_means(scores, kinds)[kinds]
    return result


def groups_differ(
    scores: Floats, positive: Flags, groups: Numbers, error: float, seed: int
) -> bool:
    """Whether the groups' means lie further apart than all but `error` of the shuffles put them.

    Scores are shuffled among the questions of their own polarity. The test is exact, also for the
    few equal answers on which an analysis of variance fails.
    """
    lots, scores = np.random.default_rng(seed), centred(scores, positive)
    members = np.equal.outer(groups, np.unique(groups))
    weights = members / np.sqrt(members.sum(axis=0))
    found = ((scores @ weights) ** 2).sum()
    matched = 0
    for _ in range(math.ceil(_LEVELS_OF_SHUFFLES / error / _BATCH)):
        sums = sum(
            lots.permuted(np.tile(scores[kind], (_BATCH, 1)), axis=1) @ weights[kind]
            for kind in (positive, ~positive)
        )
        matched += int((np.square(sums).sum(axis=1) >= found - _ROUNDING).sum())
        if matched >= _LEVELS_OF_SHUFFLES:
            return False
    return True


def detectable_spread(
    noise: float, freedom: int, questions: int, values: int, error: float
) -> float:
    """The standard deviation among values that is found four times in five, by the F test."""
    critical = float(fdtri(values - 1, freedom, 1 - error))
    return math.sqrt(noise * ncfdtrinc(values - 1, freedom, _MISSED, critical) / questions)
