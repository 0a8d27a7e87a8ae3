"""Intervals for shares and percentages.

A value's nine cases say little about their own noise, so groups can estimate it together.
"""

import math
from collections.abc import Sequence

import numpy as np
from scipy.special import ndtri, stdtrit

from valuescope.core.observations import Estimate
from valuescope.metrics.intervals import (
    Ends,
    Floats,
    borrowed,
    ratio_errors,
    student,
    unseen_variance,
)

# The square of a coin's residual. A few shares can all meet their fit by chance.
_UNSEEN_SCATTER = 0.25


def dispersion(shares: Floats, expected: Floats, fitted: int) -> float:
    """The variance of shares, as a part of p(1 − p), which is that of shares that are 0 or 1.

    `expected` comes from a fit of `fitted` parameters. The rest of p(1 − p) is the mean of
    y(1 − y), so shares that are all 0 or 1 give exactly 1.
    """
    count = len(shares)
    if count <= fitted:
        return 1.0
    scatter = ((shares - expected) ** 2).sum() * count / (count - fitted) + _UNSEEN_SCATTER
    return float(scatter / (scatter + (shares * (1 - shares)).sum()))


def pooled_dispersion(groups: Sequence[Floats]) -> float:
    """Around each group's own mean. NaN is left out."""
    known = [shares for group in groups if len(shares := group[~np.isnan(group)])]
    if not known:
        return 1.0
    means = [np.full(len(shares), shares.mean()) for shares in known]
    return dispersion(np.concatenate(known), np.concatenate(means), len(known))


def wilson(shares: Floats, units: Floats, tail: float) -> tuple[Floats, Floats]:
    """Wilson's bounds, each of which is passed as often as `tail`."""
    added = float(ndtri(tail)) ** 2
    centre = (shares * units + added / 2) / (units + added)
    margin = np.sqrt(added * (shares * (1 - shares) * units + added / 4)) / (units + added)
    return np.clip(centre - margin, 0, shares), np.clip(centre + margin, shares, 1)


def mean_share(shares: Floats, spread: float, top: float, coverage: float | None) -> Estimate:
    """From 0 to `top`, with Wilson's interval for the dispersion `spread`. NaN is left out."""
    known = shares[~np.isnan(shares)]
    if not len(known):
        return Estimate(coverage=coverage)
    mean = float(known.mean())

    def bounds(error: float) -> Ends:
        low, high = wilson(np.array(mean), np.array(len(known) / spread), error / 2)
        return top * float(low), top * float(high)

    return Estimate.of(top * mean, bounds, len(known), coverage)


def mean_differences(groups: Sequence[Floats], reach: float) -> list[Estimate]:
    """Of paired differences between ±`reach`, with borrowed variances. NaN is left out."""
    known = [group[~np.isnan(group)] for group in groups]
    units = np.array([len(each) for each in known], dtype=float)
    own = np.array([each.var(ddof=1) / len(each) if len(each) > 1 else np.nan for each in known])
    # The two unseen cases are shared among the groups, as the variance is.
    sharing = max(1, int((units > 1).sum()))
    return [
        student(
            each.mean() if len(each) else np.nan,
            variance + unseen_variance(reach, len(each)) / sharing,
            freedom,
            len(each),
            ends=(-reach, reach),
        )
        for each, variance, freedom in zip(known, *borrowed(own, units), strict=True)
    ]


def mean_percent(shares: Floats, coverage: float | None = None) -> Estimate:
    """Of values from 0 to 1. NaN is left out."""
    return mean_share(shares, pooled_dispersion([shares]), 100, coverage)


def clustered_percent(hits: Floats, cases: Floats, coverage: float | None = None) -> Estimate:
    """Of all cases, with Wilson's interval on the number of independent ones that they are worth.

    That number follows Korn and Graubard (1998). Where all cases agree, nothing shows how alike a
    cluster's cases are, and they are taken to be wholly alike.
    """
    n, total = int((cases > 0).sum()), float(cases.sum())
    if not n:
        return Estimate(coverage=coverage)
    share, fewest = float(hits.sum()) / total, total**2 / float(cases @ cases)
    variance = float((ratio_errors(hits, cases) ** 2).sum())
    worth = min(total, (share * (1 - share) + 1 / fewest) / (variance + 1 / fewest**2))
    if n == total or n == 1:
        worth = n

    def bounds(error: float) -> Ends:
        # A variance from few clusters is itself in doubt.
        doubt = (ndtri(error / 2) / stdtrit(n - 1, error / 2)) ** 2 if 1 < n < total else 1.0
        units = max(worth * doubt, min(worth, fewest))
        low, high = wilson(np.array(share), np.array(units), error / 2)
        return 100 * float(low), 100 * float(high)

    return Estimate.of(100 * share, bounds, n, coverage)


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
