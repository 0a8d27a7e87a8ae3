"""Alignment and diversity (Xu et al., arXiv 2606.05985), as means of `distances`.

A team with an agent or a pair that has no data is undefined, and not scored as a smaller team.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from valuescope.metrics.answers import Answers, Gaps, gaps
from valuescope.metrics.distances import Distance, Squares, kept_share, root
from valuescope.metrics.intervals import Floats, known_mean

PAPER_PREFIX = "paper_"
"""Of the figures that keep the noise of single answers."""

_PAIRS_AT_ONCE = 2000
_CELLS_AT_ONCE = 1_000_000


def alignment(
    misses: Gaps,
    spans: Floats,
    weights: Floats,
    counts: Floats | None = None,
    doubts: Floats | None = None,
) -> Distance:
    """100 minus the mean distance from an agent to its people. `misses` has a row for each.

    `doubts` are the parts of the squares that were taken out as noise, and may be none.
    """
    found = Squares(lambda: [misses], spans, weights, counts).mean(step=1 / len(misses.squares))
    doubt = (
        0 if doubts is None else as_square(np.where(misses.known, doubts, np.nan), spans, weights)
    )
    return replace(found, closeness=True, doubt=max(0.0, doubt))


def as_square(by_cell: Floats, spans: Floats, weights: Floats) -> float:
    """Amounts by agent and item, as a share of the squared spans where they are known."""
    room = float((~np.isnan(by_cell) @ (weights * spans**2)).sum())
    return float(np.nansum(by_cell * weights)) / room if room else 0.0


class Pairs:
    """Every two agents of a team."""

    def __init__(self, team: Answers, spans: Floats, weights: Floats) -> None:
        self._size, self._items = len(team), weights > 0
        self._team, self._spans = team.on(self._items), spans[self._items]
        self._first, self._second = np.triu_indices(self._size, 1)
        self._squares = Squares(self._parts, self._spans, weights[self._items])

    def pairwise_diversity(self) -> Distance:
        """The mean distance over all pairs."""
        return self._on_all_items(self._squares.mean(step=2 / max(2, self._size)))

    def structural_diversity(self, *, skip_zeros: bool = False) -> Distance:
        """The mean edge of the minimum spanning tree.

        `skip_zeros` takes a distance of 0 for a missing edge, as the paper's code does.
        """

        def edges(distances: Floats) -> Floats:
            matrix = self._matrix(np.where(skip_zeros & (distances == 0), np.inf, distances))
            starts, ends, lengths = (each[0] for each in spanning_trees(matrix[None]))
            tree = np.zeros_like(matrix)
            tree[starts, ends] = np.isfinite(lengths) / (self._size - 1)
            shares: Floats = (tree + tree.T)[self._first, self._second]
            return shares

        return self._on_all_items(self._squares.mean(edges, 2 / max(2, self._size)))

    def matrix(self) -> Floats:
        return self._matrix(self._squares.distances())

    def signed_matrix(self) -> Floats:
        """Roots with their squares' signs. Unlike `matrix`, each rests on its own pair alone."""
        squares = self._squares.values
        return self._matrix(np.sign(squares) * root(np.abs(squares)))

    def by_item(self, *, skip_zeros: bool = False) -> tuple[Floats, Floats]:
        """Pairwise and structural diversity on each item, the first over the pairs that have it."""
        found = np.full((2, len(self._items)), np.nan)
        columns = np.flatnonzero(self._items) if self._size > 1 else np.zeros(0, dtype=np.intp)
        at_once = max(1, _CELLS_AT_ONCE // self._size**2)
        for start in range(0, len(columns), at_once):
            chosen = np.arange(len(columns)) // at_once == start // at_once
            answers = self._team.on(chosen)
            apart = gaps(answers.of(self._first), answers.of(self._second))
            roots = _item_distances(apart, self._spans[chosen])
            edges = np.where(skip_zeros & (roots == 0), np.inf, roots)
            lengths = spanning_trees(np.stack([self._matrix(each) for each in edges.T]))[2]
            trees = np.where(np.isfinite(lengths), lengths, 0).mean(axis=1)
            found[:, columns[chosen]] = known_mean(roots, axis=0), trees + 0 * roots.sum(axis=0)
        return found[0], found[1]

    def _parts(self) -> Iterator[Gaps]:
        for start in range(0, len(self._first), _PAIRS_AT_ONCE):
            yield self._part(start) if start else self._first_part

    @cached_property
    def _first_part(self) -> Gaps:
        return self._part(0)

    def _part(self, start: int) -> Gaps:
        first, second = (
            each[start : start + _PAIRS_AT_ONCE] for each in (self._first, self._second)
        )
        return gaps(self._team.of(first), self._team.of(second))

    def _matrix(self, by_pair: Floats) -> Floats:
        matrix = np.zeros((self._size, self._size))
        matrix[self._first, self._second] = matrix[self._second, self._first] = by_pair
        return matrix

    def _on_all_items(self, found: Distance) -> Distance:
        influence = np.zeros(len(self._items))
        influence[self._items] = found.influence
        return replace(found, influence=influence)


def spanning_trees(distances: Floats) -> tuple[np.ndarray, np.ndarray, Floats]:
    """Prim's algorithm on a stack of matrices: each edge's two ends and length, by matrix."""
    count, size, _ = distances.shape
    each = np.arange(count)
    distances = np.nan_to_num(distances, nan=np.inf, posinf=np.inf)
    outside = np.ones((count, size), dtype=bool)
    outside[:, 0] = False
    nearest, parent = distances[:, 0].copy(), np.zeros((count, size), dtype=int)
    starts, ends, lengths = [], [], []
    for _ in range(size - 1):
        # An agent that no edge reaches must still rank before those already in the tree.
        joined = np.where(outside, np.minimum(nearest, np.finfo(float).max), np.inf).argmin(axis=1)
        starts.append(parent[each, joined])
        ends.append(joined)
        lengths.append(nearest[each, joined])
        outside[each, joined] = False
        closer = distances[each, joined] < nearest
        nearest = np.where(closer, distances[each, joined], nearest)
        parent = np.where(closer, joined[:, None], parent)
    return np.stack(starts, axis=1), np.stack(ends, axis=1), np.stack(lengths, axis=1)


def item_alignment(misses: Gaps, spans: Floats) -> Floats:
    """For each item, 100 minus the mean distance of the agents that answered it."""
    return 100 - known_mean(_item_distances(misses, spans), axis=0)


def _item_distances(apart: Gaps, spans: Floats) -> Floats:
    """By pair and item, shrunk as in `distances.shrunk`."""
    squares, errors = (each / spans**2 for each in apart)
    mean = known_mean(squares, axis=0)
    variety, noise = (known_mean(each**2, axis=0) for each in (squares - mean, errors))
    return root(mean + kept_share(noise, variety) * (squares - mean))


def plane_layout(distances: Floats) -> Floats:
    """Positions in two dimensions that keep distances as well as they can (classical scaling)."""
    centring = np.eye(len(distances)) - 1 / len(distances)
    variances, axes = np.linalg.eigh(-0.5 * centring @ distances**2 @ centring)
    layout: Floats = axes[:, :-3:-1] * np.sqrt(np.maximum(variances[:-3:-1], 0))
    # An axis may point either way; fixing the first agent's side makes layouts comparable.
    return layout * np.where(layout[0] > 0, -1, 1)
