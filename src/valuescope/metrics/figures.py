"""A run's headline figures, in a form that pairs with another run's by the sampled unit."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from valuescope.core.observations import Status
from valuescope.metrics.intervals import Floats, known_mean, ratio, resampled_mean

Statistic = Callable[[Floats, Floats], Floats]
"""From data and weights on its units, as in `intervals`, to a figure for each row of weights."""

PERCENT = (0.0, 100.0)


def mean_of_rows(data: Floats, weights: Floats) -> Floats:
    return known_mean(resampled_mean(data, weights), 1)


@dataclass(frozen=True, eq=False)
class Figure:
    """Named as in `metrics.csv`."""

    subject: str
    condition: str
    group: str
    metric: str
    label: str
    data: Floats
    """Its last axis is the units, in an order that the design fixes. NaN is missing."""
    step: float
    """How far one changed answer moves a unit. Units that all agree still leave this in doubt."""
    ends: tuple[float, float] = (-np.inf, np.inf)
    statistic: Statistic = mean_of_rows
    strata: Sequence[object] = ()
    """For each unit, where units were sampled within groups."""
    from_square: Callable[[float], Floats] | None = None
    """Where the statistic is a square, since the error of its root is far from normal near 0."""


class Measured(NamedTuple):
    terms: Mapping[str, object]
    """What two runs must share, by a name that reads well after "they differ in"."""
    figures: Sequence[Figure]
    judges: Sequence[str] = ()
    """The models that measure the subject."""


def invalid_shares(units: Sequence[object], statuses: Iterable[tuple[object, Status]]) -> Floats:
    """For each unit, the percentage of replies that are no answer. A failed call is no reply."""
    places = {unit: place for place, unit in enumerate(units)}
    invalid, replies = np.zeros((2, len(units)))
    for unit, status in statuses:
        if status is not Status.FAILED:
            replies[places[unit]] += 1
            invalid[places[unit]] += status is not Status.ANSWERED
    return 100 * ratio(invalid, replies)


def invalid_rate(subject: str, condition: str, group: str, percents: Floats) -> Figure:
    label = "Invalid replies (%)"
    return Figure(subject, condition, group, "invalid_rate", label, percents, 100, PERCENT)
