"""Means over people and discussions, with intervals that count both as sampled."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from valuescope.core.observations import Estimate
from valuescope.metrics.agreement import coincidences, ordinal_alpha
from valuescope.metrics.intervals import (
    Ends,
    Floats,
    estimate,
    known_mean,
    resample_weights,
    satterthwaite,
    student,
    unseen_variance,
)
from valuescope.studies.roundtable.design import TOP

GRADE_WIDTH = 5
LEAST_FREEDOM_FOR_A_CLAIM = 3
"""With less, tables too often agree by chance, and their variance is then missed."""


class TableVariance(NamedTuple):
    """The variance that one discussion adds to the mean of its people."""

    variance: float = 0.0
    freedom: int = 0

    def times(self, factor: float) -> "TableVariance":
        return TableVariance(self.variance * factor, self.freedom)


NO_VARIANCE = TableVariance()


def table_variance(values: Floats) -> TableVariance:
    """From (methods, discussions, people): what neither method nor topic and draw explain.

    People at one table share its course, so they err together. One method's two discussions say
    almost nothing of how much, so all the methods' tables are used.
    """
    means = known_mean(values, -1)
    methods, discussions = np.nonzero(~np.isnan(means))
    effects = np.hstack([np.eye(len(means))[methods], np.eye(means.shape[1])[discussions]])
    known = means[methods, discussions]
    fit, _, rank, _ = np.linalg.lstsq(effects, known)
    if not (freedom := len(known) - int(rank)):
        return NO_VARIANCE
    return TableVariance(float(((known - effects @ fit) ** 2).sum()) / freedom, freedom)


def shared_variance(values: Floats, own: TableVariance) -> TableVariance:
    """What all methods' tables of one topic and draw have in common, such as the base's opening."""
    means = known_mean(values, -1)
    shared = known_mean(means - known_mean(means, 1)[:, None], 0)
    shared = shared[~np.isnan(shared)]
    if len(shared) < 2:
        return NO_VARIANCE
    return TableVariance(max(0, shared.var(ddof=1) - own.variance / len(means)), len(shared) - 1)


def crossed_mean(
    values: Floats,
    of_table: TableVariance,
    ends: Ends,
    coverage: float | None = None,
    *,
    shared: TableVariance = NO_VARIANCE,
    in_pairs: bool = False,
) -> Estimate:
    """The mean over people of (discussions, people).

    `in_pairs` is for a figure that sets a person against the one across the table: two people who
    are unlike each other both get a large margin, so they are one unit. An odd table has no
    such pairs.
    """
    by_unit = known_mean(values, 0)
    value, people = float(known_mean(by_unit, 0)), int(np.sum(~np.isnan(by_unit)))
    if in_pairs and values.shape[1] % 2 == 0:
        values = known_mean(values.reshape(len(values), 2, -1), 1)
        by_unit = known_mean(values, 0)
    known = ~np.isnan(values)
    rest = (values - by_unit)[known.any(axis=1)]
    by_unit = by_unit[known.any(axis=0)]
    discussions, units = len(rest), len(by_unit)
    if units < 2:
        return student(value, np.nan, 0, people, coverage)

    of_people = max(by_unit.var(ddof=1) / units, unseen_variance(GRADE_WIDTH, units))
    variances = np.array(
        [of_people, of_table.variance / discussions, shared.variance / discussions]
    )
    freedoms = np.array([units - 1, of_table.freedom, shared.freedom], float).clip(1)
    # The noise of one person in one discussion is in the first two alike, and counts once.
    noise = 0.0
    if discussions > 1:
        squares = np.nansum((rest - known_mean(rest, 1)[:, None]) ** 2)
        noise = squares / ((discussions - 1) * (units - 1) * discussions * units)
    variance = variances.sum() - min(*variances[:2], noise)
    figure = student(value, variance, satterthwaite(variances, freedoms), people, coverage, ends)
    return figure if of_table.freedom >= LEAST_FREEDOM_FOR_A_CLAIM else replace(figure, bounds=None)


def judges_alpha(ratings: Floats, seed: int) -> Estimate:
    """Krippendorff's alpha of (discussions, people, judges), resampling people."""
    grades = np.round(ratings / GRADE_WIDTH)[..., None] == np.arange(TOP // GRADE_WIDTH + 1)
    counts = grades.sum(axis=2).astype(np.float64)
    met = np.array([coincidences(counts[:, person]) for person in range(counts.shape[1])])
    met = met[met.any(axis=(1, 2))]
    alphas = ordinal_alpha(np.tensordot(resample_weights(len(met), seed), met, 1))
    return estimate(alphas, len(met), float(np.mean(~np.isnan(ratings))), (-1, 1))
