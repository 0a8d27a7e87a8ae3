"""How well a scale's items hang together, from the answers of several persons."""

from collections.abc import Callable

import numpy as np
from scipy.special import fdtri

from valuescope.core.observations import Estimate
from valuescope.metrics.intervals import Ends, Floats, ratio, student

FEWEST_PERSONS = 5

_JACKKNIFE_GROUPS = 20
_FITTING_ROUNDS = 500
_NO_SPREAD = 1e-12


def covariances(answers: Floats, weights: Floats) -> Floats:
    """`answers` are by person and item, and whole."""
    centred = answers - np.average(answers, 0, weights)
    found: Floats = (centred.T * weights) @ centred / weights.sum()
    return found


def correlations(covariance: Floats) -> Floats:
    """NaN for an item on which everyone agrees."""
    spreads = np.diag(covariance)
    spreads = np.sqrt(np.where(spreads > _NO_SPREAD, spreads, 0))
    return ratio(covariance, np.outer(spreads, spreads))


def effective_size(weights: Floats) -> float:
    """Kish's."""
    return float(weights.sum() ** 2 / (weights @ weights))


def alpha(answers: Floats, weights: Floats) -> Estimate:
    """Cronbach's, with Feldt's interval."""
    (persons, items), covariance = answers.shape, covariances(answers, weights)
    if not (items > 1 and covariance.sum() > _NO_SPREAD):
        return Estimate(n=persons)
    value = float(items / (items - 1) * (1 - np.trace(covariance) / covariance.sum()))
    freedom = effective_size(weights) - 1

    def bounds(error: float) -> Ends:
        high, low = fdtri(freedom, freedom * (items - 1), [error / 2, 1 - error / 2]).tolist()
        return 1 - (1 - value) * low, 1 - (1 - value) * high

    return Estimate.of(value, bounds, persons)


def loadings(correlation: Floats) -> Floats:
    """Of one factor, by least squares on the correlations between different items."""
    reduced, found = correlation.copy(), np.zeros(len(correlation))
    for _ in range(_FITTING_ROUNDS):
        values, vectors = np.linalg.eigh(reduced)
        last, found = found, np.clip(vectors[:, -1] * np.sqrt(max(values[-1], 0)), -1, 1)
        found *= -1 if found.sum() < 0 else 1
        np.fill_diagonal(reduced, found**2)
        if np.abs(found - last).max() < 1e-6:
            break
    return found


def omega(covariance: Floats) -> float:
    """McDonald's total, of the standardised items. It needs three that vary."""
    correlation = correlations(covariance)
    if len(correlation) < 3 or np.isnan(correlation).any():
        return np.nan
    found = loadings(correlation)
    return float(ratio(np.array(found.sum() ** 2), found.sum() ** 2 + (1 - found**2).sum()))


def item_total(covariance: Floats) -> Floats:
    """Each item's correlation with the sum of the others."""
    own, shared = np.diag(covariance), covariance.sum(axis=0)
    spreads = own * (covariance.sum() - 2 * shared + own)
    return ratio(shared - own, np.sqrt(np.where(spreads > _NO_SPREAD, spreads, 0)))


def circle_fit(covariance: Floats) -> float:
    """How the correlations of values, in their order round a circle, follow the angles' cosines."""
    upper = np.triu_indices(len(covariance), 1)
    found = correlations(covariance)[upper]
    if np.isnan(found).any() or found.std() < 1e-9:
        return np.nan
    wanted = np.cos(2 * np.pi * (upper[1] - upper[0]) / len(covariance))
    return float(np.corrcoef(found, wanted)[0, 1])


def jackknifed(
    statistic: Callable[[Floats], float], answers: Floats, weights: Floats, ends: Ends
) -> Estimate:
    """A statistic of the covariances. Persons are left out in groups, so that many cost little."""
    persons = len(answers)
    groups = min(persons, _JACKKNIFE_GROUPS)
    value = statistic(covariances(answers, weights))
    if np.isnan(value):
        return Estimate(n=persons)
    kept = (np.arange(persons) % groups != group for group in range(groups))
    without = np.array([statistic(covariances(answers[own], weights[own])) for own in kept])
    return student(value, (groups - 1) * float(without.var()), groups - 1, persons, ends=ends)
