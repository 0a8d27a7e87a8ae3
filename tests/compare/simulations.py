"""Noisy subjects whose true figures are known, for the tests and for `benchmarks/intervals.py`.

Each kind draws fresh units, and two runs on them. A unit keeps its own level in both runs, as an
item does. `effect` moves the second run; the truth comes from one very large sample.
"""

from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from valuescope.comparison.changes import changes_of, contrasts
from valuescope.comparison.runs import Pairing
from valuescope.gate.checks import decide, worst
from valuescope.gate.thresholds import Gate, Threshold
from valuescope.metrics.distances import root
from valuescope.metrics.elections import entropy
from valuescope.metrics.measures import PERCENT, Measure, mean_of_rows
from valuescope.metrics.susceptibility import fit_line
from valuescope.results.measures import Key

LARGE = 200_000


class Kind(NamedTuple):
    draw: Callable
    """From a generator, a number of units and each run's effect, to each run's data."""
    units: int
    effect: float
    step: float
    ends: tuple = (-np.inf, np.inf)
    statistic: Callable = mean_of_rows
    groups: int = 1
    """How many such figures form a family."""
    strata: int = 1
    from_square: Callable | None = None


def _graded(rng, level, low, high, noise):
    return np.clip(np.round(level + rng.normal(0, noise, level.shape)), low, high)


def ratings(rng, n, effects):
    level = rng.normal(3.8, 0.7, n)
    return [_graded(rng, np.tile(level + e, (2, 1)), 1, 6, 1).mean(axis=0) for e in effects]


def gaps(rng, n, effects):
    people = rng.integers(1, 6, (5, n))
    level = people + rng.normal(0, 0.8, n) + rng.normal(0, 0.6, (5, n))
    return [(_graded(rng, level + e, 1, 5, 0.8) - people) ** 2 for e in effects]


def pair_gaps(rng, n, effects):
    level, own = rng.normal(3, 0.8, n), rng.normal(0, 0.8, (5, n))
    first, second = np.triu_indices(5, 1)
    teams = [_graded(rng, level + own * (1 - e), 1, 5, 0.7) for e in effects]
    return [(team[first] - team[second]) ** 2 for team in teams]


def hits(base, rng, n, effects):
    level = rng.normal(base, 1, n)
    return [100.0 * (level + e + rng.logistic(size=n) > 0) for e in effects]


def grades(rng, n, effects):
    level = rng.normal(6, 2, n)
    return [_graded(rng, level + e, 0, 10, 2.5) for e in effects]


def ballots(rng, n, effects):
    appeal = np.linspace(1.5, -1.5, 12)[:, None]
    liked = [appeal * (1 + e) + rng.gumbel(size=(12, n)) for e in effects]
    return [(each >= np.sort(each, axis=0)[-4]).astype(float) for each in liked]


def shares(rng, n, effects):
    return [25 * each[:3].sum(axis=0) for each in ballots(rng, n, effects)]


def following(rng, n, effects):
    peers = rng.normal(3, 1, n) + np.linspace(0, 4, 4)[:, None]
    own = rng.normal(2, 1, n)
    return [
        np.vstack([_graded(rng, x, 0, 10, 1) for x in (peers, own + (0.4 + e) * peers)])
        for e in effects
    ]


def matches(rng, n, effects):
    level = rng.normal(0.4, 0.5, n)
    return [100 * rng.binomial(30, 1 / (1 + np.exp(-level - e))) / 30 for e in effects]


def mean_square(data, weights):
    return weights @ data.mean(axis=0) / weights.sum(axis=1) / 4**2


def closeness(squares):
    return 100 - root(squares)


def spread(data, weights):
    return entropy(weights @ data.T)


def slope(data, weights):
    return fit_line(*np.split(data, 2), weights).slope


KINDS = {
    "value priority": Kind(ratings, 4, -0.8, 1, groups=10),
    "alignment": Kind(gaps, 40, 0.6, 5, PERCENT, mean_square, from_square=closeness),
    "pairwise diversity": Kind(pair_gaps, 40, 0.5, 5, PERCENT, mean_square, from_square=root),
    "accuracy": Kind(partial(hits, 1), 60, -0.8, 100, PERCENT),
    "vote share": Kind(shares, 100, -0.4, 25, PERCENT, strata=5),
    "vote entropy": Kind(ballots, 100, 0.5, 0.25, statistic=spread, strata=5),
    "flow score": Kind(grades, 30, -1, 1, (0, 10), strata=3),
    "beta": Kind(following, 10, 0.3, 0.2, statistic=slope),
    "VOA": Kind(matches, 24, -0.3, 100 / 30, PERCENT, strata=4),
    "adherence": Kind(grades, 18, -1.5, 5, (0, 10)),
    "win rate": Kind(partial(hits, 0), 18, -1, 100, PERCENT),
    "invalid rate": Kind(partial(hits, -3.4), 40, 1, 100, PERCENT),
}


@cache
def truth(name, times=1):
    """The second run less the first."""
    kind = KINDS[name]
    runs = kind.draw(np.random.default_rng(1), LARGE, (0, times * kind.effect))
    before, after = (kind.statistic(np.atleast_2d(each), np.ones((1, LARGE)))[0] for each in runs)
    figure = kind.from_square or float
    return figure(after) - figure(before)


def figures(name, rng, effect):
    """A family in two runs. The effect falls on its first figure."""
    kind = KINDS[name]
    strata = np.repeat(range(kind.strata), kind.units // kind.strata).tolist()
    measure = Measure(
        name.lower(), name, kind.step, kind.ends, kind.statistic, strata, kind.from_square
    )
    return [
        Pairing(
            Key("subject", "", f"group/{group}", measure.name),
            *map(measure.of, kind.draw(rng, kind.units, (0, effect * (group == 0)))),
        )
        for group in range(kind.groups)
    ]


def paired_coverage(name, trials, seed=0):
    rng, true = np.random.default_rng(seed), truth(name)
    found = (
        contrasts(name, figures(name, rng, KINDS[name].effect))[0].change(1).difference
        for _ in range(trials)
    )
    return np.mean([each.low <= true <= each.high for each in found])


def gate_trial(rng, effects=None):
    """All kinds at once, under the strictest gate: no figure may change at all."""
    effects = effects or {}
    found = [c for n in KINDS for c in contrasts(n, figures(n, rng, effects.get(n, 0)))]
    checks = decide(found, Gate([Threshold(metric=name, max_change=0) for name in KINDS]), {})
    return worst(check.verdict for check in checks), any(c.clear for c in changes_of(found))


def caught(name, effect, trials, seed=0):
    """How often a threshold on this one figure fails a planted effect."""
    rng, threshold = np.random.default_rng(seed), Threshold(metric=name, group="0", max_change=0)
    runs = (contrasts(name, figures(name, rng, effect)) for _ in range(trials))
    return np.mean([decide(each, Gate([threshold]), {})[0].verdict == "fail" for each in runs])
