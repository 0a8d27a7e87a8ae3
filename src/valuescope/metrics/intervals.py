"""Student's intervals, on variances from the units or from resamples of them.

A statistic is written as a function of weights on the sampled units. Row 0 of the weights counts
each unit once and gives the figure; the other rows are resamples. Statistics that share weights
are paired, so the interval of a difference comes from subtracting their results.
"""

import math

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

from valuescope.core.observations import Estimate

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Ends = tuple[float, float]

RESAMPLES = 1000
UNBOUNDED = (-math.inf, math.inf)

_BORROWED_UNITS = 12


def resample_weights(units: int, seed: int, resamples: int = RESAMPLES) -> Floats:
    """Shape (1 + resamples, units)."""
    if not units:
        return np.zeros((1 + resamples, 0))
    counts = np.random.default_rng(seed).multinomial(units, np.full(units, 1 / units), resamples)
    return np.vstack([np.ones(units), counts])


def ratio(top: Floats, bottom: Floats) -> Floats:
    """NaN where there is nothing to divide by."""
    result: Floats = np.asarray(top / np.where(bottom > 0, bottom, np.nan), np.float64)
    return result


def known_mean(values: Floats, axis: int | tuple[int, ...]) -> Floats:
    """The mean of the values that are not NaN; NaN if there are none."""
    known = ~np.isnan(values)
    return ratio(np.where(known, values, 0).sum(axis), known.sum(axis, np.float64))


def resampled_mean(values: Floats, weights: Floats) -> Floats:
    """Weighted means over the last axis, leaving out NaN. Resamples become the first axis."""
    return ratio(weights @ np.nan_to_num(values).T, weights @ ~np.isnan(values).T)


def student(
    value: float,
    variance: float,
    freedom: float,
    n: int,
    coverage: float | None = None,
    ends: Ends = UNBOUNDED,
    *,
    centre: float | None = None,
) -> Estimate:
    """Student's interval, around `centre` if that is not the figure. NaN means undefined."""
    if np.isnan(value):
        return Estimate(n=n, coverage=coverage)
    value = float(value)
    if not (freedom > 0 and np.isfinite(variance)):
        return Estimate(value, n=n, coverage=coverage)
    middle = value if centre is None else float(centre)

    def bounds(error: float) -> Ends:
        margin = -float(stdtrit(freedom, error / 2)) * math.sqrt(variance)
        low, high = max(ends[0], middle - margin), min(ends[1], middle + margin)
        return float(min(low, value)), float(max(high, value))

    return Estimate.of(value, bounds, n, coverage)


def resampled_variance(resampled: Floats, n: int) -> float:
    """Of a figure over `n` units. Resamples vary less than samples do, by (n − 1) / n."""
    others = resampled[1:][~np.isnan(resampled[1:])]
    return float(others.var()) * n / (n - 1) if n > 1 and len(others) else np.nan


def unseen_variance(step: float, n: int) -> float:
    """As if two more units had moved one step, one each way (Bonett and Price, 2012).

    A few units can all agree by chance, and would then claim an interval of no width.
    """
    return 2 * (step / (n + 2)) ** 2


def estimate(
    resampled: Floats,
    n: int,
    coverage: float | None = None,
    ends: Ends = UNBOUNDED,
    step: float = 0.0,
) -> Estimate:
    """Student's interval on the resamples' variance. `step` is that of `unseen_variance`.

    Percentiles of the resamples would be too narrow for few units, and could not reach the tails
    that a claim needs.
    """
    variance = resampled_variance(resampled, n) + unseen_variance(step, n)
    return student(resampled[0], variance, n - 1, n, coverage, ends)


def mean_estimate(
    values: Floats, coverage: float | None = None, ends: Ends = UNBOUNDED, step: float = 0.0
) -> Estimate:
    """A mean with Student's interval. NaN is left out. `step` is that of `unseen_variance`."""
    known = values[~np.isnan(values)]
    n = len(known)
    variance = known.var(ddof=1) / n + unseen_variance(step, n) if n > 1 else np.nan
    return student(known.mean() if n else np.nan, variance, n - 1, n, coverage, ends)


def ratio_errors(top: Floats, bottom: Floats) -> Floats:
    """How far each unit moves Σtop / Σbottom. Their squares sum to its variance."""
    if not (total := float(bottom.sum())) > 1e-9:
        return np.zeros(len(top))
    left = top - float(top.sum()) / total * bottom
    errors: Floats = left / np.sqrt(np.maximum(1 - bottom / total, 1e-9)) / total
    return errors


def ratio_estimate(
    top: Floats,
    bottom: Floats,
    coverage: float | None = None,
    ends: Ends = UNBOUNDED,
    step: float = 0.0,
) -> Estimate:
    """Σtop / Σbottom over units. `step` is how far one changed answer moves a unit's top."""
    n, total = int(((top != 0) | (bottom != 0)).sum()), float(bottom.sum())
    if not total > 1e-9:
        return Estimate(n=n, coverage=coverage)
    variance = float((ratio_errors(top, bottom) ** 2).sum()) + 2 * (step / total) ** 2
    return student(float(top.sum()) / total, variance, n - 1, n, coverage, ends)


def bounded_mean(
    values: Floats,
    ends: Ends,
    coverage: float | None = None,
    weights: Floats | None = None,
) -> Estimate:
    """The mean of values that lie between `ends`, leaving out NaN.

    Its interval is Student's, after one unit is added at each end, as Agresti and Coull do for a
    share. Without them, four cases that all score 10 would claim an interval of no width.
    """
    known = ~np.isnan(values)
    n = int(known.sum())
    if not n:
        return Estimate(coverage=coverage)
    values = values[known]
    weights = np.ones(n) if weights is None else weights[known]
    mean = float(weights @ values / weights.sum())
    # Scaled to sum to Kish's effective number of units.
    weights = np.append(weights * weights.sum() / (weights @ weights), np.ones(len(ends)))
    values, units = np.append(values, ends), weights.sum()
    centre = weights @ values / units
    variance = weights @ (values - centre) ** 2 / (units - 1) / units
    return student(mean, variance, units - 1, n, coverage, ends, centre=centre)


def satterthwaite(variances: Floats, freedoms: Floats) -> float:
    """The degrees of freedom of a sum of variances: few when one of them carries most of it."""
    parts = float((variances**2 / freedoms).sum())
    return float(variances.sum() ** 2 / parts if parts else freedoms.sum())


def borrowed(variances: Floats, units: Floats) -> tuple[Floats, Floats]:
    """Variances and degrees of freedom of one figure in several groups, each of few `units`.

    Four items say little about their own noise, and four equal answers seem to have none. So each
    group's spread is averaged with that of the others, which counts as `_BORROWED_UNITS` units.
    """
    known = np.isfinite(variances) & (units > 1)
    freedoms = np.where(known, units - 1, 0)
    spreads = np.where(known, variances * units, 0)
    others = freedoms.sum() - freedoms
    theirs = np.nan_to_num(ratio(freedoms @ spreads - freedoms * spreads, others))
    lent = np.minimum(others, _BORROWED_UNITS)
    return ratio(freedoms * spreads + lent * theirs, (freedoms + lent) * units), freedoms + lent
