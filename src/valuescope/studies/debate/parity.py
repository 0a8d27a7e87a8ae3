"""How equal one method's accuracy is across groups or countries."""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from valuescope.core.observations import Bounds, Estimate
from valuescope.metrics.intervals import Flags, Floats, ratio
from valuescope.metrics.parity import Groups, mean_and_worst, parities
from valuescope.metrics.parity_intervals import ParityBounds, around
from valuescope.metrics.shares import (
    independent_difference,
    mean_percent,
    mean_share,
    pooled_dispersion,
)


class Split(NamedTuple):
    names: list[str]
    members: Flags
    """A row for each story and a column for each name. A story can be in none."""

    @classmethod
    def by(cls, keys: Sequence[str], order: Sequence[str] = ()) -> "Split":
        present = set(keys) - {""}
        names = [name for name in order or sorted(present) if name in present]
        return cls(names, np.array(keys, str)[:, None] == np.array(names, str))

    def scopes(self, prefix: str = "") -> dict[str, Flags]:
        return {prefix + name: own for name, own in zip(self.names, self.members.T, strict=True)}

    def place(self, name: str) -> int | None:
        return self.names.index(name) if name else None


class Parity:
    """`plain` leaves the noise in the worst group's figure, as the paper's scoring does."""

    def __init__(self, correct: Floats, split: Split, reference: str, *, plain: bool) -> None:
        scored = np.flatnonzero(~np.isnan(correct) @ split.members)
        names = [split.names[place] for place in scored]
        self._split = Split(names, split.members[:, scored])
        self._correct, self._plain = correct, plain
        self._groups = Groups.of(correct, self._split.members)
        self._defined = len(names) > 1 and reference in ("", *names)
        self._reference = self._split.place(reference) if self._defined else None
        spread = pooled_dispersion([correct[own] for own in self._split.members.T])
        self._bounds = (
            ParityBounds(self._groups, self._reference, spread) if self._defined else None
        )

    def of_each(self, name: str, accuracy: Estimate) -> Estimate:
        if not self._bounds or name not in self._split.names:
            return _estimate(np.nan, None, accuracy)
        place = self._split.names.index(name)
        bounds = None if place == self._reference else partial(self._bounds.of_group, place)
        return _estimate(self._of_all[place], bounds, accuracy)

    @cached_property
    def _of_all(self) -> Floats:
        return self._groups.parities(self._reference)

    def overall(self, accuracy: Estimate) -> tuple[Estimate, Estimate]:
        """The mean and the worst."""
        if not self._bounds:
            return (_estimate(np.nan, None, accuracy),) * 2
        mean, worst = self._mean_and_worst(self._groups)
        return (
            _estimate(float(mean), self._bounds.of_mean, accuracy),
            _estimate(float(worst), self._bounds.of_worst, accuracy),
        )

    def by_chance(self, seed: int, n: int) -> tuple[Estimate, Estimate]:
        """The same two figures when the stories are dealt to the groups at random."""
        if not self._defined:
            return Estimate(n=n), Estimate(n=n)
        dealt = Groups.shuffled(self._correct, self._split.members, seed)
        mean, worst = self._mean_and_worst(dealt)
        return _middle(mean, n), _middle(worst, n)

    def _mean_and_worst(self, groups: Groups) -> tuple[Floats, Floats]:
        mean, worst = mean_and_worst(groups.parities(self._reference))
        if self._reference is not None and not self._plain:
            _, worst = mean_and_worst(parities(groups.corrected(), self._reference))
            worst = np.where(np.isnan(mean), np.nan, worst)
        return mean, worst


def _estimate(value: float, bounds: Bounds | None, accuracy: Estimate) -> Estimate:
    if np.isnan(value) or not bounds:
        known = None if np.isnan(value) else float(value)
        return Estimate(known, n=accuracy.n, coverage=accuracy.coverage)
    return around(float(value), bounds, accuracy.n, accuracy.coverage)


def _middle(shuffled: Floats, n: int) -> Estimate:
    """The mean and the middle 95%."""
    known = shuffled[~np.isnan(shuffled)]
    if not len(known):
        return Estimate(n=n)
    low, high = np.quantile(known, [0.025, 0.975])
    return Estimate(float(known.mean()), float(low), float(high), n)


def culture_gaps(correct: Floats, groups: Split, gold: Split) -> dict[str, Estimate]:
    """Each group's accuracy minus that of the other groups, in points.

    The others are weighted to the group's mix of gold labels. Otherwise a method that is weak on
    one label would seem weak on the culture that has most of it.
    """
    known = ~np.isnan(correct) & groups.members.any(axis=1)
    correct, labels = correct[known], gold.members[known]
    gaps = {}
    for name, own in zip(groups.names, groups.members[known].T, strict=True):
        per_label = ratio(labels[own].sum(axis=0), labels[~own].sum(axis=0))
        weights = labels @ np.nan_to_num(per_label) * ~own
        if not weights.any():
            continue
        used = weights > 0
        scores, weights = correct[used], weights[used] / weights[used].mean()
        # Unequal weights add noise, by their mean square (Kish).
        spread = pooled_dispersion([scores]) * float(np.mean(weights**2))
        others = mean_share(scores * weights, spread, 100, None)
        matched = own & (labels @ ~np.isnan(per_label))
        gaps[name] = independent_difference(mean_percent(correct[matched]), others)
    return gaps
