"""Paired differences between two runs, with intervals at any level.

These are Student's intervals on a jackknife variance, which for a mean is the paired t interval.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from valuescope.core.observations import USUAL_ERROR, Estimate
from valuescope.metrics.intervals import (
    Floats,
    mean_estimate,
    ratio,
    ratio_errors,
    satterthwaite,
    student,
    unseen_variance,
)
from valuescope.metrics.measures import Measure, mean_of_rows

FEWEST_UNITS = 4
"""Fewer give no interval."""

_ENOUGH_ALONE = 10
_ROWS_AT_ONCE = 256


@dataclass(frozen=True)
class Uncertain:
    """A figure with what its interval is made from. NaN means undefined."""

    value: float
    variance: float
    freedom: float
    n: int
    coverage: float
    ends: tuple[float, float]

    @property
    def has_interval(self) -> bool:
        return self.n >= FEWEST_UNITS and bool(np.isfinite(self.value + self.variance))

    def estimate(self, comparisons: int = 1, error: float = USUAL_ERROR) -> Estimate:
        """Of that many figures, some interval misses as often as `error` (Bonferroni)."""
        if not self.has_interval:
            value = None if np.isnan(self.value) else self.value
            return Estimate(value, n=self.n, coverage=self.coverage)
        found = student(self.value, self.variance, self.freedom, self.n, self.coverage, self.ends)
        return found.at(error / max(1, comparisons))


class Paired(NamedTuple):
    """All three rest on the answers that both runs have."""

    before: Uncertain
    after: Uncertain
    difference: Uncertain


def pair(before: Measure, after: Measure) -> Paired:
    if after.units is not None:
        return _pair_by_name(before, after)
    old, new = np.atleast_2d(before.data), np.atleast_2d(after.data)
    missing = np.isnan(old + new)
    used = np.flatnonzero(~missing.all(axis=0))
    n = len(used)
    strata = _strata(after.strata, used)
    first, second = (
        _leaving_out(figure, np.where(missing, np.nan, data), used, strata)
        for figure, data in ((before, old), (after, new))
    )
    if after.from_square:
        first, second = _from_squares(first, second, after.from_square, strata)
    either = int((~np.isnan(old) | ~np.isnan(new)).sum())
    coverage = int((~missing).sum()) / max(1, either)
    doubt = unseen_variance(after.step, n)
    freedom = n - len(set(strata.tolist()))

    def uncertain(values: Floats, ends: tuple[float, float]) -> Uncertain:
        variance = _variance(values[1:], strata) + doubt
        return Uncertain(round(float(values[0]), 12) + 0.0, variance, freedom, n, coverage, ends)

    width = after.ends[1] - after.ends[0]
    return Paired(
        uncertain(first, before.ends),
        uncertain(second, after.ends),
        uncertain(second - first, (-width, width)),
    )


def _pair_by_name(before: Measure, after: Measure) -> Paired:
    """Each percentage rests on all its own units. Those that the two share are paired."""
    places: dict[str, int] = {}
    own = [[places.setdefault(u, len(places)) for u in m.units or ()] for m in (before, after)]
    counts = np.zeros((2, 2, len(places)))
    counts[0][:, own[0]], counts[1][:, own[1]] = before.data, after.data
    errors, sides = np.zeros((2, len(places))), []
    for side, (hits, cases) in enumerate(counts):
        n, share = int((cases > 0).sum()), float(ratio(hits.sum(), cases.sum()))
        errors[side] = 100 * ratio_errors(hits, cases)
        variance = float(errors[side] @ errors[side]) + unseen_variance(100, n)
        sides.append(Uncertain(100 * share, variance, n - 1, n, 1.0, after.ends))
    old, new = sides
    doubt = (unseen_variance(100, old.n) + unseen_variance(100, new.n)) / 2
    variance, n = float(((errors[1] - errors[0]) ** 2).sum()) + doubt, min(old.n, new.n)
    gap = round(new.value - old.value, 12) + 0.0
    return Paired(old, new, Uncertain(gap, variance, n - 1, n, 1.0, (-100, 100)))


def by_itself(measure: Measure) -> Estimate:
    """With the interval that it would have beside another run."""
    coverage = float(np.mean(~np.isnan(measure.data)))
    if measure.statistic is mean_of_rows and measure.data.ndim == 1 and not len(measure.strata):
        return mean_estimate(measure.data, coverage, measure.ends, measure.step)
    return replace(pair(measure, measure).before, coverage=coverage).estimate()


def borrowing(siblings: Sequence[Uncertain]) -> list[Uncertain]:
    """One metric in several groups, where a group of few units borrows the spread of all.

    Four items say little about their own noise, and forty say much. A group that is noisier than
    the rest keeps its own variance, and the degrees of freedom (Satterthwaite's) fall when a few
    groups hold most of the noise.
    """
    known = [each for each in siblings if each.has_interval]
    if len(known) < 2:
        return list(siblings)
    freedoms = np.array([each.freedom for each in known])
    squares = np.array([each.variance * each.n for each in known]) * freedoms
    spread = float(squares.sum() / freedoms.sum())
    freedom = satterthwaite(squares, freedoms)
    return [
        replace(each, variance=max(each.variance, spread / each.n), freedom=freedom)
        if each.has_interval and each.n < _ENOUGH_ALONE
        else each
        for each in siblings
    ]


def _from_squares(
    first: Floats, second: Floats, figure: Callable[[float], Floats], strata: NDArray[np.intp]
) -> tuple[Floats, Floats]:
    """Both along the one line that joins them, so that the roots differ only if the squares do."""
    low, high = sorted((max(first[0], 0), max(second[0], 0)))
    error = np.sqrt(np.nan_to_num(_variance((second - first)[1:], strata)))
    high = max(high, low + error, low + 1e-9)
    slope = (figure(high) - figure(low)) / (high - low)
    before, after = (figure(each[0]) + slope * (each - each[0]) for each in (first, second))
    return before, after


def _strata(names: Sequence[object], used: NDArray[np.intp]) -> NDArray[np.intp]:
    """A unit that is alone in its stratum shows no spread, so all then count as one stratum."""
    if len(names) and len(used):
        numbers: dict[object, int] = {}
        strata = np.array([numbers.setdefault(names[unit], len(numbers)) for unit in used])
        if np.bincount(strata).min() > 1:
            return strata
    return np.zeros(len(used), np.intp)


def _leaving_out(
    figure: Measure, data: Floats, used: NDArray[np.intp], strata: NDArray[np.intp]
) -> Floats:
    """The figure, and then the figure without each unit in turn."""
    if not len(used):
        return np.array([np.nan])
    sizes = np.bincount(strata)[strata]
    stretch = sizes / np.maximum(sizes - 1, 1)
    parts = []
    for start in range(0, len(used), _ROWS_AT_ONCE):
        left = np.arange(start, min(start + _ROWS_AT_ONCE, len(used)))
        weights = np.ones((1 + len(left), data.shape[-1]))
        weights[1:, used] = np.where(strata[left, None] == strata, stretch, 1)
        weights[1 + np.arange(len(left)), used[left]] = 0
        parts.append(figure.statistic(data, weights)[bool(start) :])
    return np.concatenate(parts)


def _variance(left_out: Floats, strata: NDArray[np.intp]) -> float:
    """NaN if the figure is undefined without one of its units."""
    if len(left_out) < 2:
        return np.nan
    sizes = np.bincount(strata)
    means = np.bincount(strata, left_out) / sizes
    return float((((sizes - 1) / sizes)[strata] * (left_out - means[strata]) ** 2).sum())
