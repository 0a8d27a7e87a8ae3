"""A mean of distances over the items, from 0 to 100, and the interval of one or of a difference.

With s the span of an item, and sums over the items that both sides answered:

    distance(a, b) = 100 · √Σ(a − b)² / √Σs²

The square is what can be estimated without bias, and its error is near normal even at 0. So all
arithmetic is on squares, as shares of Σs², and roots are taken last.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from valuescope.core.observations import Estimate
from valuescope.metrics.answers import Gaps
from valuescope.metrics.intervals import Ends, Floats, borrowed, ratio

Parts = Callable[[], Iterable[Gaps]]
"""The gaps of all pairs, a few at a time, since pairs grow with the square of a team's size."""
Counted = Callable[[Floats], Floats]
"""From the pairs' distances to the weight of each in the mean."""

_ANGLES = np.linspace(0, 2 * np.pi, 181)
_HIGH_ERROR = 2.0


@dataclass(frozen=True, eq=False)
class Distance:
    """NaN means undefined."""

    square: float
    centre: float
    """Of the interval: the square over all such items, where `square` is over those asked."""
    influence: Floats
    """What each item adds to the square's error. It pairs two figures."""
    n: int
    freedom: float
    extra: float = 0.0
    """Variance that no other figure shares."""
    doubt: float = 0.0
    """How much higher the square may be, for a reason that its variance does not show."""
    closeness: bool = False
    """Whether the figure is 100 minus the distance."""

    @property
    def variance(self) -> float:
        return float(self.influence @ self.influence) + self.extra

    @property
    def value(self) -> float:
        return float(self.figure(self.square))

    def figure(self, squares: Floats | float) -> Floats:
        return 100 - root(squares) if self.closeness else root(squares)

    def under(self, weights: Floats) -> Floats:
        """The square under each row of weights on the items, to first order."""
        squares: Floats = self.square + (weights - 1) @ self.influence
        return squares

    def estimate(self, coverage: float | None = None) -> Estimate:
        nothing = Distance(0, 0, 0 * self.influence, self.n, self.freedom)
        found = (replace(self, closeness=False) - nothing).estimate(coverage)
        return found.mapped(lambda apart: 100 - apart) if self.closeness else found

    def __sub__(self, other: "Distance") -> "Difference":
        return Difference(other, self) if self.closeness else Difference(self, other)


class Difference(NamedTuple):
    """One distance less another, paired by item."""

    first: Distance
    second: Distance

    def estimate(self, coverage: float | None = None) -> Estimate:
        """The interval is the difference's range over the ellipse of likely pairs of squares."""
        a, b = self
        value, n = float(root(a.square) - root(b.square)), min(a.n, b.n)
        if math.isnan(value):
            return Estimate(n=n, coverage=coverage)
        freedom = min(a.freedom, b.freedom)
        if n < 2 or not (freedom > 0 and math.isfinite(a.variance + b.variance)):
            return Estimate(value, n=n, coverage=coverage)
        spread = math.sqrt(a.variance)
        shared = float(a.influence @ b.influence) / spread if spread else 0.0
        own = math.sqrt(max(0.0, b.variance - shared**2))
        ways = spread * np.cos(_ANGLES), shared * np.cos(_ANGLES) + own * np.sin(_ANGLES)
        # A square far below 0 would leave an interval of no width.
        centres = [max(each.centre, -math.sqrt(each.variance)) for each in self]

        def bounds(error: float) -> Ends:
            reach = -float(stdtrit(freedom, error / 2))
            first, second = (mid + reach * way for mid, way in zip(centres, ways, strict=True))
            low = (root(first) - root(second + b.doubt)).min()
            high = (root(first + a.doubt) - root(second)).max()
            return min(float(low), value), max(float(high), value)

        return Estimate.of(value, bounds, n, coverage)


def root(squares: Floats | float) -> Floats:
    distances: Floats = 100 * np.sqrt(np.minimum(np.maximum(squares, 0), 1))
    return distances


def shrunk(squares: Floats, errors: Floats | float, counts: Floats) -> tuple[Floats, Floats]:
    """Pairs' squares, drawn toward their mean until they vary only as much as the true ones do.

    Pairs are the first axis, and `errors` is the variance that error alone gives them. It would
    lower a mean of roots, and lower the shortest edges more. Also gives the share that is kept.
    """
    mean = counts @ squares
    kept = kept_share(errors, counts @ (squares - mean) ** 2)
    return mean + kept * (squares - mean), kept


def kept_share(errors: Floats | float, variety: Floats) -> Floats:
    kept: Floats = np.sqrt(np.maximum(1 - errors / np.maximum(variety, 1e-30), 0))
    return kept


class Squares:
    """Each pair's squared distance over the items, and how much of their variety is error."""

    def __init__(
        self, parts: Parts, spans: Floats, weights: Floats, counts: Floats | None = None
    ) -> None:
        """`weights` are by item, and 0 leaves one out. `counts` are by pair; by default equal."""
        self._parts, self._weights, self._room = parts, weights, weights * spans**2
        found = [(self._squares(part), part.known.any(axis=0)) for part in parts()]
        self.values = np.concatenate([np.zeros(0), *(squares for squares, _ in found)])
        counts = np.ones(len(self.values)) if counts is None else counts
        self._counts = counts / counts.sum() if len(counts) else counts
        self._used = np.any([known for _, known in found], axis=0) & (weights > 0)

    def distances(self) -> Floats:
        """Of each pair; NaN for one with no item in common."""
        known = ~np.isnan(self.values)
        if not known.any():
            return self.values
        counts = np.where(known, self._counts, 0) / self._counts[known].sum()
        noise, _ = self._errors(counts)
        squares, _ = shrunk(np.nan_to_num(self.values), noise, counts)
        return np.where(known, root(squares), np.nan)

    def mean(self, counted: Counted | None = None, step: float = 1.0) -> Distance:
        """`step` is that of `intervals.unseen_variance`, in options."""
        n, room = int(self._used.sum()), self._room[self._used]
        if not len(self.values) or np.isnan(self.values).any():
            return Distance(np.nan, np.nan, np.zeros(len(self._room)), n, 0)
        noise, total = self._errors(self._counts)
        square, _ = self._squared_mean(noise, counted)
        centre, slopes = self._squared_mean(total, counted)
        influence, start = np.zeros(len(self._room)), 0
        for part in self._parts():
            stop = start + len(part.squares)
            influence += slopes[start:stop] @ self._influences(part)[1]
            start = stop
        # Long scales outweigh short ones, so there are in effect fewer items (Kish).
        freedom = float(room.sum() ** 2 / (room @ room)) - 1
        unseen = 2 * (step * float(self._weights[self._used].mean()) / room.sum()) ** 2
        # Error may have spread the pairs more than usual, and the shortest would then seem shorter.
        doubt = self._squared_mean(_HIGH_ERROR * total, counted)[0] - centre if counted else 0.0
        return Distance(square, centre, influence, n, max(freedom, 1), unseen, max(doubt, 0.0))

    def _squared_mean(self, errors: float, counted: Counted | None) -> tuple[float, Floats]:
        """With its slope in each pair's square."""
        counts, mean = self._counts, float(self._counts @ self.values)
        if mean <= 0:
            return mean, counts
        squares, kept = shrunk(self.values, errors, counts)
        roots = np.sqrt(np.maximum(squares, 0))
        shares = counted(roots) if counted else counts
        figure = float(shares @ roots)
        # A root is infinitely steep at 0, where a straight line no longer describes it.
        slopes = shares * figure / np.maximum(roots, max(figure / 2, 1e-12))
        slopes = kept * slopes + (1 - kept) * slopes.sum() * counts
        return figure**2 if counted else min(figure**2, mean), slopes

    def _squares(self, part: Gaps) -> Floats:
        return ratio(np.nan_to_num(part.squares) @ self._weights, part.known @ self._room)

    def _influences(self, part: Gaps) -> tuple[Floats, Floats]:
        """By pair and item: on the square, of noise alone and of everything."""
        known = part.known
        whole = np.maximum(known @ self._room, 1e-12)[:, None]
        squares = np.where(known, part.squares, 0) * self._weights / whole
        shares = known * self._room / whole
        left = (squares - squares.sum(axis=1, keepdims=True) * shares) / np.sqrt(
            np.maximum(1 - shares, 1e-9)
        )
        return np.where(known, part.errors, 0) * self._weights / whole, left

    def _errors(self, counts: Floats) -> tuple[float, float]:
        """The variance among the pairs that noise gives, and that noise and the items give."""
        sums, squares, start = np.zeros((2, len(self._room))), np.zeros(2), 0
        for part in self._parts():
            both, own = np.stack(self._influences(part)), counts[start : start + len(part.squares)]
            sums += own @ both
            squares += (own @ both**2).sum(axis=1)
            start += len(own)
        noise, total = np.maximum(squares - (sums**2).sum(axis=1), 0)
        return float(noise), float(total)


def borrowing(siblings: Sequence[Distance]) -> list[Distance]:
    """One figure on several sets of items, each with a variance that `borrowed` steadies."""
    variances = np.array([np.nan if math.isnan(d.square) else d.variance for d in siblings])
    steady, freedoms = borrowed(variances, np.array([d.freedom + 1 for d in siblings]))
    return [
        replace(
            d, influence=d.influence * math.sqrt(new / old), extra=d.extra * new / old, freedom=f
        )
        if old > 0 and d.n > 1
        else d
        for d, old, new, f in zip(siblings, variances, steady, freedoms, strict=True)
    ]
