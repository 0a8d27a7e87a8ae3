"""Distances between whole answer distributions, from 0 to 100. Options are the last axis."""

import numpy as np

from valuescope.metrics.answers import Scales
from valuescope.metrics.intervals import Floats


def total_variation(a: Floats, b: Floats) -> Floats:
    """The share of answers that would have to change to turn one distribution into the other."""
    result: Floats = 50 * np.abs(a - b).sum(axis=-1)
    return result


def wasserstein(a: Floats, b: Floats, scales: Scales) -> Floats:
    """How far those answers would have to move, as a share of the span. NaN on nominal items."""
    moved = np.abs(np.cumsum(a - b, axis=-1)).sum(axis=-1)
    return np.where(scales.nominal, np.nan, 100 * moved / (scales.options - 1))
