"""The team searches against plain enumerations, in one run.

    python benchmarks/teams.py [SURVEY_RUN]

Without a run, the answers are synthetic: 18 models, 19 cultures and 223 items. The plain
enumerations are vectorised NumPy over the same distances, and must give the same figures.
"""

import sys
import time
import tracemalloc
from collections.abc import Callable
from itertools import chain, combinations

import numpy as np

from valuescope.metrics.answers import Answers, gaps
from valuescope.metrics.assignments import best_assignments
from valuescope.metrics.distances import Squares, root
from valuescope.metrics.diversity import Pairs
from valuescope.metrics.intervals import Floats
from valuescope.metrics.limits import effort_for
from valuescope.metrics.seating import Seating
from valuescope.metrics.subsets import extreme_subsets
from valuescope.studies import protocol_of
from valuescope.studies.teams.scorer import Scorer
from valuescope.studies.teams.search import rows_by_model, seating

MODELS, CULTURES, ITEMS = 18, 19, 223
REPEATS = 5
TARGET = 10


def synthetic(seats: int) -> Seating:
    """An agent is part its people, part its model, and part noise."""
    random = np.random.default_rng(0)
    people = random.normal(size=(seats, 1, ITEMS))
    agents = 0.5 * people + random.normal(size=(MODELS, ITEMS)) * 0.6
    agents += random.normal(size=agents.shape) * random.uniform(0.3, 0.7, (MODELS, 1))
    ours, theirs = (
        Answers(np.clip(np.round(2 + side), 0, 4).reshape(-1, ITEMS, 1))
        for side in np.broadcast_arrays(agents, people)
    )
    spans, weights = np.full(ITEMS, 4.0), np.ones(ITEMS)
    return Seating(
        np.split(np.arange(seats * MODELS), seats),
        Pairs(ours, spans, weights).signed_matrix(),
        (100 - root(Squares(lambda: [gaps(ours, theirs)], spans, weights).values)) / seats,
    )


def problems(folder: str | None) -> tuple[Seating, Floats]:
    if folder is None:
        return synthetic(5), synthetic(CULTURES).distances[::MODELS, ::MODELS]
    study = protocol_of("teams", {"runs": folder})
    scorer = Scorer(study.pool)
    rows = max(rows_by_model(study.pool).values(), key=len)
    return seating(scorer, study.criteria), scorer.agents(rows).matrix(rows)


def plain_teams(problem: Seating) -> list[float]:
    """List every team, look up its pairs, and sort once for the front."""
    teams = [column.ravel() for column in np.meshgrid(*problem.seats, indexing="ij")]
    aligned = np.sum([problem.alignment[column] for column in teams], axis=0)
    diversity = np.zeros(len(aligned))
    for a, b in combinations(teams, 2):
        diversity += problem.gains[a, b]
    ranked = diversity[np.argsort(-aligned)]
    return [diversity.min(), *np.unique(np.maximum.accumulate(ranked))[::-1]]


def our_teams(problem: Seating) -> list[float]:
    found = best_assignments(problem)
    assert found
    return [*problem.figures(found.least_diverse[None])[1], *found.front.diversity]


def plain_subsets(distances: Floats) -> list[float]:
    """List every subset of each size, and look up its pairs."""
    lowest, highest = [], []
    for size in range(2, len(distances) + 1):
        members = chain.from_iterable(combinations(range(len(distances)), size))
        subsets = np.fromiter(members, dtype=np.intp).reshape(-1, size).T
        totals = np.zeros(subsets.shape[1])
        for a, b in combinations(subsets, 2):
            totals += distances[a, b]
        lowest.append(totals.min() / (size * (size - 1) / 2))
        highest.append(totals.max() / (size * (size - 1) / 2))
    return lowest + highest


def our_subsets(distances: Floats) -> list[float]:
    sizes = range(2, len(distances) + 1)
    ends = (extreme_subsets(distances, sizes, most=most) for most in (False, True))
    return [subset.diversity for by_size in ends for subset in by_size.values()]


def compare(name: str, plain: Callable[[], list[float]], ours: Callable[[], list[float]]) -> bool:
    """Processor time, the least of several turns each, so that other work matters little."""
    seconds = np.empty((REPEATS, 2))
    for turn, side in np.ndindex(seconds.shape):
        start = time.thread_time()
        (plain, ours)[side]()
        seconds[turn, side] = time.thread_time() - start
    results, megabytes = [], []
    for function in (plain, ours):
        tracemalloc.start()
        results.append(function())
        megabytes.append(tracemalloc.get_traced_memory()[1] / 1e6)
        tracemalloc.stop()
    np.testing.assert_allclose(*results)
    slow, fast = seconds.min(axis=0)
    print(
        f"{name}: plain {1000 * slow:.0f} ms, {megabytes[0]:.0f} MB; ours {1000 * fast:.1f} ms, "
        f"{megabytes[1]:.0f} MB; {slow / fast:.0f} times as fast"
    )
    return bool(slow / fast >= TARGET)


def beyond_enumeration() -> None:
    problem = synthetic(CULTURES)
    start = time.thread_time()
    found = best_assignments(problem, effort_for(MODELS * CULTURES))
    assert found
    bound = found.max_diversity_bound
    print(
        f"{problem.count:.1e} synthetic teams, bounded: {time.thread_time() - start:.1f} s; "
        f"highest diversity {found.front.diversity[0]:.2f}, "
        f"{'proven' if bound is None else f'bound {bound:.2f}'}; {len(found.front)} on the front"
    )


def main() -> int:
    problem, distances = problems(sys.argv[1] if len(sys.argv) > 1 else None)
    met = [
        compare(
            f"{problem.count:,} teams with their front",
            lambda: plain_teams(problem),
            lambda: our_teams(problem),
        ),
        compare(
            f"All subsets of {len(distances)} cultures",
            lambda: plain_subsets(distances),
            lambda: our_subsets(distances),
        ),
    ]
    beyond_enumeration()
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
