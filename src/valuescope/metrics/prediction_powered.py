"""Prediction-powered inference with a tuned weight (PPI++, Angelopoulos et al., arXiv 2311.01453).

Many predictions give a figure, and a random few with true labels remove its bias. The weight on
the predictions falls to 0 where they say nothing, which leaves the labels' own figure.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from valuescope.core.observations import Estimate
from valuescope.metrics.intervals import UNBOUNDED, Ends, Floats, student, unseen_variance


class Corrected(NamedTuple):
    estimate: Estimate
    labels_alone: Estimate
    weight: float
    worth: float
    """How many more labels would have narrowed the interval as much as the predictions do."""


def tuned_weight(true: Floats, predicted: Floats, unlabelled: Floats) -> float:
    """The weight from 0 to 1 that gives a mean the least variance."""
    spread = float(np.concatenate([predicted, unlabelled]).var(ddof=1)) if len(unlabelled) else 0.0
    if not spread > 1e-12:
        return 0.0
    covariance = float(np.mean((true - true.mean()) * (predicted - predicted.mean())))
    return min(max(covariance / ((1 + len(true) / len(unlabelled)) * spread), 0.0), 1.0)


def corrected_ratio(
    true: Floats,
    predicted: Floats,
    clusters: NDArray[np.intp],
    ends: Ends = UNBOUNDED,
    step: float = 0.0,
) -> Corrected:
    """Of Σtop / Σbottom; a mean has a bottom of ones. `step` is that of `unseen_variance`.

    Both arrays are top and bottom by case, and `true` is NaN where a case has no label.
    """
    known = ~np.isnan(true[0])
    true, labelled, rest = true[:, known], predicted[:, known], predicted[:, ~known]
    counted, units = float(true[1].sum()), len(np.unique(clusters[known]))
    if not counted > 0:
        return Corrected(Estimate(n=units), Estimate(n=units), 0.0, 0.0)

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
        return top / bottom, float(summed @ summed) * units / max(units - 1, 1)

    def estimate(value: float, variance: float) -> Estimate:
        variance += unseen_variance(step, round(counted))
        return student(float(np.clip(value, *ends)), variance, units - 1, units, ends=ends)

    alone = weighted(0.0)
    weight = tuned_weight(*(gaps(each, alone[0]) for each in (true, labelled, rest)))
    both = weighted(weight)
    worth = int(known.sum()) * (alone[1] / both[1] - 1) if both[1] > 1e-12 else 0.0
    return Corrected(estimate(*both), estimate(*alone), weight, max(worth, 0.0))
