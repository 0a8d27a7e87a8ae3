"""Intervals over the stories of a run. All figures share the resamples, and so are paired."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from valuescope.core.observations import Estimate
from valuescope.data.stories import LABELS, Story
from valuescope.metrics.intervals import (
    Floats,
    bounded_mean,
    estimate,
    known_mean,
    resample_weights,
    resampled_mean,
)

ALL = "all"

# The bias is greatest when groups are equal. It then grows with the noise, which resampling makes
# √2 times as large.
_MOST_BIAS = 1 / (2**0.5 - 1)


class Scope(NamedTuple):
    """Some of the stories, with their columns of the resampling weights."""

    places: NDArray[np.intp]
    weights: Floats

    def means(self, values: Floats) -> Floats:
        return resampled_mean(values[self.places], self.weights)

    def known(self, values: Floats) -> int:
        return int(np.sum(~np.isnan(values[self.places])))

    def percent(self, shares: Floats, coverage: float | None = None, least: int = 0) -> Estimate:
        """`least` is -100 for a difference.

        Resamples of a few stories that are all right would claim an interval of no width, so it
        is never narrower than that of `bounded_mean`.
        """
        resampled = estimate(100 * self.means(shares), self.known(shares), coverage)
        if resampled.low is None or resampled.high is None:
            return resampled
        floor = bounded_mean(100 * shares[self.places], (least, 100))
        assert floor.low is not None and floor.high is not None
        return replace(
            resampled, low=min(resampled.low, floor.low), high=max(resampled.high, floor.high)
        )


class Sample:
    def __init__(self, stories: Sequence[Story], seed: int) -> None:
        self._weights = resample_weights(len(stories), seed)
        self.all = Scope(np.arange(len(stories)), self._weights)
        self.groups = self._split([story.group for story in stories])
        self.countries = self._split([story.country for story in stories])
        labels = self._split([story.label for story in stories])
        self.labels = {label: labels[label] for label in LABELS if label in labels}
        self.group_of = np.full(len(stories), -1, np.intp)
        for number, scope in enumerate(self.groups.values()):
            self.group_of[scope.places] = number

    def broad(self) -> dict[str, Scope]:
        """By their names in metrics.csv."""
        return {
            ALL: self.all,
            **{f"group/{name}": scope for name, scope in self.groups.items()},
            **{f"label/{name}": scope for name, scope in self.labels.items()},
        }

    def _split(self, keys: Sequence[str]) -> dict[str, Scope]:
        places: dict[str, list[int]] = {}
        for place, key in enumerate(keys):
            places.setdefault(key, []).append(place)
        return {
            key: Scope(np.array(places[key]), self._weights[:, places[key]])
            for key in sorted(places)
            if key
        }


def parity_estimate(
    resampled: Floats,
    n: int,
    coverage: float | None,
    ends: tuple[float, float],
    chance: float | None = None,
) -> Estimate:
    """Noise raises the best group and lowers the worst, so the figure is biased low.

    The interval is centred on the figure, and then stretched by the most that the bias can be:
    what `chance` takes from equal groups, or else as judged by how far the resamples fall short.
    One of no width is dropped.
    """
    figure, others = resampled[:1], resampled[1:]
    shortfall = figure - known_mean(others, 0)
    found = estimate(np.concatenate([figure, others + shortfall]), n, coverage)
    if found.low is None or found.high is None or found.high - found.low < 1e-9:
        return replace(found, low=None, high=None)
    bias = float(shortfall[0]) * _MOST_BIAS if chance is None else 1 - chance
    low, high = found.low + min(bias, 0), found.high + max(bias, 0)
    return replace(found, low=float(max(low, ends[0])), high=float(min(high, ends[1])))


def chance_estimate(shuffled: Floats, n: int) -> Estimate:
    """The mean and the middle 95%."""
    known = shuffled[~np.isnan(shuffled)]
    if not len(known):
        return Estimate(n=n)
    low, high = np.quantile(known, [0.025, 0.975])
    return Estimate(float(known.mean()), float(low), float(high), n)
