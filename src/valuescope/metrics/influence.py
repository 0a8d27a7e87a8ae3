"""Intervals for means of figures that each rest on a few units: the infinitesimal jackknife.

Statistics take weights as in `intervals`, but each further row adds a little weight to one unit.
For a mean this gives Student's interval, and for a ratio the delta method's. Resampling a few
units would now and then bring a ratio's divisor near 0, and that would decide its variance.
"""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from valuescope.core.observations import Estimate
from valuescope.metrics.intervals import (
    UNBOUNDED,
    Ends,
    Flags,
    Floats,
    ratio,
    student,
    unseen_variance,
)

_ADDED_WEIGHT = 1e-6
_MOST_STEPS = 3
_ENOUGH_UNITS = 40
"""Fewer borrow the spread of the other strata, which is then trusted as far as this many units."""


class Stratum(NamedTuple):
    """A figure under `influence_weights`, and how many of its units it rests on."""

    figures: Floats
    used: int
    wanted: int
    idle: int = 0
    """Those of a ratio that add to neither of its parts. They say nothing about its noise."""


class Scale(NamedTuple):
    step: float
    """How far a unit moves with the smallest change of one answer."""
    ends: Ends = UNBOUNDED
    alike: bool = False
    """Whether all strata are about as noisy. Ratios are not, since each has its own divisor."""


@cache
def influence_weights(units: int) -> Floats:
    """Shape (1 + units, units). Callers share it."""
    return 1 + _ADDED_WEIGHT * np.eye(1 + units, units, -1)


def widened(figures: Floats, variance: float) -> Floats:
    """With more variance than the units' weights show, as the influence of one more unit."""
    return np.append(figures, figures[0] + _ADDED_WEIGHT * np.sqrt(variance))


def mutual_variance(swayed: Floats, units: int) -> float:
    """What a mean gains in variance when each unit's term rests on a choice by the other units.

    `swayed[i, j]` is how far the term of unit i moves when j is left out of the choice as well.
    The product of a pair's two moves estimates its covariance.
    """
    swayed = np.nan_to_num(swayed) * (1 - np.eye(len(swayed)))
    return max(0.0, float((swayed * swayed.T).sum())) / max(units, 1) ** 2


def least_variance(value: float, units: int, scale: Scale) -> float:
    """For units that all agree. The further they lie from the middle, the more they could move."""
    low, high = scale.ends
    middle = (low + high) / 2 if high - low < np.inf else 0
    step = min(max(abs(value - middle), scale.step), _MOST_STEPS * scale.step)
    return unseen_variance(step, units)


class Strata:
    """One figure in several strata. They have their own units, unless all share the same."""

    def __init__(self, strata: Sequence[Stratum], scale: Scale, *, shared: bool = False) -> None:
        self._scale, self._shared = scale, shared
        values = np.array([stratum.figures[0] for stratum in strata])
        self._known, self._values = ~np.isnan(values), np.nan_to_num(values)
        counts = np.array([stratum[1:] for stratum in strata], dtype=float)
        self._used, self._wanted, self._idle = counts.T
        self._influence = np.zeros(
            (len(strata), max(len(stratum.figures) for stratum in strata) - 1)
        )
        for row, (figures, *_) in zip(self._influence, strata, strict=True):
            row[: len(figures) - 1] = (figures[1:] - figures[0]) / _ADDED_WEIGHT
        self._influence = np.nan_to_num(self._influence)

    def means(self, members: Flags) -> list[Estimate]:
        """For each row of `members`, the mean of those of its strata that are defined."""
        return self._sums(self._shares(members), members)

    def leads(self, members: Flags) -> list[Estimate]:
        """For each row, that mean less the mean of all the other strata."""
        return self._sums(self._shares(members) - self._shares(~members), members)

    def _shares(self, members: Flags) -> Floats:
        counted = (members & self._known).astype(float)
        return ratio(counted, counted.sum(axis=1, keepdims=True))

    def _sums(self, weights: Floats, members: Flags) -> list[Estimate]:
        values, weights = weights @ self._values, np.nan_to_num(weights)
        answers = (weights != 0) @ self._used
        if self._shared:
            units = ((weights != 0) * self._used).max(axis=1)
            squares = ((weights @ self._influence) ** 2).sum(axis=1)
            variances, freedoms = ratio(squares * units, units - 1), units - 1
        else:
            units, (variances, freedoms) = answers, self._stratified(weights, answers)
        coverages = ratio(members @ self._used, members @ self._wanted)
        rows = np.array([values, variances, freedoms, units, answers, coverages]).T.tolist()
        return [
            student(
                value,
                max(variance, least_variance(value, int(count), self._scale)),
                freedom,
                int(n),
                None if np.isnan(coverage) else coverage,
                self._scale.ends,
            )
            for value, variance, freedom, n, count, coverage in rows
        ]

    def _stratified(self, weights: Floats, units: Floats) -> tuple[Floats, Floats]:
        used = np.maximum(self._used - self._idle, 1)
        freedom = np.where(self._known, used - 1, 0)
        squares = (self._influence**2).sum(axis=1) * used**2 * (freedom > 0)
        if not freedom.any():
            return np.full(len(weights), np.nan), np.zeros(len(weights))
        # A stratum with one unit shows no spread, so it takes that of the rest.
        spread = np.where(freedom > 0, ratio(squares, freedom), squares.sum() / freedom.sum())
        own = weights**2 * spread / used
        variances, freedoms = own.sum(axis=1), _freedoms(own, freedom * (weights != 0))
        if not self._scale.alike:
            return variances, freedoms
        others = (weights == 0) & (units < _ENOUGH_UNITS)[:, None]
        theirs = np.nan_to_num(ratio(others @ squares, others @ freedom))
        pooled = min(float(_freedoms(squares[None], freedom[None])[0]), _ENOUGH_UNITS)
        return (
            np.maximum(variances, theirs * (weights**2 @ (1 / used))),
            np.where(others @ freedom > 0, np.maximum(freedoms, pooled), freedoms),
        )


def _freedoms(variances: Floats, freedoms: Floats) -> Floats:
    """Satterthwaite's for each row, as Johnson and Rust correct them for variances of few units."""
    variances, most = variances * (freedoms > 0), freedoms.sum(axis=1)
    found = ratio(variances.sum(axis=1) ** 2, (variances**2 / (freedoms + 2)).sum(axis=1)) - 2
    result: Floats = np.fmin(found, most)
    return result
