"""The searches: over models for the seats, over cultures for each model, and on half the items."""

import sys
from collections.abc import Sequence

import numpy as np

from valuescope.core.errors import InputError
from valuescope.engine.prices import dollars
from valuescope.metrics import assignments
from valuescope.metrics.fronts import Ints, knee
from valuescope.metrics.intervals import Floats
from valuescope.metrics.limits import TIE, Limit, effort_for, mean_at_least
from valuescope.metrics.seating import Front, Seating
from valuescope.metrics.subsets import Subset, extreme_subsets
from valuescope.results.phrases import listed, number
from valuescope.studies.teams.config import Goal
from valuescope.studies.teams.pool import Pool
from valuescope.studies.teams.result import (
    Best,
    Cloud,
    Composition,
    Criteria,
    Mixed,
    Pick,
    SearchResult,
    Split,
    Team,
)
from valuescope.studies.teams.scorer import Members, Scorer

HALVINGS = 5
FEWEST_ITEMS_TO_SPLIT = 4
_CLOUD_BINS = 48
_EVERY_SIZE_UP_TO = 30


def search(pool: Pool, criteria: Criteria) -> SearchResult:
    scorer = Scorer(pool)
    problem = seating(scorer, criteria)
    mixed = _mixed(scorer, problem, criteria)
    compositions = {
        model: _composition(scorer, criteria, rows) for model, rows in rows_by_model(pool).items()
    }
    chosen = None
    if criteria.size:
        pick = _pick_cultures(scorer, criteria, criteria.size)
        chosen = pick and pick.team
    elif mixed:
        ends = {"diversity": mixed.most_diverse.team, "alignment": mixed.most_aligned.team}
        chosen = ends.get(criteria.goal, mixed.knee)
    if not chosen:
        raise InputError(_why_none(scorer, criteria, problem))
    had_choice = criteria.size or (mixed and mixed.count > 1)
    splits = _splits(scorer, criteria) if had_choice else ()
    return SearchResult(chosen, mixed, compositions, _humans(scorer, criteria), splits)


def rows_by_model(pool: Pool) -> dict[str, list[int]]:
    rows: dict[str, list[int]] = {}
    for row, candidate in enumerate(pool.candidates):
        rows.setdefault(candidate.model, []).append(row)
    return rows


def single_model_teams(pool: Pool, seats: Sequence[str]) -> dict[str, Team]:
    """For each model that can fill every seat."""
    rows = {(each.model, each.seat): row for row, each in enumerate(pool.candidates)}
    return {
        model: tuple(rows[model, seat] for seat in seats)
        for model in pool.models
        if all((model, seat) in rows for seat in seats)
    }


def seating(scorer: Scorer, criteria: Criteria) -> Seating:
    seat_of = np.array([candidate.seat for candidate in scorer.pool.candidates])
    seats = [np.flatnonzero(seat_of == seat) for seat in criteria.seats]
    any_team, everyone = [int(seat[0]) for seat in seats], range(len(seat_of))
    share = 1 / max(1, scorer.referenced[any_team].sum())
    alignment = np.where(scorer.referenced, share * scorer.alignments, 0)
    distances = scorer.agents(any_team).matrix(everyone)
    return Seating(seats, distances, alignment, _limits(scorer, criteria, everyone))


def _limits(scorer: Scorer, criteria: Criteria, members: Members) -> list[Limit]:
    rows, limits = list(members), []
    if criteria.max_cost is not None:
        limits.append(Limit(scorer.costs[rows], criteria.max_cost))
    if criteria.min_alignment is not None:
        # An agent without a people has no part in a team's alignment.
        alignments = np.where(scorer.referenced, scorer.alignments, criteria.min_alignment)
        limits.append(mean_at_least(alignments[rows], criteria.min_alignment))
    return limits


def _team(rows: Ints) -> Team:
    return tuple(rows.tolist())


def _mixed(scorer: Scorer, problem: Seating, criteria: Criteria) -> Mixed | None:
    found = assignments.best_assignments(problem, effort_for(len(problem.distances)))
    if found is None:
        return None
    front = _as_scored(scorer, criteria, found.front) if scorer.pool.removes_noise else found.front
    if not len(front):
        return None
    picks = _on_front(front)
    across, up, counts = assignments.cloud(problem, _CLOUD_BINS, criteria.seed)
    return Mixed(
        count=float(min(problem.count, sys.float_info.max)),
        front=tuple(map(_team, front.teams)),
        front_proven=found.front_proven,
        knee=picks["knee"],
        most_diverse=Best(picks["diversity"], _rounded(found.max_diversity_bound)),
        least_diverse=Best(_team(found.least_diverse), _rounded(found.min_diversity_bound)),
        most_aligned=Best(picks["alignment"], _rounded(found.max_alignment_bound)),
        cloud=Cloud(
            across.round(6).tolist(),
            up.round(6).tolist(),
            counts.tolist(),
            sampled=not assignments.enumerable(problem),
        ),
    )


def _as_scored(scorer: Scorer, criteria: Criteria, front: Front) -> Front:
    """A search adds up single pairs, while a team's figures take noise out of all at once.

    So the front is settled again by the figures that the report gives.
    """
    figures = [
        [each.distance.value for each in scorer.figures(t).values()] for t in front.teams.tolist()
    ]
    alignment, diversity = np.array(figures).T
    alignment = np.nan_to_num(alignment)
    diversity[alignment < (criteria.min_alignment or 0) - TIE] = np.nan
    return Front.empty(len(criteria.seats)).joined(front.teams, alignment, diversity)


def _rounded(bound: float | None) -> float | None:
    """A run is known by what it stores, and the last digits of a sum differ between machines."""
    return None if bound is None else round(bound, 6)


def _on_front(front: Front) -> dict[Goal, Team]:
    if not len(front):
        return {}
    places: dict[Goal, int] = {
        "knee": knee(front.alignment, front.diversity),
        "diversity": 0,
        "alignment": -1,
    }
    return {goal: _team(front.teams[place]) for goal, place in places.items()}


def _sizes(count: int, criteria: Criteria) -> list[int]:
    """Every size, or among many personas a ladder of sizes."""
    if count <= _EVERY_SIZE_UP_TO:
        return list(range(2, count + 1))
    ladder = np.geomspace(10, count, 7).round().astype(int).tolist()
    return sorted({*range(2, 10), *ladder, criteria.size or len(criteria.seats)})


def _extremes(
    distances: Floats,
    rows: Members,
    sizes: Sequence[int],
    required: Sequence[int] | None,
    limits: Sequence[Limit] = (),
    *,
    most: bool,
) -> dict[int, Best]:
    """`required` is None when one that is required is not among the rows."""
    if required is None:
        return {}

    def best(subset: Subset) -> Best:
        team = tuple(rows[place] for place in subset.members)
        return Best(team, None if subset.proven else _rounded(subset.bound))

    # The same whatever sizes are asked for, so that one size gives the same team as a sweep.
    effort = effort_for(len(rows), searches=_EVERY_SIZE_UP_TO)
    found = extreme_subsets(
        distances, sizes, most=most, required=required, limits=limits, effort=effort
    )
    return {size: best(subset) for size, subset in found.items()}


def _places(wanted: Sequence[str], among: Sequence[str]) -> list[int] | None:
    return [among.index(name) for name in wanted] if set(wanted) <= set(among) else None


def _model_extremes(
    scorer: Scorer, criteria: Criteria, rows: Members, sizes: Sequence[int], *, most: bool
) -> dict[int, Best]:
    required = _places(criteria.required, [scorer.pool.candidates[row].seat for row in rows])
    distances, limits = scorer.agents(rows).matrix(rows), _limits(scorer, criteria, rows)
    return _extremes(distances, rows, sizes, required, limits, most=most)


def _composition(scorer: Scorer, criteria: Criteria, rows: Members) -> Composition:
    sizes = _sizes(len(rows), criteria)
    people = {}
    if scorer.referenced[list(rows)].all():
        required = _places(criteria.required, [scorer.pool.candidates[row].seat for row in rows])
        people = _extremes(scorer.own_people.matrix(rows), rows, sizes, required, most=True)
    return Composition(
        _model_extremes(scorer, criteria, rows, sizes, most=True),
        _model_extremes(scorer, criteria, rows, sizes, most=False),
        people,
    )


def _humans(scorer: Scorer, criteria: Criteria) -> Composition:
    humans = scorer.humans
    rows = np.flatnonzero(humans.coverage >= criteria.min_coverage).tolist()
    if len(rows) < 2:
        return Composition({}, {}, {})
    group_of = {each.seat: each.persona.group for each in scorer.pool.candidates}
    wanted = [group_of[seat] for seat in criteria.required]
    required = _places(wanted, [scorer.groups[row] for row in rows])
    distances, sizes = humans.matrix(rows), _sizes(len(rows), criteria)
    return Composition(
        _extremes(distances, rows, sizes, required, most=True),
        _extremes(distances, rows, sizes, required, most=False),
        {},
    )


def _pick_cultures(scorer: Scorer, criteria: Criteria, size: int) -> Pick | None:
    """The baseline is all of the model's agents: their diversity is that of a random choice."""
    picks = [
        Pick(best.team, tuple(rows))
        for rows in rows_by_model(scorer.pool).values()
        for best in _model_extremes(scorer, criteria, rows, [size], most=True).values()
    ]

    def diversity(pick: Pick) -> float:
        return scorer.agents(pick.team).pairwise_diversity(pick.team).distance.value

    return max(picks, key=diversity, default=None)


def _pick_models(pool: Pool, criteria: Criteria, problem: Seating) -> dict[Goal, Pick]:
    """The baseline is the single-model team that the same rule picks, within the same limits."""
    singles = np.array(list(single_model_teams(pool, criteria.seats).values()), dtype=np.intp)
    singles = singles.reshape(-1, len(criteria.seats))
    baselines = _on_front(
        Front.empty(len(criteria.seats)).joined(singles, *problem.figures(singles))
    )
    front = assignments.best_front(problem, effort_for(len(problem.distances)))
    return {goal: Pick(team, baselines.get(goal)) for goal, team in _on_front(front).items()}


def _splits(scorer: Scorer, criteria: Criteria) -> tuple[Split, ...]:
    """Each random halving of the items is used both ways round."""
    items = np.arange(len(scorer.spans))
    if len(items) < FEWEST_ITEMS_TO_SPLIT:
        return ()
    shuffled = np.random.default_rng(criteria.seed).permutation
    halves = [np.sort(half) for _ in range(HALVINGS) for half in np.array_split(shuffled(items), 2)]
    searched = np.array([np.where(np.isin(items, half), 0.0, 1.0) for half in halves])
    picks: list[dict[Goal, Pick]]
    if criteria.size:
        cultures = [_pick_cultures(scorer.under(row), criteria, criteria.size) for row in searched]
        picks = [{"diversity": pick} if pick else {} for pick in cultures]
    else:
        picks = [
            _pick_models(scorer.pool, criteria, seating(scorer.under(row), criteria))
            for row in searched
        ]
    return tuple(map(Split, map(_team, halves), picks))


def _why_none(scorer: Scorer, criteria: Criteria, problem: Seating) -> str:
    causes = []
    if criteria.max_cost is not None:
        cheapest = np.array([np.fmin.reduce(scorer.costs[seat]) for seat in problem.seats])
        unknown = [
            seat for seat, cost in zip(criteria.seats, cheapest, strict=True) if np.isnan(cost)
        ]
        causes.append(f"It may cost {dollars(criteria.max_cost)} at most.")
        if unknown:
            causes.append(
                f"No cost is known for {listed(unknown)}; give the survey a --price for its models."
            )
        elif not criteria.size:
            causes.append(f"The cheapest costs {dollars(float(cheapest.sum()))}.")
    if criteria.min_alignment is not None:
        causes.append(f"It needs an alignment of {criteria.min_alignment:g}.")
        if not criteria.size:
            highest = sum(np.fmax.reduce(problem.alignment[seat]) for seat in problem.seats)
            causes.append(f"The most aligned has {number(highest, 2)}.")
    if criteria.size and criteria.required:
        causes.append(f"One model must play {listed(criteria.required)} and the other seats.")
    cause = " ".join(causes) or "In each, two agents have no answered item in common."
    return f"No team was found. {cause}"
