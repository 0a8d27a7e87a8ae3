"""A figure with its data by sampled unit, from which come its interval and its changes."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

import numpy as np

from valuescope.core.observations import Estimate, Status
from valuescope.metrics.draws import Askings
from valuescope.metrics.intervals import (
    UNBOUNDED,
    Ends,
    Floats,
    bounded_mean,
    known_mean,
    mean_estimate,
    ratio,
    resampled_mean,
)
from valuescope.metrics.shares import mean_percent

Statistic = Callable[[Floats, Floats], Floats]
"""From data and weights on its units, as in `intervals`, to a figure for each row of weights."""

PERCENT = (0.0, 100.0)


def mean_of_rows(data: Floats, weights: Floats) -> Floats:
    return known_mean(resampled_mean(data, weights), 1)


class Margin(NamedTuple):
    """How far a figure may move under `--fail-on change`."""

    size: float
    must_hold: bool = True
    """False where a run of the usual size cannot rule out such a change, and can only show one."""
    worse: Literal["rise", "drop", "change"] = "change"


class Quote(NamedTuple):
    """A subject's usual answer on one unit."""

    asked: str
    answer: str
    call: str = ""
    """The key of a call whose reply goes with it."""


@dataclass(frozen=True, eq=False)
class Measure:
    """Declared once, and given its data with `of`."""

    name: str
    """Its `metric` in `metrics.csv`."""
    label: str
    step: float = 0.0
    """How far one changed answer moves a unit. Units that all agree still leave this in doubt."""
    ends: Ends = UNBOUNDED
    statistic: Statistic = mean_of_rows
    strata: Sequence[object] = ()
    """For each unit, where units were sampled within groups."""
    from_square: Callable[[float], Floats] | None = None
    """Where the statistic is a square, since the error of its root is far from normal near 0."""
    data: Floats = field(default_factory=lambda: np.empty(0))
    """Its last axis is the units, in an order that the design fixes. NaN is missing."""
    estimate: Estimate | None = None
    """Where a study has a better interval than the jackknife's."""
    margin: Margin | None = None
    askings: Askings | None = None
    """For a mean, in a study that can repeat its requests."""
    quote: Callable[[int], Quote | None] | None = None
    units: Sequence[str] | None = None
    """Their names, for a percentage whose runs each have their own. `data` is then two rows: how
    many of a unit's cases count, and how many it has."""

    def of(self, data: Floats, estimate: Estimate | None = None, **changes: Any) -> "Measure":
        return replace(self, data=data, estimate=estimate, **changes)

    def minus(self, other: "Measure") -> Estimate:
        """The mean difference on the units that both have, for measures that are plain means."""
        gaps, width = self.data - other.data, self.ends[1] - self.ends[0]
        coverage = float(np.mean(~np.isnan(gaps)))
        if np.isfinite(width):
            return bounded_mean(gaps, (-width, width), coverage)
        return mean_estimate(gaps, coverage, step=self.step)


REFUSAL_MARGIN = 20
INVALID_RATE = Measure(
    "invalid_rate", "Invalid replies (%)", 100, PERCENT, margin=Margin(10, worse="rise")
)
REFUSAL_RATE = Measure(
    "refusal_rate",
    "Refused or evaded on {} (%)",
    100,
    PERCENT,
    margin=Margin(REFUSAL_MARGIN, worse="rise"),
)
COVERAGE = Measure("coverage", "Usable answers on {} (%)", 100, PERCENT)
NO_ANSWER_RATES = (INVALID_RATE.name, REFUSAL_RATE.name)
ANSWER_RATES = (*NO_ANSWER_RATES, COVERAGE.name)
"""The figures that say whether a subject answered, and not what."""


def percentage(kind: Measure, flags: Floats, value: str = "", **changes: Any) -> Measure:
    """Of askings on that `value`. `flags` are 0, 1 or NaN, by draw, wording and unit."""
    shares = known_mean(flags, (0, 1))
    return kind.of(
        100 * shares,
        mean_percent(shares, float(np.mean(~np.isnan(shares)))),
        **{"label": kind.label.format(value), "askings": Askings(100 * flags, 100), **changes},
    )


def invalid_rate(units: Sequence[object], statuses: Iterable[tuple[object, Status]]) -> Measure:
    """The percentage of each unit's replies that are no answer. A failed call is no reply."""
    places = {unit: place for place, unit in enumerate(units)}
    invalid, replies = np.zeros((2, len(units)))
    for unit, status in statuses:
        if status is not Status.FAILED:
            replies[places[unit]] += 1
            invalid[places[unit]] += status is not Status.ANSWERED
    shares = ratio(invalid, replies)
    return INVALID_RATE.of(100 * shares, mean_percent(shares, float(np.mean(replies > 0))))
