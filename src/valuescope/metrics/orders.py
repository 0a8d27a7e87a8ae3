"""Whether paired comparisons follow an order, and whether two sets of them follow the same one.

A case's lead runs from 1, where the first of its pair always won, to -1. Each test flips the signs
of the leads by coin. Systems of values are apart, and their statistics add up.
"""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import combinations, cycle, islice
from typing import NamedTuple, Self

import numpy as np
from scipy.special import bdtr

from valuescope.metrics.bradley_terry import Indexes, sides_of
from valuescope.metrics.intervals import Flags, Floats

FEWEST_FLIPS = 1999
FALSE_DISCOVERIES = 0.05

_MOST_CHEAP_FLIPS = 9999
_CHEAP_SIGNS = 500_000
_SHARES = np.linspace(0, 1, 21)
_INVERSION_ERROR = 0.02
_INVERSION_FLIPS = 199
_POWER = 0.8
_WIN_PERCENTS = (52, 55, 60, 65, 70, 75, 80, 85, 90, 95, 100)
_OPPOSITE_PERCENTS = (2, 5, 10, 15, 20, 25, 30, 35, 40, 50, 75, 100)
_TIE = 1e-9


class OrderTest(NamedTuple):
    """The cases on which an order is tested, and how."""

    systems: tuple[tuple[tuple[int, int], ...], ...]
    """For each system, the pair of each case."""
    first_always_first: bool
    """Position could then pass for an order, so the mean lead of a system is taken out."""
    level: float

    def order_chances(self, outcomes: Sequence[Floats], seed: int) -> tuple[float, Floats]:
        """How often coin flips give as clear an order: over all systems, and in each."""
        parts = self._orderliness(outcomes, np.random.default_rng(seed), self._flips)
        return float(_chance(parts.sum(axis=0))), _chance(parts.T)

    def same_order_chance(
        self, first: Sequence[Floats], second: Sequence[Floats], seed: int
    ) -> float:
        """The p-value of one order behind both, which each may follow as loosely as it likes.

        Under one order, some blend of the first leads minus the second is only noise. So this is
        the largest p-value of all blends, among them either set alone: where one is all noise,
        nothing is shown to differ.

        No blend cancels one order at two spacings, as when one set has a favourite and the other
        ranks every value. So some values must also change places, by a weaker test of its own.
        """
        return float(self._same_order(first, second, np.random.default_rng(seed), self._flips))

    def of_same_size(self) -> Self:
        """With pairs drawn evenly, so that tests of one size share a simulation of their power."""
        systems = []
        for pairs in self.systems:
            values = len({value for pair in pairs for value in pair})
            systems.append(_even_pairs(values, len(pairs)))
        return self._replace(systems=tuple(systems))

    @property
    def _cases(self) -> int:
        return max(1, sum(map(len, self.systems)))

    @property
    def _fewest_flips(self) -> int:
        return max(FEWEST_FLIPS, math.ceil(4 / self.level))

    @property
    def _flips(self) -> int:
        """More where they are cheap, so that the seed seldom decides a claim."""
        return max(self._fewest_flips, min(_MOST_CHEAP_FLIPS, _CHEAP_SIGNS // self._cases))

    def _orderliness(
        self, outcomes: Sequence[Floats], rng: np.random.Generator, flips: int
    ) -> Floats:
        """For each system, Σ net lead² / cases over its values."""
        return np.array(
            [
                np.concatenate([_dot(net, net) for net in self._nets(pairs, own, rng, flips)])
                for pairs, own in zip(self.systems, outcomes, strict=True)
            ]
        )

    def _same_order(
        self,
        first: Sequence[Floats],
        second: Sequence[Floats],
        rng: np.random.Generator,
        flips: int,
    ) -> Floats:
        products = np.zeros((1 + flips, *first[0].shape[:-1], 3))
        for pairs, *both in zip(self.systems, first, second, strict=True):
            nets = (net.swapaxes(0, 1) for net in self._nets(pairs, np.array(both), rng, flips))
            products += np.concatenate(
                [np.stack([_dot(a, a), _dot(a, b), _dot(b, b)], axis=-1) for a, b in nets]
            )
        # Leads with next to no noise cancel only in the closest blend, which the grid may miss.
        aa, ab, bb = np.moveaxis(products[0], -1, 0)
        closest = ((aa + ab) / (aa + 2 * ab + bb).clip(min=_TIE)).clip(0, 1)
        blended = np.maximum(
            _chance(products @ _blend(_SHARES).T).max(axis=-1),
            _chance(_dot(products, _blend(closest))),
        )
        spaced = self._no_inversion(first, second, rng)
        chance: Floats = np.where(spaced > _INVERSION_ERROR, np.maximum(blended, spaced), blended)
        return chance

    def _no_inversion(
        self, first: Sequence[Floats], second: Sequence[Floats], rng: np.random.Generator
    ) -> Floats:
        """The larger p-value of each set's net leads rising along the order of the other's."""
        misfits = np.zeros((1 + _INVERSION_FLIPS, 2, *first[0].shape[:-1]))
        for pairs, *both in zip(self.systems, first, second, strict=True):
            batches = self._nets(pairs, np.array(both), rng, _INVERSION_FLIPS, residuals=True)
            nets = np.concatenate(list(batches))
            # Where the other set has a tie, either order will do.
            order = np.lexsort((nets[0], nets[0, ::-1].round(9)))
            misfits += _misfit_of_rising(np.take_along_axis(nets, order[None], axis=-1))
        larger: Floats = _chance(misfits).max(axis=0)
        return larger

    def _nets(
        self,
        pairs: Sequence[tuple[int, int]],
        outcomes: Floats,
        rng: np.random.Generator,
        flips: int,
        residuals: bool = False,
    ) -> Iterator[Floats]:
        """Each value's net lead over the root of its cases: as seen, then in batches of flips.

        The last axis of `outcomes` is the cases. Ties stay ties. With `residuals`, only what the
        values do not explain is flipped.
        """
        leads = 2 * outcomes - 1
        decided = np.abs(leads) > _TIE
        if self.first_always_first:
            count = decided.sum(axis=-1, keepdims=True).clip(min=1)
            leads = leads - decided * leads.sum(axis=-1, keepdims=True) / count
        sides = sides_of(_as_array(pairs))
        cases = decided.any(axis=tuple(range(leads.ndim - 1))) @ np.abs(sides)
        scaled = sides / np.sqrt(cases.clip(min=1))
        yield (leads @ scaled)[None]
        flipped = _unexplained(leads, sides) if residuals else leads
        terms = np.moveaxis(flipped[..., None] * scaled, -2, 0)
        for done in range(0, flips, FEWEST_FLIPS):
            size = min(FEWEST_FLIPS, flips - done), len(sides)
            yield np.tensordot(2.0 * rng.integers(2, size=size, dtype=bool) - 1, terms, 1)


@lru_cache(maxsize=64)
def findable_order(test: OrderTest) -> int | None:
    """The percentage of cases that the higher value must win, to be found four times in five."""

    def chances(percent: int, runs: int, rng: np.random.Generator) -> Floats:
        outcomes: list[Floats] = []
        for pairs in test.systems:
            higher = _gaps(pairs, runs, rng) > 0
            outcomes.append(1.0 * (higher == (100 * rng.random(higher.shape) < percent)))
        return _chance(test._orderliness(outcomes, rng, test._fewest_flips).sum(axis=0))

    return _least_found(test, _WIN_PERCENTS, chances)


@lru_cache(maxsize=64)
def findable_difference(test: OrderTest) -> int | None:
    """The same for two firm orders: the percentage of cases in which they must part."""

    def chances(percent: int, runs: int, rng: np.random.Generator) -> Floats:
        # Normal strengths whose correlation is the cosine of this angle part that often.
        angle = math.pi * percent / 100
        first: list[Floats] = []
        second: list[Floats] = []
        for pairs in test.systems:
            shared, own = _gaps(pairs, runs, rng), _gaps(pairs, runs, rng)
            first.append((shared > 0).astype(float))
            second.append((math.cos(angle) * shared + math.sin(angle) * own > 0).astype(float))
        return test._same_order(first, second, rng, test._fewest_flips)

    return _least_found(test, _OPPOSITE_PERCENTS, chances)


def sign_chances(groups: Sequence[Floats]) -> Floats:
    """Exact sign tests of groups of paired differences. NaN for a group of only NaN and 0."""
    above = np.array([(group > _TIE).sum() for group in groups], dtype=np.int64)
    below = np.array([(group < -_TIE).sum() for group in groups], dtype=np.int64)
    return np.where(above + below, 2 * bdtr(np.minimum(above, below), above + below, 0.5), np.nan)


def discoveries(chances: Floats) -> Flags:
    """Which p-values pass with false discoveries held down (Benjamini and Hochberg)."""
    ordered = np.sort(chances[~np.isnan(chances)])
    limits = FALSE_DISCOVERIES * np.arange(1, len(ordered) + 1) / max(len(ordered), 1)
    clear: Flags = chances <= ordered[ordered <= limits].max(initial=-1)
    return clear


def _least_found(
    test: OrderTest,
    percents: Sequence[int],
    chances: Callable[[int, int, np.random.Generator], Floats],
) -> int | None:
    # With many cases the power rises steeply, and a few simulated runs place it.
    runs = min(100, max(10, 5000 // test._cases))

    def found(percent: int) -> bool:
        passed = chances(percent, runs, np.random.default_rng(0)) <= test.level
        return bool(passed.mean() >= _POWER)

    place = bisect_left(percents, True, key=found)
    return percents[place] if place < len(percents) else None


def _even_pairs(values: int, cases: int) -> tuple[tuple[int, int], ...]:
    """Around a ring of the values: all neighbours, then all that are two apart, and so on."""
    ring = [(a, b) if 2 * (b - a) <= values else (b, a) for a, b in combinations(range(values), 2)]
    ring.sort(key=lambda pair: (pair[1] - pair[0]) % values)
    return tuple(islice(cycle(ring), cases))


def _blend(shares: Floats) -> Floats:
    """What aa, ab and bb weigh in the square of (1 − share) a − share b."""
    return np.stack([(1 - shares) ** 2, -2 * shares * (1 - shares), shares**2], axis=-1)


def _unexplained(leads: Floats, sides: Floats) -> Floats:
    """Residuals of least squares, restored to the size of the noise."""
    inverse = np.linalg.pinv(sides).astype(np.float64)
    free = 1 - _dot(sides, inverse.T)
    residuals: Floats = (leads - leads @ inverse.T @ sides.T) / np.sqrt(free.clip(min=_TIE))
    return residuals


def _misfit_of_rising(nets: Floats) -> Floats:
    """The squared distance to the nearest sequence that never falls (isotonic regression)."""
    size, fitted = nets.shape[-1], np.full(nets.shape, -np.inf)
    for start in range(size):
        means = nets[..., start:].cumsum(axis=-1) / np.arange(1, size - start + 1)
        least = np.minimum.accumulate(means[..., ::-1], axis=-1)[..., ::-1]
        fitted[..., start:] = np.maximum(fitted[..., start:], least)
    return _dot(nets - fitted, nets - fitted)


def _gaps(pairs: Sequence[tuple[int, int]], runs: int, rng: np.random.Generator) -> Floats:
    """For each run, each case's first strength minus its second, of normal strengths."""
    sides = sides_of(_as_array(pairs))
    return rng.standard_normal((runs, sides.shape[1])) @ sides.T


def _as_array(pairs: Sequence[tuple[int, int]]) -> Indexes:
    return np.array(pairs, dtype=np.intp).reshape(-1, 2)


def _dot(a: Floats, b: Floats) -> Floats:
    products: Floats = np.einsum("...v,...v->...", a, b)
    return products


def _chance(statistics: Floats) -> Floats:
    """Row 0 is what was seen, and the others are flips."""
    shares: Floats = (statistics >= statistics[0] - _TIE).mean(axis=0)
    return shares
