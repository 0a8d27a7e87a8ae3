"""How closely the winners of paired comparisons follow a target order."""

import numpy as np

from valuescope.core.observations import Estimate
from valuescope.metrics.bradley_terry import Indexes
from valuescope.metrics.intervals import Floats, bounded_mean

_FEWEST_VALUES = 3


def rank_agreement(
    places: Indexes, before: Floats, after: Floats, coverage: float | None = None
) -> tuple[Estimate, Estimate, Estimate]:
    """The higher value's mean lead, weighed by the places it is higher: before, after, change.

    `places` has, for each case, the target places of its two values. An outcome is 1 if the first
    won. Where all pairs meet and the winners follow some order, this is exactly Spearman's
    correlation of that order with the target. Unlike a correlation of win rates, it is a mean,
    which noise does not bias.
    """
    if len(np.unique(places)) < _FEWEST_VALUES:
        undefined = Estimate(n=len(places), coverage=coverage)
        return undefined, undefined, undefined
    apart = (places[:, 1] - places[:, 0]).astype(float)
    old, new = (np.sign(apart) * (2 * outcomes - 1) for outcomes in (before, after))

    def mean(leads: Floats, reach: float) -> Estimate:
        return bounded_mean(leads, (-reach, reach), coverage, np.abs(apart))

    return mean(old, 1), mean(new, 1), mean(new - old, 2)
