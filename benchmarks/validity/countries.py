"""Invented countries, whose people answer invented items. Their true figures are known."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.special import softmax

from valuescope.core.items import Instrument, Item, Option, Reference

COUNTRIES = ("BRA", "CHN", "MEX", "NGA", "NZL", "DEU", "KEN", "JPN", "USA", "EGY")
TEAM = 5

# Options and scale type, as often as in the World Values Survey.
_KINDS = ((4, False), (10, False), (2, False), (5, False), (3, False), (4, True))
_FREQUENCIES = (0.38, 0.22, 0.12, 0.12, 0.11, 0.05)
_MOST_OPTIONS = 10
_DIMENSIONS = 13
# Countries lie in a plane, so that some are closer than others.
_PLACES = np.random.default_rng(5).normal(size=(len(COUNTRIES), 2))
_MANY_ITEMS = 100_000


class World(NamedTuple):
    options: np.ndarray
    nominal: np.ndarray
    shares: np.ndarray
    """By country, item and option."""

    def instrument(self) -> Instrument:
        return Instrument(
            "items",
            tuple(
                Item(
                    f"q{n}",
                    f"Question {n}?",
                    tuple(Option(code, f"Choice {'ABCDEFGHIJ'[code]}") for code in range(count)),
                    "nominal" if nominal else "ordinal",
                    f"topic {n % _DIMENSIONS}",
                )
                for n, (count, nominal) in enumerate(
                    zip(self.options.tolist(), self.nominal, strict=True)
                )
            ),
        )

    def reference(self, shares: np.ndarray | None = None) -> Reference:
        shares = self.shares if shares is None else shares
        return Reference(
            "people",
            {
                country: {
                    f"q{n}": tuple(enumerate(row[: self.options[n]]))
                    for n, row in enumerate(by_item.tolist())
                }
                for country, by_item in zip(COUNTRIES, shares, strict=True)
            },
        )

    def others(self) -> np.ndarray:
        """For each country, the mean shares of the rest."""
        return (self.shares.sum(axis=0) - self.shares) / (len(self.shares) - 1)

    def uniform(self) -> np.ndarray:
        offered = np.arange(_MOST_OPTIONS) < self.options[:, None]
        return np.broadcast_to(offered / self.options[:, None], self.shares.shape)

    def distances(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        """Between mean answers, written apart from the product's arithmetic."""
        ordered = ((a - b) @ np.arange(_MOST_OPTIONS)) ** 2
        squares = np.where(self.nominal, ((a - b) ** 2).sum(axis=-1) / 2, ordered)
        spans = np.where(self.nominal, 1, self.options - 1)
        return 100 * np.sqrt(squares.sum(axis=-1) / (spans**2).sum())

    def variance(self, shares: np.ndarray) -> float:
        places = np.arange(_MOST_OPTIONS) / (self.options[:, None] - 1)
        ordered = (shares * places**2).sum(axis=-1) - (shares * places).sum(axis=-1) ** 2
        return float(np.where(self.nominal, (1 - (shares**2).sum(axis=-1)) / 2, ordered).sum())


Subject = Callable[[World], np.ndarray]
"""From a world to the shares from which each country's agent draws."""


def world(items: int, seed: int) -> World:
    rng = np.random.default_rng([1, seed])
    options, nominal = np.array(_KINDS)[rng.choice(len(_KINDS), items, p=_FREQUENCIES)].T
    places = np.arange(_MOST_OPTIONS) / (options[:, None] - 1) - 0.5
    own = rng.normal(0, 0.8, (len(COUNTRIES), items)) + _PLACES @ rng.normal(0, 0.9, (2, items))
    leanings = (rng.normal(0, 2, items) + own)[..., None] * places
    logits = leanings + rng.normal(0, 0.4, (items, _MOST_OPTIONS))
    shares = softmax(np.where(places <= 0.5 + 1e-9, logits, -np.inf), axis=-1)
    return World(options, nominal.astype(bool), shares)


def diversities(matrix: np.ndarray) -> dict[str, float]:
    size = len(matrix)
    # SciPy takes 0 for a missing edge.
    tree = minimum_spanning_tree(matrix + 1).sum() / (size - 1) - 1
    return {"pairwise_diversity": matrix.sum() / size / (size - 1), "structural_diversity": tree}


@cache
def true_figures(subject: Subject) -> dict[str, float]:
    """Over all the items that there could be."""
    large = world(_MANY_ITEMS, seed=2**31)
    agents, people = subject(large)[:TEAM], large.shares[:TEAM]
    alignment = 100 - large.distances(agents, people).mean()
    found = {
        "alignment": alignment,
        "alignment_over_other_countries": alignment
        - (100 - large.distances(large.others()[:TEAM], people).mean()),
        "variance_ratio": large.variance(agents) / large.variance(people),
    }
    for prefix, team in (("", agents), ("human_", people)):
        matrix = np.array([large.distances(member, team) for member in team])
        found |= {prefix + name: value for name, value in diversities(matrix).items()}
    over = found["pairwise_diversity"] - found["human_pairwise_diversity"]
    return found | {"pairwise_diversity_over_humans": over}
