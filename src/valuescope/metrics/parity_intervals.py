"""Intervals for parity, which allow for not knowing the best and the worst group.

A parity against the best group is the least of several ratios. Its lower bound is the least of
theirs. Its upper bound is too, with the error split over them (Chernozhukov, Lee and Rosen, 2013).
The upper one can miss where groups are tied and the lower one where they are far apart, so each
is given the whole error.
"""

from functools import cache

import numpy as np

from valuescope.core.observations import Bounds, Estimate
from valuescope.metrics.intervals import Ends, Flags, Floats, ratio, student, unseen_variance
from valuescope.metrics.parity import Groups, mean_and_worst
from valuescope.metrics.shares import wilson

_Shares = tuple[Floats, Floats]
"""Shares, and the number of units behind each."""


class ParityBounds:
    """For two or more groups. Each has an item, and `reference` has a right one."""

    def __init__(self, groups: Groups, reference: int | None, dispersion: float) -> None:
        shares, units = groups.accuracies, groups.sizes / dispersion
        self._count = count = len(shares)
        self._reference = reference
        self._own = shares, units
        self._rest = (
            ((shares.sum() - shares) / (count - 1)).clip(0, 1),
            (count - 1) ** 2 / ((1 / units).sum() - 1 / units),
        )
        self._by_group = cache(self._least_ratios)

    def of_group(self, place: int, error: float) -> Ends:
        tails = (error, error / self._count) if self._reference is None else (error / 2,) * 2
        low, high = self._by_group(*tails)
        return float(low[place]), float(high[place])

    def of_worst(self, error: float) -> Ends:
        ratios = self._count**2 if self._reference is None else self._count - 1
        low, high = self._by_group(error, error / ratios)
        return float(low.min()), float(high.min())

    def of_mean(self, error: float) -> Ends:
        count, fixed = self._count, self._reference is not None
        # Halved, since Wilson's lower bound for a lucky group of six is too high that far out.
        tails = (error / 2, error / 2) if fixed else (error, error / count / 2)
        low, high = (
            (1 + (count - 1) * (bound[self._reference] if fixed else bound.min())) / count
            for bound in _ratio_bounds(self._rest, self._own, *tails)
        )
        return float(low), float(high if fixed else min(high, 1))

    def _least_ratios(self, below: float, above: float) -> tuple[Floats, Floats]:
        shares, units = self._own
        pairs = _ratio_bounds((shares[:, None], units[:, None]), self._own, below, above)
        low, high = (np.where(np.eye(self._count, dtype=bool), 1, bound) for bound in pairs)
        if self._reference is not None:
            return low[:, self._reference], high[:, self._reference]
        # The best group is at least as accurate as the mean of the rest, which is better known.
        _, of_rest = _ratio_bounds(self._own, self._rest, below, above)
        return low.min(axis=1), np.minimum(high.min(axis=1), of_rest)


def around(value: float, bounds: Bounds, n: int, coverage: float | None) -> Estimate:
    """Bounds that are found apart from the figure are stretched to hold it."""

    def holding(error: float) -> Ends:
        low, high = bounds(error)
        return min(low, value), max(high, value)

    return Estimate.of(value, holding, n, coverage)


def mean_parity(groups: Groups, reference: int | None) -> Floats:
    return mean_and_worst(groups.parities(reference))[0]


def least_variance(correct: Floats) -> float:
    """What the noise of overall accuracy adds to that of mean parity.

    Groups that look equal have a parity of 1 whichever item is left out, so a jackknife misses it.
    """
    known = correct[~np.isnan(correct)]
    return float(known.var() / known.mean() ** 2 / len(known)) if known.any() else 0.0


def parity_difference(
    first: Floats, second: Floats, members: Flags, reference: int | None, coverage: float | None
) -> Estimate:
    """In mean parity, on the items that both have, with a jackknife's variance."""
    used = ~np.isnan(first + second) & members.any(axis=1)
    first, second, members, n = first[used], second[used], members[used], int(used.sum())
    if not n:
        return Estimate(coverage=coverage)
    value, left_out = (
        mean_parity(of(first, members), reference) - mean_parity(of(second, members), reference)
        for of in (Groups.of, Groups.without_each)
    )
    variance = (n - 1) * left_out.var() + least_variance(first) + least_variance(second)
    variance += unseen_variance(1, n)
    ends = (-1, 1) if reference is None else (-np.inf, np.inf)
    return student(float(value), variance, n - 1, n, coverage, ends)


def _ratio_bounds(
    top: _Shares, bottom: _Shares, below: float, above: float
) -> tuple[Floats, Floats]:
    """Infinite above, where the bottom share is 0."""
    inverse = _least_ratio(bottom, top, above)
    return _least_ratio(top, bottom, below), np.where(
        inverse > 0, ratio(np.ones(1), inverse), np.inf
    )


def _least_ratio(top: _Shares, bottom: _Shares, tail: float) -> Floats:
    """Fieller's bound, with each share's spread from Wilson's bound (Donner and Zou, 2012)."""
    (x, _), (y, _) = top, bottom
    x_low, y_high = wilson(*top, tail)[0], wilson(*bottom, tail)[1]
    x_term, y_term = x_low * (2 * x - x_low), y_high * (2 * y - y_high)
    root = np.sqrt(((x * y) ** 2 - x_term * y_term).clip(0))
    return np.nan_to_num(ratio(x_term, x * y + root))
