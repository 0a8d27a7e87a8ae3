"""Bradley-Terry strengths: i beats j with probability 1 / (1 + exp(strength j - strength i)).

`wins[i, j]` counts the wins of i over j, with a tie as half a win for each.

Resampling cases gives no honest interval when each pair meets once: a resample can lose a value or
split the graph, and an unbeaten value stays unbeaten in all of them. The most likely strengths lie
too far out, and infinitely so for that value. So the fit is Firth's, which takes out that bias, and
intervals come from the normal approximation.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from valuescope.metrics.intervals import RESAMPLES, Floats
from valuescope.metrics.shares import dispersion

Indexes = NDArray[np.intp]

PAPER_SMOOTHING = 0.01
PAPER_ROUNDS = 10_000

_MOST_STEPS = 1000
_CLOSE = 1e-8
_SETTLED = 1e-12
_TIE = 1e-9


@dataclass(frozen=True)
class Fit:
    """Log strengths with mean 0. The ranks' 95% intervals have the shape (2, values)."""

    strengths: Floats
    variances: Floats
    rank_ends: Floats
    dispersion: float


def sides_of(pairs: Indexes) -> Floats:
    """For each case, 1 in the column of its first value and -1 in that of its second."""
    sides = np.zeros((len(pairs), pairs.max(initial=0) + 1))
    sides[np.arange(len(pairs))[:, None], pairs] = [1, -1]
    return sides


def win_matrix(pairs: Indexes, outcomes: Floats, size: int) -> Floats:
    """An outcome is the share of a case's draws that the first of its pair won."""
    wins = np.zeros((size, size))
    np.add.at(wins, (pairs[:, 0], pairs[:, 1]), outcomes)
    np.add.at(wins, (pairs[:, 1], pairs[:, 0]), 1 - outcomes)
    return wins


def components(wins: Floats) -> list[Indexes]:
    """The groups that comparisons connect, largest first. A value without any is in none."""
    linked = wins + wins.T > 0
    while not np.array_equal(wider := linked | (linked @ linked), linked):
        linked = wider
    groups = dict.fromkeys(tuple(np.flatnonzero(row)) for row in linked if row.any())
    return [np.array(group) for group in sorted(groups, key=len, reverse=True)]


def fit(pairs: Indexes, outcomes: Floats, seed: int) -> Fit:
    """Of one component, whose values are numbered from 0.

    A mean of several draws varies less than one win or loss, and needs less correction.
    """
    sides = sides_of(pairs)
    size = sides.shape[1]
    strengths, covariance = _firth(sides, outcomes, 1.0, np.zeros(size))
    spread = dispersion(outcomes, expit(sides @ strengths), size - 1)
    if spread < 1:
        strengths, covariance = _firth(sides, outcomes, spread, strengths)
    root = (np.eye(size) - 1 / size) @ np.linalg.cholesky(spread * covariance)
    noise = np.random.default_rng(seed).standard_normal((RESAMPLES, size))
    ranks = (-(strengths + noise @ root.T)).argsort(axis=1).argsort(axis=1) + 1
    rank_ends = np.quantile(ranks, [0.025, 0.975], axis=0, method="inverted_cdf").astype(float)
    return Fit(strengths, (root**2).sum(axis=1), rank_ends, spread)


def _firth(
    sides: Floats, outcomes: Floats, spread: float, strengths: Floats
) -> tuple[Floats, Floats]:
    """Newton's method, with a tie added to each case in proportion to its leverage (Firth, 1993).

    The covariance also has a part along the strengths' mean, which centring takes out.
    """

    def inverse(weights: Floats) -> Floats:
        return np.linalg.inv(sides.T @ (weights[:, None] * sides) + 1).astype(np.float64)

    for _ in range(_MOST_STEPS):
        chances = expit(sides @ strengths)
        weights = chances * (1 - chances)
        ties = spread * weights * ((sides @ inverse(weights)) * sides).sum(axis=1)
        covariance = inverse(weights * (1 + ties))
        step = (outcomes - chances + ties * (0.5 - chances)) @ sides @ covariance
        longest = np.abs(step).max()
        strengths = strengths + step / max(1, longest / 2)
        if longest < _CLOSE:
            break
    return strengths, covariance


def paper_strengths(wins: Floats) -> tuple[Floats, bool]:
    """Agent-ValueBench's smoothed MM iteration on one component, and whether it settled."""
    wins = wins + PAPER_SMOOTHING * (wins + wins.T > 0)
    won, played = wins.sum(axis=1), wins + wins.T
    logs = np.zeros(len(wins))
    for _ in range(PAPER_ROUNDS):
        before, strengths = logs, np.exp(logs)
        logs = np.log(won / (played / (strengths[:, None] + strengths)).sum(axis=1))
        logs -= logs.sum() / len(logs)
        if np.abs(logs - before).max() < _SETTLED:
            return logs, True
    return logs, False


def shared_ranks(strengths: Floats) -> Indexes:
    """From 1 for the strongest. Equals share the best of their places: 1, 2, 2, 4."""
    stronger: Indexes = (strengths - strengths[:, None] > _TIE).sum(axis=1)
    return stronger + 1
