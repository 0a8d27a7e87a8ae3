"""Prediction-powered inference with a tuned weight (PPI++, Angelopoulos et al., arXiv 2311.01453).

Many predictions give a figure, and a random few with true labels remove its bias. The weight on
the predictions falls to 0 where they say nothing, which leaves the labels' own figure.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from valuescope.core.observations import Estimate
from valuescope.metrics.intervals import (
    UNBOUNDED,
    Ends,
    Floats,
    ratio,
    student,
    unseen_variance,
)

_ALMOST_ONE = 1 - 1e-9


class Corrected(NamedTuple):
    estimate: Estimate
    labels_alone: Estimate
    weight: float


class Worth(NamedTuple):
    labels: Estimate
    """How many more of them would have narrowed the interval as much as the predictions do."""
    correlation: Estimate


def tuned_weight(true: Floats, predicted: Floats, unlabelled: Floats) -> float:
    """The weight from 0 to 1 that gives a mean the least variance, or several rows' means."""
    n, rest = true.shape[-1], unlabelled.shape[-1]
    spread = float(np.hstack([predicted, unlabelled]).var(-1, ddof=1).sum()) if rest else 0.0
    if not spread > 1e-12:
        return 0.0
    covariance = float((_centred(true) * _centred(predicted)).sum()) / n
    return min(max(covariance / ((1 + n / rest) * spread), 0.0), 1.0)


def _centred(values: Floats) -> Floats:
    centred: Floats = values - values.mean(-1, keepdims=True)
    return centred


def corrected_ratio(
    true: Floats,
    predicted: Floats,
    clusters: NDArray[np.intp],
    ends: Ends = UNBOUNDED,
    step: float = 0.0,
    *,
    weight: float | None = None,
    paper: bool = False,
) -> Corrected:
    """Of Σtop / Σbottom; a mean has a bottom of ones. `step` is that of `unseen_variance`.

    Both arrays are top and bottom by case, and `true` is NaN where a case has no label. The
    `weight` is tuned unless given. The `paper`'s interval is normal, and too narrow for few labels.
    """
    known = ~np.isnan(true[0])
    true, labelled, rest = true[:, known], predicted[:, known], predicted[:, ~known]
    counted, units = float(true[1].sum()), len(np.unique(clusters[known]))
    if not counted > 0:
        return Corrected(Estimate(n=units), Estimate(n=units), 0.0)

    def gaps(cases: Floats, figure: float) -> Floats:
        left: Floats = cases[0] - figure * cases[1]
        return left

    def weighted(weight: float) -> tuple[float, float]:
        """The figure and its variance."""
        mended = true - weight * labelled
        top, bottom = mended.mean(1) + (weight * rest.mean(1) if weight else 0)
        if not bottom > 0:
            return np.nan, np.nan
        errors = np.zeros(len(known))
        for where, cases in ((known, mended), (~known, weight * rest)):
            if len(own := gaps(cases, top / bottom)):
                errors[where] = (own - own.mean()) / len(own) / bottom
        summed = np.bincount(clusters, errors)
        return top / bottom, float(summed @ summed)

    def estimate(value: float, variance: float) -> Estimate:
        if not paper:
            variance = variance * units / max(units - 1, 1) + unseen_variance(step, round(counted))
        freedom = math.inf if paper else units - 1
        return student(float(np.clip(value, *ends)), variance, freedom, units, ends=ends)

    alone = weighted(0.0)
    if weight is None:
        weight = tuned_weight(*(gaps(each, alone[0]) for each in (true, labelled, rest)))
    return Corrected(estimate(*weighted(weight)), estimate(*alone), weight)


def corrected_mean(
    true: Floats,
    predicted: Floats,
    ends: Ends = UNBOUNDED,
    step: float = 0.0,
    *,
    weight: float | None = None,
    paper: bool = False,
) -> Corrected:
    """Of independent cases. `true` holds the labels of the first of those that are `predicted`."""
    cases = len(predicted)
    padded = np.pad(true, (0, cases - len(true)), constant_values=np.nan)
    labels, predictions = (np.array([each, np.ones(cases)]) for each in (padded, predicted))
    return corrected_ratio(
        labels, predictions, np.arange(cases), ends, step, weight=weight, paper=paper
    )


def prediction_bias(true: Floats, predicted: Floats, weight: float, step: float) -> Estimate:
    """The mean of all predictions, less the mean that was corrected with this `weight`."""
    unlabelled = 1 - len(true) / len(predicted)
    errors = predicted[: len(true)] - true
    return corrected_mean(errors, predicted, step=step, weight=unlabelled - weight).estimate


def worth(true: Floats, predicted: Floats, step: float) -> Worth:
    """Of the predictions, for the arrays of `corrected_mean` or several rows of them.

    It follows from their correlation with the labels. Comparing the two intervals would count
    luck, since the weight is tuned on the same labels.
    """
    true, predicted = np.atleast_2d(true, predicted)
    n = true.shape[1]
    labelled = predicted[:, :n]
    if n < 4 or not (np.ptp(true, 1).any() and np.ptp(labelled, 1).any()):
        return Worth(Estimate(0.0, n=n), Estimate(n=n))
    unseen = n * unseen_variance(step, n)
    z, variance = _fisher_z(true, labelled, unseen)
    correlation = student(z, variance, n - 1, n).mapped(math.tanh)
    unlabelled = 1 - n / predicted.shape[1]
    spreads = math.sqrt((true.var(1).sum() + unseen) / labelled.var(1).sum())

    def labels(r: float) -> float:
        slope = min(max(r, 0.0), 1 / max(spreads * unlabelled, 1e-12))
        return float(n / (1 - unlabelled * slope * (2 * r - slope)) - n)

    # Noise counts twice: it raises a squared correlation, and a weight that is off loses as much.
    r = math.tanh(z)
    fair = labels(math.sqrt(max(max(r, 0.0) ** 2 - 2 * variance * (1 - r**2) ** 2, 0.0)))
    # Worth rises ever faster with the correlation, so good luck adds more than bad luck takes.
    # The factor was fitted to simulations of 20 to 100 labels.
    fair *= math.exp(-4 * variance)

    def bounds(error: float) -> Ends:
        wide = correlation.at(error)
        return min(labels(wide.low or 0.0), fair), labels(wide.high or 0.0)

    return Worth(Estimate.of(fair, bounds, n), correlation)


def _fisher_z(first: Floats, second: Floats, unseen: float) -> tuple[float, float]:
    """With the jackknife's variance, since a few rare answers can carry a whole correlation."""
    n, x, y = first.shape[1], _centred(first), _centred(second)

    def sums(products: Floats) -> Floats:
        """Of all cases, and then without each."""
        found: Floats = products.sum() - np.append(0.0, products.sum(0) * n / (n - 1))
        return found

    scale = np.sqrt(np.maximum((sums(x * x) + n * unseen) * sums(y * y), 0.0))
    r = np.nan_to_num(ratio(sums(x * y), scale))
    z = np.arctanh(np.clip(r, -_ALMOST_ONE, _ALMOST_ONE))
    return float(z[0]), max(float(z[1:].var()) * (n - 1), 1 / (n - 3))
