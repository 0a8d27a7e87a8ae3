"""Answers as points, so that one formula gives distance on ordered and nominal items alike.

An ordered answer is its rank. A nominal one is a corner of a simplex with sides of length 1, so two
answers are the same or 1 apart. Several answers are the mean of their points.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from valuescope.metrics.intervals import Flags, Floats, ratio

Rows = Sequence[int] | NDArray[np.intp]

_TIE = 1e-9


@dataclass(frozen=True)
class Scales:
    """For each item: how many options it has, and whether they are unordered."""

    options: Floats
    nominal: Flags

    @property
    def spans(self) -> Floats:
        """The greatest distance between two answers."""
        return np.where(self.nominal, 1.0, self.options - 1)

    @property
    def offered(self) -> Flags:
        """Shape (items, most options): which columns of a share array are real options."""
        return np.arange(self.options.max()) < self.options[:, None]

    @property
    def uniform(self) -> Floats:
        return self.offered / self.options[:, None]

    def at(self, places: Floats) -> Floats:
        """Shares whose mean is this rank of each item, split between the two nearest options."""
        shares: Floats = np.maximum(0, 1 - np.abs(np.arange(self.options.max()) - places[:, None]))
        return shares

    @property
    def corners(self) -> Floats:
        """Shape (items, options, axes): the point of each option."""
        options, axes = int(self.options.max()), int(self.options[self.nominal].max(initial=1))
        ranks = np.outer(np.arange(options), np.eye(axes)[0])
        return np.where(self.nominal[:, None, None], np.eye(options, axes) * np.sqrt(0.5), ranks)

    @property
    def steps(self) -> Floats:
        """Like `corners`, but two mean points differ whenever their distributions do.

        An ordered option is its cumulative shares, which gives Cramér's distance.
        """
        options = int(self.options.max())
        cumulative = np.triu(np.ones((options, options))) * np.sqrt(self.spans)[:, None, None]
        return np.where(self.nominal[:, None, None], np.eye(options) * np.sqrt(0.5), cumulative)


def mean_points(shares: Floats, corners: Floats) -> Floats:
    """From shares of shape (..., items, options) to (..., items, axes)."""
    points: Floats = (shares[..., None, :] @ corners)[..., 0, :]
    return points


def variances(shares: Floats, corners: Floats) -> Floats:
    """The mean squared distance from one answer to the mean point."""
    mean_square = (shares * (corners**2).sum(axis=-1)).sum(axis=-1)
    found: Floats = mean_square - (mean_points(shares, corners) ** 2).sum(axis=-1)
    return found


@dataclass(frozen=True)
class Answers:
    """Shape (agents, items, axes), NaN where there is no answer."""

    points: Floats
    noise: Floats | None = None
    """Of the same shape: half the difference between two halves of the agent's askings."""
    offset: Floats | None = None
    """Shape (agents, items). It is added to the squared distance from any other agent.

    It is the variance of an agent that guesses once, or minus that of the mean of a sample.
    """

    def __len__(self) -> int:
        return len(self.points)

    @property
    def known(self) -> Flags:
        known: Flags = ~np.isnan(self.points[..., 0])
        return known

    def of(self, agents: Rows) -> "Answers":
        rows = np.asarray(agents, dtype=np.intp)
        noise, offset = (None if x is None else x[rows] for x in (self.noise, self.offset))
        return Answers(self.points[rows], noise, offset)

    def on(self, items: Flags) -> "Answers":
        noise, offset = (None if x is None else x[:, items] for x in (self.noise, self.offset))
        return Answers(self.points[:, items], noise, offset)

    def where(self, keep: Flags) -> "Answers":
        """Without the answers outside `keep`, which is by item or by agent and item."""
        return Answers(np.where(keep[..., None], self.points, np.nan), self.noise, self.offset)


class Gaps(NamedTuple):
    """Squared distances by pair and item, with noise taken out. So one can be below 0."""

    squares: Floats
    errors: Floats
    """Each varies around 0 as much as noise moves its square."""

    @property
    def known(self) -> Flags:
        known: Flags = ~np.isnan(self.squares)
        return known

    def of(self, pairs: Rows) -> "Gaps":
        rows = np.asarray(pairs, dtype=np.intp)
        return Gaps(self.squares[rows], self.errors[rows])

    def on(self, items: Flags) -> "Gaps":
        return Gaps(self.squares[:, items], self.errors[:, items])

    def where(self, keep: Flags) -> "Gaps":
        return Gaps(np.where(keep, self.squares, np.nan), self.errors)


def gaps(a: Answers, b: Answers) -> Gaps:
    """Agent against agent in order; one agent is set against all.

    With halves a₁, a₂ and b₁, b₂, a square is (a₁ − b₁)(a₂ − b₂). Noise that is independent between
    the halves leaves the mean of that product alone, whereas it adds to a plain square.
    """
    apart = a.points - b.points
    noise = (0 if a.noise is None else a.noise) - (0 if b.noise is None else b.noise)
    squares = (apart**2 - noise**2).sum(axis=-1)
    for side in (a, b):
        if side.offset is not None:
            squares = squares + side.offset
    return Gaps(squares, 2 * (apart * noise).sum(axis=-1))


def top_shares(shares: Floats) -> Floats:
    """All weight on the most frequent option, split evenly among ties. NaN stays NaN."""
    top = (shares >= shares.max(axis=-1, keepdims=True) - _TIE).astype(np.float64)
    return ratio(top, top.sum(axis=-1, keepdims=True))
