"""Do simulated people differ from each other as real ones do?

Answers are people × items, with NaN where missing. The figures compare compatriots, so that
national stereotypes earn nothing.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import xlogy

from valuescope.core.observations import Estimate
from valuescope.metrics.intervals import Floats, known_mean, ratio, student, unseen_variance
from valuescope.metrics.predictors import Rows

CLEAR_OF_NOISE = 2.5
"""Standard errors above 0 at which an estimated spread may divide another figure."""

_NO_SPREAD = 1e-9
_LARGEST_SHARE = 0.999


class Deviations(NamedTuple):
    """For each group, its people's answers less the group's mean. A missing answer is 0."""

    real: Sequence[Floats]
    said: Sequence[Floats]
    coverage: float | None

    @property
    def people(self) -> int:
        return sum(map(len, self.real))

    @property
    def freedom(self) -> int:
        """People beyond the first of each group."""
        return self.people - len(self.real)


def entropy(counts: Floats) -> Floats:
    """Shannon's, in bits, over the last axis. NaN without answers."""
    shares = ratio(counts, counts.sum(axis=-1, keepdims=True))
    bits: Floats = 0.0 - xlogy(shares, shares).sum(axis=-1) / np.log(2)
    return bits


def deviations(real: Floats, said: Floats, groups: Sequence[Rows]) -> Deviations:
    """On the answers that both sides have."""
    both = ~np.isnan(real + said)
    present = [own for rows in groups if len(own := rows[both[rows].any(axis=1)])]
    theirs, ours = (
        [_centred(np.where(both[rows], answers[rows], np.nan)) for rows in present]
        for answers in (real, said)
    )
    return Deviations(theirs, ours, float(both.sum() / np.sum(~np.isnan(real))) if ours else None)


def variance_ratio(answers: Deviations) -> Estimate:
    """Simulated over real variance, each summed over items and groups. 1 is as varied as people."""
    real, said = ([(own**2).sum(axis=1) for own in side] for side in (answers.real, answers.said))
    theirs, ours = (float(sum(map(np.sum, side))) for side in (real, said))
    if not theirs:
        return Estimate(n=answers.people, coverage=answers.coverage)
    share = ours / (ours + theirs)
    variance, freedom = unseen_variance(1 / answers.real[0].shape[1], answers.people), 0
    for a, b in zip(real, said, strict=True):
        moves, n = (b - share * (a + b)) / (ours + theirs), len(a)
        # Two people lie equally far from their mean, so they are one unit.
        variance += moves.var() * n**2 / (n - 2) if n > 2 else moves.sum() ** 2
        freedom += n - 2 if n > 2 else n - 1
    return _odds(share, variance, freedom, answers)


def correlation_likeness(answers: Deviations) -> tuple[Estimate, Estimate]:
    """Compares the correlations of every pair of items among real and among simulated people.

    The pattern is Pearson's r between the two sets, and the strength is the ratio of their root
    mean squares. A sample's correlations are partly noise, which would lower the pattern and pull
    the strength towards 1. So every product of two correlations takes one from each of two
    uncorrelated rows. An item that all simulated people answer alike correlates with nothing.
    """
    pattern = strength = Estimate(n=answers.people, coverage=answers.coverage)
    real, said = (_contrasts(side) for side in (answers.real, answers.said))
    varied = real.any(axis=0)
    if varied.sum() < 3:
        return pattern, strength
    real, said = real[:, varied], said[:, varied]
    freedom = answers.freedom - 1

    theirs, ours = (_Products.of(side, side, centred=False) for side in (real, said))
    if theirs.is_positive():
        total = theirs.mean + max(ours.mean, 0)
        share = max(ours.mean, 0) / total
        variance = _variance([ours, theirs], [(1 - share) / total, -share / total])
        strength = _odds(share, variance, freedom, answers).mapped(math.sqrt)

    pairs = (real, real), (said, said), (real, said)
    theirs, ours, shared = (_Products.of(a, b, centred=True) for a, b in pairs)
    if theirs.is_positive() and ours.is_positive():
        scale = math.sqrt(theirs.mean * ours.mean)
        r = shared.mean / scale
        slopes = [-r / 2 / theirs.mean, -r / 2 / ours.mean, 1 / scale]
        variance = _variance([theirs, ours, shared], slopes)
        pattern = student(
            np.clip(r, -1, 1), variance, freedom, answers.people, answers.coverage, (-1, 1)
        )
    return pattern, strength


class _Products(NamedTuple):
    """The mean product of two sides' correlations, over all pairs of items."""

    mean: float
    by_row: Floats
    """How much each row moves it."""
    by_pair: Floats
    """How much two rows move it together, beyond that."""

    @classmethod
    def of(cls, a: Floats, b: Floats, *, centred: bool) -> "_Products":
        """`centred` first takes each side's mean correlation out."""
        pairs = a.shape[1] * (a.shape[1] - 1)
        terms = ((a @ b.T) ** 2 - a**2 @ (b**2).T) / pairs
        if centred:
            terms -= np.outer(*((x.sum(axis=1) ** 2 - (x**2).sum(axis=1)) / pairs for x in (a, b)))
        terms = (terms + terms.T) / 2
        np.fill_diagonal(terms, np.nan)
        means = known_mean(terms, 1)
        mean = float(means.mean())
        return cls(mean, 2 * (means - mean), np.nan_to_num(terms - means - means[:, None] + mean))

    def is_positive(self) -> bool:
        """Whether it stands clear of its noise, so that one may divide by it."""
        return self.mean > CLEAR_OF_NOISE * math.sqrt(_variance([self], [1])) + _NO_SPREAD


def _variance(products: Sequence[_Products], slopes: Sequence[float]) -> float:
    """Of a weighted sum. The rows' spread holds the noise of pairs twice, and it counts once."""
    by_row = np.tensordot(slopes, [each.by_row for each in products], 1)
    by_pair = np.tensordot(slopes, [each.by_pair for each in products], 1)
    units = len(by_row)
    of_pairs = 2 * (by_pair**2).sum() / (units * (units - 1)) ** 2
    return float(max(by_row.var(ddof=1) / units - of_pairs, of_pairs))


def _odds(share: float, variance: float, freedom: int, answers: Deviations) -> Estimate:
    """a / b, from a / (a + b), whose interval treats both sides alike and can reach 0."""
    figure = student(
        share, variance, freedom, answers.people, answers.coverage, (0, _LARGEST_SHARE)
    )
    return figure.mapped(lambda each: each / (1 - each))


def _centred(answers: Floats) -> Floats:
    centred = np.nan_to_num(answers - known_mean(answers, 0))
    return np.where(np.abs(centred) > _NO_SPREAD, centred, 0)


def _contrasts(groups: Sequence[Floats]) -> Floats:
    """Each person but a group's first, less the mean of those before (Helmert's), standardised.

    Unlike deviations from the group's mean, these rows are uncorrelated.
    """
    parts = []
    for own in groups:
        before = np.arange(1, len(own))[:, None]
        parts.append((own[1:] - own.cumsum(axis=0)[:-1] / before) * np.sqrt(before / (before + 1)))
    rows = np.vstack(parts)
    return np.nan_to_num(ratio(rows, np.sqrt((rows**2).mean(axis=0))))
