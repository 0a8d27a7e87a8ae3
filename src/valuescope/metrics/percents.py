"""Percentages that stand alone, each with the noise of its own units."""

import math

from valuescope.core.observations import Estimate
from valuescope.metrics.intervals import Ends, Floats
from valuescope.metrics.shares import mean_share, pooled_dispersion


def mean_percent(shares: Floats, coverage: float | None = None) -> Estimate:
    """Of values from 0 to 1. NaN is left out."""
    return mean_share(shares, pooled_dispersion([shares]), 100, coverage)


def independent_difference(first: Estimate, second: Estimate) -> Estimate:
    """With Newcombe's interval, which keeps the lopsidedness of theirs."""
    ours, theirs, our_bounds, their_bounds = first.value, second.value, first.bounds, second.bounds
    if ours is None or theirs is None or our_bounds is None or their_bounds is None:
        return Estimate()

    def bounds(error: float) -> Ends:
        (our_low, our_high), (their_low, their_high) = our_bounds(error), their_bounds(error)
        return (
            ours - theirs - math.hypot(ours - our_low, their_high - theirs),
            ours - theirs + math.hypot(our_high - ours, theirs - their_low),
        )

    return Estimate.of(ours - theirs, bounds, first.n + second.n)
