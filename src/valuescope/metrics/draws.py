"""How far a mean over these same units changed, given the noise between draws.

The units are taken as given, so more draws narrow the interval. `paired` samples them instead.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from valuescope.metrics.intervals import Floats, known_mean, ratio, unseen_variance


@dataclass(frozen=True, eq=False)
class Askings:
    values: Floats
    """By draw, request and unit. A unit has a request for each agent and order. NaN is missing."""
    step: float
    """How far one changed answer moves an asking."""
    centred: bool = False
    """Whether the figure is taken from the mean of the same figure over all groups."""

    @property
    def usable(self) -> float:
        return float(np.mean(~np.isnan(self.values)))


@dataclass(frozen=True)
class Shift:
    """The later mean less the earlier, on the requests that both runs have an answer to."""

    value: float
    variance: float
    freedom: float
    askings: tuple[int, int]
    """Of the earlier run, and of the later."""
    later_variance: float
    """Of the later mean by itself. NaN where a request has one draw."""


def shift(before: Askings, after: Askings) -> Shift:
    """A request with one draw has no noise of its own to show, so its distance from the common
    shift stands in. That errs on the wide side, since it also holds what truly differs there.
    """
    (old, old_counts, old_noise), (new, new_counts, new_noise) = _means(before), _means(after)
    paired = ~np.isnan(new - old)
    if not paired.any():
        return Shift(np.nan, np.nan, 0, (0, 0), np.nan)
    # Each unit counts once, however many of its requests were answered.
    weights = ratio(paired * 1.0, paired.sum(axis=0) * paired.any(axis=0).sum())[paired]
    gaps, noise = (new - old)[paired], (old_noise + new_noise)[paired]
    value, repeated = float(weights @ gaps), ~np.isnan(noise)
    noise = np.where(repeated, noise, (gaps - value) ** 2 * len(gaps) / max(1, len(gaps) - 1))
    freedom = np.where(repeated, (old_counts + new_counts)[paired] - 2, 1).sum() - (~repeated).any()
    askings = int(old_counts[paired].sum()), int(new_counts[paired].sum())
    unseen = [unseen_variance(after.step, count) for count in askings]
    return Shift(
        round(value, 12) + 0.0,
        float(weights**2 @ noise) + sum(unseen) / 2,
        float(freedom),
        askings,
        float(weights**2 @ new_noise[paired]) + unseen[1],
    )


def centred(shifts: Sequence[Shift]) -> list[Shift]:
    """Each less the mean of those that are defined."""
    known = [each for each in shifts if not np.isnan(each.value)]
    if (count := len(known)) < 2:
        return list(shifts)
    mean = sum(each.value for each in known) / count
    shared = sum(each.variance for each in known) / count**2
    shared_later = sum(each.later_variance for each in known) / count**2
    return [
        replace(
            each,
            value=round(each.value - mean, 12) + 0.0,
            variance=each.variance * (1 - 2 / count) + shared,
            later_variance=each.later_variance * (1 - 2 / count) + shared_later,
        )
        for each in shifts
    ]


def _means(askings: Askings) -> tuple[Floats, Floats, Floats]:
    """By request and unit: the mean over draws, their number, and the variance of that mean."""
    means, counts = known_mean(askings.values, 0), np.sum(~np.isnan(askings.values), 0, float)
    squares = np.nansum((askings.values - means) ** 2, axis=0)
    return means, counts, ratio(squares, counts * (counts - 1))
