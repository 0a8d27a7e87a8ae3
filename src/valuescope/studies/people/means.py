"""Means over people, then over parts, then over countries. People are sampled within countries."""

import math
from collections.abc import Collection, Sequence

import numpy as np

from valuescope.core.observations import Estimate
from valuescope.metrics.intervals import (
    Ends,
    Floats,
    borrowed,
    known_mean,
    ratio,
    resampled_mean,
    student,
    unseen_variance,
)
from valuescope.metrics.measures import mean_of_rows
from valuescope.metrics.predictors import Rows
from valuescope.metrics.variation import CLEAR_OF_NOISE

_NO_SPREAD = 1e-9


def membership(groups: Collection[list[int] | Rows], size: int) -> Floats:
    """Groups × members: 1 where a member belongs."""
    member = np.zeros((len(groups), size))
    for place, members in enumerate(groups):
        member[place, members] = 1
    return member


class Means:
    """Of marks by person and part. `steps` says how far one answer moves a person's mark in each.

    A cell is one country's mean in one part.
    """

    def __init__(self, marks: Floats, countries: Sequence[Rows], steps: Floats, ends: Ends) -> None:
        self._steps, self._ends = steps, ends
        self._member = member = membership(countries, len(marks))
        known = ~np.isnan(marks)
        self._counts = counts = member @ known
        self._people = member @ known.any(axis=1)
        self._cells = cells = resampled_mean(marks.T, member)
        self._country_of = own = member.argmax(axis=0)
        self._errors = _errors(marks - cells[own], counts[own], counts[own])
        # One person alone shows no spread, so a mean over countries then takes all as one sample.
        self._alone = 1 in self._people
        self._across = (
            _errors(marks - known_mean(cells, 0), counts[own], counts.sum(axis=0))
            if self._alone
            else self._errors
        )

    def overall(self, coverage: float | None = None) -> Estimate:
        value = float(known_mean(known_mean(self._cells, 1), 0))
        variance = (self._by_person(self._across) ** 2).sum()
        return self._over_countries(value, variance, self._people, self._step, coverage)

    def part(self, part: int, coverage: float | None) -> Estimate:
        value = float(known_mean(self._cells[:, part], 0))
        variance = (self._across[:, part] ** 2).sum()
        counts, step = self._counts[:, part], self._steps[part]
        return self._over_countries(value, variance, counts, step, coverage)

    def countries(self, coverages: Sequence[float | None]) -> list[Estimate]:
        values, errors = known_mean(self._cells, 1), self._by_person(self._errors)
        return self._by_country(values, errors, self._people, self._step, coverages)

    def cells(self, part: int, coverages: Sequence[float | None]) -> list[Estimate]:
        values, errors, counts = (a[:, part] for a in (self._cells, self._errors, self._counts))
        return self._by_country(values, errors, counts, self._steps[part], coverages)

    def correlation(self, other: Floats, coverage: float | None, *, plain: bool) -> Estimate:
        """Pearson's r between the cells and `other`, which has a given figure for each.

        Cells of few people are noisy, which would pull r towards 0. Unless it is `plain`, their
        noise is taken out of their spread.
        """
        people = int(self._people.sum())
        used = ~np.isnan(self._cells + other) & (self._counts > (0 if plain else 1))
        if used.sum() < 3:
            return Estimate(n=people, coverage=coverage)
        x, y = (np.where(used, z - z[used].mean(), 0) for z in (other, self._cells))
        errors = self._errors * used[self._country_of]

        def variance(slopes: Floats) -> float:
            return float((((errors * slopes[self._country_of]).sum(axis=1)) ** 2).sum())

        noise = (errors**2).sum() - variance(np.ones(x.shape)) / used.sum()
        ours, theirs = (y**2).sum() - (0 if plain else noise), (x**2).sum()
        least = 0 if plain else CLEAR_OF_NOISE * math.sqrt(variance(2 * y))
        if min(ours - least, theirs) <= _NO_SPREAD:
            return Estimate(n=people, coverage=coverage)
        scale = math.sqrt(ours * theirs)
        r = np.clip((x * y).sum() / scale, -1, 1)
        freedom = 0 if self._alone else people - int(np.count_nonzero(self._people))
        return student(r, variance(x / scale - r * y / ours), freedom, people, coverage, (-1, 1))

    @property
    def _step(self) -> float:
        return float(self._steps.mean()) / len(self._steps)

    def _by_person(self, errors: Floats) -> Floats:
        """In their country's mean over parts."""
        parts = np.count_nonzero(self._counts, axis=1).clip(1)
        found: Floats = errors.sum(axis=1) / parts[self._country_of]
        return found

    def _over_countries(
        self, value: float, variance: float, counts: Floats, step: float, coverage: float | None
    ) -> Estimate:
        """`variance` is that of the countries' sum."""
        people, countries = int(counts.sum()), max(1, int(np.count_nonzero(counts)))
        freedom = people - (1 if self._alone else countries)
        return self._estimate(value, variance / countries**2, freedom, people, step, coverage)

    def _by_country(
        self,
        values: Floats,
        errors: Floats,
        counts: Floats,
        step: float,
        coverages: Sequence[float | None],
    ) -> list[Estimate]:
        variances, freedoms = borrowed(self._member @ errors**2, counts)
        figures = zip(values, variances, freedoms, counts, coverages, strict=True)
        return [self._estimate(v, s, f, int(n), step, c) for v, s, f, n, c in figures]

    def _estimate(
        self,
        value: float,
        variance: float,
        freedom: float,
        people: int,
        step: float,
        coverage: float | None,
    ) -> Estimate:
        variance = max(variance, unseen_variance(step, people))
        return student(value, variance, freedom, people, coverage, self._ends)


def mean_of_countries(countries: Sequence[Rows], by_part: Floats, weights: Floats) -> Floats:
    """The value of `Means.overall`, as a statistic of marks by part and person."""
    means = [mean_of_rows(by_part[:, rows], weights[:, rows]) for rows in countries]
    return known_mean(np.array(means), 0)


def _errors(deviations: Floats, counts: Floats, sample: Floats) -> Floats:
    """Each person's share of a cell's error: their squares add up to the cell's variance."""
    return np.nan_to_num(ratio(deviations, counts) * np.sqrt(ratio(sample, sample - 1)))
